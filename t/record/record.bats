#!/usr/bin/env bats
# Records shop.c with this machine's perf, and checks the stacks against its source.

load ../helper

PATHS=('clerk;pack;wrap;spin' 'main;branch;spin' 'main;pack;wrap;spin' 'main;ring;on_bell;spin')

build() {
	perf record -q -N -e cpu-clock:u -o probe.data true 2>/dev/null || skip 'perf cannot record here'
	cc -O2 -g -pthread "$@" -o shop "$ROOT/t/record/shop.c"
	export HOME=$PWD
}

record() {
	perf record -q --no-bpf-event -e cpu-clock:u -F 1000 "$@" ./shop
}

# The stacks that end in spin(), with the program's own functions and [truncated].
paths() {
	perf2folded --no-comm "$@" | sed -n 's/;spin [0-9]*$/;spin/p' | awk -F ';' '{
		path = ""
		for (i = 1; i <= NF; i++)
			if ($i ~ /^(main|clerk|pack|wrap|ring|on_bell|branch|spin|\[truncated\])$/)
				path = path (path ? ";" : "") $i
		print path
	}' | sort -u
}

@test 'DWARF stacks, in every form of recording' {
	build
	for form in --no-buildid -z --threads --buildid-mmap; do
		rm -rf perf.data
		record --call-graph dwarf,16384 "$form"
		paths perf.data | prints "${PATHS[@]}"
	done
	record --call-graph dwarf,16384 -o - | paths | prints "${PATHS[@]}"
}

@test 'DWARF stacks, however the program is built' {
	for flags in -static '-no-pie -gz' -gsplit-dwarf '-gdwarf-4 -fno-asynchronous-unwind-tables' -flto -fuse-ld=gold; do
		# shellcheck disable=SC2086 # a list of words
		build $flags
		record --call-graph dwarf,16384
		paths perf.data | prints "${PATHS[@]}"
	done
}

@test 'frame pointers' {
	build -fno-omit-frame-pointer
	record -g
	# Whether ring() is seen depends on how the C library was built.
	paths perf.data | grep -v on_bell | prints "${PATHS[@]:0:3}"
}

@test "after a rebuild, perf's cache has the names, and nothing else does" {
	build
	record --call-graph dwarf,16384
	build -O0
	paths perf.data | prints "${PATHS[@]}"
	rm -r .debug
	paths perf.data 2>err | prints
	grep -q 'rebuilt.*/shop' err
}

@test 'a rebuild is noticed with neither a build id nor a date' {
	build
	record --call-graph dwarf,16384 -o - >pipe.data
	paths < <(cat pipe.data) | prints "${PATHS[@]}"
	mv shop old
	build -O0
	paths < <(cat pipe.data) 2>err | prints
	grep -q 'rebuilt.*/shop' err
}
