#!/usr/bin/env bats
# stackprof-clean

load helper

# dump RAW [MORE]
dump() {
	echo '{"mode": "wall", "interval": 10, "raw": ['"$1"'], '"${2:-}"' "frames": {
		"1": {"name": "<main>", "file": "shop.rb", "line": 1}, "2": {"name": "work", "file": "cart.rb", "line": 3},
		"3": {"name": "(garbage collection)"}, "4": {"name": "(marking)"}, "5": {"name": "Puma::Single#run"},
		"6": {"name": "Thread#join"}, "7": {"name": null}, "8": {"name": "work"}}}'
}

@test 'GC and IO wait go under the last ordinary stack' {
	dump '1,3,1, 2,1,2,4, 2,3,4,2, 2,1,5,3, 3,1,5,6,5' | stackprof-clean | prints \
		'(garbage collection) 1' '<main>;work 4' '<main>;work;(garbage collection);(marking) 2' '<main>;work;(io wait) 8'
}

@test 'a torn sample stays and is no base, and a join that no idle frame called is ordinary' {
	dump '1,1,1, 2,2,3,1, 1,3,1, 2,2,6,1' | stackprof-clean |
		prints '<main> 1' '<main>;(garbage collection) 1' 'work;(garbage collection) 1' 'work;Thread#join 1'
}

@test 'keep, drop and --io-frame' {
	dump '1,1,1, 1,3,2, 1,5,4, 2,1,2,8' >input
	stackprof-clean --gc=keep --io=drop input | prints '(garbage collection) 2' '<main> 1' '<main>;work 8'
	stackprof-clean --gc=drop --io-frame work input | prints '<main> 1' '<main>;(io wait) 12'
}

@test 'a dump that missed the working threads is left as recorded, with a note' {
	input=$DATA/stackprof/unsampled-workers.gz
	stackprof-clean --gc=keep --io=keep "$input" 2>notes >recorded
	prints <notes
	stackprof-clean "$input" 2>notes | cmp - recorded
	grep -q 'unsampled-workers.gz: .*missed the threads.*--io=attach' notes
	any2folded "$input" | cmp - recorded
	stackprof-clean --io=attach "$input" | grep -c '(io wait)'
	stackprof-clean "$DATA/stackprof/puma-ruby27.dump.gz" 2>notes | grep -c '(io wait)'
	prints <notes
}

@test 'the threads count as missed past 1,000 to 1, or past 10 to 1 if most collections follow IO wait' {
	while read -r attached raw; do
		dump "$raw" | stackprof-clean >output
		assert_equal "$raw: $(grep -c 'io wait' output)" "$raw: $attached"
	done <<-'END'
		1 1,2,1, 1,5,1000
		0 1,2,1, 1,5,1001
		1 1,2,1, 1,5,10, 1,3,1
		0 1,2,1, 1,5,11, 1,3,1
		1 1,2,1, 1,3,1, 1,5,11, 1,3,1
		0 1,2,1, 1,3,1, 2,3,4,1, 1,5,6, 1,3,1, 1,5,5, 1,3,1
	END
}

@test 'in cpu mode a sample lasts a tick, or the interval if that is longer' {
	stackprof-clean --weight=time "$DATA/stackprof/cpu-time.gz" | total | prints 436000
	while read -r time interval times; do
		dump '1,2,4' "$times," | sed "s/wall/cpu/; s/: 10,/: $interval,/" | stackprof-clean --weight=time |
			prints '# cpu/microseconds 0' "work $time"
	done <<-'END'
		16000 1000 "raw_timestamp_deltas": [7990, 12010, 8000, 500000]
		16000 1000 "raw_sample_timestamps": [100, 4100, 8110, 16100]
		40000 1000 "raw_timestamp_deltas": [9990, 10010, 20000, 10000]
		10000 1000 "raw_timestamp_deltas": [2500, 2500, 5000, 2510]
		40000 10000 "raw_timestamp_deltas": [8000, 12000, 8000, 12000]
		4000 1000 "raw_timestamp_deltas": [1000, 1000, 1010, 4000]
		4000 1000 "raw_timestamp_deltas": []
	END
}

@test 'many collections after a deep stack take linear time' {
	dump "$(awk 'BEGIN { printf "200000,"; for (n = 2e5; n--;) printf "2,"; for (n = 1e5; n--;) printf "1,1,3,1,2,3,4,"; print 1 }')" >input
	timeout 20 stackprof-clean input | total | prints 200001
}

@test 'frames merge by name, and a nameless one is unknown' {
	dump '1,2,1, 1,8,1, 1,7,1' | stackprof-clean | prints '(unknown) 1' 'work 2'
}

@test '--timeline joins only neighbours, and --weight=time uses the deltas or the interval' {
	dump '1,2,1, 1,8,1, 1,1,1, 1,2,1' '"raw_timestamp_deltas": [5, 6, 7, -8],' >input
	stackprof-clean --timeline input | prints 'work 2' '<main> 1' 'work 1'
	stackprof-clean --weight=time input | prints_stacks '<main> 7' 'work 11'
	dump '1,2,3' | stackprof-clean --weight=time | prints_stacks 'work 30'
}

