#!/usr/bin/env bats
# perf.data: its forms, its records and their order. t/perf-names.bats has the binaries.

load helper
load support/perf_data

WALK=('walk-fp;_start;main;leaf' 'walk-fp;_start;main;pack;wrap;count')

@test 'a file gives the same from a pipe, compressed, and on any number of threads' {
	lay_out_root
	gzip -dc "$RECORDINGS/fp.data.gz" >perf.data
	collapse perf.data | tee wanted | grep -v deep | prints "${WALK[0]} 8" "${WALK[1]} 3"
	collapse <perf.data | cmp - wanted
	gzip -dc "$RECORDINGS/fp.data.gz" | collapse -j 4 | cmp - wanted
	zstd -q <perf.data | collapse -j 1 | cmp - wanted
	any2folded --symfs root --weight=samples perf.data | cmp - wanted
	perf2folded --symfs root perf.data | sed -n '1p; 3p' | prints '# cpu/nanoseconds 0' "${WALK[0]} 8000000"
	folded2svg --symfs root perf.data | has 'wrap'
	is_empty_directory "$TMPDIR"
}

@test 'what perf record -z -o - writes, even with its messages' {
	lay_out_root
	gzip -dc "$RECORDINGS/pipe-zstd.data.gz" >pipe.data
	collapse pipe.data | tee wanted | grep -v deep | prints "${WALK[0]} 11" "${WALK[1]} 3"
	{ cat pipe.data && echo '[ perf record: Woken up 1 times to write data ]'; } | collapse 2>err | cmp - wanted
	[ ! -s err ]
}

@test 'compressed records may part a record anywhere' {
	made <<<'write(compressed(comm("a"), *(sample([USER, n]) for n in range(40000))))' | names | prints 'a;[unknown] 40000'
}

@test 'a killed recording is read to its last whole record, with a note' {
	made >whole <<<'write(comm("a"), sample([USER, 1]), sample([USER, 1]))'
	{ head -c 48 whole && head -c 8 /dev/zero && tail -c +57 whole; } | head -c 400 >killed
	collapse killed 2>err | prints 'a;[unknown] 1'
	grep -q 'killed' err
	made <<<'write(comm("a"), sample([USER, 1]), sample([USER, 1])[:20], form=pipe)' | collapse 2>err | prints 'a;[unknown] 1'
	grep -q 'ends inside a record' err
}

@test 'a file that is cut anywhere is refused' {
	made >whole <<<'write(comm("a"), sample([USER, 1]))'
	for size in $(seq 8 23 "$(($(wc -c <whole) - 1))"); do
		head -c "$size" whole >cut.data
		refuses 'cut.data: .*(cut short|ends inside)' collapse cut.data
	done
}

@test 'damage and what cannot be read are named' {
	refuses 'at byte [0-9]+: a record is damaged.* size 0' collapse <(made <<<'write(sample([USER, 1]), bytes([9]) + bytes(15))')
	refuses 'fields do not fit' collapse <(made <<<'write(record(9, words(1, 1, 1, 1, 1, 2**61 + 1, 1)))')
	refuses 'compressed records are corrupt' collapse <(made <<<'write(record(81, bytes(range(64))))')
	refuses 'another recording follows' collapse <(made <<<'write(sample([USER, 1])); write(sample([USER, 1]))')
	refuses 'another recording follows' collapse <(made <<<'write(sample([USER, 1]), pipe(), form=pipe)')
	refuses 'needs a decoder.* perf inject' collapse <(made <<<'write(record(71, bytes(40)))')
	refuses 'big-endian.* perf script' collapse <<<'2ELIFREP'
	refuses 'only for x86 and arm64' collapse <(made <<<'write(sample([], user_state([1], bytes(8))), arch="riscv64", attrs=(attr(fields=REGISTERS | STACK, registers=1),))')
	refuses "'offcpu-time' cannot be read" collapse <(made <<<'sys.stdout.buffer.write(b"PERFILE2" + words(16) + record(64, attr(fields=RAW) + words(1)) + record(78, words(2, 1) + text("offcpu-time")) + sample([USER, 1], bytes(8)))')
	refuses 'no samples' collapse <(made <<<'write(comm("a"))')
	made <<<'write(comm("a"))' | collapse --allow-empty | without_unit | prints
	refuses 'perf.data; read it with perf2folded' dtrace2folded "$RECORDINGS/fp.data.gz"
}

@test 'a bad recording that is skipped leaves none of its samples' {
	made >bad <<<'write(comm("a"), *(sample([USER, 1]) + ROUND for _ in range(20000)), bytes(8))'
	made >good <<<'write(comm("b"), sample([USER, 1]))'
	names --lenient bad good | prints 'b;[unknown] 1'
}

@test 'options that an input cannot answer are errors' {
	made >perf.data <<<'write(comm("a"), sample([USER, 1]))'
	refuses 'perf.data has no source lines.*-g' collapse --lines perf.data
	refuses 'symfs nowhere: No such' perf2folded --symfs nowhere perf.data
	refuses 'nowhere: No such' collapse --kallsyms nowhere perf.data
	refuses 'has no addresses.*--no-inline' perf2folded --no-inline "$DATA/perf/period"
}

@test 'a record may be earlier than those of the round before' {
	made <<-'END' | names --timeline | prints 'old;[unknown] 1' 'new;[unknown] 2'
		filler = record(99, bytes(60000)) * 20
		write(comm("old", time=1), sample([USER, 1], time=10), sample([USER, 1], time=30), ROUND, filler,
		      sample([USER, 1], time=40), comm("new", time=20), ROUND)
	END
}

