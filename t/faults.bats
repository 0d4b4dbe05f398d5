#!/usr/bin/env bats
# Whatever the system does, the result is a right answer, or exit 2 and the old output.

load helper

# faulty CALL N COMMAND...: runs it with that call going wrong, and creates $TMPDIR/mark if it does.
faulty() {
	rm -f "$BATS_TEST_TMPDIR/mark"
	FAULT_CALL=$1 FAULT_NTH=$2 FAULT_MARK=$BATS_TEST_TMPDIR/mark LD_PRELOAD=$BUILD/t/fail.so \
		ASAN_OPTIONS=verify_asan_link_order=0 "${@:3}"
}

# judge STATUS: `out` must be right or, after trouble that was explained, as it was.
# Call it as a plain command: after `if` or before `||`, bash would ignore what fails inside it.
judge() {
	case $1 in
	0) cmp out wanted ;;
	2)
		prints old <out
		[ -s message ]
		;;
	*) fail "exit $1: $(cat message)" ;;
	esac
	find . -name '.fold*' | prints
	is_empty_directory "$TMPDIR"
}

# fail_each_call COMMAND...: fails the N-th call of each kind, for every N.
fail_each_call() {
	local kind nth status
	"$@" -o wanted
	for kind in read write close rename; do
		for ((nth = 1; ; nth++)); do
			echo old >out
			status=0
			faulty $kind $nth "$@" -o out 2>message || status=$?
			echo "# $kind $nth of $*"
			judge $status
			[ -e "$BATS_TEST_TMPDIR/mark" ] || break
			[ $kind = read ] || [ $kind = close ] || assert_equal $status 2
		done
		[ $nth -gt 1 ] || fail "no $kind was made to fail in $*"
	done
}

@test 'each read, write, close and rename may fail' {
	needs_linux
	for program in $PROGRAMS; do
		prepare "$program" 2500
		fail_each_call call "$program" input
	done
}

@test 'so may each while gzip is read, and while runs are spilled and merged' {
	needs_linux
	stacks 9000 | gzip >input
	fail_each_call folded-merge --max-memory 100K input
}

@test 'a signal while writing leaves the old file and no temporary' {
	needs_linux
	stacks 9000 >input
	# bats ignores SIGINT and nohup SIGHUP, which a program would rightly inherit.
	restore='import os, signal, sys; [signal.signal(n, signal.SIG_DFL) for n in (1, 2, 15)]; os.execvp(sys.argv[1], sys.argv[1:])'
	for signal in 1 2 15; do
		for when in 'write 1' 'write 2' 'rename 1'; do
			echo old >out
			# shellcheck disable=SC2086 # a call and its number
			FAULT_SIGNAL=$signal exits $((128 + signal)) faulty $when "$(python3 -c 'import sys; print(sys.executable)')" -B -c "$restore" folded-merge -o out input
			prints old <out
			prints input out < <(ls -A)
		done
	done
	FAULT_SIGNAL=9 exits 137 faulty write 2 folded-merge --max-memory 100K input
	is_empty_directory "$TMPDIR"
}

@test 'a file that shrinks while it is read is an error' {
	needs_linux
	for program in ${READERS/pprof-similar/}; do
		prepare "$program" 3000
		nth=2
		[ "$program" != folded-diff ] || nth=4
		FAULT_SHRINK=input refuses 'input.*shrank' faulty read "$nth" call "$program" input
	done
}

@test 'under any cap on memory the answer is right, or memory is named' {
	needs_linux
	needs_plain_build
	for program in $PROGRAMS; do
		prepare "$program" 30000
		call "$program" -o wanted input
		for cap in 7000 10000 14000 20000 30000 45000 200000; do
			echo old >out
			status=0
			capped $cap call "$program" -o out input 2>message || status=$?
			judge $status
			[ $status = 0 ] || grep -q 'out of memory' message
		done
		assert_equal $status 0
	done
}

@test 'a temporary directory that is missing or full is named' {
	stacks 9000 >input
	TMPDIR=/nowhere refuses 'temporary file in /nowhere.*TMPDIR' folded-merge --max-memory 100K input
	(ulimit -f 8 && refuses 'temporary file in .*too large' folded-merge --max-memory 100K input)
}

@test 'a stage that is killed between two writes fails the next one' {
	needs_linux
	needs_plain_build
	stacks 40000 | folded-merge >input
	for how in --threads=1 --sorted; do
		for nth in 2 3 4; do
			{ FAULT_SIGNAL=9 faulty write $nth folded-merge $how input || true; } | cat >part
			[ -s part ]
			refuses 'part:[0-9]+: no weight' folded-merge part
		done
	done
}

@test 'folded text on a terminal shows control bytes as escapes' {
	printf '# a\033/b 0\nmain;a\033[2Jb 1\n' >input
	on_terminal folded-merge input | tail -n 1 | prints 'main;a\x1b[2Jb 1'
	on_terminal folded-merge --sorted input | tail -n 1 | prints 'main;a\x1b[2Jb 1'
	on_terminal folded-merge input | tr -cd '\033' | prints
	folded-merge input | tail -n 1 | cmp - <(tail -n 1 input)
}
