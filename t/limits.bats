#!/usr/bin/env bats
# Past a limit, input is refused quickly and by name. Below it, size is no obstacle.

load helper

endless() {
	tr '\0' "$1" </dev/zero
}

@test 'a line of 64 MiB is refused before the rest is read' {
	needs_plain_build
	for program in folded-merge dtrace2folded perf2folded bpftrace2folded 'folded-merge --sorted'; do
		# shellcheck disable=SC2086 # a command and its option
		refuses 'stdin:1: .*limit of 64 MiB' capped 400000 $program < <(endless x)
	done
}

@test 'so is a record that never ends' {
	needs_plain_build
	frame=$(printf 'm`%0200d' 0)
	refuses 'limit of 64 MiB' capped 400000 dtrace2folded < <(echo && yes "              $frame")
	refuses 'limit of 64 MiB' capped 400000 perf2folded < <(echo 'app 1 1.000000: cycles:' && yes "	4010 $frame")
	refuses 'limit of 64 MiB' capped 400000 bpftrace2folded < <(echo '@[' && yes "    $frame")
}

@test 'so is a JSON or Marshal string' {
	needs_plain_build
	refuses 'limit of 64 MiB' capped 400000 stackprof-clean < <(printf '{"a":"' && endless x)
	printf '\4\10{\6"\4\0\0\0\177' >claim
	refuses 'limit of 64 MiB' capped 30000 stackprof-clean claim
}

@test 'nesting stops at 512' {
	nested() { printf '{"frames":{},"a":%s%s}' "$(endless '[' | head -c "$1")" "$(endless ']' | head -c "$1")"; }
	stackprof-clean --json < <(nested 511) | stackprof-clean | prints_stacks
	refuses 'limit of 512' stackprof-clean < <(nested 512)
	refuses 'limit of 512' stackprof-clean < <(printf '\4\10{\6:\6a' && yes '[' | head -n 600 | tr '\n' '\6')
}

@test 'a pprof message of 2 GiB is refused without being held' {
	needs_plain_build
	dd if=/dev/null of=sparse bs=1048576 seek=2049 2>/dev/null
	refuses 'limit of 2 GiB' capped 100000 pprof2folded sparse
	python3 -c '
import sys, zlib
packer = zlib.compressobj(1, wbits=31)
start = packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH)
more = packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH)
sys.stdout.buffer.write(start + more * 2049)' >bomb.gz
	refuses 'limit of 2 GiB' capped 200000 pprof-merge bomb.gz
}

@test 'endless input that is no pprof is not held either' {
	needs_plain_build
	refuses 'limit of 2 GiB' capped 100000 pprof2folded </dev/zero
}

@test 'many threads are not started where memory is capped' {
	needs_plain_build
	stacks 100000 >input
	capped 60000 folded-merge -j 32 input | cmp - <(folded-merge -j 1 input)
}

@test 'a small file that claims a huge length or count allocates nothing for it' {
	needs_plain_build
	printf '\22\377\377\377\377\7abc' >length
	refuses truncated capped 30000 pprof2folded length
	printf '\0\0\377\377\377\377\377\377\377\377\77' >children
	refuses truncated capped 30000 tree2folded children
	printf '\4\10{\6:\10raw[\4\377\377\377\177i\0' >array
	refuses truncated capped 30000 stackprof-clean array
	echo '{"frames":{},"raw":[4000000000000,1]}' >depth
	refuses overruns capped 30000 stackprof-clean depth
}

@test 'Marshal links that multiply without end are refused' {
	python3 -c '
import sys
sys.stdout.buffer.write(b"\4\10{\7:\13frames{\0:\6a[" + bytes([66]) + b"[\0" + b"".join(
    b"[\7" + (b"@" + bytes([8 + level])) * 2 for level in range(60)))' >laughs
	stackprof-clean laughs | prints_stacks
	refuses 'shared objects' stackprof-clean --json laughs
}

@test 'a stack 100,000 frames deep goes through every program' {
	awk 'BEGIN { for (i = 0; i < 100000; i++) printf "f%d;", i % 1000; print "leaf 3" }' >deep
	cp deep base
	# The indents of macOS's sample would take gigabytes.
	link_runs
	for program in ${PROGRAMS/sample2folded/}; do
		as_input_of "$program" <deep >input
		call "$program" input >out
		echo "# $program"
		case $program in
		folded-top) head -n 1 out | prints $'3\t3\tleaf' ;;
		folded-list) grep -q $'^3\t3\t.*leaf' out ;;
		folded-groups) grep -q $'f0\t3\t' out ;;
		folded-diff) without_unit <out | cmp - <(sed 's/$/ 3/' deep) ;;
		folded-stat) folded-stat --format=text "$BATS_TEST_TMPDIR"/{runs,runs} | grep -q '^No regression' ;;
		folded2svg) grep -q 'leaf' out && grep -q '</svg>' out ;;
		folded2tree) tail -n 1 out | grep -q $'^100001\t.*leaf' ;;
		folded2pprof | pprof-merge) pprof2folded out | without_unit | cmp - deep ;;
		pprof-similar) grep -q '^1' out ;;
		pprof-trim) pprof2folded out | without_unit | cmp - <(folded-trim deep) ;;
		folded-trim) total <out | prints 3 && grep -q '^f0;f1;.*f999;f0;' out ;;
		*) without_unit <out | cmp - deep ;;
		esac
	done
	folded2tree --format=json deep | grep -o leaf | prints leaf
}

@test 'so does a node with 1,000,000 children' {
	needs_plain_build
	awk 'BEGIN { for (i = 0; i < 1000000; i++) print "main;f" i, 1 }' >wide
	folded-trim -n 3 wide | prints 'main;[other] 999998' 'main;f0 1' 'main;f1 1'
	folded2tree --format=pyroscope wide | tree2folded | total | prints 1000000
	folded2pprof --level 1 wide | pprof2folded | total | prints 1000000
	folded2svg wide | grep -c '<title>' | prints 2
}
