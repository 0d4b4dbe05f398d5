#!/usr/bin/env bats
# folded2svg. t/browser tests what the graph does once it is open.

load helper

boxes() {
	python3 -B "$ROOT/t/browser/svg.py" boxes
}

data() {
	python3 -B "$ROOT/t/browser/svg.py" stacks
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
		prints 'main (30 samples, 100.00%; was 15 samples, +15 samples, +100.0%)' 'price (30 samples, 100.00%; was 10 samples, +20 samples, +200.0%)' 'tax (0 samples, 0.00%; gone, was 5 samples)'
	folded2svg "$DATA/folded/trailing-number" | boxes | grep -c 'worker 17 (7 samples' | prints 1
}

@test 'any name or title gives well-formed XML, and stays text' {
	folded2svg --title $'</text>\1' --countname '"<' "$DATA/folded/markup" | boxes >frames
	grep -qF 'Map<K,V>::get(K const&) "x" ]]> (5 "<, 25.00%)' frames
	grep -qF 'bad␛␁name' frames
}

@test "a name's colour is the same in every graph" {
	colour() { folded2svg | grep '<title>price' | grep -o 'fill="[^"]*"'; }
	echo 'price 1' | colour >alone
	printf 'a;price 5\nb 3\n' | colour | cmp - alone
}

@test 'weights are in the unit of the profile, unless --countname names another' {
	root() { printf '# %s 0\na 1536.256\n' "$1" | folded2svg "${@:2}" | grep -o '<title>all[^<]*'; }
	root cpu/milliseconds | prints '<title>all (1.54 s, 100.00%)'
	root heap/bytes | prints '<title>all (1.5 KiB, 100.00%)'
	root contentions/count | prints '<title>all (1,536 contentions, 100.00%)'
	root energy/joules | prints '<title>all (1,536 joules, 100.00%)'
	root cpu/milliseconds --countname ms | prints '<title>all (1,536 ms, 100.00%)'
}

@test 'with negative weights, a share is of the sum of absolute weights' {
	printf 'a 1\nb -3\n' | folded2svg --width 420 | boxes |
		prints '10 1 400 all (-2 samples, -50.00%)' '10 0 100 a (1 samples, 25.00%)' '110 0 300 b (-3 samples, -75.00%)'
}

@test 'a flame chart has an axis' {
	printf '# wall/milliseconds 0\na 900\nb 1200\n' | folded2svg --flamechart --width 620 |
		sed -n '/<g id="ticks"/,/<\/g>/s/.*>\(.*\)<\/text>/\1/p' | prints 0 '500 ms' '1 s' '1.5 s'
}

# Names such as f1 and f10 put a stack apart from those that go deeper.
uneven_stacks() {
	stacks 5000 | sed 's/lib`function_/f/g'
}

@test 'the data has every stack, in any order of siblings and with any threads' {
	uneven_stacks >input
	folded-merge input >expected
	folded2svg -j 1 input >one.svg
	data <one.svg | folded-merge | cmp - expected
	folded2svg --sort=weight input | data | folded-merge | cmp - expected
	folded2svg -j 4 input | cmp - one.svg
	sort -r expected >backward
	folded2svg --flamechart backward | data | cmp - backward
	refuses 'sorted by name.*--timeline' folded2svg --flamechart expected
}

@test 'past --max-frames, the widest frames stay, with their self and total, and stubs have the rest' {
	uneven_stacks | folded-merge >input
	folded2svg --max-frames 500 input | data | folded-merge >kept
	grep -v omitted kept | sort | comm -23 - <(sort input) | prints
	awk '{
		count = split($1, frames, ";")
		for (path = i = ""; ++i <= count;)
			if (FILENAME == "input") all[path = path ";" frames[i]] += $2
			else kept[path = path ";" frames[i]] += $2
	}
	END {
		for (path in all) {
			if (!(path in kept)) widest_omitted = all[path] > widest_omitted ? all[path] : widest_omitted
			else if (!frames_kept++ || all[path] < narrowest_kept) narrowest_kept = all[path]
			if (path in kept && kept[path] != all[path]) print "wrong total:", path
		}
		if (frames_kept < 450 || frames_kept > 550) print frames_kept, "frames"
		if (widest_omitted > 2 * narrowest_kept) print "omitted", widest_omitted, "but kept", narrowest_kept
	}' input kept | prints
}

@test 'a tree of exactly --max-frames is whole' {
	printf 'a 5\na.x 5\na;b 5\nz 1\n' >input
	folded2svg --max-frames 4 input | data | prints 'a;b 5' 'a 5' 'a.x 5' 'z 1'
	folded2svg --max-frames 3 input | data | tail -n 1 | prints '[omitted] 1'
}

