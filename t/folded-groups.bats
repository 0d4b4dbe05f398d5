#!/usr/bin/env bats
# folded-groups.

load helper

groups() {
	folded-groups "$@" | tr '\t' ' '
}

verdict() {
	folded-groups --format=text "$@" | sed '/^$/,$d'
}

# slices FIRST LAST: a tenth of a second each, with ten random samples but only `stall` from FIRST to LAST.
slices() {
	awk -v first="$1" -v last="$2" 'BEGIN {
		for (state = 1; i < 600; i++) {
			state = state * 16807 % 2147483647
			slice = int(i / 10)
			printf "time=%.1fs;main;%s 1\n", slice / 10, (slice >= first && slice <= last ? "wait;stall" : "f" state % 7)
		}
	}'
}

@test 'the excess is over the median share of the other groups, odd or even in number' {
	printf '%s\n' 'p;parse 90' 'p;lex 10' 'q;parse 160' 'q;lex 40' 'r;parse 50' 'r;lex 50' 's;parse 80' 's;lex 120' >in
	groups in | prints 'p 100 40 90.00 50.00 parse' 'q 200 60 80.00 50.00 parse' 'r 100 30 50.00 20.00 lex' 's 200 80 60.00 20.00 lex'
	groups --function lex in | cut -d ' ' -f 3 | xargs | prints '-40 -60 30 80'
	echo 't;other 7' | groups in - | sed -n '4,$p' | prints 's 200 90 60.00 15.00 lex' 't 7 7 100.00 0.00 other'
}

@test 'the figures equal those worked out the slow way' {
	stacks 400 | awk '{ print "g" NR % 9 ";" $0 }' >in
	folded-groups in >out
	python3 - <<-'END'
		import collections, statistics
		weights = collections.defaultdict(collections.Counter)
		for line in open("in"):
		    group, *frames = line.split()[0].split(";")
		    weights[group].update(dict.fromkeys(frames, int(line.split()[1])))
		def excess(group, name):
		    usual = statistics.median(sums[name] / sums["main"] for other, sums in weights.items() if other != group)
		    return weights[group][name] - usual * weights[group]["main"]
		rows = [line.split() for line in open("out")]
		assert len(rows) == 9
		for group, _, given, _, _, name in rows:
		    assert abs(float(given) - excess(group, name)) < 0.006, group
		    assert float(given) + 0.006 >= 0.85 * max(excess(group, other) for other in weights[group]), group
	END
}

@test 'a function wins over its callers, unless their excess is spread, and counts once in a stack' {
	printf '%s;main;parse 1000\n' p q r s t u v >usual
	printf '%s\n' 't;main;handle;lex 900' 't;main;handle 5' 'u;main;z;x 400' 'u;main;z;y 400' 'v;main;f;f;f 300' |
		groups --sort=excess -n 3 usual - | cut -d ' ' -f 1,3,6 | prints 't 900 lex' 'u 800 z' 'v 300 f'
}

@test 'groups go by name with numbers in order, by time, or by total' {
	printf '%s;main 1\n' web10 web9 db2 web010 web10 >in
	groups in | cut -d ' ' -f 1 | xargs | prints 'db2 web9 web010 web10'
	groups --sort=total in | cut -d ' ' -f 1 | xargs | prints 'web10 db2 web9 web010'
	printf 'time=%ss;main 1\n' 0.5 0.25 -1 10 | groups | cut -d ' ' -f 1 | xargs | prints 'time=-1s time=0.25s time=0.5s time=10s'
}

@test '--key joins roots by a capture' {
	printf '%s;main 1\n' a/web1/mon a/web1/tue a/db2/mon notes >in
	groups --key '/(web\d)/|/(db\d)/' in 2>notes | cut -d ' ' -f 1,2 | prints '[other] 1' 'db2 1' 'web1 2'
	grep -q 'does not match' notes
	groups --key 'mon|tue|notes' in | cut -d ' ' -f 1,2 | prints 'mon 2' 'notes 1' 'tue 1'
	refuses "matches no root frame; the first is 'a/db2/mon'" folded-groups --key x in
}

