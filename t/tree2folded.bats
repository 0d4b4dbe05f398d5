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

@test 'deep stacks read back' {
	awk 'BEGIN { for (n = 1; n < 300; n++) { stack = stack "f" n % 7 ";"; print stack "a", n; print stack "b;c", 1 } }' | folded-merge >expected
	folded2tree --format=pyroscope expected | tree2folded | cmp - expected
}

@test 'many equal leaves on a deep path take linear time' {
	python3 -c 'import sys; n = 1 << 19
sys.stdout.buffer.write(b"\0\0\1" + b"\1f\0\1" * n + b"\1f\0\x80\x80\x20" + b"\1g\1\0\1h\2\0" * (n // 2))' >input
	timeout 20 tree2folded input | sed 's/.*;//' | prints 'g 262144' 'h 524288'
}

@test 'a stack that no line can hold is refused' {
	python3 -c 'import sys
sys.stdout.buffer.write(b"\0\0\1" + (b"\x80\x80\x40" + b"f" * (1 << 20) + b"\0\1") * 64 + b"\1g\1\0")' |
		refuses 'stdin: .*a stack.* passes the limit of 64 MiB' tree2folded
}
