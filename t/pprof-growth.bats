#!/usr/bin/env bats
# Small pprof files in which one long thing is used many times. The bounds are generous.

load helper

load support/pprof

COUNT=30000

# repeat TEXT: COUNT copies of it, in which & is the number of the copy.
repeat() {
	seq 1001 $((1000 + COUNT)) | sed "s/.*/$1/"
}

long_text() {
	head -c 2000000 /dev/zero | tr '\0' x
}

bounded() {
	capped 600000 timeout 20 "$@" >out
}

every_program_is_bounded() {
	needs_plain_build
	bounded pprof2folded input
	bounded pprof-merge --level 0 input
	bounded pprof-trim --level 0 --max-depth $((COUNT - 1)) input
	bounded pprof-trim --level 0 --pgo input
	for by in site call stack; do bounded pprof-similar --by=$by input input; done
}

@test 'a long name in many functions and locations' {
	profile cpu nanoseconds 1 "strings: '$(long_text)' $(repeat 'functions { id: & name: 5 }')
		$(repeat 'locations { id: & lines { function_id: & line: & } } samples { location_ids: [&, 500] values: 1 }')" >input
	every_program_is_bounded
}

@test 'many inlined lines in many samples' {
	profile cpu nanoseconds 1 "locations { id: 1 $(repeat 'lines { function_id: 9 line: 1 }') }
		$(repeat 'samples { location_ids: [1, 500] values: 1 labels { key: 1 number: & } }')" >input
	every_program_is_bounded
}

@test 'a long label on many samples' {
	profile cpu nanoseconds 1 "strings: ['job', '$(long_text)']
		$(repeat 'samples { location_ids: [2, 500] values: 1 labels { key: 5 text: 6 } }')" >input
	every_program_is_bounded
	bounded pprof2folded --label-root job --where job=x --where 'job=(none)' input
	bounded pprof2folded --label-root job input
	bounded pprof2folded --list-labels input
}

@test 'a stack that expands past the line limit is refused, but can be merged' {
	needs_plain_build
	profile cpu ns 1 "locations { id: 1 $(repeat 'lines { function_id: 9 }') } samples { $(repeat 'location_ids: 1') values: 1 }" >input
	refuses 'input: a stack.*limit of 64 MiB' bounded pprof2folded input
	refuses 'input: a stack.*limit of 64 MiB' bounded pprof-trim input
	refuses 'input: a stack.*limit of 64 MiB' bounded pprof-similar --by=total input input
	bounded pprof-merge input
}

@test 'so are many inlined lines in many different stacks' {
	needs_plain_build
	profile cpu ns 1 "locations { id: 1 $(repeat 'lines { function_id: 9 }') }
		$(repeat 'locations { id: & address: & } samples { location_ids: [&, 1] values: 1 }')" >input
	refuses 'input: .*limit of 100,000,000 frames' bounded pprof2folded input
	refuses 'input: .*limit of 100,000,000 frames' bounded pprof-trim input
}

@test 'a message that inflates past the limit is refused without being held, and a large one is read' {
	needs_plain_build
	profile cpu nanoseconds 5 | gzip >small
	# 16 MB of a field that no version has.
	python3 -c 'import sys; sys.stdout.buffer.write((b"\x82\x01\x80\x20" + bytes(4096)) * 4096)' | zstd -q >part
	gzip -dc small | zstd -q | tee large >bomb
	for _ in {1..5}; do cat part; done >>large
	for _ in {1..130}; do cat part; done >>bomb
	refuses 'limit of 2 GiB' capped 300000 pprof2folded < <(cat bomb)
	cat large large | pprof2folded | prints_stacks 'main;f 10'
	cat large large >twice
	any2folded twice | prints_stacks 'main;f 10'
}
