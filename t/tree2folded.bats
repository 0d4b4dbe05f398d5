#!/usr/bin/env bats
# tree2folded

load helper

@test 'a tree is read, and trees joined by cat are summed' {
	tree2folded "$DATA/tree/shop" | prints 'idle 7' 'main 1' 'main;price 3' 'main;tax 5'
	cat "$DATA"/tree/shop{,} | tree2folded | total | prints 32
}

@test "the root's name is ignored, and other names are made fit for folded text" {
	printf '\3top\0\1\4a;b\n\2\0' | tree2folded | prints 'a:b 2'
}

@test 'a tree cut anywhere is an error' {
	for size in $(seq 1 $(($(wc -c <"$DATA/tree/shop") - 1))); do
		head -c "$size" "$DATA/tree/shop" >input
		refuses 'input: at byte [0-9]+: .*truncated' tree2folded input
	done
}
