#!/usr/bin/env bats
# Seeded property tests, from t/unit. `build/t/properties NAME ROUNDS` runs one for longer.

load helper

@test 'weights read back' {
	"$BUILD/t/properties" weights-read-back
}

@test 'scaling is exact' {
	"$BUILD/t/properties" scaling-is-exact
}

@test 'scanners agree' {
	"$BUILD/t/properties" scanners-agree
}

@test 'words agree with bytes' {
	"$BUILD/t/properties" words-agree-with-bytes
}

@test 'gzip reads back' {
	"$BUILD/t/properties" gzip-reads-back
}

@test 'any cut sorts and sums' {
	"$BUILD/t/properties" any-cut-sorts-and-sums
}

@test 'first error is reported' {
	"$BUILD/t/properties" first-error-is-reported
}

@test 'merging is associative and commutative' {
	"$BUILD/t/properties" merging-is-associative-and-commutative
}

@test 'spilling keeps scaled and labelled sums' {
	"$BUILD/t/properties" spilling-keeps-scaled-and-labelled-sums
}

@test 'any name reads back' {
	"$BUILD/t/properties" any-name-reads-back
}

@test 'tree reads back' {
	"$BUILD/t/properties" tree-reads-back
}

@test 'pprof reads back and merges' {
	"$BUILD/t/properties" pprof-reads-back-and-merges
}

@test 'gzip members may split or join profiles' {
	"$BUILD/t/properties" gzip-members-may-split-or-join-profiles
}

@test 'similarity is symmetric and bounded' {
	"$BUILD/t/properties" similarity-is-symmetric-and-bounded
}

@test 'cleaning conserves samples' {
	"$BUILD/t/properties" cleaning-conserves-samples
}

@test 'dtrace reads back' {
	"$BUILD/t/properties" dtrace-reads-back
}

@test 'perf reads back' {
	"$BUILD/t/properties" perf-reads-back
}

@test 'perf header may end a chunk' {
	"$BUILD/t/properties" perf-header-may-end-a-chunk
}

@test 'bpftrace reads back' {
	"$BUILD/t/properties" bpftrace-reads-back
}

@test 'trimming conserves and is idempotent' {
	"$BUILD/t/properties" trimming-conserves-and-is-idempotent
}

@test 'trimming follows its rules' {
	"$BUILD/t/properties" trimming-follows-its-rules
}

@test 'every property is run here' {
	sed -n 's/^[[:space:]]*{ "\([a-z-]*\)", .*/\1/p' "$ROOT"/t/unit/*.c | sort |
		diff - <(sed -n 's/.*properties" \([a-z-]*\)$/\1/p' "$BATS_TEST_FILENAME" | sort)
}
