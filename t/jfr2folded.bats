#!/usr/bin/env bats
# shellcheck disable=SC2016 # Java's names have dollars

load helper

JDK17=$DATA/jfr/shop-jdk17.jfr.gz
JDK25=$DATA/jfr/shop-jdk25-cputime.jfr.gz

# made PYTHON: prints the bytes of an expression. ONE is pools with the stack trace 1, which is f.
made() {
	PYTHONPATH=$ROOT/t/support python3 -BSc "
from jfr import *
ONE = {'jdk.types.Method': [b'\0' + string(b'f')], 'jdk.types.StackTrace': [b'\0\1\1']}
SAMPLE = [('jdk.ExecutionSample', b'\1', 1)]
sys.stdout.buffer.write($1)"
}

# sampled SETTINGS STATE...: an ExecutionSample in each thread state, with settings as a Python list.
sampled() {
	made "(lambda types: chunk({**ONE, 'jdk.types.ThreadState': [string(b'STATE_DEFAULT'), string(b'STATE_SLEEPING')]},
		[('jdk.ExecutionSample', bytes([1, int(state)]), 1) for state in '${*:2}'.split()] +
		[setting(types, 'jdk.' + kind, name, value) for kind, name, value in $1], types))({**TYPES, **SETTING_TYPE,
		'jdk.ActiveRecording': 'id:long', 'jdk.types.ThreadState': 'name:java.lang.String',
		'jdk.ExecutionSample': 'stackTrace:*jdk.types.StackTrace state:*jdk.types.ThreadState'})"
}

# overwrite FILE OFFSET BYTES
overwrite() {
	printf %b "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

# The totals are those of the JDK's `jfr print`.
@test 'cpu is the default, and notes name the other events and the cut stacks' {
	jfr2folded "$JDK17" >out 2>notes
	total <out | prints 69
	grep -q "event 'alloc' left out.*--event chooses): 60$" notes
	grep -q "event 'lock' left out.*: 37$" notes
	grep -q 'stackdepth.*: 12$' notes
	grep -q '^\[truncated\];Shop.größe𝒳;Shop.größe𝒳;' out
	any2folded "$JDK17" | cmp - out
	jfr2folded --weight=samples "$JDK25" | total | prints 36
}

@test '--event chooses, and sets the unit' {
	jfr2folded --event lock "$JDK17" 2>notes | prints '# delay/nanoseconds 0' 'Shop.main;Shop.pay 454892697' \
		'java.lang.Thread.run;Shop$$Lambda.run;Shop.lambda$main$0;Shop.pay 376477326'
	prints <notes
	jfr2folded -e alloc "$JDK17" >out
	head -n 1 out | prints '# alloc_space/bytes 0'
	total <out | prints 419995344
	any2folded --type alloc_space "$JDK17" | cmp - out
	refuses "no event 'wall'; it has 'cpu', 'alloc' in alloc_space/bytes, 'lock' in" jfr2folded -e wall "$JDK17"
	refuses 'does not convert' jfr2folded -e alloc -e lock "$JDK17"
}

@test '--lines and --by-thread' {
	jfr2folded -e lock --lines --by-thread "$JDK17" | prints_stacks \
		'cashier;java.lang.Thread.run:840;Shop$$Lambda.run;Shop.lambda$main$0:12;Shop.pay:9 376477326' \
		'main;Shop.main:14;Shop.pay:9 454892697'
}

@test "async-profiler's native frames are bare, and its wall samples are weighed" {
	jfr2folded "$DATA/jfr/async-profiler-wall.jfr.gz" | sed -n 1p | prints '# wall/nanoseconds 0'
	jfr2folded --weight=samples "$DATA/jfr/async-profiler-wall.jfr.gz" >out
	total <out | prints 6980
	grep -q '^clone3;start_thread;thread_native_entry;Thread::call_run;' out
	grep -q ';demo.App$$Lambda.run;.*;java.lang.Thread.sleep;JVM_Sleep;' out
}

@test 'each form of a hidden class loses its suffix, and no other name does' {
	made "chunk({
		'java.lang.Class': [string(name) for name in b'''a.A\$\$Lambda\$93+0x00007f576c008880/299644693
			a.A\$\$Lambda/0x0000000084046a28 a/A\$\$Lambda\$5.0x00007f37 a/A\$\$Lambda\$5/12 a/Form\$MH.0x7f a/A\$1 a/face a/B2'''.split()],
		'jdk.types.Method': [varint(key) + string(b'f') for key in range(1, 9)],
		'jdk.types.StackTrace': [b'\0' + array([varint(key) for key in range(8, 0, -1)])]}, SAMPLE)" | jfr2folded | tr ';' '\n' |
		prints 'a.A$$Lambda.f' 'a.A$$Lambda.f' 'a.A$$Lambda.f' 'a.A$$Lambda.f' 'a.Form$MH.f' 'a.A$1.f' a.face.f 'a.B2.f 1'
}

