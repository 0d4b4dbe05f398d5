#!/usr/bin/env bats
# pprof-trim. Properties hold it equal to folded-trim on random profiles.

load helper

load support/pprof

LABELS=$DATA/pprof/go-ledger-cpu-labels.pb.gz

@test 'a recorded profile is cut as its folded text would be' {
	for rules in '-n 40' '-t 5 --drop' '-d 3 --into-parent' '--min-percent 2 --other rest'; do
		# shellcheck disable=SC2086 # a list of words
		pprof-trim $rules "$LABELS" | pprof2folded | cmp - <(pprof2folded "$LABELS" | folded-trim $rules)
	done
	pprof-trim -v -n 9 "$LABELS" 2>&1 >/dev/null | cut -d : -f 2 |
		cmp - <(pprof2folded "$LABELS" | folded-trim -v -n 9 2>&1 >/dev/null | cut -d : -f 2)
}

@test 'labels and the other columns keep their totals' {
	pprof-trim -n 5 "$LABELS" | pprof2folded --type samples --list-labels |
		cmp - <(pprof2folded --type samples --list-labels "$LABELS")
}

@test 'a cut may fall among inlined lines, and the location keeps its address and mapping' {
	profile cpu ns 0 "strings: 'app' mappings { id: 4 file: 5 } samples { location_ids: 1 values: 2 }
		locations { id: 1 mapping_id: 4 address: 77 lines { function_id: 9 line: 22 } lines { function_id: 70 line: 13 } }" >input
	pprof-trim -d 1 --into-parent input | decode >text
	grep -qF 'locations { id: 1 mapping_id: 1 address: 77 lines { function_id: 1 line: 13 } } functions { id: 1 name: 4 start_line: 10 } strings' text
}

@test '--type decides, and stacks with no weight there come last' {
	profile objects count '[9, 0]' "strings: ['space', 'bytes'] types { name: 5 unit: 6 } samples { location_ids: 2 values: [1, 8] }" >heap
	pprof-trim -n 1 heap | pprof2folded --type objects | prints_stacks '[other] 9' 'f 1'
	pprof-trim -n 1 --type objects heap | pprof2folded | prints_stacks '[other] 8'
	pprof-trim heap | pprof2folded --type objects | prints_stacks 'f 1' 'main;f 9'
	refuses "no sample type 'cpu'" pprof-trim --type cpu heap
}

@test '--pgo keeps two locations, one column, and whether a leaf has the address of its caller' {
	encode "strings: ['', 'wall', 'cpu', 'nanoseconds', 'f', 'f.go'] types { name: 1 unit: 3 } types { name: 2 unit: 3 }
		mappings { id: 1 file: 5 } functions { id: 1 name: 4 system_name: 4 file: 5 start_line: 3 }
		$(for id in 1 2 3 4; do echo "locations { id: $id mapping_id: 1 address: ${id}0 lines { function_id: 1 line: 7 column: 2 } }"; done)
		samples { location_ids: [1, 3, 4] values: [9, 1] labels { key: 1 text: 1 } }
		samples { location_ids: [2, 3] values: [9, 2] } samples { location_ids: [3, 3] values: [9, 4] }" |
		pprof-trim --pgo | tee once | decode | cmp - <(encode "types { name: 1 unit: 2 }
		samples { location_ids: [2, 1] values: 3 } samples { location_ids: [1, 1] values: 4 }
		locations { id: 1 address: 1 lines { function_id: 1 line: 7 } } locations { id: 2 lines { function_id: 1 line: 7 } }
		functions { id: 1 name: 3 start_line: 3 } comments: 4
		strings: ['', 'cpu', 'nanoseconds', 'f', 'Trimmed by pprof-trim --pgo: each stack has only its last two locations.']" | decode)
	pprof-trim --pgo once | decode | grep -o comments: | prints comments:
}

@test '--pgo shrinks a recorded profile, and Go reads the same from it' {
	pprof-merge "$DATA"/pprof/go-ledger-cpu-* -o whole
	pprof-trim --pgo "$DATA"/pprof/go-ledger-cpu-* -o small
	[ $((3 * $(wc -c <small))) -le $((2 * $(wc -c <whole))) ]
	go tool -n preprofile >/dev/null 2>&1 || skip 'the rest needs Go 1.23 or later'
	for name in whole small; do go tool preprofile -i $name -o $name.txt; done
	grep -q main.main whole.txt
	cmp whole.txt small.txt
}

@test '--pgo refuses what Go could not use' {
	refuses 'CPU profile.*has contentions/count' pprof-trim --pgo "$DATA/pprof/go-ledger-mutex.pb.gz"
	pprof2folded "$LABELS" | folded2pprof >from-text
	refuses 'from-text: .*no start lines' pprof-trim --pgo from-text
	refuses negative pprof-trim --pgo <(profile cpu nanoseconds -1)
	refuses 'no other option' pprof-trim --pgo -n 5 "$LABELS"
}
