#!/usr/bin/env bats
# folded-list.
# shellcheck disable=SC2016 # Java has $ in names, and Markdown has backticks

load helper

list() {
	folded-list "$@" | tr '\t' ' '
}

text() {
	folded-list --format=text "$@"
}

@test 'a line counts once in a stack, and TSV goes by function and then by line' {
	printf '%s\n' 'main (m.c:9);parse (w.c:20);parse (w.c:20);parse (w.c:3) 5' 'main (m.c:9);parse (w.c:20) 2' \
		'main (m.c:9);parse (w.c:100);lex 1' | list |
		prints '0 8 9 m.c main' '5 5 3 w.c parse' '2 7 20 w.c parse' '0 1 100 w.c parse'
}

@test 'it lists the five functions with the most self, or all that match' {
	for i in {1..7}; do echo "f$i (a.c:$i) $i"; done >in
	list in | cut -d ' ' -f 5 | xargs | prints 'f3 f4 f5 f6 f7'
	list -n 1 in | prints '7 7 7 a.c f7'
	list --function '^f.$' in | wc -l | prints 7
	text in | grep -E '^(f|\()' | xargs | prints 'f7 f6 f5 f4 f3 (2 more; -n 0 shows all)'
}

@test 'files tell functions apart, and marks do not' {
	printf '%s\n' 'init (a.c:1) 1' 'init (b.c:1) 2' 'p.A$B.f:4_[j];p.A$B.f:4_[i] 3' 'p.A$B.f:4 4' | list |
		prints '1 1 1 a.c init' '2 2 1 b.c init' '7 7 4 p/A.java p.A$B.f'
}

@test 'text has the source around each line, and marks the hottest line and each gap' {
	{ printf '\xef\xbb\xbf' && seq -f $'\tline\t%g\r' 20; } >a.c
	printf '%s\n' 'f (a.c:1) 10' 'f (a.c:15) 30' 'f (a.c:20);g 60' | text | prints \
		'Total: 100 samples; 60.00% is in frames that have no line' '' f 'self 40 (40.00%), total 100 (100.00%)' 'in a.c' '' \
		'   self  total  line' '     10     10     1  line    1' '      .      .     2  line    2' \
		'      .      .     3  line    3' '                   …' '      .      .    13  line    13' \
		'      .      .    14  line    14' '>    30     30    15  line    15' '      .      .    16  line    16' \
		'      .      .    17  line    17' '      .      .    18  line    18' '      .      .    19  line    19' \
		'      .     60    20  line    20'
}

@test 'the source is at its recorded path, or under any directory by the longest end of that' {
	mkdir -p one two/lex two/p
	for file in 'my x.js' one/x.c two/lex/x.c one/y.c two/p/A.java; do echo "from $file" >"$file"; done
	printf '%s 1\n' "a (file://$PWD/my%20x.js:1)" 'b (/build/lex/x.c:1)' 'c (C:\src\y.c:1)' 'p.A.f:1' |
		text --source one --source two/ | grep -o 'from .*' |
		prints 'from my x.js' 'from two/lex/x.c' 'from one/y.c' 'from two/p/A.java'
}

@test 'lines are listed without a source that is missing, too short or no text file' {
	echo only >short.c
	printf 'a\0b\n' >binary
	mkfifo fifo
	printf '%s 1\n' 'a (gone.c:7)' 'b (short.c:2)' 'c (binary:1)' 'd (fifo:1)' 'e (.:1)' | text >out
	grep '^in ' out | prints 'in gone.c (no source)' 'in short.c, which is too short' 'in binary (no source)' \
		'in fifo (no source)' 'in . (no source)'
	grep -c '^>     1      1     [127]$' out | prints 5
}

@test 'source stays text, and fits the width' {
	printf '```\n\033[2J%0200d\n' 0 >a.c
	echo 'f (a.c:2) 1' | text | tail -n 1 >line
	grep -qF '\x1b[2J000' line
	LC_ALL=C.UTF-8 wc -m <line | prints 121
	echo 'f (a.c:2) 1' | folded-list --format=markdown | grep -c '^ *```' | prints 2
	echo 'f (=a.c:2) 1' | list | prints '1 1 2 \x3da.c f'
}

@test 'a change ranks by its size, and its shares ignore signs' {
	printf 'f (a.c:1) -30\ng (a.c:2) 10\n' | text | grep -E '^(Total|self)' |
		prints 'Total: -20 samples (shares are of 40, ignoring signs)' 'self -30 (-75.00%), total -30 (-75.00%)' \
			'self 10 (25.00%), total 10 (25.00%)'
}

@test "the lines of a recording have folded-top's weights" {
	file=$DATA/pprof/go-ledger-cpu-short1.pb.gz
	folded-top --lines "$file" | sort >expected
	folded-list -n 0 "$file" | awk -F '\t' -v OFS='\t' '{ print $1, $2, $5 " (" $4 ":" $3 ")" }' | sort | diff - expected
}

@test 'what cannot be listed is an error' {
	echo 'main;parse 1' >plain
	echo 'parse (a.c:1) 1' >in
	refuses 'plain: no frame has a source line' folded-list plain
	refuses 'period has no source lines.*srcline' folded-list "$DATA/perf/period"
	refuses "'lex' matches no function" folded-list --function lex in
	refuses 'source in: Not a directory' folded-list --source in in
	refuses 'no lines to list' folded-list --no-lines in
	refuses 'no root frames' folded-list --label-files in
}