@test 'strings of every encoding, missing methods and missing stacks' {
	made "chunk({
		'java.lang.String': [string(b'pooled')],
		'jdk.types.Method': [b'\0\2\1', b'\0\5\1\xe9', b'\0\4' + array([varint(0xd835), varint(0xdcb3), varint(0xd835)]), b'\0' + string(b'a\xc0\x80b')],
		'jdk.types.StackTrace': [b'\0\5' + varint(2**64 - 1) + b'\4\3\2\1']},
		SAMPLE + [('jdk.ExecutionSample', b'\0', 2), ('jdk.ExecutionSample', b'\7', 3)])" >input
	jfr2folded input 2>notes | prints '[empty] 5' 'pooled;é;𝒳�;a b;[unknown] 1'
	grep -q 'failed to write.*: 3' notes
}

@test 'TLAB events serve only without allocation samples, and ticks become nanoseconds' {
	types="{**TYPES, **{'jdk.' + name: 'stackTrace:*jdk.types.StackTrace allocationSize:long ' + field + ':long' for name, field in
		[('ObjectAllocationSample', 'weight'), ('ObjectAllocationInNewTLAB', 'tlabSize'), ('ObjectAllocationOutsideTLAB', 'x'), ('ThreadPark', 'duration')]}}"
	tlabs="[('jdk.ObjectAllocationInNewTLAB', b'\1\1\2', 1), ('jdk.ObjectAllocationOutsideTLAB', b'\1\4\10', 1)]"
	made "chunk(ONE, $tlabs, $types)" >tlabs
	jfr2folded tlabs | prints '# alloc_space/bytes 0' 'f 6'
	made "chunk(ONE, $tlabs + [('jdk.ObjectAllocationSample', b'\1\1\100', 2)], $types)" | jfr2folded | prints_stacks 'f 64'
	made "chunk(ONE, [('jdk.ThreadPark', b'\1\0' + varint(3 * 10**18), 1)], $types, 3 * 10**9)" | jfr2folded | prints_stacks 'f 1000000000000000000'
	refuses 'no unit, but tlabs is in alloc_space/bytes' jfr2folded tlabs "$JDK17"
}

@test 'a file without such events says what it has' {
	made "chunk(ONE, [('a.Throw', b'\1', 3)], {**TYPES, 'a.Throw': 'stackTrace:*jdk.types.StackTrace'})" >throws
	refuses "no event to take by default; it has 'a.Throw'" jfr2folded throws
	jfr2folded -e a.Throw throws | prints 'f 3'
}

@test 'joined recordings give their sum, on any number of threads' {
	gzip -dc "$JDK17" "$JDK25" "$JDK17" "$JDK25" >joined
	jfr2folded --weight=samples "$JDK17" "$JDK25" "$JDK17" "$JDK25" >wanted
	jfr2folded --weight=samples -j 1 <joined 2>notes | cmp - wanted
	jfr2folded --weight=samples -j 3 < <(cat joined) 2>other-notes | cmp - wanted
	cmp notes other-notes
	cat "$JDK17" "$JDK25" "$JDK17" "$JDK25" | jfr2folded --weight=samples | cmp - wanted
}

