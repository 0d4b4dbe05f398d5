#!/usr/bin/env bats
# bpftrace2folded

load helper

collapse() {
	bpftrace2folded "${@:2}" "$DATA/bpftrace/$1"
}

@test 'offsets, sources and inline marks go' {
	collapse named-map | prints 'main;price 7'
	collapse debuginfo | prints 'shop 1' 'shop;main;price;round 2'
}

@test 'keys become roots, and two stacks join in either order' {
	collapse multi-key | prints 'shop;main;price;sys_read;copyout 2' 'shop;main;tax 4'
	collapse multi-key --user-first | head -n 1 | prints 'shop;main;tax 4'
	collapse multi-key --user-first | tail -n 1 | prints 'shop;sys_read;copyout;main;price 2'
	echo '@[(1, 2), risk: [io] 2/3]: 5' | bpftrace2folded | prints '(1, 2);risk: [io] 2/3 5'
}

@test 'recorded output keeps every sample' {
	collapse lost-stacks | total | prints "$(grep ']: ' "$DATA/bpftrace/lost-stacks" | total)"
}

@test 'maps are never added, and the first with stacks is taken' {
	printf '@name[7]: shop\n@reads[shop]: 9\n@cpu[\n    main+4\n]: 3\n' >input
	bpftrace2folded input 2>notes | prints 'main 3'
	grep -q "map '@reads' left out" notes
	bpftrace2folded --map reads input | prints 'shop 9'
	refuses 'input:1: .*not numbers' bpftrace2folded --map @name input
}

@test 'a record that is cut is an error, unless lenient' {
	printf '@[\n    f+1\n]: 3\n@[\n    g+1\n' >input
	refuses 'input:4: .*the input ends inside' bpftrace2folded input
	bpftrace2folded --lenient input | prints 'f 3'
	tail -n +2 input >headless
	refuses 'headless:2: .*start is missing' bpftrace2folded headless
}

@test 'frames of the build_id mode, and of Go modules' {
	app=$(printf '3f%.0s' {1..20}) libc=$(printf 'a1%.0s' {1..20})
	collapse build-id | prints "$libc\`0x29d90;$app\`0x1136 3" "$libc\`0x29d90;$libc\`0x1136 12"
	collapse go | prints 'main;memcpy@@GLIBC_2.14;main.f;main.(*T).run 3'
}

@test 'each field of a record is a key' {
	collapse record-key | prints 'nginx;main;lex 3' 'redis;main;write 12'
}

@test 'a map that is not chosen cannot fail the run' {
	for name in empty-string-value hist-zeroed stack-value unsigned; do
		collapse $name | prints 'main;lex 3' 'main;write 12'
	done
	printf '@args[1]: ls a,\nb\n\n@[job[1]: a, \n    f+1\n]: 3\n' | bpftrace2folded | prints 'job[1]: a;f 3'
}

@test 'a map that is chosen and cannot be used gets its cause, at the first such record' {
	refuses "stack-value:10: map '@where' has stacks as its values; make them keys" collapse stack-value --map where
	refuses "value:1: map '@name' .*not numbers" collapse empty-string-value --map name
	refuses "unsigned:2: map '@sk' .*overflows" collapse unsigned --map sk
	printf '@[a]: 1\n@[b\nc]: 2\n@[d\ne]: 3\n' >input
	refuses 'input:2: .*line break in a key' bpftrace2folded input
	bpftrace2folded --lenient input | prints 'a 1'
}

@test 'JSON and printed stacks get their cause and a remedy' {
	printf '%s\n' '{"type": "map", "data": {"@": {"\n    main+4\n": 3}}}' >json
	refuses 'json.*without -f json' bpftrace2folded json
	refuses 'json.*without -f json' any2folded json
	refuses 'printed-stacks: .*@\[ustack\] = count' collapse printed-stacks
	refuses 'failed: ERROR: bpftrace currently only' bpftrace2folded <<<'ERROR: bpftrace currently only supports running as the root user.'
}

@test 'damage at the end of a chunk is not blamed on the end of the input' {
	for records in 8190 8191 8192; do
		awk -v n=$records 'BEGIN { while (n--) print "@[\n    f+1\n]: 3"; print "@[\n g+1\n@[\n    h+1\n]: 3" }' >input
		refuses "input:$((3 * records + 1)): .*before the next one starts" bpftrace2folded input
	done
}

@test 'long keys take linear time' {
	printf '@[a%400000sb,\n f+1\n]: 1\n' '' | timeout 20 bpftrace2folded | wc -c | tr -d ' ' | prints 400007
	awk 'BEGIN { printf "@["; for (n = 1e6; n--;) printf "(, "; print "b]: 1" }' | timeout 20 bpftrace2folded | total | prints 1
}

@test 'any2folded recognises all that is read' {
	for file in "$DATA"/bpftrace/{build-id,empty*,go,hist*,record-key,stack-value,unsigned}; do
		bpftrace2folded "$file" >expected
		any2folded "$file" | cmp - expected
	done
}
