#!/usr/bin/env bats
# pprof-similar

load helper

load support/pprof

ledger() {
	echo "$DATA/pprof/go-ledger-cpu-$1.pb.gz"
}

@test 'location i from the leaf weighs i + 1, and the root nothing' {
	echo 'main;a;b 1' >base
	echo 'init;b;a 1' >other
	exits 1 pprof-similar base other >out
	prints $'0.500000\tother' <out
}

@test '--by=self, total and stack' {
	printf 'main;a 3\nmain;b 1\n' >base
	printf 'main;x;a 1\nmain;b 1\n' >other
	for by in self total stack; do pprof-similar -t 0 --by=$by base other; done | cut -f 1 | prints 0.600000 0.568627 0.142857
}

@test 'ignored functions still count in the scaling' {
	printf 'main;a 1\n' >base
	printf 'main;a 1\nmain;runtime.gc 3\n' >other
	pprof-similar -t 0 base other | cut -f 1 | prints 0.250000
	pprof-similar -t 0 --ignore '' base other | cut -f 1 | prints 0.142857
}

@test 'the status says whether every other is alike' {
	exits 0 pprof-similar --quiet "$(ledger short1)" "$(ledger short2)" | prints
	exits 1 pprof-similar "$(ledger short1)" "$(ledger short2)" "$(ledger different)" | wc -l | total | prints 2
	pprof-similar --threshold 1 "$(ledger short1)" <"$(ledger short1)" | prints $'1.000000\t-'
}

@test 'a directory is one profile' {
	mkdir both
	cp "$(ledger short1)" "$(ledger short2)" both
	pprof-merge both | pprof-similar --threshold 1 both | cut -f 1 | prints 1.000000
}

@test '--explain shows what moved, and --matrix every pair' {
	printf 'main;a 3\nmain;b 1\n' >base
	printf 'main;a 1\nmain;c 3\n' >other
	pprof-similar -t 0 --explain 5 base other | tail -n +3 | prints \
		'   +75.00    0.00% ->  75.00%  c  (new)' '   -50.00   75.00% ->  25.00%  a' '   -25.00   25.00% ->   0.00%  b  (gone)'
	pprof-similar -t 0 --matrix base other | prints $'1.000000\t0.142857\tbase' $'0.142857\t1.000000\tother'
}

@test 'nothing to compare is trouble, never a pass' {
	refuses 'nothing to compare' pprof-similar -t 0 "$(ledger short1)" "$(ledger short2)" "$(ledger empty)"
	pprof2folded "$(ledger short1)" >folded
	refuses '--by=total' pprof-similar "$(ledger short1)" folded
	pprof-similar --by=total --threshold 1 "$(ledger short1)" folded | prints $'1.000000\tfolded'
	refuses negative pprof-similar folded - <"$DATA/folded/negative"
}

@test 'differently named types are refused, unless one is a plain count' {
	refuses 'cpu/nanoseconds.*delay/nanoseconds' pprof-similar "$(ledger short1)" "$DATA/pprof/go-ledger-mutex.pb.gz"
	pprof2folded --type samples "$(ledger short1)" | pprof-similar --by=self "$(ledger short1)" | cut -f 1 | prints 1.000000
}

@test 'if only the default column is zero, --type is suggested' {
	profile objects count '[1, 0]' "strings: ['space', 'bytes'] types { name: 5 unit: 6 }" >freed
	for by in site total; do
		refuses 'nothing to compare: .*try --type objects' pprof-similar --by=$by freed freed
	done
	pprof-similar --type objects freed freed | cut -f 1 | prints 1.000000
}

@test 'frames that a profile drops are not compared' {
	echo 'main;load_cart 1' | pprof-similar --by=stack "$DATA/pprof/drop-frames" | cut -f 1 | prints 1.000000
	profile cpu ns 5 "strings: 'f' drop_frames: 5" >dropped
	refuses 'nothing to compare' pprof-similar dropped dropped
}

@test '--by=call weighs the last call and those inlined around it' {
	profile cpu ns 1 >base
	profile cpu ns 1 'locations { id: 3 lines { function_id: 9 } lines { function_id: 9 line: 25 } }
		samples { location_ids: [3, 500, 2] values: 1 }' >other
	pprof-similar -t 0 --by=call --explain 5 base other | sed 2d | prints $'0.500000\tother' \
		'   -33.33  100.00% ->  66.67%  main:+1 > f' '   +33.33    0.00% ->  33.33%  f:+5 > f  (new)'
}

@test 'profiles trimmed for PGO are compared by call, and score as they did before' {
	for name in short1 short2 different; do pprof-trim --pgo "$(ledger $name)" -o $name; done
	pprof-similar -t 0 short1 short2 different | cut -f 1 >scores
	pprof-similar -t 0 --by=call "$(ledger short1)" "$(ledger short2)" "$(ledger different)" | cut -f 1 | cmp - scores
	pprof-similar -t 1 --by=call short1 "$(ledger short1)"
	refuses 'short1 was trimmed for PGO.*--by=call' pprof-similar "$(ledger short1)" short1
}
