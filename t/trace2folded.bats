#!/usr/bin/env bats

load helper

TRACES=$DATA/trace

# span NAME START DURATION [MORE]
span() {
	echo "{\"ph\": \"X\", \"pid\": 1, \"tid\": 1, \"name\": \"$1\", \"ts\": $2, \"dur\": $3${4:+, $4}},"
}

@test "V8's chunks are joined by process and id, in time order" {
	trace2folded --by-thread "$TRACES/two-processes" 2>notes | prints 'CrRendererMain;price 3' 'CrRendererMain;price;tax 2' \
		'thread-20;(anonymous) (file:///ad.js:1) 2' 'thread-20;(idle) 1'
	grep -q "chunks of V8's samples left out.*: 1$" notes
	trace2folded --weight=time "$TRACES/chrome66" | prints '# wall/microseconds 0' 'price 200' 'price;tax 450'
	refuses "the samples of 'CrRendererMain': a sample has the unknown node id 8" trace2folded < <(sed 's/\[3, 2, 3\]/[3, 8]/' "$TRACES/two-processes")
}

@test "a recording of Chrome's gives its samples, or its spans if asked" {
	trace2folded "$TRACES/chromium.json.gz" | total | prints "$(gzip -dc "$TRACES/chromium.json.gz" | grep -Eo '"samples":\[[0-9,]+' | tr , '\n' | wc -l)"
	trace2folded --type spans "$TRACES/chromium.json.gz" | sed -n 1p | prints '# wall/microseconds 0'
	refuses 'has no source lines' trace2folded --type spans --lines "$TRACES/chromium.json.gz"
	refuses "no type 'samples'; it has 'spans'" trace2folded --type samples "$TRACES/bazel"
}

@test 'spans weigh their own time, whatever their order, and one may outlast its parent' {
	trace2folded --only-thread 2 "$TRACES/unclosed" | prints_stacks 'a 5' 'a;b 5' 'b 5' 'outer;inner 4'
	trace2folded --only-thread 1 "$TRACES/unclosed" 2>notes | prints_stacks 'main 20' 'main;parse 20' 'main;parse;lex 10' 'main;write 40'
	grep -q 'never closed.*: 1$' notes
}

@test 'times since 1970 keep their fractions' {
	trace2folded --only-thread python "$TRACES/torch" | prints_stacks 'aten::linear 8.251' 'aten::linear;aten::addmm 29.999' \
		'aten::linear;aten::t 2.249' 'aten::linear;aten::t;aten::addmm 0.001'
}

@test '--during and --by-time cut spans at their edges' {
	{ echo '[' && span a 7000 5000 && span b 8500 1000; } >spans
	trace2folded --during 1ms..2ms spans | prints_stacks 'a 500' 'a;b 500'
	trace2folded --by-time 2ms spans | prints_stacks 'time=0.000s;a 1500' 'time=0.000s;a;b 500' 'time=0.002s;a 1500' 'time=0.002s;a;b 500' 'time=0.004s;a 1000'
	{ echo '[' && span a 0 9000000; } | trace2folded --by-time auto | without_unit | cut -d ' ' -f 2 | uniq -c | tr -s ' ' | prints ' 180 50000'
	refuses 'lasts 0.005 s' trace2folded --during 1.. spans
}

@test "clang's details are part of a name, its totals go, and its children come first" {
	events() { span child 0 5 '"args": {"detail": "f"}' && span parent 0 5 && span 'Total child' 0 9 | tr -d '\n' | sed 's/,$//'; }
	echo "{\"traceEvents\": [$(events)], \"beginningOfTime\": 1}" | trace2folded | prints_stacks 'parent;child: f 5'
	echo "{\"traceEvents\": [$(events)]}" | trace2folded | prints_stacks 'Total child 4' 'Total child;child;parent 5'
	trace2folded "$TRACES/clang20.json.gz" | grep -c 'Frontend;Source: .*;Source: ' | grep -qv '^0$'
}

@test "py-spy's spans are Python's frames" {
	trace2folded --lines "$TRACES/py-spy.json.gz" | grep -c '^thread (5830): MainThread;<module> (.*/shop.py:38) ' | prints 1
}

@test 'args may hold anything, and only a bare array may be cut after an event' {
	{ echo '[' && span a 0 1 '"args": "stripped"' && span a 1 1 '"args": {"data": [1], "name": {}, "line": "x"}'; } | trace2folded | prints_stacks 'a 2'
	refuses 'stdin:[0-9]+: the JSON is damaged or truncated' trace2folded < <(echo '{"traceEvents": [' && span a 0 1)
	refuses 'stdin:[0-9]+: the JSON is damaged or truncated' trace2folded < <(echo '[' && span a 0 1 && echo '{"ph"')
	refuses "stdin:2: the event 'a' has no number for its 'ts'" trace2folded < <(echo '[' && span a '"soon"' 1)
	refuses 'no spans that take any time' trace2folded < <(echo '[' && span a 0 0)
}

@test 'a long trace gives the same on any number of threads' {
	awk 'BEGIN { print "["; for (i = 0; i < 20000; i++) printf "{\"ph\": \"X\", \"pid\": 1, \"tid\": %d, \"name\": \"f%d\", \"ts\": %d, \"dur\": %d},\n", i % 3, i % 11, i * 7919 % 50000, i % 40 }' >long
	trace2folded -j 1 long | cmp - <(trace2folded -j 4 long)
}
