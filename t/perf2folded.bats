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
	printf '           4011f6\n           40101a\n' | perf2folded | prints_stacks '[unknown] 2'
	printf '       900            401000 price\n' | perf2folded | prints_stacks 'price 900'
	printf 'shop 1 1.000000: cycles:\t\t401000 price (/opt/shop)\n' | perf2folded | prints_stacks 'shop;price 1'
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
	refuses "no event 'x'; it has cycles/count, cache-misses/count" collapse two-events --event x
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

@test 'fields that follow the frames are passed over' {
	collapse insn-flat | prints_stacks 'shop;lex 500000'
	collapse phys-addr | prints_stacks 'shop;main;lex 500000'
	collapse srccode | prints_stacks 'shop;main;lex 500000'
	collapse simpleperf-tracing | prints_stacks 'app;main;schedule 1'
}

@test 'the address of -F +addr is no frame, even where the call chain is empty' {
	header='shop   311    50.100000:          5 page-faults:     7f3c1e5f2000 table (/opt/shop)'
	printf '%s\n\t          401000 f (/opt/shop)\n\n%s\n\n' "$header" "$header" | perf2folded | prints_stacks 'shop 5' 'shop;f 5'
	printf '            %s           401000 f (/opt/shop)\n' "$header" | perf2folded | prints_stacks 'shop;f 5'
}

@test 'a symbol that runs into a branch is refused' {
	echo '            shop   311    50.100000:            401000 lexmain/lex/P/-/-/0' >input
	refuses 'input:1: .*add symoff or dso' perf2folded input
}

@test 'a command may look like a comment, and a command line may have line breaks' {
	collapse hash-comm | prints_stacks '#_pool;main;lex 250000' 'shop;main;lex 500000'
	collapse header-newline | prints_stacks 'shop;main 250000'
	{ sample f | sed 's/^/# /' && sample g; } | perf2folded | prints_stacks 'shop;g 5'
}

@test "a line break at the end of a tracepoint's text does not end the sample" {
	sample f | sed '1s/$/hello\n/' | perf2folded | prints_stacks 'shop;f 5'
}

@test 'a deleted root directory is no library' {
	collapse deleted-root | prints_stacks 'shop;main;[unknown] 250000'
}

@test 'errors in an instruction trace are reported' {
	collapse intel-pt-errors 2>notes | prints_stacks 'shop;main;crunch 2000'
	grep -q 'intel-pt-errors:1: errors in the instruction trace.*: 2' notes
}

@test 'a deferred call chain that perf did not merge is refused' {
	refuses 'deferred:5: .*--merge-callchains' collapse deferred
}

@test 'one event on two kinds of core is one event, unless a PMU is named' {
	for option in --no-args --event=cycles; do
		collapse hybrid $option | prints '# cycles/count 0' 'shop;main 750000' 'shop;start 250000'
	done
	for name in cpu_atom/cycles/P cpu_atom/cycles/ cpu_atom; do
		collapse hybrid -e $name | prints_stacks 'shop;start 250000'
	done
	for event in cpu_core/cycles/u cpu_atom/cycles/k cpu_atom/instructions/u cpu_atom/cycles:u/; do
		sample "$event" | sed "1s|cycles|$event|"
	done | perf2folded --no-comm | prints_stacks 'cpu_atom/cycles:u/ 5' 'cpu_core/cycles/u 5'
}

@test '--event finds its best match in each file' {
	sample f | sed 's/cycles:/cycles:u:/' >one
	{ sample g | sed 's/cycles:/cycles:k:/' && sample h; } >two
	perf2folded -e cycles one two | prints_stacks 'shop;f 5' 'shop;h 5'
}

@test 'the unit names the event, without PMU or modifiers' {
	while read -r event unit; do
		sample f | sed "s|cycles|$event|" | perf2folded | prints "# $unit 0" 'shop;f 5'
	done <<-'END'
		cpu-clock:pppH cpu/nanoseconds
		task-clock/period=5/ cpu/nanoseconds
		cycles:ppp cycles/count
		cycles/no-inherit/ cycles/count
		cpu_core/cycles:P/ cycles/count
		cpu/mem-loads,ldlat=30/P mem-loads/count
		cpu/event=0xc4,umask=0x20/u event=0xc4,umask=0x20/count
		sched:sched_switch sched:sched_switch/count
	END
}

@test '--modules names the library, also of a function that was inlined' {
	sample 'sys_read+0x1 ([kernel.kallsyms])' '[unknown] (/lib/libz.so)' 'round (inlined)' 'main (/opt/shop (deleted))' |
		perf2folded --modules --kernel | prints_stacks 'shop;shop`main;shop`round;[libz.so];[kernel.kallsyms]`sys_read_[k] 5'
	{ sample 'f (inlined)' 'g (/a)' && sample 'f (inlined)' 'g (/b)' && sample 'f (inlined)'; } |
		perf2folded --modules --no-comm | prints_stacks 'a`g;a`f 5' 'b`g;b`f 5' 'f 5'
}

@test 'if perf failed, the error says why' {
	printf 'output of the program\n[ perf record: Woken up 1 times ]\nError:\nThe perf.data data is odd!\n' >input
	refuses 'input:4: .*failed: The perf.data data is odd!' perf2folded input
	refuses 'failed: failed to open perf.data: No such' perf2folded <<<'failed to open perf.data: No such file or directory'
}

@test 'fields without any sample are an error' {
	refuses 'stdin:1: no record here' perf2folded <<<' ilen: 3'
	refuses 'stdin:1: no record here' perf2folded <<<$'\tnotes:'
}

@test 'any2folded recognises all that is read' {
	printf '            shop           401000 price\n' >flat
	for file in "$DATA"/perf/{cpp-book-fp*,hash-comm,header-newline,hybrid,insn-flat,intel*,phys-addr,simpleperf*} flat; do
		perf2folded "$file" >expected
		any2folded "$file" | cmp - expected
	done
}

@test 'the default event is a clock, else cycles, wherever it stands' {
	samples() { printf 'app 1 1.000001: 5 %s: \n\t1 f (/x)\n\n' "$@"; }
	samples page-faults cycles:u | perf2folded | prints '# cycles/count 0' 'app;f 5'
	samples cycles task-clock cpu-clock cpu-clock | perf2folded | prints '# cpu/nanoseconds 0' 'app;f 10'
	samples page-faults branches | perf2folded | prints '# page-faults/count 0' 'app;f 5'
}

@test 'a pipe that ends inside a line is an error, although a file may lack its last newline' {
	printf 'app 1 1.000001: \n\t1 leaf\n\t2 mai' >short
	perf2folded <short | prints 'app;mai;leaf 1'
	refuses 'stdin:3: the input ends inside this line' perf2folded < <(cat short)
}
