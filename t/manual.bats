#!/usr/bin/env bats
# The manual and the layout of the source stay true.

load helper

# Prints the long options in the first column of a page's tables.
documented() {
	sed -n 's/^| `\([^`]*\)`.*/\1/p' "$ROOT/docs/$1.md" | grep -Eo -- '(^| )--[a-z0-9-]+' | tr -d ' '
}

@test 'each page lists exactly the options that its program has' {
	documented foldutils >common
	for program in $PROGRAMS; do
		"$program" --list-options | cut -f 2 | sed 's/^/--/' | sort >own
		{ documented "$program" || true; } | cat - common >listed
		if grep -q -- --no-module own; then documented names >>listed; fi
		{ documented samples && documented perf-data; } | { grep -Fxf own || true; } >>listed
		sort -u listed | diff - own
	done
}

@test 'links between pages lead somewhere, and the README names every page' {
	cd "$ROOT"
	for page in README.md docs/*.md; do
		while read -r link; do
			[ -e "$(dirname "$page")/$link" ] || fail "$page: $link"
		done < <(grep -Eo '\]\([^)#:]+[)#]' "$page" | sed 's/^..//; s/.$//')
		[ "$page" = README.md ] || grep -qF "($page)" README.md || fail "$page"
	done
}

@test 'includes point one way' {
	cd "$ROOT/lib"
	below=''
	for layer in base io profile native read formats ops report cli; do
		grep -rhE '^#include "[a-z]+/' "$layer" | cut -d '"' -f 2 | cut -d / -f 1 | sort -u |
			{ grep -vxE "$layer$below" || true; } | prints
		below="$below|$layer"
	done
}

@test 'only cli prints or exits' {
	cd "$ROOT/lib"
	grep -rlE --include '*.c' '\b(_?exit|f?printf|puts|perror)\([^)]|STDERR_FILENO' . | cut -d / -f 2 | sort -u | prints cli
}
