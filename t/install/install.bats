#!/usr/bin/env bats
# Building, installing and packaging.

load ../helper

project_make() {
	env -u MAKEFLAGS -u MAKELEVEL make -s --no-print-directory -C "$ROOT" BUILD="${BUILD#"$ROOT"/}" "$@"
}

version() {
	folded-merge --version | awk '{ print $NF }'
}

# works PREFIX: the pipeline and both wrappers run with nothing else of ours on PATH.
works() {
	mkdir -p elsewhere/data
	cp "$DATA/dtrace/header" elsewhere/data/1_2.txt
	(
		cd elsewhere || exit
		PATH=$1/bin:/usr/bin:/bin
		dtrace2folded data | folded-merge | folded-trim -n 5000 | folded2pprof -o cpu.pb.gz
		export-dtrace --data_dir data
		profiletool check-similar --threshold 1 cpu.pb.gz profile_cpu_samples.pb
	)
}

@test 'install honours DESTDIR and PREFIX, and uninstall takes it all back' {
	project_make install DESTDIR="$PWD/a stage" PREFIX=/opt/f
	works "$PWD/a stage/opt/f"
	for program in $PROGRAMS; do
		grep -q "^$program - " "a stage/opt/f/share/man/man1/$program.1"
	done
	project_make uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/f
	find 'a stage' -type f | prints
}

@test 'the tarball builds and installs by itself' {
	project_make dist
	tar -xzf "$BUILD/foldutils-$(version).tar.gz"
	env -u MAKEFLAGS -u BUILD make -s -j 2 -C foldutils-* install PREFIX="$PWD/prefix" CFLAGS=-O0
	rm -r foldutils-*
	works "$PWD/prefix"
}

@test 'the Debian package holds a working tree, and names its libraries' {
	command -v dpkg-shlibdeps >/dev/null || skip 'needs dpkg-dev'
	project_make deb
	dpkg-deb --field "$BUILD/foldutils_$(version)"_*.deb Depends | grep -q libyajl
	dpkg-deb --extract "$BUILD/foldutils_$(version)"_*.deb root
	works "$PWD/root/usr"
}

@test 'plain make names a missing package' {
	run -2 project_make BUILD="$PWD/build" PROTOC_C=not-installed
	assert_output --partial 'protobuf-c-compiler'
}

@test 'the demo shows a table and draws a graph' {
	project_make demo >shown
	grep -q longest_match shown
	grep -q '</svg>' "$BUILD/demo/cpu.svg"
}

@test 'completions offer options and their choices' {
	project_make man
	completes() {
		bash -c 'source "$0"; COMP_WORDS=(folded-top "$@"); COMP_CWORD=$#; _folded_top; echo "${COMPREPLY[@]}"' \
			"$BUILD/share/bash-completion/completions/folded-top" "$@"
	}
	completes --calle | prints '--callers --callees'
	completes --by = t | prints total
	command -v zsh >/dev/null || skip 'needs zsh'
	for program in $PROGRAMS; do zsh -n "$BUILD/share/zsh/site-functions/_$program"; done
}

@test 'the benchmark runs, and its outputs agree' {
	command -v mawk >/dev/null && [ -x /usr/bin/time ] || skip 'needs mawk and GNU time'
	python3 -B "$ROOT/t/bench/bench.py" --work . --scale 0.002 --runs 1 '^folded-merge hosts/' | tail -n 1 | grep -q 'mawk + sort'
}
