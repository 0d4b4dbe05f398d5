#!/usr/bin/env bats
# perf2folded

load helper

collapse() {
	perf2folded "${@:2}" "$DATA/perf/$1"
}

sample() {
	printf 'shop   311/312   [001]    50.100000:          5 cycles: \n'
	printf '\t          401000 %s\n' "$@"
	echo
}

@test 'command names and symbols stay whole' {
	collapse comm-spaces | prints_stacks '[Pool_3]_io_7;main;price 1'
	collapse cxx-go-names | prints_stacks 'shop;shop/cart.(*Cart).Add;(anonymous namespace)::scan;Ptr<Cart>::operator->;Slot<int (char)>::fire 1'
}

@test 'the weight is the period, or 1' {
	collapse period | prints_stacks 'shop;main;price 900' 'shop;main;tax 100'
	collapse period --samples | prints_stacks 'shop;main;price 1' 'shop;main;tax 1'
	collapse tracepoint-args | prints_stacks 'shop;main;price 1'
}

@test 'headers, source lines and samples with no call chain are read' {
	collapse header-only | prints_stacks
	collapse srcline | prints_stacks 'shop;main;price 1'
	collapse no-callchain | prints_stacks 'shop;price 2'
	printf '           401000 price\n           401000 price\n' | perf2folded | prints_stacks 'price 2'
	printf '           401000\n           401010\n' | perf2folded | prints_stacks '[unknown] 2'
	printf '       900            401000 price\n' | perf2folded | prints_stacks 'price 900'
	printf 'cycles: \n\t401000 price\n\n' | perf2folded | prints_stacks 'price 1'
	printf '\n\t401000 price\n\t401010 main\n\n\n\t401010 main\n\n' | perf2folded | prints_stacks 'main 1' 'main;price 1'
}

@test 'recorded output keeps every sample' {
	for name in fp-srcline nocallchain; do
		collapse cpp-book-$name.perf.txt.gz --samples | total |
			prints_stacks "$(gzip -dc "$DATA/perf/cpp-book-$name.perf.txt.gz" | grep -c cpu-clock:)"
	done
}

@test 'an unknown symbol is named after its library' {
	sample '[unknown] ([vdso])' '[unknown] (/lib/libz.so (deleted))' '[unknown] ([unknown])' | perf2folded |
		prints_stacks 'shop;[unknown];[libz.so];[vdso] 5'
}

@test 'events are never added' {
	collapse two-events 2>notes | prints_stacks 'shop;main;price 1'
	grep -q "two-events:5: samples of event 'cache-misses' left out" notes
	collapse two-events --event cache-misses | prints_stacks 'shop;main;price 1'
	refuses "no event 'x'; the input has 'cycles', 'cache-misses'" collapse two-events --event x
	sample f | sed 's/cycles:/cycles:u:/' | perf2folded --event cycles | prints_stacks 'shop;f 5'
}

@test '--pid, --tid, --no-comm, --kernel and --jit' {
	sample 'sys_read ([kernel.kallsyms])' 'gettime ([vdso])' 'run (/tmp/perf-311.map)' >input
	perf2folded --pid input | prints_stacks 'shop-311;run;gettime;sys_read 5'
	perf2folded --tid input | prints_stacks 'shop-311/312;run;gettime;sys_read 5'
	perf2folded --no-comm --kernel --jit input | prints_stacks 'run_[j];gettime;sys_read_[k] 5'
}

@test 'lost samples are reported' {
	{ echo 'shop   311 [001]    50.100000: PERF_RECORD_LOST lost 9' && sample f; } | perf2folded 2>notes | prints_stacks 'shop;f 5'
	grep -q 'stdin:1: .*lost' notes
}

@test 'a cut line or foreign text is an error, wherever the chunks fall' {
	sample 'f (/opt/shop)' >input
	printf 'shop   311 [001]    50.100000:          5 cycles: \n\t          401000 pri' | cat input - >frame
	refuses 'frame:5: the input ends inside' perf2folded frame
	printf 'shop   311 [001]    50.100000:          5 cyc' | cat input - >header
	refuses 'header:4: the input ends inside' perf2folded header
	{ cat input && echo 'Warning: kernel symbols restricted' && cat input; } >mixed
	refuses 'mixed:4: not the start of a sample' perf2folded mixed
	printf 'main 12345\nb 3\n' >folded
	refuses 'folded:2: ' perf2folded folded
	perf2folded --lenient mixed | prints_stacks 'shop;f 10'
}