@test 'chunks with the same types share no constants, and long varints are passed whole' {
	made "chunk(ONE, SAMPLE) + chunk({**ONE, 'jdk.types.Method': [b'\0' + string(b'g')]}, SAMPLE) + chunk({}, SAMPLE)" |
		jfr2folded -j 1 | prints '[empty] 1' 'f 1' 'g 1'
	made "chunk({**ONE, 'jdk.types.StackTrace': [b'\0' + array([b'\1' + varint(2 ** (i * i % 65) - 1) for i in range(99)]), b'\0\1\1\0']},
		SAMPLE + [('jdk.ExecutionSample', b'\2', 2)], {**TYPES, 'jdk.types.StackFrame': 'method:*jdk.types.Method x:long'})" |
		jfr2folded | prints 'f 2' "$(printf 'f;%.0s' {1..98})f 1"
}

@test 'memory follows a chunk and not the file' {
	needs_plain_build
	gzip -dc "$JDK17" >one
	for _ in {1..20}; do cat one; done >twenty
	for _ in {1..20}; do cat twenty; done | capped 30000 jfr2folded -j 2 | total | prints $((400 * 69))
}

@test 'an unfinished chunk is read up to its last flush, or left out if there was none' {
	made 'chunk(ONE, SAMPLE)' | tee whole running >unflushed
	overwrite running 64 '\3'
	# The JDK's checkpoints hold copies of the header, which start no chunk.
	{ head -c 70000 /dev/zero && printf '\1\1\104' && head -c 68 whole; } | tee -a running >>unflushed
	overwrite unflushed 8 '\0\0\0\0\100\0\0\0\0\0\0\0\0\0\0\0'
	cat running whole running | jfr2folded 2>notes | prints 'f 3'
	grep -q 'up to their last flush: 2' notes
	cat whole unflushed whole unflushed | jfr2folded 2>notes | prints 'f 2'
	grep -q 'unfinished chunks left out.*: 2' notes
	refuses 'unfinished.*stop or dump' jfr2folded unflushed
}

@test 'a cut file is an error, and is skipped whole if lenient' {
	gzip -dc "$JDK17" >one
	{ cat one && head -c 5000 one; } >short
	refuses 'short: at byte 115850: the chunk is truncated, to 5000 of its 115850 bytes' jfr2folded short
	refuses 'header is truncated' jfr2folded < <(head -c 30 one)
	refuses 'at byte 115850: not a JFR chunk' jfr2folded < <(cat one && echo more)
	jfr2folded --lenient short "$JDK25" | cmp - <(jfr2folded "$JDK25")
	refuses 'format 0.9' jfr2folded < <(printf 'FLR\0\0\0\0\11')
	refuses 'read it with jfr2folded' pprof2folded one
}

