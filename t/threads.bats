#!/usr/bin/env bats
# Threads and vector instructions never change the output. Run under ThreadSanitizer too.

load helper

@test '-j 1, -j 8, a pipe and the portable scanner give the same bytes' {
	for program in $READERS; do
		prepare "$program" 30000
		call "$program" -j 1 - <input >wanted
		call "$program" -j 8 - <input | cmp - wanted
		call "$program" -j 3 - < <(cat input) | cmp - wanted
		FOLDUTILS_PORTABLE=1 call "$program" - <input | cmp - wanted
	done
}

@test 'so do many files' {
	for program in $READERS; do
		prepare "$program" 1
		fresh_directory many
		for seed in 1 2 3 4 5; do stacks 4000 $seed | as_input_of "$program" >many/$seed; done
		call "$program" -j 8 many | cmp - <(call "$program" -j 1 many)
	done
}

@test 'so do spilling, scaling and comparing' {
	stacks 60000 >input
	stacks 30000 2 >other
	folded-merge -j 4 --max-memory 2M input | cmp - <(folded-merge -j 1 input)
	folded-filter -j 4 --scale 0.000000001 --hide 3 input | cmp - <(folded-filter -j 1 --scale 0.000000001 --hide 3 input)
	folded-diff -j 4 --report input other | cmp - <(folded-diff -j 1 --report input other)
	folded-merge --label-files input other ./input ./other | folded2pprof -j 4 | gzip -d |
		cmp - <(folded-merge --label-files input other ./input ./other | folded2pprof --level 0)
}

@test 'the first bad line is the one reported, and all are counted' {
	stacks 60000 | awk 'NR > 30000 && NR % 1000 == 1 { print "bad" } 1' >input
	refuses 'input:30001:' folded-merge -j 8 input
	folded-merge -j 8 --lenient input 2>notes >/dev/null
	grep -q 'input:30001: bad lines or records skipped: 30,' notes
}
