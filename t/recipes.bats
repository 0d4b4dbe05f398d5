#!/usr/bin/env bats
# Runs each pipeline of docs/recipes.md as it stands there, on small inputs.

load helper

lay_out() {
	mkdir traces hosts profiles dumps
	cp "$ROOT"/contrib/demo/*.dtrace traces
	dtrace2folded traces/web1.dtrace | tee before.folded >hosts/web1.folded
	dtrace2folded traces/web2.dtrace | tee after.folded >hosts/web2.folded
	cp "$DATA/perf/cpp-book-fp-srcline.perf.txt.gz" perf.txt.gz
	cp "$DATA/bpftrace/lost-stacks" offcpu.txt
	cp "$DATA"/pprof/go-ledger-cpu-short* profiles
	cp "$DATA/pprof/go-ledger-cpu-different.pb.gz" default.pgo
	cp "$DATA/pprof/go-ledger-cpu-labels.pb.gz" cpu.pb.gz
	cp "$DATA/stackprof/puma.dump.gz" dumps/puma.dump
}

# recipe WORDS: runs the code under the heading that has these words.
recipe() {
	lay_out
	awk -v words="$1" '/^## / { wanted = index($0, words) } /^```/ { code = !code; next } wanted && code' \
		"$ROOT/docs/recipes.md" >recipe.sh
	[ -s recipe.sh ]
	bash -e -o pipefail recipe.sh
}

@test 'DTrace to pprof' {
	recipe 'Open DTrace'
	pprof2folded shop.pb.gz | total | prints "$(dtrace2folded traces | total)"
}

@test 'a flame graph from perf' {
	recipe 'Draw perf'
	grep -q '<title>match_worker_1' cpu.svg
}

@test 'bpftrace for one thread' {
	recipe 'one thread'
	total <worker.folded | prints "$(bpftrace2folded offcpu.txt | grep '^match worker 1' | total)"
}

@test 'who calls a function' {
	recipe 'who calls' | cut -f 3 | sort | prints 'libssl.so.3`SSL_write' 'shop`write_log'
}

@test 'time by library' {
	recipe 'by library' | head -n 1 | cut -f 3 | prints shop
}

@test 'a regression gate' {
	recipe 'Fail a build' | wc -l | total | prints 10
}

@test 'a differential graph' {
	recipe 'what changed'
	grep -q 'Differential Flame Graph' diff.svg
}

@test 'a fleet, each host counting the same' {
	recipe 'each host'
	awk '{ sum += $NF } END { printf "%.3f\n", sum }' fleet.folded | prints 200.000
}

@test 'batches with xargs' {
	recipe 'with xargs'
	cmp fleet.folded <(dtrace2folded traces)
}

@test 'a PGO profile' {
	recipe 'PGO'
	pprof-similar --quiet --threshold 1 default.pgo profiles
}

@test 'a Go profile by label' {
	recipe 'by label' | grep -Eq '^[a-z]+=.* [0-9]+$'
}

@test 'a Ruby timeline' {
	recipe 'Puma'
	grep -q '<title>(io wait)' timeline.svg
	stackprof-clean --gc=keep clean.json | cmp - <(stackprof-clean dumps)
}