@test 'a directory is one recording, merged by time, also inside another' {
	mkdir -p all/threads
	made >all/threads/data <<<'write(comm("old", time=1), parts=True)'
	made >all/threads/data.0 <<<'write(*(sample([USER, 1], time=t) for t in [*range(9000, 18000), *range(2, 9000)]), form=lambda *all: b"".join(all))'
	made >all/threads/data.1 <<<'write(comm("new", time=5002), form=bytes)'
	made >all/other <<<'write(comm("other"), sample([USER, 1]))'
	names --timeline all/threads | prints 'old;[unknown] 5001' 'new;[unknown] 12997'
	names --label-files --no-comm all | prints 'all/other;[unknown] 1' 'all/threads;[unknown] 17998'
	names --match 'thr*' --no-comm all | prints '[unknown] 17998'
	refuses 'give the whole directory' collapse <all/threads/data
}

@test 'memory does not grow with the recording' {
	needs_linux
	needs_plain_build
	made <<-'END' | capped 100000 perf2folded -j 1 --samples 2>/dev/null | prints 'a;[unknown] 5000'
		write(comm("a"), form=pipe)
		for _ in range(5000):
		    sys.stdout.buffer.write(sample([USER, 1], bytes(50000)) + ROUND)
	END
}

@test 'processes inherit and change their maps and names' {
	made <<-'END' | names --tid --timeline >got
		write(comm("sh"), mmap(0x1000, 0x3000, "/a"), fork(8, 8), fork(7, 9), mmap(0x2000, 0x1000, "/b"),
		      *(sample([USER, 0x1000, 0x2001, 0x3001, 0x4001], pid=pid, tid=tid) for pid, tid in ((8, 8), (7, 9))),
		      comm("my job", pid=8), fork(8, 8, kind=4), sample([USER, 0x2000], pid=8),
		      sample([USER, 0x2000], pid=5), sample([GUEST, 0x2000], pid=0))
	END
	prints 'sh-8/8;[unknown];[a];[a];[a] 1' 'sh-7/9;[unknown];[a];[b];[a] 1' 'my_job-8/8;[a] 1' \
		':5-5/5;[unknown] 1' 'swapper-0/0;[unknown] 1' <got
}

@test 'code that moves to huge pages keeps its file' {
	made <<<'write(mmap(0x1000, 2**23, "/a"), mmap(2**21, 2**21, "//anon"), sample([USER, 2**21]))' | names --no-comm | prints '[a] 1'
}

@test 'events stay apart, and a group weighs what each counter rose by' {
	made >two <<<'write(sample([USER, 1], of=2, period=5), sample([USER, 1], period=3), sample([USER, 1], of=9), attrs=(attr(), attr(2)))'
	perf2folded --no-comm two 2>err | prints '# cpu/nanoseconds 0' '[unknown] 3'
	grep -q 'no known event, left out: 1' err
	perf2folded --no-comm -e page-faults two | prints '# page-faults/count 0' '[unknown] 5'
	made >group <<-'END'
		write(*(sample([USER, 1], read=words(2, time, 1, faults, 2)) for time, faults in ((10, 4), (25, 4), (30, 6))),
		      attrs=(attr(fields=READ, read=12), attr(2, fields=READ, read=12)))
	END
	perf2folded --no-comm group | prints_stacks '[unknown] 30'
	names --no-comm -e page-faults group | prints '[unknown] 2'
}

@test 'a loss that two records tell of counts once' {
	made <<<'write(sample([USER, 1]), event(2, words(1, 70)), event(13, words(70)))' | collapse 2>&1 | has 'lost.*: 70$'
}

@test 'a deferred chain serves the samples with its cookie' {
	made <<-'END' | names --no-comm --timeline | prints '[b];[a];[kernel.kallsyms] 2' '[kernel.kallsyms] 1' '[a] 1' '[kernel.kallsyms] 1'
		def inside(cookie): return sample([KERNEL, 2**63, DEFERRED, cookie])
		write(mmap(0x1000, 0x1000, "/a"), mmap(0x2000, 0x1000, "/b"), inside(5), inside(5), deferred(5, [0x1000], tid=8),
		      deferred(5, [0x1000, 0x2001]), inside(6), sample([USER, 0x1000]), inside(7), deferred(6, [0x2000]))
	END
}

@test 'times count from the first sample, and threads have their names' {
	made >perf.data <<<'write(comm("a b"), fork(7, 8), *(sample([USER, 1], tid=7 + n % 2) for n in range(4)))'
	names --by-time 2ms --by-thread --during 1ms.. perf.data |
		prints 'time=0.000s;a_b-8;[unknown] 1' 'time=0.002s;a_b-7;[unknown] 1' 'time=0.002s;a_b-8;[unknown] 1'
}

@test 'poor stacks get a note that says why' {
	made <<<'write(mmap(0x1000, 0x1000, "/a"), sample([USER, 0x1000, 5]))' | collapse 2>&1 | has '100% of samples.*-fno-omit-frame-pointer'
	made <<<'write(record(9, words(1, 5, 7, 1, 1), USER_MODE), attrs=(attr(fields=CHAIN),))' | collapse 2>&1 | has 'no call stacks.*perf record -g'
}
