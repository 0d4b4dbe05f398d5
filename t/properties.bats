#!/usr/bin/env bats
# Seeded property tests, from t/unit. `build/t/properties NAME ROUNDS` runs one for longer.

load helper

holds() {
	"$BUILD/t/properties" "$BATS_TEST_DESCRIPTION"
}

@test 'every property has a test below' {
	cut -d '"' -f 2 <(grep -h '^PROPERTY(' "$ROOT"/t/unit/*.c) | sort >defined
	sed -n "s/^@test '\(.*\)' { holds; }$/\1/p" "$BATS_TEST_FILENAME" | sort | diff defined -
}

@test 'weights-read-back' { holds; }
@test 'scaling-is-exact' { holds; }
@test 'scanners-agree' { holds; }
@test 'words-agree-with-bytes' { holds; }
@test 'gzip-reads-back' { holds; }
@test 'bpftrace-reads-back' { holds; }
@test 'dtrace-tells-names-apart' { holds; }
@test 'dtrace-finds-hex-digits' { holds; }
@test 'dtrace-ignores-cuts' { holds; }
@test 'dtrace-reads-back' { holds; }
@test 'dtrace-reads-printa' { holds; }
@test 'dtrace-never-misreads' { holds; }
@test 'any-cut-sorts-and-sums' { holds; }
@test 'sorted-pieces-sort-and-sum' { holds; }
@test 'first-error-is-reported' { holds; }
@test 'merging-is-associative-and-commutative' { holds; }
@test 'spilling-keeps-scaled-and-labelled-sums' { holds; }
@test 'any-name-reads-back' { holds; }
@test 'tree-reads-back' { holds; }
@test 'range-maps' { holds; }
@test 'long-symbols' { holds; }
@test 'endless-name' { holds; }
@test 'perf-reads-back' { holds; }
@test 'perf-header-may-end-a-chunk' { holds; }
@test 'pprof-reads-back-and-merges' { holds; }
@test 'gzip-members-may-split-or-join-profiles' { holds; }
@test 'similarity-is-symmetric-and-bounded' { holds; }
@test 'unpacking-agrees-with-protobuf-c' { holds; }
@test 'the-first-signature-rule-wins' { holds; }
@test 'regression-rates' { holds; }
@test 'unequal-runs-raise-few-alarms' { holds; }
@test 'slices-add-up' { holds; }
@test 'threads-add-up' { holds; }
@test 'timeline-merges-to-the-whole' { holds; }
@test 'shorten-fit' { holds; }
@test 'shorten-apart' { holds; }
@test 'shorten-examples' { holds; }
@test 'cleaning-conserves-samples' { holds; }
@test 'trimming-conserves-and-is-idempotent' { holds; }
@test 'trimming-follows-its-rules' { holds; }
@test 'pprof-trim-equals-folded-trim' { holds; }
@test 'pprof-trim-without-rules-loses-nothing' { holds; }
@test 'units-convert-wherever-they-stand' { holds; }
@test 'student-table' { holds; }
@test 'student-closed-forms' { holds; }
@test 'welch-example' { holds; }
