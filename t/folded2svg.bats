#!/usr/bin/env bats
# folded2svg. t/browser tests what the graph does once it is open.

load helper

# Parses the SVG, and prints x, row from the top, width and tooltip for each frame.
boxes() {
	python3 -c '
import sys, xml.etree.ElementTree as xml
frames = xml.parse(sys.stdin.buffer).find("*[@id=\"frames\"]")
top = min(float(frame[1].get("y")) for frame in frames)
for title, rect, *_ in frames:
    row = round((float(rect.get("y")) - top) / 18)
    sys.stdout.buffer.write(" ".join([rect.get("x"), str(row), rect.get("width"), title.text]).encode() + b"\n")'
}

draw() {
	printf 'b 1000\na 500\nb;c 2000\na 500\n' | folded2svg --width 420 "$@" | boxes
}

@test 'widths follow weights, and siblings go by name' {
	draw | prints '10 2 400 all (4,000 samples, 100.00%)' '10 1 100 a (1,000 samples, 25.00%)' \
		'110 1 300 b (3,000 samples, 75.00%)' '110 0 200 c (2,000 samples, 50.00%)'
}

@test '--sort, --inverted, --reverse, --minwidth and --countname' {
	draw --sort=weight --inverted --countname ms | sed -n 2p | prints '10 1 300 b (3,000 ms, 75.00%)'
	draw --reverse | cut -d ' ' -f 2,4 | prints '2 all' '1 a' '1 b' '1 c' '0 b'
	draw --minwidth 201 | cut -d ' ' -f 4 | prints all b
}

@test '--flamechart keeps the order of the input' {
	draw --flamechart | cut -d ' ' -f 1,3,4 | prints '10 400 all' '10 100 b' '110 50 a' '160 200 b' '160 200 c' '360 50 a'
}

@test 'two columns on every line give a differential graph, where vanished frames show' {
	folded2svg "$DATA/folded/two-columns" | boxes | cut -d ' ' -f 4- | tail -n 3 |
		prints 'main (30 samples, 100.00%; was 15, +100.0%)' 'price (30 samples, 100.00%; was 10, +200.0%)' 'tax (0 samples, 0.00%; gone, was 5)'
	folded2svg "$DATA/folded/trailing-number" | boxes | grep -c 'worker 17 (7 samples' | prints 1
}

@test 'any name or title gives well-formed XML, and stays text' {
	folded2svg --title $'</text>\1' --countname '"<' "$DATA/folded/markup" | boxes >frames
	grep -qF 'Map<K,V>::get(K const&) "x" ]]> (5 "<, 25.00%)' frames
	grep -qF 'bad␛␁name' frames
}

@test "a name's colour is the same in every graph" {
	colour() { folded2svg | grep '<title>price' | grep -o 'fill="[^"]*"'; }
	assert_equal "$(echo 'price 1' | colour)" "$(printf 'a;price 5\nb 3\n' | colour)"
}

@test 'a huge profile draws few enough frames to open quickly' {
	awk 'BEGIN { for (i = 0; i < 9000; i++) print "f" i ";a;b;c;d", 1 }' >input
	[ "$(folded2svg input | grep -c '<title>')" -le 20000 ]
	folded2svg --minwidth 0.1 input | grep -c '<title>' | prints 45001
}
