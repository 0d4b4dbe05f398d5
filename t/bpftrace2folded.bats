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
	refuses 'input:4: the input ends inside' bpftrace2folded input
	bpftrace2folded --lenient input | prints 'f 3'
	tail -n +2 input >headless
	refuses 'headless:2: .*start is missing' bpftrace2folded headless
}
