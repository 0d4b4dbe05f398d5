#!/usr/bin/env bats
# Runs each pipeline of docs/recipes.md as it stands there, on small inputs.

load helper

lay_out() {
	mkdir traces hosts profiles dumps
	cp "$ROOT"/contrib/demo/*.dtrace traces
	dtrace2folded traces/web1.dtrace | tee before.folded >hosts/web1.folded
	dtrace2folded traces/web2.dtrace | tee after.folded >hosts/web2.folded
	gzip -dc "$DATA/perf_data/fp.data.gz" >perf.data
	cp "$DATA/bpftrace/lost-stacks" offcpu.txt
	cp "$DATA"/pprof/go-ledger-cpu-short* profiles
	cp "$DATA/pprof/go-ledger-cpu-different.pb.gz" default.pgo
	cp "$DATA/pprof/go-ledger-cpu-labels.pb.gz" cpu.pb.gz
	cp "$DATA/stackprof/puma-ruby27.dump.gz" dumps/puma.dump
}

# recipe WORDS: runs the code under the heading that has these words.
recipe() {
	[ -d traces ] || lay_out
	awk -v words="$1" '/^## / { wanted = index($0, words) } /^```/ { code = $0 == "```sh"; next } wanted && code' \
		"$ROOT/docs/recipes.md" >recipe.sh
	[ -s recipe.sh ]
	bash -e -o pipefail recipe.sh
}

@test 'DTrace to pprof' {
	recipe 'Open DTrace'
	pprof2folded shop.pb.gz | total | prints "$(dtrace2folded traces | total)"
}

# stand_in PROGRAM CODE: a shell script that takes the place of a program that may be missing.
stand_in() {
	mkdir -p bin
	printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
	PATH=$PWD/bin:$PATH
}

@test 'files for other viewers' {
	cp "$DATA/jfr/shop-jdk17.jfr.gz" cpu.jfr
	recipe 'another viewer'
	grep -q '^walk-fp;' cpu.folded
	pprof2folded --lines java.pb.gz | grep -Fqx "Shop.main (Shop.java:14);Shop.price (Shop.java:6) 3"
}

@test 'a hung JVM, and a hung Go service' {
	stand_in jstack 'gzip -dc "$DATA/threads/jdk25-jstack.txt.gz"'
	stand_in sleep true
	cp "$DATA/threads/go-panic-all.log.gz" service.log
	recipe 'hung service' >report
	grep -q "^Total: $((3 * $(jstack | grep -Ec 'State: (BLOCKED|WAITING|TIMED_WAITING)'))) " report
	grep -q ' main\.' report
	exits 1 grep -q ' runtime\.' report
}

@test 'compile time by header' {
	mkdir -p build/lib
	echo '[{"file": "a.c"}]' >build/compile_commands.json
	gzip -dc "$DATA/trace/clang20.json.gz" | tee build/a.json >build/lib/b.json
	recipe 'compile time' | grep -q ' Source: /'
}

@test 'Python by function' {
	stand_in py-spy 'printf "main (app.py:8);spin (app.py:%s) 20\n" 4 5 >"$5"'
	recipe 'Profile Python' | head -n 1 | prints $'40\t40\tspin (app.py)'
}

@test 'a flame graph from perf' {
	recipe 'Draw a perf'
	grep -q 'walk-fp' cpu.svg
}

@test 'bpftrace for one thread' {
	recipe 'one thread'
	total <worker.folded | prints "$(bpftrace2folded offcpu.txt | grep '^match worker 1' | total)"
}

@test 'who calls a function' {
	recipe 'who calls' | cut -f 3 | sort | prints 'libssl.so.3`SSL_write' 'shop`write_log'
}

@test 'time by library' {
	recipe 'library from DTrace' | head -n 1 | cut -f 3 | prints shop
}

@test 'the hot path' {
	recipe 'hot path' | grep -Eq '[0-9]%.* main\.'
}

@test 'time by library from perf' {
	recipe 'library from perf' | prints $'14000000\t14000000\twalk-fp'
}

@test 'time by gem' {
	cp "$DATA/stackprof/puma.dump.gz" wall.dump
	recipe 'by gem' | cut -f 3 | grep -qx puma
}

@test 'a CI job that posts a regression, and fails' {
	mkdir bin
	# In place of perf: the new version spends three times as long in parse.
	cat >bin/perf <<-'END'
		#!/bin/sh
		case $* in *new/bench) parse=300 ;; *) parse=100 ;; esac
		echo "write(comm('bench'), mmap(1, 1, '/parse'), sample([USER, 1], period=$((parse + $$ % 5))000000),
			mmap(2, 1, '/draw'), sample([USER, 2], period=$((500 + $$ % 7))000000))" |
			python3 -B "$ROOT/t/support/perf_data.py" >perf.data
	END
	chmod +x bin/perf
	stand_in gh 'cp "$5" posted'
	PULL_REQUEST=1 exits 1 recipe 'Fail a build'
	grep -q '^|.*parse' posted
}

@test 'heap growth' {
	printf 'main;cache 4096\nmain;old 100\n' | folded2pprof --type inuse_space/bytes -o heap1.pb.gz
	printf 'main;cache 3149824\n' | folded2pprof --type inuse_space/bytes -o heap2.pb.gz
	recipe 'what grew' | grep -q '3 MiB.* cache$'
}

@test 'an Arrow file' {
	recipe 'Polars'
	head -c 6 cpu.arrow | cmp - <(printf ARROW1)
}

@test 'a differential graph' {
	recipe 'what changed'
	grep -q 'Differential Flame Graph' diff.svg
}

@test 'a fleet, each host counting the same' {
	recipe 'each host'
	awk '{ sum += $NF } END { printf "%.3f\n", sum }' fleet.folded | prints 200.000
}

@test 'batches with xargs, none of which may be lost' {
	recipe 'with xargs'
	cmp fleet.folded <(dtrace2folded traces)
	cp fleet.folded good
	tee traces/{1..600} <"$DATA/dtrace/header" >/dev/null
	cp "$DATA/dtrace/truncated" traces/bad
	exits 123 recipe 'with xargs'
	cmp fleet.folded good
}

@test 'a PGO profile, on drift, on the first run, and not from a damaged recording' {
	recipe 'PGO'
	cmp default.pgo <(pprof-trim --pgo profiles)
	mv default.pgo good
	recipe 'PGO'
	cmp default.pgo good
	echo damaged >profiles/three
	exits 2 recipe 'PGO'
	cmp default.pgo good
}

@test 'a Go profile by label' {
	recipe 'by label' | grep -Eq '^[a-z]+=.* [0-9]+$'
}

@test 'a Ruby timeline' {
	recipe 'Puma'
	grep -q '(io wait)' timeline.svg
	stackprof-clean --gc=keep clean.json | cmp - <(stackprof-clean dumps)
}
