#!/usr/bin/env bats
# folded2tree --format=arrow, read back by Apache's own library, which node must be able to find.

load ../helper

print() {
	node "$ROOT/t/arrow/print.js" "$@" | tr '\t' ' '
}

@test "the record has Parca's columns, the unit, and only the names in use" {
	printf '%s\n' '# cpu/nanoseconds 0' 'main;libc`read 3' 'main;app`read 5' 'main 1' 'gone 1' 'gone -1' |
		folded2tree --format=arrow -o tree.arrow
	print schema tree.arrow | prints \
		'function_name Dictionary<Int32, Utf8> root main read' \
		'mapping_file Dictionary<Int32, Utf8> app libc' \
		'parent Int32' 'children List<Uint32>' 'depth Int64' 'cumulative Int64' 'flat Int64' \
		'unit=cpu/nanoseconds'
	print rows tree.arrow | prints \
		'root null -1 [1] 0 9 0' 'main null 0 [2,3] 1 9 1' 'read app 1 [] 2 5 5' 'read libc 1 [] 2 3 3'
}

@test 'it holds the same tree as the table' {
	stacks 3000 >input
	folded2tree --format=arrow input -o tree.arrow
	print rows tree.arrow >rows
	awk -v OFS='\t' '{ print NR - 1, $3, $5, $7, $6, ($2 == "null" ? "" : $2 "`") $1 }' rows |
		cmp - <(folded2tree --format=table input)
	awk '{ count = split(substr($4, 2, length($4) - 2), list, ","); for (i = 1; i <= count; i++) print list[i], NR - 1 }' rows |
		cmp - <(awk 'NR > 1 { print NR - 1, $3 }' rows)
}

@test 'a profile with no samples is one row' {
	echo '# samples/count 0' | folded2tree --format=arrow -o tree.arrow
	print rows tree.arrow | prints 'root null -1 [] 0 0 0'
}

@test 'two columns add the change in each total' {
	printf '%s\n' '# samples/count 0 0' 'main;new 0 7' 'main;old 2 0' | folded2tree --format=arrow -o tree.arrow
	print rows tree.arrow | prints \
		'root null -1 [1] 0 7 0 5' 'main null 0 [2,3] 1 7 0 5' 'new null 1 [] 2 7 7 7' 'old null 1 [] 2 0 0 -2'
}

@test 'names become valid UTF-8, and a dictionary holds each once' {
	printf 'caf\351 2\ncaf\350 1\n' | folded2tree --format=arrow -o tree.arrow
	print schema tree.arrow | sed -n 1p | prints $'function_name Dictionary<Int32, Utf8> root caf\357\277\275'
}

@test 'weights are exact 64-bit integers, or an error' {
	echo 'main 9223372036854775807' | folded2tree --format=arrow -o tree.arrow
	print rows tree.arrow | sed -n 2p | prints 'main null 0 [] 1 9223372036854775807 9223372036854775807'
	refuses 'fraction.*--scale' folded2tree --format=arrow <<<'main 0.5'
	refuses '64-bit' folded2tree --format=arrow <<<$'a 9223372036854775807\nb 1'
}
