# Loaded by every suite. Each test runs in an empty directory of its own.
# shellcheck shell=bash
bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
DATA=$ROOT/t/data
PROGRAMS=$(cd "$ROOT/cmd" && for source in *.c; do echo "${source%.c}"; done)
# Those that can work on a single input. folded-stat needs many, which `prepare` makes of one.
READERS=${PROGRAMS/folded-stat/}
export ROOT DATA PROGRAMS READERS LC_ALL=C

setup() {
	set -o pipefail
	mkdir "$BATS_TEST_TMPDIR/here" "$BATS_TEST_TMPDIR/tmp"
	export TMPDIR=$BATS_TEST_TMPDIR/tmp
	cd "$BATS_TEST_TMPDIR/here" || return
}

# prints LINE...: standard input must be exactly these lines.
prints() {
	diff -a -u <([ $# = 0 ] || printf '%s\n' "$@") -
}

# prints_stacks LINE...: the same, but for a unit line.
prints_stacks() {
	without_unit | prints "$@"
}

without_unit() {
	sed '/^# /d'
}

# refuses PATTERN COMMAND...: exit 2, nothing on stdout, and the pattern on stderr.
refuses() {
	local status=0 out=$BATS_TEST_TMPDIR/stdout err=$BATS_TEST_TMPDIR/stderr
	"${@:2}" >"$out" 2>"$err" || status=$?
	[ $status = 2 ] || fail "exit $status, not 2, from ${*:2}: $(cat "$err")"
	[ ! -s "$out" ] || fail "output from ${*:2}, although it failed"
	grep -aEq -- "$1" "$err" || fail "no /$1/ from ${*:2} in: $(cat "$err")"
}

# exits STATUS COMMAND...
exits() {
	local status=0
	"${@:2}" || status=$?
	[ $status = "$1" ] || fail "exit $status, not $1, from ${*:2}"
}

is_empty_directory() {
	assert_equal "$(ls -A "$1")" ''
}

fresh_directory() {
	rm -rf "$1"
	mkdir "$1"
}

total() {
	awk '{ sum += $NF } END { printf "%d\n", sum }'
}

# on_terminal COMMAND...: runs it with a terminal for stdout and stderr, and prints what that got.
on_terminal() {
	python3 -c 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))' "$@" </dev/null | tr -d '\r'
}

# stacks N [SEED]: folded text of N lines that share prefixes, unsorted.
stacks() {
	awk -v lines="$1" -v state="${2:-1}" 'BEGIN {
		while (lines--) {
			stack = "main"
			for (level = 0; level < 3 + state % 7; level++) {
				state = state * 16807 % 2147483647
				stack = stack ";lib`function_" int((state % 100) ^ 2 / 900)
			}
			print stack, 1 + state % 5
		}
	}'
}

# as_input_of PROGRAM: turns folded text into what that program reads.
as_input_of() {
	case $1 in
	pprof*) folded2pprof --level 0 ;;
	tree2folded) folded2tree --format=pyroscope ;;
	dtrace2folded | perf2folded | bpftrace2folded | stackprof-clean) awk -v program="$1" -f "$ROOT/t/support/unfold.awk" ;;
	folded-list) sed -E 's/ ([0-9]+)$/ (a.c:1) \1/' ;;
	folded* | any2folded) cat ;;
	*) "$ROOT/t/support/unfold-${1%2folded}" ;;
	esac
}

# call PROGRAM ARGUMENT...: runs it on one input; those that compare two get ./base for the other.
# folded-stat gets three runs of ./input for the other, and in place of ./input.
call() {
	case $1 in
	folded-diff) "$1" base "${@:2}" ;;
	folded-stat) "${@/#input/$BATS_TEST_TMPDIR/runs}" "$BATS_TEST_TMPDIR/runs" ;;
	pprof-similar) "$1" --threshold 0 base "${@:2}" ;;
	*) "$@" ;;
	esac
}

# prepare PROGRAM LINES: writes ./input for it, and ./base.
prepare() {
	echo "# $1"
	stacks 20 7 >base
	stacks "$2" | as_input_of "$1" >input
	[ "$1" != folded-stat ] || link_runs
}

link_runs() {
	mkdir -p "$BATS_TEST_TMPDIR/runs"
	for run in 1 2 3; do ln -sf "$PWD/input" "$BATS_TEST_TMPDIR/runs/$run"; done
}

needs_linux() {
	[ "$(uname -s)" = Linux ] || skip 'needs Linux'
}

# Sanitizers reserve more address space than any cap allows.
needs_plain_build() {
	[ -z "${SANITIZED:-}" ] || skip 'not under a sanitizer'
}

# capped KIB COMMAND...
capped() {
	(ulimit -v "$1" && "${@:2}")
}
