#!/usr/bin/env bats
# pprof-merge

load helper

load support/pprof

@test 'recorded profiles merge to the sum of their stacks, lines and labels' {
	inputs=("$DATA"/pprof/go-ledger-cpu-*)
	pprof-merge "${inputs[@]}" | pprof2folded --lines --label-root job | cmp - <(pprof2folded --lines --label-root job "${inputs[@]}")
	printf '%s\0' "${inputs[@]}" | xargs -0 -n 2 pprof-merge | pprof-merge | pprof2folded | cmp - <(pprof2folded "${inputs[@]}")
}

@test 'one input is compacted: ids become dense, and what is zero or unused goes' {
	profile cpu ns 5 "strings: ['unused', 'g'] functions { id: 1 name: 6 } locations { id: 1 lines { function_id: 1 } }
		samples { location_ids: 1 values: 4 } samples { location_ids: 1 values: -4 }" | pprof-merge | decode |
		cmp - <(encode "types { name: 1 unit: 2 } samples { location_ids: [2, 1] values: 5 }
			locations { id: 1 lines { function_id: 1 line: 11 } } locations { id: 2 lines { function_id: 2 line: 22 } }
			functions { id: 1 name: 3 start_line: 10 } functions { id: 2 name: 4 start_line: 20 }
			strings: ['', 'cpu', 'ns', 'main', 'f']" | decode)
}

@test 'addresses compare relative to their mapping' {
	loaded_at() {
		profile cpu ns 0 "strings: 'app' mappings { id: 1 start: $1 limit: $(($1 + $2)) file: 5 }
			locations { id: 1 mapping_id: 1 address: $(($1 + 16)) } samples { location_ids: 1 values: 1 }"
	}
	pprof-merge <(loaded_at 4096 100) <(loaded_at 65536 200) | pprof2folded | prints_stacks 'app`0x1010 2'
}

@test 'the period is the largest, the time the earliest, and durations and comments add up' {
	header() { profile cpu ns 5 "strings: '$4' comments: 5 period: $1 time_nanos: $2 duration_nanos: $3"; }
	pprof-merge <(header 1 30 2 a) <(header 9 20 3 b) <(header 5 0 4 a) | decode |
		grep -qF 'strings: "a" strings: "b" time_nanos: 20 duration_nanos: 9 period: 9 comments: 5 comments: 6'
}

@test 'columns match by name, and units convert to the finer' {
	profile cpu ms '[2, 1]' "strings: ['samples', 'count'] types { name: 5 unit: 6 }" >one
	profile samples count '[3, 7]' "strings: ['cpu', 'us'] types { name: 5 unit: 6 }" >two
	pprof-merge one two >out
	pprof2folded --list-types out | cut -f 1 | prints_stacks cpu/us samples/count
	pprof2folded --type cpu out | prints_stacks 'main;f 2007'
	pprof2folded --type samples out | prints_stacks 'main;f 4'
}

@test 'different types are an error that names both files, unless --type picks common ones' {
	profile cpu ns '[2, 1]' "strings: ['samples', 'count'] types { name: 5 unit: 6 }" >one
	profile cpu ns 3 >two
	refuses 'two: .*of one.*--type' pprof-merge one two
	refuses 'two: .*of one.*--type' pprof-merge --lenient one two
	pprof-merge --type cpu one two | pprof2folded | prints_stacks 'main;f 5'
}

@test 'one bad input fails the merge, and a sum may not wrap' {
	refuses bad-member-b pprof-merge "$DATA"/pprof/merge-bad-member{,-b}
	profile cpu ns 9223372036854775807 >huge
	refuses overflows pprof-merge huge huge
}

# Prints the share of the weight that stacks starting with $1 have, in tenths of a percent.
share_of() {
	awk -v start="$1" '{ all += $NF } index($0, start) == 1 { part += $NF } END { printf "%.0f\n", 1000 * part / all }'
}

@test '--shares scales each operand up by a whole factor' {
	mkdir api
	echo 'a 2' | folded2pprof -o api/1
	printf 'both 1\na 1\n' | folded2pprof -o api/2
	printf 'both 1\nb 7\n' | folded2pprof >nightly
	pprof-merge --shares 3,1 api - <nightly | pprof2folded | prints 'a 18' 'b 7' 'both 7'
	pprof-merge --shares 0.5,0.5 nightly api | pprof2folded | prints 'a 6' 'b 7' 'both 3'
}

@test '--shares holds in every column, whatever the totals and units' {
	profile cpu ms '[701, 13]' "strings: ['samples', 'count'] types { name: 5 unit: 6 }" >one
	encode "strings: ['', 'cpu', 'us', 'samples', 'count'] types { name: 1 unit: 2 } types { name: 3 unit: 4 }
		samples { values: [999983, 17] }" >two
	pprof-merge --shares 3,7 one two >out
	for type in cpu samples; do pprof2folded --type $type out | share_of main; done | prints 300 300
}

@test 'shares must match the operands, and each operand must have weight' {
	profile cpu ns 5 >one
	profile cpu ns 0 >idle
	profile cpu ns 4000000000000000000 >huge
	refuses 'has 3 for 2' pprof-merge --shares 1,2,3 one one
	refuses 'has 1 for 2' pprof-merge --shares 1 one one
	for bad in 1,0 1,-1 1,x '1,'; do refuses 'above 0' pprof-merge --shares "$bad" one one; done
	refuses 'idle: it has no samples' pprof-merge --shares 1,1 one idle
	refuses 'one: .*overflows' pprof-merge --shares 1,9 huge one
}

@test "the manual's merge in batches keeps the old file if a batch fails" {
	mkdir profiles
	cp "$DATA"/pprof/go-ledger-cpu-short* profiles
	sed -n '/^find profiles .*xargs/,/^```/p' "$ROOT/docs/pprof-merge.md" | sed '$d; s/xargs -0/& -n 1/' >example
	sh example
	cp default.pgo good
	pprof2folded good | cmp - <(pprof2folded profiles)
	cp "$DATA/pprof/merge-bad-member-b" profiles/go-ledger-cpu-short1.pb.gz
	run sh example
	assert_failure
	cmp default.pgo good
}