@test 'the still image has few enough frames to open quickly, and stubs for the rest' {
	awk 'BEGIN { for (i = 0; i < 2000; i++) print "f" i ";a;b;c;d", 1 }' >input
	folded2svg input | grep -c '<title>' | prints 5001
	folded2svg --minwidth 0.1 input | grep -c '<title>' | prints 10001
	printf 'a;b 1\na;c 1\na;d 6\na 2\n' | folded2svg --width 420 --minwidth 50 | grep 'id="stubs"' |
		prints '<path id="stubs" d="M10 74h80v5h-80z"/>'
}

@test 'a long name on many frames is in the file once' {
	long=$(printf %050000d 0)
	awk -v long="$long" 'BEGIN { for (i = 0; i < 200; i++) print "f" i ";" long, 1 }' | folded2svg >graph.svg
	[ "$(wc -c <graph.svg)" -lt 300000 ]
	awk 'length > 50000' graph.svg | grep -c '' | prints 1
}

@test 'a flame chart takes a few bytes a run, and one with many siblings stays small' {
	needs_plain_build
	capped 200000 folded2svg --flamechart <(yes $'main;a 1\nmain;b 1' | head -n 2000000) | grep -c '2,000,000 samples in all, in the order of the input' | prints 1
	awk 'BEGIN { for (i = 0; i < 100000; i++) print "a 1\na;b 1" }' | folded2svg --flamechart --max-frames 2 | data |
		prints 'a 1' 'a;b 1' 'a;[omitted] 99999' 'a 99999'
}

has_strip() {
	folded2svg "$@" | grep -c '<metadata id="moments">' || true
}

@test 'one recording that has times gets a strip, which changes nothing else' {
	file=$DATA/jfr/shop-jdk17.jfr.gz
	has_strip "$file" | prints 1
	folded2svg --no-time "$file" | data >expected
	folded2svg "$file" | data | diff - expected
	folded2svg -j 1 "$file" | cmp - <(folded2svg -j 3 "$file")
	for arguments in --no-time --flamechart "$file"; do has_strip "$arguments" "$file" | prints 0; done
	has_strip "$DATA/pprof/go-ledger-cpu-short1.pb.gz" | prints 0
	printf 'app 7 cpu-clock:\n\t1 f (/a)\n\n' | has_strip | prints 0
}

@test 'roots that are all slices of time become the strip' {
	printf 'time=0.5s;a 1\ntime=2.0s;a 2\n' >in
	has_strip in | prints 1
	folded2svg in | data | prints 'a 3'
	folded2svg --no-time in | data | prints 'time=0.5s;a 1' 'time=2.0s;a 2'
	for line in 'other;a 1' 'time=1s;a -1'; do
		echo "$line" | folded2svg in - | data | grep -c ';a' | prints 3
	done
}

@test 'a differential graph says if the earlier figures were scaled' {
	printf 'a 1\nb 2\n' >before
	echo 'a 10' >after
	folded-diff --normalize before after | folded2svg | grep -c '10 samples before (scaled to match), 10 samples after' | prints 1
	folded-diff before after | folded2svg | grep -c '3 samples before, 10 samples after' | prints 1
}

moments() {
	folded2svg "$@" | python3 -B "$ROOT/t/browser/svg.py" moments | folded-merge
}

with_milliseconds() {
	awk -F ';' -v OFS=';' '/^time/ { $1 = sprintf("time=%.3fs", substr($1, 6)); print }' | folded-merge
}

@test 'the strip has each stack at its time and on its thread, whatever is renamed, joined or left out' {
	# `a.x` sorts between `a` and `a;b`. The events that are not taken must not count.
	awk 'BEGIN {
		split("a a.x a.y b(int) b(long)", names)
		for (state = 1; i < 30000; i++) {
			printf "app %d %.6f: %d %s:\n", 7 + i % 3, 100 + i / 9000, 1 + i % 70, (i % 11 ? "cycles" : "faults")
			do {
				state = state * 16807 % 2147483647
				printf "\t1 %s (/a)\n", names[1 + state % 5]
			} while (state % 7 > 2)
			print ""
		}
	}' >recording
	perf2folded --by-time auto --by-thread --no-args recording | with_milliseconds >expected
	for options in '-j 1' '-j 3 --sort=weight'; do
		# shellcheck disable=SC2086 # a list of words
		moments $options --no-args recording | folded-filter --hide '^app$' | diff - expected
	done
	moments --max-frames 40 recording | sed 's/^time=[^;]*;[^;]*;//' | folded-merge | without_unit >summed
	folded2svg --max-frames 40 recording | data | folded-merge | diff - summed
	grep -q omitted summed
}

@test '--by-time sets the slices of the strip' {
	file=$DATA/jfr/shop-jdk17.jfr.gz
	jfr2folded --by-time 7ms --by-thread "$file" | with_milliseconds >expected
	moments --by-time 7ms "$file" | diff - expected
	printf 'time=%s;a 1\n' 0.001s 0.002s 30s | moments | prints_stacks 'time=0.000s;a 2' 'time=30.000s;a 1'
}
