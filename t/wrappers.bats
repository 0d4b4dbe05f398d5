#!/usr/bin/env bats
# profiletool and export-dtrace

load helper

load support/pprof

ODD=$'-odd $(name) "x" *\n'

@test 'profiletool merges and compacts, with flags in any spelling and any file name' {
	profile cpu ns 5 >"./$ODD"
	profile cpu ns 1 >plain
	profiletool merge --out=a plain "$ODD"
	profiletool merge -out "$ODD.b" -- "$ODD" plain
	cmp a "./$ODD.b"
	profiletool compact a | pprof2folded | prints_stacks 'main;f 6'
	refuses "no flag '--quiet'" profiletool merge --quiet plain
	refuses 'needs a value' profiletool merge plain --out
	refuses 'one file' profiletool compact a plain
}

@test 'profiletool check-similar says both percentages, and fails under the threshold' {
	echo 'main;a;b 1' >a
	echo 'main;b;a 1' >b
	exits 1 profiletool check-similar a b 2>&1 | prints 'The profiles are 50.00% similar, under the threshold of 70.00%.'
	profiletool check-similar -threshold 0.4 a b 2>&1 | prints 'The profiles are 50.00% similar, at or above the threshold of 40.00%.'
	exits 1 profiletool check-similar --quiet a b 2>&1 | prints
	refuses missing profiletool check-similar a missing
}

@test 'profiletool runtime-info asks the go on PATH' {
	printf '#!/bin/sh\nprintf "go1.22.1 X:boring\\nlinux\\narm64\\n"\n' >go
	chmod +x go
	PATH=$PWD:$PATH profiletool runtime-info | cmp - <(printf go1.22.1-linux-arm64)
}

lay_out() {
	mkdir -p "./$ODD/"{run1,.run2}
	echo 'app`main;app`ParkableStringImpl::CompressInBackground() 3' | as_input_of dtrace2folded >"./$ODD/run1/100_42.txt"
	echo 'app`main 2' | as_input_of dtrace2folded >"./$ODD/.run2/200_42.txt"
	echo 'not a trace' >"./$ODD/run1/1_notes_2.txt"
	echo one >"./$ODD/.run2/metadata.json"
	echo two >"./$ODD/run1/metadata.json"
}

@test 'export-dtrace writes plain pprof beside the directory, with signatures and two comments' {
	lay_out
	export-dtrace --data_dir "$ODD/" --unit=wakeups
	exits 1 gzip -t profile_wakeups.pb
	decode <profile_wakeups.pb | grep -qF 'strings: "one\ntwo\n" strings: "Unit : wakeups"'
	pprof2folded --list-types profile_wakeups.pb | prints $'wakeups/counts\tdefault'
	pprof2folded --label-root signature profile_wakeups.pb | cut -d ';' -f 1 | prints_stacks signature=ParkableString signature=unknown
	is_empty_directory "$TMPDIR"
}

@test 'export-dtrace writes collapsed stacks without modules' {
	lay_out
	export-dtrace --data_dir "$ODD" --format collapsed
	prints 'main 2' 'main;ParkableStringImpl::CompressInBackground() 3' <profile_cpu_samples.collapsed
	export-dtrace --data_dir "$ODD" --format collapsed --output new/out
	cmp new/out profile_cpu_samples.collapsed
}

@test 'export-dtrace writes nothing if there are no stacks, or bad ones' {
	mkdir data
	refuses 'no stacks' export-dtrace --data_dir data
	cp "$DATA/dtrace/truncated" data/1_2.txt
	refuses 1_2.txt:9 export-dtrace --data_dir data
	refuses '--unit needs' export-dtrace --data_dir data --unit joules
	prints data < <(ls -A)
}