@test '--lines uses the recorded line, or the first' {
	dump '2,1,2,1, 1,3,1' '"raw_lines": [2,0,9,1, 1,0,1],' | stackprof-clean --lines | tail -n 1 |
		prints '<main> (shop.rb:1);work (cart.rb:9);(garbage collection) 1'
}

@test 'Marshal and JSON of one recording agree, and no sample is lost' {
	for name in puma billing-metadata-rb40-spnew; do
		stackprof-clean --lines "$DATA/stackprof/$name.dump.gz" | cmp - <(stackprof-clean --lines "$DATA/stackprof/$name.json.gz")
	done
	stackprof-clean "$DATA/stackprof/puma.dump.gz" | total | prints 3531
	stackprof-clean "$DATA/stackprof/billing-richmeta-rb31-spnew.dump.gz" | total | prints 300
	stackprof-clean "$DATA/stackprof/billing-empty-rb31-sp21.dump.gz" | prints_stacks
}

@test 'Marshal links count bignums and floats' {
	printf '\4\10{\10:\6a[\11f\0061l+\6\1\0l+\6\2\0"\6x:\10raw[\10i\6@\11i\12:\13frames{\6i\7{\6:\11name@\12' |
		stackprof-clean | prints 'x 5'
}

@test 'metadata that holds itself, or a vast number, is carried over as text' {
	printf '\4\10{\7:\13frames{\0:\6a[\7@\7l-\1\310%0400d' 0 | stackprof-clean --json |
		grep -c '"a":\["(circular)","-0x3030' | prints 1
}

@test '--json agrees with the cleaned stacks, and carries the rest over' {
	stackprof-clean --json --gc=drop "$DATA/stackprof/billing-metadata-rb40-spnew.dump.gz" >out.json
	gzip -dc "$DATA/stackprof/billing-metadata-rb40-spnew.json.gz" >in.json
	python3 - <<-'END'
		import collections, json
		old, new = (json.load(open(name, "rb")) for name in ("in.json", "out.json"))
		selves, totals, edges = (collections.Counter() for _ in range(3))
		raw = new["raw"]
		while raw:
		    *stack, count = raw[1 : raw[0] + 2]
		    raw = raw[raw[0] + 2 :]
		    selves[stack[-1]] += count
		    totals.update(dict.fromkeys(stack, count))
		    for call in zip(stack, stack[1:]):
		        edges[call] += count
		for key, frame in new["frames"].items():
		    assert (frame["samples"], frame["total_samples"]) == (selves[int(key)], totals[int(key)])
		    assert frame.get("edges", {}) == {str(b): n for (a, b), n in edges.items() if a == int(key)}
		    assert frame.get("lines") == old["frames"][key].get("lines")
		assert sum(selves.values()) == new["samples"] == len(new["raw_timestamp_deltas"]) == 302 - 24
		assert len(new["raw"]) == len(new["raw_lines"]) and new["gc_samples"] == 0
		old["metadata"]["started"] = old["metadata"]["utc"]
		assert old["metadata"] == new["metadata"] and old["missed_samples"] == new["missed_samples"]
	END
}

@test 'damage deep inside a long array is found at its line' {
	stacks 30000 | as_input_of stackprof-clean >whole
	for damage in ',' '"1",' '1.5,' '[1],' '1 1,' '-,' 'null,'; do
		sed "20000s/^/$damage/" whole >input
		refuses 'input:20000: ' stackprof-clean input
	done
}

@test 'different modes or intervals are refused with both names' {
	dump '1,1,1' >one
	sed 's/wall/cpu/' one >cpu
	sed 's/"interval": 10/"interval": 20/' one >slow
	refuses "cpu: it counts 'cpu', but one counts 'wall'" stackprof-clean one cpu
	refuses 'slow: its interval is 20.*one is 10' stackprof-clean one slow
	stackprof-clean --weight=time one slow | prints_stacks '<main> 30'
	refuses 'one dump' stackprof-clean --json one slow
}

@test 'damage is named' {
	refuses 'raw: true' stackprof-clean "$DATA/stackprof/not-raw"
	refuses 'unknown frame 99' stackprof-clean < <(dump '1,99,1')
	refuses overruns stackprof-clean --json < <(dump '1,1,1, 5,1,1')
	refuses 'negative count' stackprof-clean < <(dump '1,1,-1')
	refuses 'shape of raw' stackprof-clean --lines < <(dump '1,1,1' '"raw_lines": [2,1,1,1],')
	for form in dump json; do
		gzip -dc "$DATA/stackprof/puma.$form.gz" >whole
		head -c 30000 whole >input
		refuses 'input.*truncated' stackprof-clean input
	done
}