@test '--function follows one function, or several as one, through every group' {
	printf '%s\n' 'p;main 10' 'q;main;malloc;free 5' 'q;main 5' 'r;main;free 10' >in
	groups --function '^mal' in | prints 'p 10 -2.5 0.00 25.00 malloc' 'q 10 5 50.00 0.00 malloc' 'r 10 -2.5 0.00 25.00 malloc'
	groups --function 'malloc|free' in | sed -n 2p | prints 'q 10 0 50.00 50.00 malloc|free'
	refuses 'matches no function' folded-groups --function '^q$' in
}

@test 'text starts with a stall, and says when there is none' {
	slices 32 34 | verdict | prints 'time=3.2s stands out most, in stall.' \
		'That has 100.0% there and usually 0.0%, an excess of 10 samples.' 'To see only that time, use --during 3.2..3.5'
	slices 99 99 | verdict | prints 'Nothing stands out among the 60 groups, which have 600 samples.'
	slices 0 1 | verdict | sed -n 1p | prints 'Nothing stands out but the start.'
	echo 'main;f 1' | verdict | sed -n 1p | prints 'There is only one group, so nothing stands out.'
}

@test 'a stall is found in slices that each have too few samples to show it' {
	slices 30 37 | awk 'NR % 5 == 0' | verdict | sed -n 3p | prints 'To see only that time, use --during 3..3.8'
}

@test 'the hosts that changed stand out, and one that is only busy does not' {
	for host in {1..12}; do
		echo "web$host;main;serve $((host == 2 ? 9000 : 900 + host))"
		echo "web$host;main;tls $((host == 2 ? 1000 : host % 7 == 4 ? 300 + host : 100))"
	done >in
	verdict in | sed 2d | prints 'web11 stands out most, in tls.' 'Also standing out: web4.'
	grep -Ev '^web(4|11);' in | verdict | grep -q '^Nothing stands out'
}

@test 'a small function that is followed has bars of its own, and may stand out' {
	seq -f 'web%g;main;' 6 | awk '{ print $0 "serve 9000"; print $0 "tls", NR == 3 ? 150 : 15 }' >in
	folded-groups --format=text --function tls in | grep -E '^web[23] +9' | awk '{ print $3 }' | prints '░' '█████████░'
}

@test 'text has bars and empty slices' {
	printf 'time=%ss;main %s\n' 0.0 10 0.1 5 0.3 10 9000.0 1 | folded-groups --format=text | sed 's/ *$//' | tail -n +2 | prints \
		'The longest time with no samples is 0.4..9000 s.' '' \
		'group         total              excess  share  usual  function' \
		'time=0.0s        10  ░░░░░░░░░░       0' 'time=0.1s         5  ░░░░░            0' \
		'time=0.2s         0                                    (no samples)' 'time=0.3s        10  ░░░░░░░░░░       0' \
		'time=0.4s         0                                    (89996 empty slices)' 'time=9000.0s      1  ░                0'
}

@test 'names stay text, and negative weights are refused' {
	printf '=a\033|b;f 1\nc;g 1\n' >in
	groups in | sed -n 1p | prints '\x3da\x1b|b 1 1 100.00 0.00 f'
	# shellcheck disable=SC2016 # Markdown's backticks
	folded-groups --format=markdown in | grep -qF '| `=a\x1b\|b` |'
	echo 'a;f -1' | refuses "'a;f' is negative" folded-groups
}

@test 'memory does not grow with groups times functions' {
	needs_plain_build
	awk 'BEGIN { for (i = 0; i < 50000; i++) print "host" i ";main;own" i, 1 }' | capped 400000 groups -j 1 | tail -n 1 |
		prints 'host49999 1 1 100.00 0.00 own49999'
}
