#!/usr/bin/env bats
# pprof2folded, and reading pprof in general

load helper

load support/pprof

@test 'inlined lines are frames, and nameless locations addresses' {
	profile cpu ns 5 'locations { id: 3 lines { function_id: 9 } lines { function_id: 70 } } locations { id: 4 address: 4112 }
		samples { location_ids: [4, 3] values: 2 } samples { values: 1 }' | pprof2folded |
		prints_stacks '[empty] 1' 'main;f 5' 'main;f;0x1010 2'
}

@test '--lines' {
	profile cpu ns 5 "strings: 'shop.go' functions { id: 1 name: 4 file: 5 } locations { id: 3 lines { function_id: 1 line: 7 } }
		samples { location_ids: 3 values: 2 }" | pprof2folded --lines | without_unit | sed -n 1p | prints_stacks 'f (shop.go:7) 2'
}

@test 'the type is the one named, else the default, else the last' {
	two() { profile objects count "$1" "strings: ['space', 'bytes'] types { name: 5 unit: 6 } ${2:-}"; }
	two '[1, 20]' | pprof2folded | prints_stacks 'main;f 20'
	two '[1, 20]' 'default_type: 1' | pprof2folded | prints_stacks 'main;f 1'
	two '[1, 20]' | pprof2folded --list-types | prints_stacks objects/count $'space/bytes\tdefault'
	two '[1, 0]' >freed
	pprof2folded freed 2>&1 | prints_stacks "pprof2folded: freed: sample type 'space' is all zero here; try --type objects"
	refuses "no sample type 'cpu'; it has objects/count, space/bytes" pprof2folded --type cpu freed
}

@test 'labels are summed over, made roots, or selected' {
	profile cpu ns 5 "strings: ['host', 'a', 'size'] samples { location_ids: 500 values: 2 labels { key: 5 text: 6 } }
		samples { location_ids: 500 values: 1 labels { key: 7 number: 64 } }" >input
	pprof2folded input | prints_stacks 'main 3' 'main;f 5'
	pprof2folded --label-root host input | prints_stacks 'host=(none);main 1' 'host=(none);main;f 5' 'host=a;main 2'
	pprof2folded --where size=64 input | prints_stacks 'main 1'
	pprof2folded --where host=a --where host=b input | prints_stacks 'main 2'
	pprof2folded --where host=a --where size=64 input | prints_stacks
	pprof2folded --where 'host=(none)' input | prints_stacks 'main 1' 'main;f 5'
}

@test 'a label with no value is absent, and a number shows its unit' {
	pprof2folded --label-root tenant "$DATA/pprof/empty-label" | prints_stacks 'tenant=(none);main;lex 64'
	pprof2folded --label-root req "$DATA/pprof/label-unit" | prints_stacks 'req=2 bytes;main;lex 64' 'req=2 kilobytes;main;lex 64'
	pprof2folded --where 'req=2 bytes' "$DATA/pprof/label-unit" | prints_stacks 'main;lex 64'
	pprof2folded --where req=2 "$DATA/pprof/label-unit" | prints_stacks 'main;lex 128'
}

@test '--list-labels goes by key, and then by weight' {
	pprof2folded --list-labels --type samples "$DATA/pprof/go-ledger-cpu-labels.pb.gz" | tr '\t' ' ' | prints \
		'job=archive 133' 'job=sort index 55' 'job=scan 28' 'job=json 24' 'job=deep 19' \
		'tenant=Müller: Söhne 134' 'tenant=acme 125'
}

@test 'a label key that no sample of any input has is an error' {
	labels=$DATA/pprof/go-ledger-cpu-labels.pb.gz plain=$DATA/pprof/go-ledger-cpu-short1.pb.gz
	refuses "label 'jbo'; the keys are job, tenant" pprof2folded --where jbo=x "$labels"
	refuses "label 'job'; there are no labels" pprof2folded --label-root job "$plain"
	pprof2folded --type samples --where job=deep "$plain" "$labels" | total | prints 19
}

@test 'a location with no name has its library, and a function may have only a system name' {
	pprof2folded "$DATA/pprof/same-address" | prints_stacks 'main;a.so`0x1100 64' 'main;b.so`0x1100 1'
	pprof2folded "$DATA/pprof/system-name" | prints_stacks 'main;lex 64'
	pprof2folded "$DATA/pprof/no-mapping" | prints_stacks 'main;lex 64'
	pprof-merge "$DATA/pprof/no-mapping" | pprof2folded | prints_stacks 'main;lex 64'
}

