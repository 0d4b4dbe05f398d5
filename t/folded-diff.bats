#!/usr/bin/env bats
# folded-diff

load helper

compare() {
	folded-diff "$@" "$DATA"/folded/diff-inclusive{,-b}
}

@test 'the union of stacks, with both weights' {
	compare | prints '# samples/count 0 0' 'main;load;parse 10 30' 'main;old 5 0'
	compare --normalize | prints '# samples/count 0 0' 'main;load;parse 20 30' 'main;old 10 0'
}

@test '--report ranks by change in share, inclusive and vanished ones too' {
	compare --report | prints \
		$'+33.33\t66.67\t100.00\t+33.33\t66.67\t100.00\tparse\t10\t30\t10\t30' \
		$'+33.33\t66.67\t100.00\t+0.00\t0.00\t0.00\tload\t10\t30\t0\t0' \
		$'-33.33\t33.33\t0.00\t-33.33\t33.33\t0.00\told\t5\t0\t5\t0'
	on_terminal folded-diff --report "$DATA"/folded/diff-inclusive{,-b} | grep -c 'gone  old' | prints 1
	compare --report --format=markdown | grep -c '^|' | prints 5
	refuses 'is for --report' compare --format=text
}

@test 'the report gives each total in its own unit' {
	printf '# cpu/milliseconds 0\na 2500\n' >before
	printf '# cpu/microseconds 0\na 300\n' >after
	folded-diff --report --format=text before after |
		prints 'Total: 2.5 s cpu before, 300 µs cpu after.' 'The totals differ, and every function kept its share.'
	echo 'a 7' | folded-diff --report --normalize --format=text before - | grep -c '2.5 s cpu before, 7 samples after' | prints 1
}

@test 'with negative weights, shares are of the sum of sizes' {
	folded-diff --report <(printf 'cache -9\nleak 1\n') <(printf 'cache -6\nleak 4\n') | cut -f 1-3,7 |
		prints $'+30.00\t-90.00\t-60.00\tcache' $'+30.00\t10.00\t40.00\tleak'
}

@test '--delta is after minus before, in one column and one unit' {
	printf '# space/kilobytes 0\na 5\nb 1\n' >before
	printf '# space/bytes 0\na 120\nb 1024\nc 4\n' >after
	folded-diff --delta before after | prints '# space/bytes 0' 'a -5000' 'c 4'
	compare --delta --normalize | prints 'main;load;parse 10' 'main;old -10'
	exits 1 compare --delta --fail-above 5
	refuses 'cannot both' compare --delta --report
	refuses overflows folded-diff --delta <(echo 'a -9e18') <(echo 'a 9e18')
}

@test '--fail-above is a gate that names the cause' {
	exits 0 compare --fail-above 33.34
	exits 1 compare --report --fail-above 33.33 2>message
	grep -q "'parse' grew by 33.33 points" message
}

@test 'a gate never passes on nothing' {
	refuses 'nothing to compare' folded-diff --allow-empty --fail-above 5 "$DATA/folded/crlf" /dev/null
	refuses 'two profiles' folded-diff "$DATA/folded/crlf"
}

@test 'sizes rank by their change in amount, which is shown beside the shares' {
	printf '# inuse_space/kilobytes 0\ncache 900\nleak 100\n' >before
	printf '# inuse_space/kilobytes 0\ncache 900\nleak 400\nqueue 200\n' >after
	folded-diff --report before after | cut -f 7 | prints leak queue cache
	folded-diff --report --normalize before after | cut -f 7 | prints cache leak queue
	folded-diff --report --format=text before after | grep leak | tr -s ' ' |
		prints '+300 KiB +16.67 100 KiB 10.00% 400 KiB 26.67% +16.67 10.00% 26.67% leak'
	folded-filter --scale 10 --type inuse_space/kilobytes before | folded-diff --report before - | cut -f 7 | prints cache leak
}
