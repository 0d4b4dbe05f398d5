#!/usr/bin/env bats
# The Spark job, on a cluster of two workers on this machine.

load ../helper

submit() {
	SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost spark-submit --master 'local-cluster[2,1,1024]' \
		--conf spark.driver.bindAddress=127.0.0.1 --conf spark.driver.host=127.0.0.1 --conf spark.ui.enabled=false \
		--conf spark.executorEnv.PATH="$PATH" "$ROOT/contrib/spark/foldutils_spark.py" "$@" >log 2>&1 3>&-
}

@test 'the parts join into what one machine writes, for names of any bytes' {
	mkdir -p in/more
	for seed in 1 2 3 4 5; do stacks 3000 $seed >in/$seed; done
	stacks 3000 6 | gzip >in/more/6.gz
	printf '\377\376 1\ncaf\351;\205\f\v\0 0.5\nmain 2\nmain x 3\nmain.x -1\ngone 1\n' >in/odd
	printf 'gone -1\nmain.x 0.25\n' >in/more/odd
	echo 'not read' >in/.hidden
	submit --parts 5 -o out in || fail "$(tail log)"
	cat out/part-* | cmp - <(folded-merge in)
	[ -e out/_SUCCESS ]
	[ -s out/part-00000 ]
	[ -s out/part-00004 ]
}

@test 'inputs are converted on the workers' {
	submit --convert 'pprof2folded --type cpu' -o out "$DATA"/pprof/go-ledger-cpu-* || fail "$(tail log)"
	cat out/part-* | cmp - <(pprof2folded "$DATA"/pprof/go-ledger-cpu-*)
}

@test 'a directory of perf is one input' {
	mkdir -p in/threads
	python3 -B "$ROOT/t/support/perf_data.py" >in/threads/data <<<'write(comm("a"), parts=True)'
	python3 -B "$ROOT/t/support/perf_data.py" >in/threads/data.0 <<<'write(sample([USER, 1]), form=bytes)'
	cp "$DATA/perf_data/fp.data.gz" in
	submit --convert "perf2folded --event cpu-clock --symfs $DATA/native" -o out in || fail "$(tail log)"
	cat out/part-* | cmp - <(perf2folded --symfs "$DATA/native" in)
}

@test 'units convert across partitions, and formats may mix' {
	mkdir in
	{ echo '# cpu/milliseconds 0' && stacks 300 1; } >in/1
	cp "$DATA/pprof/go-ledger-cpu-short1.pb.gz" in/2
	{ stacks 300 3 && echo '# cpu/microseconds 0'; } >in/3
	submit --parts 3 --convert 'any2folded --type cpu' -o out in || fail "$(tail log)"
	cat out/part-* | cmp - <(any2folded in)
}

@test 'plain counts get a unit line only where one machine writes it' {
	mkdir in
	printf 'a 1\nb 1 2\nc 2 2\n' >in/1
	printf 'a -1\nd 4 2\n' >in/2
	submit --parts 5 -o out in || fail "$(tail log)"
	cat out/part-* | prints '# samples/count 0' 'b 1 2' 'c 2 2' 'd 4 2'
}

@test 'one bad input fails the job, and is named' {
	exits 1 submit --convert dtrace2folded -o out "$DATA"/dtrace/{header,truncated}
	grep -q 'truncated:9: the input ends' log
	[ ! -e out/_SUCCESS ]
}
