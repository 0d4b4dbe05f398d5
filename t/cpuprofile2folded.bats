#!/usr/bin/env bats

load helper

V8=$DATA/cpuprofile

# node ID NAME [MEMBERS]
node() {
	printf '{"id":%s,"callFrame":{"functionName":"%s"}%s}' "$1" "$2" "${3:+,$3}"
}

# profile MEMBERS NODE...
profile() {
	local IFS=,
	printf '{"nodes":[%s]%s}' "${*:2}" "${1:+,$1}"
}

@test 'a recorded profile counts its samples, and names anonymous functions by their place' {
	cpuprofile2folded "$V8/shop.cpuprofile.gz" >out
	gzip -dc "$V8/shop.cpuprofile.gz" | python3 -c 'import json, sys; print(len(json.load(sys.stdin)["samples"]))' >count
	total <out | cmp - count
	sed -n 's/.*;checkout;//p' out | prints 'RegExp: (a|b)+:c 230' 'pack 19' \
		'pack;(anonymous) (file:///srv/shop/shop.js:2) 15' 'price 97'
	grep -c '^(garbage collector) 39$' out | prints 1
	any2folded "$V8/shop.cpuprofile.gz" | cmp - out
}

@test 'a heap profile weighs selfSize, and has no times' {
	cpuprofile2folded "$V8/shop.heapprofile.gz" >out
	head -n 1 out | prints '# inuse_space/bytes 0'
	gzip -dc "$V8/shop.heapprofile.gz" | grep -o 'selfSize":[0-9]*' | tr : ' ' | total | prints "$(total <out)"
	refuses 'no type that is weighed in time.*heap' cpuprofile2folded --weight=time "$V8/shop.heapprofile.gz"
	refuses 'has no times' cpuprofile2folded --timeline "$V8/shop.heapprofile.gz"
}

@test 'keys and nodes may come in any order, with parents in place of children' {
	cpuprofile2folded "$V8/parents" | prints '(anonymous) 1' 'main 1' 'main;𝒳: x 2'
	cpuprofile2folded --lines "$V8/parents" | prints '(anonymous) 1' 'main (a.js:1) 1' 'main (a.js:1);𝒳: x (a.js:5) 2'
}

@test 'samples are sorted by time, and each lasts until the next' {
	cpuprofile2folded --timeline "$V8/parents" | prints 'main;𝒳: x 2' 'main 1' '(anonymous) 1'
	cpuprofile2folded --weight=time "$V8/parents" | prints '# wall/microseconds 0' '(anonymous) 50' 'main 300' 'main;𝒳: x 300'
}

@test 'the old nested form counts lines from 1 and its length in seconds' {
	cpuprofile2folded --weight=time --timeline --lines "$V8/nested" | prints_stacks \
		'(anonymous) (shop.js:1);price (shop.js:7) 1500' '(idle) 1500' '(anonymous) (shop.js:1) 1000'
}

@test 'hitCount serves only where there are no samples' {
	nodes=("$(node 1 '(root)' '"children":[2,3]')" "$(node 2 a '"hitCount":3')" "$(node 3 b '"hitCount":1')")
	profile '"samples":[3,1]' "${nodes[@]}" | cpuprofile2folded | prints '[empty] 1' 'b 1'
	profile '"startTime":10,"endTime":50' "${nodes[@]}" >hits
	cpuprofile2folded hits | prints 'a 3' 'b 1'
	cpuprofile2folded --weight=time hits | prints_stacks 'a 30' 'b 10'
	refuses 'hits has no times' cpuprofile2folded --timeline hits
	refuses 'nor a length' cpuprofile2folded --weight=time < <(profile '' "${nodes[@]}")
	refuses '2 samples but only 1 times' cpuprofile2folded --weight=time < <(profile '"samples":[2,3],"timeDeltas":[1]' "${nodes[@]}")
}

@test "the inspector's reply, and a profile saved by an editor, read the same" {
	cpuprofile2folded "$V8/parents" >wanted
	printf '{"id":7,"result":{"profile":%s}}' "$(cat "$V8/parents")" | any2folded | cmp - wanted
	{ printf '\357\273\277\n' && python3 -m json.tool --sort-keys "$V8/parents"; } | sed $'s/$/\r/' | any2folded | cmp - wanted
}

