#!/usr/bin/env bats
# pprof-similar

load helper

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
	refuses negative pprof-similar folded "$DATA/folded/negative"
}
