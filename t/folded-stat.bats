#!/usr/bin/env bats
# folded-stat. Its error rates on simulated runs are a property test, in t/unit/regression.c.
# shellcheck disable=SC2016 # backticks are Markdown here

load helper

# runs DIR SEED [STACK=SAMPLES]...: eight runs on a machine whose speed varies by up to a fifth.
runs() {
	mkdir "$1"
	awk -v dir="$1" -v state="$2" -v changes="${*:3}" '
		function noise(size) { state = state * 16807 % 2147483647; return 1 + size * (state % 2001 / 1000 - 1) }
		BEGIN {
			count = split("load;parse=3000 load;read=1500 rank;sort=2500 rank=1000 store;zip=2000 " changes, words, " ")
			for (i = 1; i <= count; i++) { split(words[i], pair, "="); if (!(pair[1] in usual)) order[++n] = pair[1]; usual[pair[1]] = pair[2] }
			for (run = 1; run <= 8; run++) {
				speed = noise(0.2)
				for (i = 1; i <= n; i++) printf "main;%s %d\n", order[i], usual[order[i]] * speed * noise(0.01) >(dir "/" run)
			}
		}'
}

# exact DIR LINE...: three runs that are all the same.
exact() {
	mkdir "$1"
	printf '%s\n' "${@:2}" | tee "$1"/{1,2} >"$1/3"
}

# finds STATUS ARGUMENT...: prints the status, part and name of each function that changed.
finds() {
	exits "$1" folded-stat --format=tsv "${@:2}" >found
	sed 1d found | cut -f 1,2,11 | tr '\t' ' '
}

@test 'noise is no regression' {
	runs a 1
	runs b 2
	finds 0 a b | prints
	folded-stat a b | sed -n 1p | prints 'No regression in samples: nothing grew by 2% of the total and by more than the noise.'
}

@test 'a small change shows through a noisy machine, the most specific function first' {
	runs a 1
	runs b 2 'rank;sort=2900'
	finds 1 a b | prints 'grew total sort' 'grew total rank' 'grew total main'
	exits 0 folded-stat --min-change 5 a b
	finds 0 b a | sed -n 1p | prints 'fell total sort'
}

@test 'a new function comes before its callers' {
	runs a 1
	runs b 2 'store;audit;redact=350'
	finds 1 a b | prints 'new total redact' 'new total audit' 'grew total store' 'grew total main'
	exits 1 folded-stat --format=markdown a b >out
	grep -Eq '^\*\*Regression in samples:\*\* `redact` is new, and adds 3\.[45]% to the total\.$' out
}

@test 'a speed-up passes, although it raises the other shares' {
	runs a 1
	runs b 2 'store;zip=0'
	runs c 3 'load;parse=1000' 'load;read=500' 'rank;sort=800'
	finds 0 a b | prints 'gone total zip' 'gone total store' 'fell total main'
	exits 0 folded-stat a c
}

@test 'a speed-up does not excuse a function that grew' {
	runs a 1
	runs b 2 'load;parse=0' 'load;read=0' 'rank=2000'
	exits 1 folded-stat a b >out
	grep -q '^Regression in samples: rank grew by .*, although the total fell' out
}

