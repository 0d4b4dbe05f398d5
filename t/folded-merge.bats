#!/usr/bin/env bats
# folded-merge, and the folded format itself

load helper

merge() {
	folded-merge "${@:2}" "$DATA/folded/$1"
}

@test 'stacks are summed and sorted by their bytes' {
	printf 'a;b 1\na.x 1\na 1\na b 1\na;b 2\n' | folded-merge | prints 'a 1' 'a b 1' 'a.x 1' 'a;b 3'
}

@test 'comments, blanks, empty frames and names that end in digits are read' {
	merge comments | prints '#<Class:Cart>#load;read 2' 'main;price 3'
	merge whitespace | prints 'main;price 7' 'main;tax 1'
	merge empty-frames | prints 'main;-- 2' 'main;;price 3'
	merge empty-stack | prints '[empty] 6' 'main;price 3'
	merge trailing-number | prints '# samples/count 0' 'worker 17 4' 'worker 17;price 3'
	printf ' a ; b 1\na;b 1\n' | folded-merge | prints 'a;b 2'
}

@test "a name may look like another format's mark" {
	for name in 'heap profile: total' '{"a":1}' $'\xff\xfe' '<?xml v' '@[x]' 'dtrace: x'; do
		echo "$name 1" | folded-merge | prints "$name 1"
	done
}

@test 'weights are exact decimals' {
	printf 'a 0.1\na 0.2\nb 1e3\nc 1\nc -1\nd 0.0000000015\ne 9223372036854775807\n' | folded-merge |
		prints 'a 0.3' 'b 1000' 'd 0.000000002' 'e 9223372036854775807'
}

@test 'a sum that does not fit is an error, in any mode, but a partial one may be large' {
	for mode in --lenient --sorted --max-memory=1; do
		refuses "'main' overflows" merge overflow $mode
		echo 'main -5' | merge overflow $mode - | prints 'main 9223372036854775803'
	done
	echo 'a 1e19' >input
	refuses 'input:1: .*overflows' folded-merge input
}

@test 'a bad line is named, or skipped and counted' {
	printf 'a 1\nb;c\nd\r; 1\n' >input
	refuses "input:2: no weight at the end of 'b;c'" folded-merge input
	printf 'a 1\nb;c\nd\n' | folded-merge --lenient 2>notes | prints 'a 1'
	grep -q 'stdin:2: bad lines or records skipped: 2' notes
}

@test 'the output of folded-diff gets a warning' {
	for mode in --lenient --sorted; do
		merge two-columns $mode 2>&1 >/dev/null | grep -c folded-diff | prints 1
		merge trailing-number $mode 2>&1 >/dev/null | prints
	done
}

@test '--label-files and --normalize treat each input by itself' {
	printf 'a 1\nb 3\n' >one
	echo 'a 50' >'# two'
	folded-merge --label-files one '# two' | prints '#_ two;a 50' 'one;a 1' 'one;b 3'
	folded-merge --normalize 100 one '# two' | prints 'a 125' 'b 75'
	printf 'a 1\nb -1\n' >zero
	refuses 'zero: the weights sum to zero' folded-merge --normalize 1 zero
}

@test '--sorted takes any number of inputs, and fails on disorder' {
	mkdir many
	stacks 3000 | awk '{ print >> ("many/" NR % 150); close("many/" NR % 150) }'
	for file in many/*; do folded-merge -o "$file" "$file"; done
	(ulimit -n 64 && folded-merge --sorted many) | cmp - <(folded-merge many)
	printf 'a;b 1\na.x 1\n' >many/0
	echo old >out
	refuses "many/0:2: 'a.x' is out of order" folded-merge --sorted -o out many
	prints old <out
	is_empty_directory "$TMPDIR"
}

@test '--max-memory spills, and gives the same bytes' {
	stacks 40000 >input
	folded-merge --max-memory 100K input | cmp - <(folded-merge input)
	is_empty_directory "$TMPDIR"
	refuses 'needs a size' folded-merge --max-memory lots
}

@test 'by default it spills to stay within ulimit -v' {
	needs_linux
	needs_plain_build
	awk 'BEGIN { for (i = 0; i < 600000; i++) printf "main;%0100d 1\n", i * 7919 % 600000 }' >input
	capped 60000 folded-merge input | cmp - <(sort input)
}

@test "austin's full mode is named, with a remedy that works" {
	echo 'P1;T2;app.py:main:3 120,0,-4096' >full
	refuses 'full:1: .*several metrics, as austin --full' folded-merge full
	sed 's/,[-0-9]*,[-0-9]*$//' full | folded-merge | prints 'P1;T2;app.py:main:3 120'
	refuses 'not a plain number' folded-merge < <(echo 'main 1,200,400')
}

@test 'a ; at the end of a stack is no frame' {
	printf 'main;f 1\nmain;f; 2\nmain;f;; 4\n' | tee input | folded-merge | prints 'main;f 7'
	folded-merge --sorted input | prints 'main;f 7'
	echo 'main;f 1' | folded-filter --rename 's/f//' | prints 'main;[unknown] 1'
}
