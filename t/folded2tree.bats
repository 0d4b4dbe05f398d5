#!/usr/bin/env bats
# folded2tree

load helper

tree() {
	printf 'main;tax 5\nmain;price;round 3\nmain 1\nidle 9\n' | folded2tree "$@"
}

@test 'the table is in level order, siblings by total and then by name' {
	tree --format=table | tr '\t' ' ' | prints '0 -1 0 0 18 root' '1 0 1 9 9 idle' '2 0 1 1 9 main' '3 2 2 5 5 tax' '4 2 2 0 3 price' '5 4 3 3 3 round'
}

@test 'text is indented, heaviest first, with shares' {
	tree --format=text | prints 'Total: 18 samples' '' \
		'total  total%   self%  function' \
		'    9  50.00%  50.00%  idle' \
		'    9  50.00%   5.56%  main' \
		'    5  27.78%  27.78%    tax' \
		'    3  16.67%            price' \
		'    3  16.67%  16.67%      round'
	refuses 'is for --format=text' tree -n 3
}

@test 'text keeps the largest calls, and says what it left out' {
	{ seq 500 | sed 's/.*/main;f& &/' && echo 'main;hot 1e9'; } >input
	folded2tree --format=text -n 4 input >out
	sed -n 4,7p out | awk '{ print $NF }' | prints main hot f500 f499
	grep -q '^Left out: 498 smaller branches' out
	folded2tree --format=text input | wc -l | total | prints 48
	folded2tree --format=text -n 0 input | wc -l | total | prints 505
}

@test 'a long chain does not hide the hot function at its end' {
	echo "$(seq -s ';' -f 'f%g' 300);hot 9" | folded2tree --format=text | sed -n '4,6s/.*  //p' | prints f1 '(299 frames)' hot
}

@test 'a deep tree stays inside the terminal' {
	for depth in $(seq 100); do echo "$(seq -s ';' -f 'a_long_and_winding_function_name_%g' "$depth") 1"; done >input
	on_terminal folded2tree --format=text -n 0 input | sed 's/…/./g' >out
	awk 'length > 80' out | prints
	tail -n 1 out | grep -Eq '% +100 +a_long.*_100$'
	on_terminal sh -c 'stty cols 60 && folded2tree --format=text -n 0 input' | sed 's/…/./g' >out
	awk 'length > 60' out | prints
	tail -n 1 out | grep -Eq '% +100 +a_long.*_100$'
}

@test 'JSON nests inclusive values' {
	printf 'a;b 0.5\na;c 1\n' | folded2tree --format=json |
		prints '{"name":"root","value":1.5,"children":[{"name":"a","value":1.5,"children":[{"name":"b","value":0.5,"children":[]},{"name":"c","value":1,"children":[]}]}]}'
}

@test 'any name gives valid JSON that is safe in a script' {
	printf '</script>"\\\1\377 1\n' | folded2tree --format=json >out
	python3 -c 'import json; assert json.load(open("out", "rb"))["children"][0]["name"] == "</script>\"\\\1\ufffd"'
	exits 1 grep -q '<' out
}

@test "Pyroscope's bytes hold only whole, positive weights" {
	echo 'a;b 300' | folded2tree --format=pyroscope | cmp - <(printf '\0\0\1\1a\0\1\1b\254\2\0')
	refuses "'main;price' is a fraction" folded2tree --format=pyroscope "$DATA/folded/fraction"
	refuses "'main;tax' is negative" folded2tree --format=pyroscope "$DATA/folded/negative"
}

@test 'only text and Arrow take a diff, and Arrow is not for a terminal' {
	folded-diff "$DATA"/folded/diff-inclusive{,-b} >columns
	folded2tree --format=arrow columns -o out
	head -c 6 out | cmp - <(printf ARROW1)
	grep -aq diff out
	for format in table json pyroscope; do refuses 'two columns' folded2tree --format=$format columns; done
	run -2 on_terminal folded2tree --format=arrow columns
	assert_output --partial 'binary data to a terminal'
}

@test 'text of a diff has before, after and the change, with the largest change first' {
	printf '%s\n' 'main;idle 870' 'main;flush 30' 'main;serve;parse 100' >before
	printf '%s\n' 'main;idle 870' 'main;serve;verify 290' 'main;serve;parse 110' >after
	folded-diff before after | folded2tree --format=text | prints 'Total: 1,000 samples before, 1,270 samples after' '' \
		'before  after  change           function' ' 1,000  1,270    +270   +27.0%  main' \
		'   100    400    +300  +300.0%    serve' '     0    290    +290      new      verify' \
		'   100    110     +10   +10.0%      parse' '    30      0     -30     gone    flush' '   870    870       0             idle'
	folded-diff --normalize before after | folded2tree --format=text | sed -n '1p;$p' |
		prints 'Total: 1,270 samples before (scaled to match), 1,270 samples after' '  38.1      0   -38.1     gone    flush'
}

@test 'in a diff, a small call that changed is not hidden by large ones, or by a caller that did not' {
	{
		echo '# samples/count 0 0'
		seq -f 'main;large%g 1000000000 1000000000' 50
		printf 'main;small;%s\n' 'grew 1 9' 'shrank 9 2' 'fell 1 0'
	} | folded2tree --format=text -n 3 | tail -n +4 | awk 'NR < 4 { print $NF } NR == 5' |
		prints main small grew 'Left out: 52 branches, with no change of more than 7.'
}
