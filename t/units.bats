#!/usr/bin/env bats
# The unit line, through every program that passes it on.

load helper

# in_unit UNIT LINE...
in_unit() {
	printf '%s\n' "# $1 0" "${@:2}"
}

@test 'it survives a whole pipeline, and counts of samples have none' {
	in_unit space/bytes 'a;b 5' | folded-filter --squash | folded-merge | folded-trim | folded2pprof |
		pprof-merge | pprof2folded | prints '# space/bytes 0' 'a;b 5'
	in_unit samples/count 'a 5' | folded-merge | prints 'a 5'
}

@test 'it may stand anywhere, recur, and be saved as any line is' {
	printf 'a 1\r\n  #  cpu/ns  0 \r\nb 1\n# cpu/ns 0' | folded-merge | prints '# cpu/ns 0' 'a 1' 'b 1'
	printf '\357\273\277# cpu/ns 0\na 1\n' | folded-merge --sorted | prints '# cpu/ns 0' 'a 1'
	printf '%s\n' '# see a/b 0' '# a/b 1' '# a/b' '# /b 0' 'a 1' | folded-merge | prints 'a 1'
}

@test 'a second unit in one input is an error at its line, under --lenient too' {
	{ in_unit cpu/ns && stacks 9000 && in_unit cpu/us && stacks 9000 && in_unit cpu/ms; } >joined
	refuses 'joined:9002: .*cpu/us, but line 1 says cpu/ns' folded-merge -j 4 --lenient joined
}

@test 'times and sizes convert to the finest, however they are merged' {
	in_unit cpu/milliseconds 'a 2' 'b 0.5' >one
	in_unit cpu/microseconds 'a 5' >two
	for how in --threads=2 --sorted --max-memory=1; do
		folded-merge $how one two | prints '# cpu/microseconds 0' 'a 2005' 'b 500'
	done
	folded-merge <(in_unit space/kb 'a 1') <(in_unit space/bytes 'a 1') | prints '# space/bytes 0' 'a 1025'
	folded-diff one two | prints '# cpu/microseconds 0 0' 'a 2000 5' 'b 500 0'
}

@test 'so do more sorted files than are open at once' {
	mkdir many
	in_unit cpu/seconds 'a 1' | tee many/{100..199} >/dev/null
	in_unit cpu/milliseconds 'a 1' >many/170
	folded-merge --sorted many | prints '# cpu/milliseconds 0' 'a 99001'
}

@test 'a unit line at the end of a long file still holds for all of it' {
	stacks 9000 >plain
	{ cat plain && in_unit cpu/ms; } >coarse
	{ cat plain && in_unit cpu/us; } >fine
	folded-filter --scale 1001 --type cpu/us plain >wanted
	folded-merge coarse fine | cmp - wanted
	folded-merge --max-memory 100K fine coarse | cmp - wanted
	folded-merge fine - < <(cat coarse) | cmp - wanted
	{ folded-merge plain && in_unit cpu/ms; } >sorted
	run -2 folded-merge --sorted sorted -o out
	assert_output --partial 'leave out --sorted'
}

@test 'other units must be equal, or both files are named' {
	in_unit cpu/nanoseconds 'a 2' >cpu
	in_unit space/bytes 'a 5' >heap
	for command in folded-merge 'folded-merge --sorted' folded-top folded-diff folded2svg folded2pprof; do
		# shellcheck disable=SC2086 # a command and its option
		refuses 'heap: it is in space/bytes, but cpu is in cpu/nanoseconds' $command cpu heap
	done
	folded-diff --normalize cpu heap | prints '# space/bytes 0 0' 'a 5 5'
}

@test 'different types are mixed, with a note, and samples without a unit fit no unit' {
	in_unit cpu/ns 'a 2' >cpu
	in_unit delay/ns 'a 5' >delay
	echo 'a 1' >plain
	for how in --threads=2 --sorted; do
		folded-merge $how cpu delay 2>notes | prints '# mixed/ns 0' 'a 7'
		grep -q 'delay: it measures delay, but cpu measures cpu' notes
		refuses 'plain: it has no unit, but cpu is in cpu/ns.*folded-filter --type' folded-merge $how cpu plain
		folded-merge $how cpu <(echo '# no samples') | prints '# cpu/ns 0' 'a 2'
	done
}

@test 'a file that is skipped has no say in the unit' {
	in_unit space/bytes damaged >bad
	in_unit cpu/ns 'a 2' >good
	for how in --threads=2 --sorted; do
		folded-merge --lenient $how bad good | prints '# cpu/ns 0' 'a 2'
	done
}

@test 'scaling forgets the unit, and --type declares one' {
	in_unit cpu/ns 'a 4000' >input
	folded-filter --scale 0.001 input | prints 'a 4'
	folded-filter --scale 0.001 --type cpu/us input | prints '# cpu/us 0' 'a 4'
	folded-merge --normalize 10 input | prints 'a 10'
	folded-merge --normalize 10 --type cpu/percent input | prints '# cpu/percent 0' 'a 10'
	folded2pprof --scale 2 input | pprof2folded | prints 'a 8000'
	for program in dtrace2folded bpftrace2folded; do
		echo 'm`a 3' | as_input_of $program | $program --type wait/ns | prints '# wait/ns 0' 'm`a 3'
	done
	refuses 'needs TYPE/UNIT' folded-filter --type 'wall time/ns' input
}

@test 'it tells a diff from names that end in numbers' {
	printf 'worker 1 50\nworker 2 30\n' >workers
	for how in --threads=2 --sorted; do
		folded-merge $how workers | prints '# samples/count 0' 'worker 1 50' 'worker 2 30'
	done
	folded-merge workers | folded-trim 2>notes >marked
	prints <notes
	folded2svg marked | cmp - <(folded2svg --no-diff workers)
	folded2tree --format=arrow workers 2>&1 >/dev/null | grep -q 'only the last is taken'
	folded2svg workers 2>notes >guessed
	grep -q 'workers: every line ends in two numbers, so it is taken as a diff' notes
	cmp guessed <({ echo '# samples/count 0 0' && cat workers; } | folded2svg)
}

@test 'programs that need one column refuse a diff' {
	folded-diff <(echo 'a 1') <(echo 'a 2') >changes
	for command in folded-merge 'folded-merge --sorted --lenient' folded-trim folded-filter folded-top folded2pprof any2folded; do
		# shellcheck disable=SC2086 # a command and its options
		refuses 'changes:1: this is a diff' $command changes
	done
	refuses 'changes: it is a diff.*has only one' folded2svg changes <(echo 'a 1')
	refuses ':3: this stack has one weight' folded2svg < <(cat changes && echo 'b 1')
}

@test 'a file that --lenient skips has no say in the unit' {
	in_unit cpu/ms 'a 2' >good
	for unit in space/bytes cpu/ns; do
		in_unit $unit damaged >bad
		folded-merge --lenient bad good | prints '# cpu/ms 0' 'a 2'
	done
}