@test 'a uniform slow-down fails, although no share moves' {
	runs a 1
	runs b 2
	for run in b/*; do folded-filter --scale 1.5 -o "$run" "$run"; done
	exits 1 folded-stat a b >out
	grep -q '^Regression in samples: the total grew' out
}

@test 'runs with no spread give exact figures, and --min-change is inclusive' {
	exact a 'main;f 900' 'main;g 100'
	exact b 'main;f 900' 'main;g 120'
	exits 1 folded-stat --format=tsv a b | tr '\t' ' ' | prints \
		'regression program 1000 1020 20 20 20 0 0 20 (total)' \
		'grew total 100 120 20 20 20 0 0 20 g' \
		'grew total 1000 1020 20 20 20 0 0 20 main'
	exits 0 folded-stat --min-change 2.01 a b
	exits 0 folded-stat --min-change 0 a a
}

@test 'inlining is no regression' {
	exact a 'main;f;g 400' 'main;f 100' 'main;h 500'
	exact b 'main;f 500' 'main;h 500'
	finds 0 a b | prints 'gone total g'
}

@test 'nor is another name for the executable' {
	exact a 'app-old;f 600' 'app-old;g 400'
	exact b 'app-new;f 600' 'app-new;g 400'
	finds 0 a b | prints
}

@test 'a function that is nearly all of one side is still named' {
	exact a 'main;f 100'
	exact b 'main;f 100' 'main;quadratic 5000'
	finds 1 a b | prints 'new total quadratic' 'grew total main'
	finds 0 b a | prints 'gone total quadratic' 'fell total main'
}

@test 'runs may be in any format, and in units that convert' {
	exact a '# cpu/milliseconds 0' 'main;f 900'
	exact b '# cpu/microseconds 0' 'main;f 900000'
	folded2pprof -o b/1 b/1
	gzip b/2
	folded-stat a b | grep -c ' 900 ms cpu ± 0.0% .* of 3 runs' | prints 2
}

@test 'units that do not fit exit with status 2' {
	exact a '# cpu/nanoseconds 0' 'f 9'
	exact bytes '# space/bytes 0' 'f 9'
	exact wall '# wall/nanoseconds 0' 'f 9'
	exact none 'f 9'
	refuses 'bytes/1: it is in space/bytes, but a/1 is in cpu/nanoseconds' folded-stat a bytes
	refuses 'wall/1: .*measure the same thing' folded-stat a wall
	refuses 'none/1: it has no unit' folded-stat a none
}

@test 'too few runs exit with status 2' {
	exact a 'f 9'
	exact b 'f 9'
	refuses 'a/1: too few runs: 1' folded-stat a/1 b
	refuses 'a: too few runs: 2' folded-stat --match '[12]' a b
	refuses 'two directories' folded-stat a
}

@test 'an empty run exits with status 2, whatever the options' {
	exact a 'f 9'
	exact b 'f 9'
	mkdir b/more
	for content in '' '# cpu/nanoseconds 0\n' 'f 0\n'; do
		printf %b "$content" >b/more/4
		refuses 'b/more/4: the input is empty' folded-stat a b
		refuses 'b/more/4: the input is empty' folded-stat --lenient --allow-empty a b
	done
	: >b/more/4
	folded-stat --match '[123]' a b
	gzip b/more/4
	refuses 'b/more/4.gz: the input is empty' folded-stat --lenient a b
	echo 'f -1' >b/3
	refuses 'b/3: .*above zero' folded-stat a b
}

@test '--lenient skips a bad run, which then does not count' {
	exact a 'f 9'
	exact b 'f 9'
	stacks 300 | gzip >whole
	head -c 100 whole >a/4
	echo old >out
	refuses 'a/4.*truncated' folded-stat -o out a b
	prints old <out
	folded-stat --lenient a b 2>notes | cmp - <(folded-stat b b)
	grep -q 'a/4: bad file skipped' notes
	rm a/1
	refuses 'a: too few runs: 2' folded-stat --lenient a b
}

@test 'the report does not depend on threads, or need many open files' {
	mkdir a b
	for seed in $(seq 40); do
		stacks 100 "$seed" >"a/$seed"
		stacks 120 "1$seed" >"b/$seed"
	done
	exits 1 folded-stat -j 1 --format=tsv --min-change 0 a b >wanted
	(ulimit -n 64 && exits 1 folded-stat -j 64 --format=tsv --min-change 0 a b) | cmp - wanted
	[ ! -w /dev/full ] || exits 2 folded-stat a b >/dev/full
}

@test 'the verdict says what was measured, and people are not shown callers that only contain a change' {
	exact a '# cpu/milliseconds 0' 'main;serve;f 900' 'main;g 100'
	exact b '# cpu/milliseconds 0' 'main;serve;f 990' 'main;g 100'
	folded-stat a a | grep -c '^No regression in CPU time: ' | prints 1
	exits 1 folded-stat a b | awk '/ to .*%/ && !/^Change/ { print $NF }' | prints f
	finds 1 a b | cut -d ' ' -f 3 | prints f serve main
}

@test 'code that was renamed, split or is no longer inlined passes, unless it also grew' {
	runs a 1
	runs leaf 2 'store;zip=0' 'store;deflate=2000'
	runs caller 3 'rank;sort=0' 'rank=0' 'order;sort=2500' 'order=1000'
	runs split 4 'store;zip=0' 'store;match=1200' 'store;emit=800'
	runs outlined 5 'rank=300' 'rank;score=700'
	runs wrapped 6 'load;parse=0' 'load;checked;parse=3000'
	runs shared 7 'rank=300' 'rank;parse=700'
	for side in leaf caller split outlined wrapped shared; do exits 0 folded-stat a $side; done
	runs slower 8 'store;zip=0' 'store;deflate=2500'
	finds 1 a slower | sed -n 1p | prints 'new total deflate'
	runs both 9 'store;zip=0' 'store;deflate=2000' 'load;audit=400'
	finds 1 a both | prints 'new total audit' 'grew total load' 'grew total main'
}

@test "a compiler's suffixes, directories and lines are not part of a name" {
	exact a 'main;f 400' 'main;g(int) 100' 'main;(anonymous) (file:///old/a.js:3) 200' 'main;JS:*h /old/a.js:1:2 200' 'main;a.part 100'
	exact b 'main;f.isra.0.cold 100' 'main;f.constprop.1 400' 'main;g(int) [clone .part.0] 200' \
		'main;(anonymous) (file:///new/a.js:4) 300' 'main;JS:*h /new/a.js:2:2 300' 'main;a.part 200'
	finds 1 a b | sed 's/^grew total //' | sort | prints '(anonymous) (a.js)' 'JS:*h a.js' a.part f 'g(int)' main
}

@test 'a run far outside the others is set aside and named' {
	runs a 1
	runs b 2
	for run in b/*; do folded-filter --scale 1.3 -o "$run" "$run"; done
	folded-filter --scale 0.02 b/1 -o b/crashed
	folded-filter --scale 9 a/1 -o a/stalled
	exits 1 folded-stat a b | grep '^Set aside' | cut -d , -f 1 | prints 'Set aside: a/stalled' 'Set aside: b/crashed'
	exits 1 folded-stat --format=tsv a b 2>&1 >/dev/null | grep -c 'set aside' | prints 2
	rm b/[3-8]
	refuses 'b/crashed: .*too few runs' folded-stat a b
}
