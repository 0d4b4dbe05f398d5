#!/usr/bin/env bats
# shellcheck disable=SC2016 # Java's names have dollars

load helper

DUMPS=$DATA/threads

lines() {
	printf '%b\n' "$@"
}

@test 'each thread of a recorded dump counts once, and nothing else in its log does' {
	count() { threads2folded "$DUMPS/$1.gz" | total | prints "$(gzip -dc "$DUMPS/$1.gz" | grep -cE "$2")"; }
	count jdk17-sigquit.log '^".* tid=0x'
	count jdk21-jcmd.txt '^#[0-9]+ "'
	count jdk25-jcmd.json '"tid":'
	count gdb-wrapped.txt '^Thread [0-9]+ '
	count eu-stack-verbose.txt '^TID '
	count go-panic-all.log '^goroutine [0-9]+ '
	count py-spy.txt '^Thread '
	count faulthandler-timeout.log '^Thread 0x'
	threads2folded "$DUMPS/go-debug1.txt.gz" | total | prints 10
}

@test 'dumps of different kinds may be joined, and may lie far inside a log' {
	set -- "$DUMPS"/*.{txt,log}.gz
	{ seq -f 'INFO order %g is ready.' 2000 && gzip -dc "$@"; } | threads2folded | cmp - <(threads2folded "$@")
	cat "$DUMPS"/jdk25-jcmd.json.gz{,} | threads2folded | cmp - <(threads2folded "$DUMPS"/jdk25-jcmd.json.gz{,})
}

@test "Java's frames lose loader, module and hidden suffix, and a carrier calls its virtual thread" {
	lines '"a "b"" #1 tid=0x1 nid=0x2' '   Carrying virtual thread #4' '\tat java.lang.Thread.run(java.base@25/Thread.java:840)' \
		'   Mounted virtual thread #4' '\tat app//shop.Web$$Lambda$14/0x0007f.handle(Unknown Source)' '\t- locked <0x1> (a A)' '\tat shop.Web.main(Web.java:3)' \
		'' '"a "b"":' '\tat shop.Again.f(A.java:1)' '"VM Thread" tid=0x3' '' '#7 "" virtual' '      java.base/a.B.c(Native Method)' >dump
	threads2folded --by-thread --lines dump | prints 'VM Thread;[empty] 1' '[virtual];a.B.c 1' \
		'a "b";java.lang.Thread.run (Thread.java:840);shop.Web.main (Web.java:3);shop.Web$$Lambda.handle 1'
	threads2folded --state RUNNABLE dump | total | prints 1
}

@test "gdb's names end where the values start" {
	lines '#0  stray () at a.c:1' 'Thread 2 (Thread 0x7f (LWP 56)):' '#0  0x01 in read@@GLIBC_2.2 (s=0x4 "a) at b:9 (",' '    n@entry=3)' '    at io.c:26' \
		'        local = {' '#1  <signal handler called>' '#2  0x02 in f<void (int)>(int (*)()) (...) at f.cc:7' '#3  0x03 in ?? () from /lib/libc.so.6' \
		'#4  0x04 in puts@plt ()' '#5  0x05 in ?? ()' '(More stack frames follow...)' '#0  again ()' | threads2folded --by-thread --lines |
		prints 'thread-56;[truncated];[unknown];puts@plt;[libc.so.6];f<void (int)>(int (*)()) (f.cc:7);<signal handler called>;read (io.c:26) 1'
}

@test "eu-stack's modules, adjustments and columns" {
	lines 'TID 7:' '#0  0x01     wait - /lib/libc.so.6' '    [93ac]@0x7f+0x85' '    ./futex.c:57:12' '#1  0x02 - 1 - /lib/libz.so' '#2  0x03' '#3  0x04 - 1 main' '    a.c:3' |
		threads2folded --lines | prints 'main (a.c:3);[unknown];[libz.so];wait (./futex.c:57) 1'
}

@test "Go's frames are named as in pprof" {
	lines 'goroutine 7 gp=0xc0 m=nil [chan receive, 2 minutes]:' 'panic({0x5?})' '\truntime/panic.go:860 +0x13a' '...31 frames elided...' \
		'main.(*Till).Pay(...)' '\t/my app/main.go:18 fp=0x7' 'runtime.goexit({})' '\tasm.s:1' 'created by main.f(x)' '\tmain.go:40 +0x85' |
		threads2folded --lines --by-thread --state '^chan receive$' |
		prints 'goroutine-7;main.(*Till).Pay (/my app/main.go:18);[truncated];runtime.gopanic (runtime/panic.go:860) 1'
}

@test "Python's frames keep their file, and a traceback is no thread" {
	lines 'Thread 5 (active+gil): "main"' '    wait (threading.py:355)' '        Locals:' '    read (libc.so.6)' >spy
	threads2folded spy | prints 'read (libc.so.6);wait (threading.py) 1'
	threads2folded --lines spy | prints 'read (libc.so.6);wait (threading.py:355) 1'
	lines 'Current thread 0x7f [deep] (most recent call first):' '  File "/a.py", line 9 in f' '  ...' \
		'Traceback (most recent call last):' '  File "/a.py", line 3, in g' | threads2folded --by-thread | prints 'deep;[truncated];f (/a.py) 1'
}

@test 'a dump that is cut short is an error, and so is a log with none' {
	gzip -dc "$DUMPS/jdk25-jstack.txt.gz" >whole
	refuses 'stdin:60: the dump that starts at line 2 is cut short' threads2folded < <(head -n 60 whole)
	refuses 'stdin:42: the dump that starts at line 2 is cut short' threads2folded < <(head -n 40 whole && cat whole)
	refuses 'lacks 6 of its goroutines' threads2folded < <(gzip -dc "$DUMPS/go-debug1.txt.gz" | sed -n 1,4p)
	refuses 'JSON is damaged or truncated' threads2folded < <(gzip -dc "$DUMPS/jdk25-jcmd.json.gz" | sed -n 1,40p)
	refuses 'no thread dump here.*journalctl -o cat' threads2folded < <(sed 's/^/Jan 02 host java[7]: /' whole)
}

@test '--state needs states, and lists them if it keeps nothing' {
	refuses 'gdb-wrapped.txt.gz: it has no states' threads2folded --state . "$DUMPS/gdb-wrapped.txt.gz"
	refuses "matches 'NEW'; the states are BLOCKED, RUNNABLE" threads2folded --state NEW "$DUMPS/jdk17-sigquit.log.gz"
	threads2folded --state BLOCKED "$DUMPS"/{py-spy.txt,jdk17-sigquit.log}.gz | total |
		prints "$(gzip -dc "$DUMPS/jdk17-sigquit.log.gz" | grep -c 'State: BLOCKED')"
}
