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
		$'+33.33\t66.67\t100.00\t+33.33\t66.67\t100.00\tparse' \
		$'+33.33\t66.67\t100.00\t+0.00\t0.00\t0.00\tload' \
		$'-33.33\t33.33\t0.00\t-33.33\t33.33\t0.00\told'
	on_terminal folded-diff --report "$DATA"/folded/diff-inclusive{,-b} | grep -c 'gone old' | prints 1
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
