#!/usr/bin/env bats
# folded2tree

load helper

tree() {
	printf 'main;tax 5\nmain;price;round 3\nmain 1\nidle 9\n' | folded2tree "$@"
}

@test 'the table is in level order, siblings by total and then by name' {
	tree --format=table | tr '\t' ' ' | prints '0 -1 0 0 18 root' '1 0 1 9 9 idle' '2 0 1 1 9 main' '3 2 2 5 5 tax' '4 2 2 0 3 price' '5 4 3 3 3 round'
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