@test 'drop_frames cuts a stack above the first match, and pprof-merge only carries it' {
	pprof2folded "$DATA/pprof/drop-frames" | prints_stacks 'main;load_cart 64'
	pprof-merge "$DATA/pprof/drop-frames" | decode >merged
	grep -q 'take_span.*drop_frames' merged
}

@test 'drop_frames sees whole names without arguments, inlined ones too, but not the root' {
	dropping() {
		profile cpu ns 5 "strings: ['$1', '${2:-}', '.(anonymous namespace)::F::operator()(int)'] drop_frames: 5 keep_frames: 6
			functions { id: 1 name: 7 } locations { id: 1 lines { function_id: 1 } lines { function_id: 9 } }
			samples { location_ids: [2, 1, 500] values: 1 }" | pprof2folded | sed 's/\..*(int)/F/'
	}
	dropping '.*operator..' | prints_stacks 'main;f 6'
	dropping '.*' main | prints_stacks 'main 6'
	dropping '.*' 'main|f' | prints_stacks 'main;f 6'
	dropping 'main|F' | prints_stacks 'main;f 5' 'main;f;F;f 1'
	dropping '(f' 2>note | prints_stacks 'main;f 5' 'main;f;F;f 1'
	grep -q 'no frames are dropped, since drop_frames is invalid' note
}

@test 'units are converted to the finer, or refused with both names' {
	profile cpu milliseconds 2 >coarse
	profile cpu microseconds 5 >fine
	profile cpu bytes 5 >odd
	pprof2folded coarse fine coarse | prints_stacks 'main;f 4005'
	refuses 'odd: .*cpu/bytes.*fine is in cpu/microseconds' pprof2folded fine odd
}

@test 'gzipped profiles may be joined by cat, and plain ones may not' {
	profile cpu ns 5 >plain
	cat <(gzip <plain) <(gzip <plain) | pprof2folded | prints_stacks 'main;f 10'
	cat plain plain >joined
	refuses 'joined: .*repeated.*cat' pprof2folded joined
}

@test 'unknown fields are skipped' {
	{ printf '\240\6\1\252\6\1\r' && profile cpu ns 5; } | pprof2folded | prints_stacks 'main;f 5'
}

@test 'each kind of damage is named, by every reader' {
	damaged() {
		profile cpu ns 5 "$2" >input
		refuses "input: .*$1" pprof2folded input
		refuses "input: .*$1" pprof-merge input
		refuses "input: .*$1" pprof-trim input
		refuses "input: .*$1" pprof-similar input input
	}
	damaged 'location 8 is used but not defined' 'samples { location_ids: 8 values: 1 }'
	damaged 'function 8 is used' 'locations { id: 3 lines { function_id: 8 } }'
	damaged 'function id 9 is repeated' 'functions { id: 9 }'
	damaged 'string index 99 is out of range' 'functions { id: 1 name: 99 }'
	damaged 'string index -1' 'comments: -1'
	damaged '2 values, but there are 1' 'samples { values: [1, 2] }'
	gzip -dc "$DATA/pprof/go-ledger-mutex.pb.gz" >whole
	head -c 999 whole >input
	refuses truncated pprof2folded input
}

@test 'legacy formats are sent to pprof -proto' {
	printf 'threadcreate profile: total 5\n1 @ 0x43a 0x44b\n' >text
	refuses 'pprof -proto' pprof2folded text
	refuses 'Java.*pprof -proto' pprof2folded "$DATA/pprof/legacy-java-cpu"
	printf '\0\0\0\0\0\0\0\3\0\0\0\0\0\0\47\20' >big-endian
	refuses 'pprof -proto' pprof2folded big-endian
}

@test 'other relatives of pprof get their own remedy' {
	refuses 'jemalloc.*jeprof' pprof2folded "$DATA/pprof/legacy-jemalloc"
	refuses 'jemalloc.*jeprof' pprof-merge "$DATA/pprof/legacy-jemalloc"
	refuses threads2folded pprof2folded <<<$'goroutine 1 [running]:\nmain.main()'
	refuses 'go tool trace' pprof2folded < <(printf 'go 1.23 trace\0\0\0\1')
}
