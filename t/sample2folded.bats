#!/usr/bin/env bats

load helper

SHOP=$DATA/sample/shop

@test 'a stack weighs its count less its children, and waiting stacks are kept' {
	sample2folded "$SHOP" >out
	prints 'dyld`start;shop`main 5' \
		'dyld`start;shop`main;Tax Helper (EU)`0x65601;0x10d3c81e4 20' \
		'dyld`start;shop`main;shop`price(Cart const&) 75' \
		'libsystem_pthread.dylib`thread_start;libsystem_kernel.dylib`read 100' <out
	any2folded "$SHOP" | cmp - out
}

@test '--by-thread adds the thread, and the name options apply' {
	sample2folded --by-thread --no-module --no-args "$SHOP" | tail -n 2 | sed 's/.*main-thread[^;]*/MAIN/' |
		prints 'MAIN;start;main;price 75' 'Thread_4022: cashier;thread_start;read 100'
}

@test 'a report reads the same however it was saved' {
	sample2folded "$SHOP" >wanted
	sed $'s/$/ \r/; 1s/^/\xef\xbb\xbf/' "$SHOP" | sample2folded | cmp - wanted
	unexpand "$SHOP" | sample2folded | cmp - wanted
	sed 's/^    //' "$SHOP" | sample2folded | cmp - wanted
	sed '1,/^----/d' "$SHOP" | any2folded | cmp - wanted
	{ echo 'Sampling process 311 for 1 second' && cat "$SHOP"; } | any2folded | cmp - wanted
	cat "$SHOP" "$SHOP" | sample2folded | cmp - <(folded-merge wanted wanted)
	refuses 'lone CR' sample2folded < <(tr '\n' '\r' <"$SHOP")
}

@test 'a long report reads back' {
	stacks 3000 >folded
	as_input_of sample2folded <folded | sample2folded | cmp - <(folded-merge folded)
}

@test 'a cut report is an error, and is skipped whole if lenient' {
	head -n 12 "$SHOP" >short
	refuses 'short:12: the call graph is truncated' sample2folded short
	refuses 'the call graph is truncated' sample2folded < <(head -n 11 "$SHOP" && printf '    +   !   2')
	refuses "no 'Call graph:'" sample2folded < <(cat "$SHOP" && head -n 3 "$SHOP")
	sample2folded --lenient short "$SHOP" | cmp - <(sample2folded "$SHOP")
}

@test 'counts and indents that cannot be are errors at their line' {
	refuses 'stdin:11: .*more than their parent' sample2folded < <(sed 's/! 20/! 26/' "$SHOP")
	refuses 'stdin:11: expected a count' sample2folded < <(sed 's/! 20/! 99999999999999999999/' "$SHOP")
	refuses 'stdin:12: the indent' sample2folded < <(sed 's/!   20/!     20/' "$SHOP")
	refuses 'stdin:12: the indent' sample2folded < <(sed 's/!   20/!  20/' "$SHOP")
	refuses 'stdin:16: the indent' sample2folded < <(sed 's/^ *//' "$SHOP")
}

@test 'other reports are named' {
	refuses 'spindump; record with sample' sample2folded < <(printf 'Date/Time: 2024-05-01\nSteps: 1000\n')
	refuses 'read it with sample2folded' dtrace2folded "$SHOP"
}