@test 'huge counts and lengths, unknown types and types that contain themselves are errors' {
	needs_plain_build
	bad() { made "$2" >bad && refuses "bad: at byte [0-9]+: .*$1" capped 30000 jfr2folded bad; }
	bad 'a count overruns' "chunk({'jdk.types.StackTrace': [b'\0' + varint(2**40)]}, [])"
	bad 'a count overruns' "chunk({'java.lang.String': [b'\3' + varint(2**64 - 1)]}, [])"
	bad 'unknown encoding' "chunk({'java.lang.String': [b'\6']}, [])"
	bad 'overruns its event' "chunk(ONE, [('jdk.ExecutionSample', b'\200', 1)])"
	bad 'pool of constants has an unknown type' "chunk({'a.Missing': [b'']}, [])"
	bad 'field has an unknown type' "chunk({}, [], {'a.A': 'b:a.Missing'})"
	bad 'contains itself' "chunk({}, [], {'a.A': 'b:a.B', 'a.B': 'a:[]a.A'})"
	bad 'without fields' "chunk({'a.A': [b'']}, [], {'a.A': 'b:a.B', 'a.B': ''})"
	made 'chunk(ONE, SAMPLE)' | tee empty-event link outside long >huge
	overwrite link 81 '\1'
	refuses "at byte 74: a checkpoint's link" jfr2folded link
	overwrite outside 16 '\1'
	refuses 'constants lie outside' jfr2folded outside
	overwrite empty-event 68 '\0'
	refuses "at byte 68: an event's size" jfr2folded empty-event
	overwrite long 12 '\177'
	refuses truncated capped 30000 jfr2folded long
	overwrite huge 8 '\177'
	refuses 'limit of 2 GiB' jfr2folded huge
}

@test 'each chunk is weighed by its own period, and counts at two periods are refused' {
	sampled "[('ExecutionSample', 'period', '20 ms')]" 1 >slow
	sampled "[('ExecutionSample', 'period', '10ms')]" 1 1 >fast
	cat slow fast | jfr2folded | prints '# cpu/nanoseconds 0' 'f 40000000'
	refuses 'fast: its interval is 10 ms.*--weight=time' jfr2folded --weight=samples slow fast
}

@test "async-profiler's wall-clock samples are not CPU time, and its interval of 0 is its default" {
	sampled "[('ActiveRecording', 'event', 'cpu'), ('ExecutionSample', 'interval', '0'), ('ExecutionSample', 'wall', '0')]" 1 2 2 >both
	jfr2folded both | prints '# cpu/nanoseconds 0' 'f 10000000'
	jfr2folded -e wall both | prints '# wall/nanoseconds 0' 'f 100000000'
	sampled "[('ActiveRecording', 'event', 'wall'), ('ExecutionSample', 'interval', '1000')]" 1 2 | jfr2folded | prints '# wall/nanoseconds 0' 'f 2000'
	sampled "[('ActiveRecording', 'event', 'page-faults'), ('ExecutionSample', 'interval', '5')]" 1 >faults
	jfr2folded -e page-faults faults | prints 'f 1'
	refuses "no event 'cpu'; it has 'page-faults'" jfr2folded -e cpu faults
}

@test 'what a thread allocated before the recording is taken off its first sample' {
	types="{**TYPES, 'jdk.ObjectAllocationSample': 'startTime:long eventThread:long stackTrace:*jdk.types.StackTrace weight:long',
		'jdk.ThreadAllocationStatistics': 'startTime:long allocated:long thread:long'}"
	samples="[('jdk.ObjectAllocationSample', bytes(fields), 1) for fields in ([9, 1, 1, 7], [5, 1, 1, 100])]"
	made "chunk(ONE, $samples, $types)" | jfr2folded | prints_stacks 'f 7'
	made "chunk(ONE, $samples + [('jdk.ThreadAllocationStatistics', bytes([0, 90, 1]), 1)], $types)" | jfr2folded | prints_stacks 'f 17'
}

@test "leaks, native memory and Oracle's names are read" {
	one() { made "chunk(ONE, [('$1', b'\1\7', 2)], {**TYPES, '$1': 'stackTrace:*jdk.types.StackTrace $2:long'})" | jfr2folded; }
	one jdk.OldObjectSample objectSize | prints '# inuse_space/bytes 0' 'f 14'
	one jdk.OldObjectSample arrayElements | prints '# inuse_objects/count 0' 'f 2'
	one profiler.Malloc size | prints '# malloc_space/bytes 0' 'f 14'
	one jdk.CPUTimeSample samplingPeriod | prints '# cpu/nanoseconds 0' 'f 14'
	one com.oracle.jdk.JavaMonitorEnter duration | prints '# delay/nanoseconds 0' 'f 14'
}