@test 'long arrays give the same on any number of threads' {
	stacks 3000 | awk '{ $NF *= 40 } 1' >folded
	as_input_of cpuprofile2folded <folded >input
	folded-merge folded >wanted
	cpuprofile2folded -j 1 input | cmp - wanted
	cpuprofile2folded -j 4 input | cmp - wanted
	cpuprofile2folded -j 4 --weight=time input | without_unit | sed 's/000$//' | cmp - wanted
}

@test 'so do nodes whose members look like nodes, and a fault far into them' {
	stacks 3000 | as_input_of cpuprofile2folded >plain
	sed '3,$s/"url": ""/"url": "\\u00e9,{\\"id", "x": [{}, {"id": null}]/' plain >input
	cpuprofile2folded -j 4 --lines input | cmp - <(cpuprofile2folded -j 1 --lines input)
	cpuprofile2folded -j 4 input | cmp - <(cpuprofile2folded -j 1 plain)
	refuses "stdin:4000: 'url' has a value" cpuprofile2folded -j 4 < <(sed '4000s/"url": ""/"url": 1/' plain)
	refuses 'stdin:4000: the JSON is damaged' cpuprofile2folded -j 4 < <(sed '4000s/"url": ""/"url"/' plain)
}

@test 'unknown ids, repeated ids, second parents and cycles are errors' {
	root=$(node 1 '(root)' '"children":[2]')
	refuses 'stdin: a child has the unknown node id 2' cpuprofile2folded < <(profile '"samples":[]' "$root")
	refuses 'a sample has the unknown node id 7' cpuprofile2folded < <(profile '"samples":[7]' "$root" "$(node 2 a)")
	refuses 'a parent has the unknown node id 7' cpuprofile2folded < <(profile '"samples":[]' "$(node 2 a '"parent":7')")
	refuses 'two nodes have the id 2' cpuprofile2folded < <(profile '"samples":[]' "$root" "$(node 2 a)" "$(node 2 b)")
	refuses 'node 2 has two parents' cpuprofile2folded < <(profile '"samples":[]' "$root" "$(node 2 a)" "$(node 3 b '"children":[2]')")
	refuses 'node 1 is part of a cycle' cpuprofile2folded < <(profile '"samples":[2]' "$root" "$(node 2 a '"children":[1]')")
}

@test 'a cut file, or a value of the wrong kind, is an error at its line' {
	refuses 'stdin:3: the JSON is damaged or truncated.*one whole V8 profile' cpuprofile2folded < <(head -c 230 "$V8/parents")
	for members in '"samples":["1"]' '"samples":[-1]' '"samples":[[1]]' '"samples":[null]' '"samples":1' '"samples":[1e99]'; do
		refuses "stdin:1: 'samples' has a value of the wrong" cpuprofile2folded < <(profile "$members" "$(node 1 a)")
	done
	refuses "'hitCount' has a value" cpuprofile2folded < <(profile '' "$(node 1 a '"hitCount":99999999999999999999')")
	refuses "neither 'nodes' nor 'head'" cpuprofile2folded <<<'{"a":1}'
	refuses 'limit of 1,000,000' cpuprofile2folded < <(printf '{"nodes":[],"a":' && tr '\0' '[' </dev/zero)
}

@test 'related formats are named, with what to do' {
	for program in cpuprofile2folded any2folded; do
		refuses 'heap snapshot.*--heap-prof' $program <<<'{"snapshot":{"meta":{"node_fields":[]}}}'
		refuses 'log of node --prof' $program <<<'v8-version,11,3,244,8,-node.16,0'
	done
	refuses 'read it with trace2folded' cpuprofile2folded <<<'{"traceEvents":[{"args":{"functionName":"f","mode":1}}]}'
	refuses 'read it with trace2folded' cpuprofile2folded <<<'[{"pid":1,"ph":"X"}]'
	refuses 'read it with speedscope2folded' cpuprofile2folded <<<'{"shared":{"frames":[]},"profiles":[]}'
	refuses 'read it with cpuprofile2folded' stackprof-clean "$V8/parents"
	refuses 'read it with stackprof-clean' cpuprofile2folded <<<'{"mode":"cpu","samples":0,"frames":{}}'
}
