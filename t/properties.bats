#!/usr/bin/env bats
# Seeded property tests, from t/unit. `build/t/properties NAME ROUNDS` runs one for longer.

load helper

@test 'every property holds' {
	names=$(sed -n 's/^PROPERTY("\([a-z0-9-]*\)".*/\1/p' "$ROOT"/t/unit/*.c)
	assert_equal "$(wc -l <<<"$names")" "$(cat "$ROOT"/t/unit/*.c | grep -c '^PROPERTY(')"
	xargs -n 1 -P 2 "$BUILD/t/properties" <<<"$names"
}
