#!/usr/bin/env bats
# contrib/foldutils.mk

load helper

load support/pprof

rules() {
	printf 'include %s/contrib/foldutils.mk\nfirst:\n\t@echo first\n' "$ROOT" >Makefile
	MAKEFLAGS='' make -s --no-print-directory "$@"
}

@test 'each kind of input becomes folded text, pprof and a graph, in parallel' {
	stacks 20 | folded-merge >wanted
	for pair in dtrace:dtrace2folded perf:perf2folded bpftrace:bpftrace2folded stackprof:stackprof-clean pprof:pprof2folded tree:tree2folded \
		cpuprofile:cpuprofile2folded jfr:jfr2folded sample:sample2folded xctrace:xctrace2folded \
		threads:threads2folded trace:trace2folded speedscope:speedscope2folded; do
		kind=${pair%:*}
		as_input_of "${pair#*:}" <wanted | tee "$kind.$kind" | gzip >"z$kind.$kind.gz"
		rules -j 4 "$kind".{folded,svg} "z$kind.pb.gz"
		without_unit <"$kind.folded" | cmp - wanted
		pprof2folded "z$kind.pb.gz" | without_unit | cmp - wanted
		grep -q '</svg>' "$kind.svg"
	done
}

@test 'with an output directory, recordings may be pprof or folded files, and stay alone' {
	mkdir "bob's"
	echo 'main;f 7' | tee "bob's/a.folded" | folded2pprof -o "bob's/b.pb.gz"
	rules -j 4 FOLDUTILS_OUTPUT=out/ "out/bob's/"{a,b}.{svg,pb.gz}
	prints a.folded b.pb.gz < <(ls -A "bob's")
	pprof2folded "out/bob's/"{a,b}.pb.gz | prints 'main;f 14'
	grep -q '</svg>' "out/bob's/b.svg"
}

@test 'inputs may be in zstd, and units reach the pprof file' {
	echo 'main;f 7' | as_input_of perf2folded | zstd -q >a.perf.zst
	rules a.pb.gz
	pprof2folded a.pb.gz | prints '# cycles/count 0' 'main;f 7'
}

@test 'perf.data needs no perf' {
	gzip -dc "$DATA/perf_data/fp.data.gz" >a.perf.data
	rules a.folded PERF2FOLDED_FLAGS="--samples --symfs $DATA/native"
	grep -qx 'walk-fp;_start;main;leaf 8' a.folded
}

@test 'file names stay text' {
	echo 'm`f 7' | as_input_of dtrace2folded >input
	for name in "bob's" "x';>y;'" '$(>y)`>y`"' '-o' 'a, b' $'a\n>y\n'; do
		cp -- input "$name.dtrace"
		rules -- "$name".{folded,svg,pb.gz}
		pprof2folded -- "$name.pb.gz" | prints 'm`f 7'
		[ -s "$name.svg" ]
		cp -- "$DATA/perf_data/fp.data.gz" "$name-2.perf.data.gz"
		rules -- "$name-2.folded"
		[ -s "$name-2.folded" ]
	done
	cp "$DATA/pprof/go-ledger-cpu-short1.pb.gz" "p';>y;'"
	rules pgo-refresh PGO_SOURCES="p';>y;'" PGO_PROFILE="it's;>y" | prints "it's;>y: replaced"
	[ ! -e y ]
}

@test 'including the rules does not change the default goal' {
	rules | prints first
}

@test 'a failed stage fails the rule, and leaves no target' {
	cp "$DATA/dtrace/truncated" bad.dtrace
	exits 2 rules bad.svg
	gzip -dc "$DATA/perf_data/fp.data.gz" | dd of=cut.perf.data bs=999 count=1 2>/dev/null || true
	exits 2 rules cut.folded
	prints Makefile bad.dtrace cut.perf.data < <(ls -A)
	is_empty_directory "$TMPDIR"
}

@test 'pgo-refresh replaces the profile only when it has drifted' {
	mkdir profiles
	cp "$DATA/pprof/go-ledger-cpu-short1.pb.gz" profiles/one
	rules pgo-refresh | prints 'default.pgo: replaced'
	cp default.pgo committed
	cp "$DATA/pprof/go-ledger-cpu-short2.pb.gz" profiles/one
	rules pgo-refresh | grep -q kept
	echo damaged >profiles/two
	exits 2 rules pgo-refresh
	cmp default.pgo committed
	cp "$DATA/pprof/go-ledger-cpu-different.pb.gz" profiles/two
	rules pgo-refresh PGO_THRESHOLD=0.9 | prints 'default.pgo: replaced'
	pprof-similar --quiet --threshold 1 default.pgo profiles
	is_empty_directory "$TMPDIR"
}

@test 'pgo-refresh installs only a CPU profile' {
	cp "$DATA/pprof/go-ledger-mutex.pb.gz" profiles
	refuses 'needs CPU profiles' rules pgo-refresh
	[ ! -e default.pgo ]
}

@test 'pgo-refresh weights and trims, and then compares like with like' {
	cp "$DATA/pprof/go-ledger-cpu-short1.pb.gz" api
	cp "$DATA/pprof/go-ledger-cpu-different.pb.gz" batch
	set -- pgo-refresh PGO_SOURCES='api batch' PGO_TRIM=--pgo
	rules "$@" PGO_SHARES=9,1 | prints 'default.pgo: replaced'
	pprof2folded default.pgo | cmp - <(pprof-merge --shares 9,1 api batch | pprof-trim --pgo | pprof2folded)
	rules "$@" PGO_SHARES=9,1 | prints 'default.pgo: kept, with a similarity of 1.000000'
	rules "$@" PGO_SHARES=1,9 | prints 'default.pgo: replaced'
}
