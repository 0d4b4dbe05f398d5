#!/usr/bin/env bats
# Every sample option on every format gives the answer, or a refusal that says what is lacking.
# shellcheck disable=SC2016 # Java's names have dollars

load helper

FORMATS=$(sed -n 's/^\tROW(\([a-z0-9]*\)).*/\1/p' "$ROOT/lib/formats/table.h")

# What each format knows, as the manual's table has it.
knows() {
	case $1 in
	perf | jfr | xctrace) echo times order threads lines weights ;;
	trace) echo times order threads lines weights ;;
	speedscope) echo order threads lines weights ;;
	threads) echo threads lines ;;
	v8 | stackprof) echo times order lines weights ;;
	sample) echo threads lines weights ;;
	pprof) echo lines ;;
	folded) echo order ;;
	dtrace | bpftrace | pyroscope) ;;
	*) fail "no recording in the format $1" ;;
	esac
}

converter() {
	case $1 in
	folded) echo any2folded ;;
	v8) echo cpuprofile2folded ;;
	stackprof) echo stackprof-clean ;;
	pyroscope) echo tree2folded ;;
	*) echo "${1}2folded" ;;
	esac
}

# The recording of t/support/recording.py.
record() {
	local stacks=('main;a 1' 'run;bb 1' 'main;ccc 1' 'main;a 1')
	case $1 in
	pprof) printf '%s\n' "${LINES_ANSWER[@]}" | folded2pprof --lines ;;
	folded | dtrace | bpftrace | pyroscope) printf '%s\n' "${stacks[@]}" | as_input_of "$(converter "$1")" ;;
	*) python3 -BS "$ROOT/t/support/recording.py" "${1/v8/cpuprofile}" ;;
	esac
}

LINES_ANSWER=('main (app.c:40);a (app.c:10) 2' 'main (app.c:40);ccc (app.c:30) 1' 'run (app.c:30);bb (app.c:20) 1')

setup_file() {
	for format in $FORMATS; do record "$format" >"$BATS_FILE_TMPDIR/$format"; done
}

# Takes out what is a format's own: perf's command and thread id, and how Java writes a line.
plain() {
	sed -E '/^# /d; s/(^|;)(ui|io);(main|run)/\1'"${1:-}"'\3/; s/(ui|io)-[12];/\1;/; s/([a-z]):([0-9]+)([; ])/\1 (app.c:\2)\3/g'
}

# answers NEED LACK 'OPTION...' LINE...: the lines from each format that knows NEED, else "has no LACK".
answers() {
	local options format program keep=
	read -ra options <<<"$3"
	[[ $3 != *--by-thread* ]] || keep='\2;'
	cd "$BATS_FILE_TMPDIR" || return
	for format in $FORMATS; do
		echo "# $format"
		program=$(converter "$format")
		if [[ -z $1 || $(knows "$format") = *$1* ]]; then
			any2folded --weight=samples --no-module "${options[@]}" "$format" >"$TMPDIR/out"
			plain "$keep" <"$TMPDIR/out" | sed "s/^$format;/FILE;/" | sort | diff <(printf '%s\n' "${@:4}") -
			"$program" "${options[@]}" "$format" | cmp - <(any2folded "${options[@]}" "$format")
		elif [ "$format$1" != foldedlines ]; then
			refuses "^any2folded: $format has no $2" any2folded "${options[@]}" "$format"
			refuses "unknown option|has no $2" "$program" "${options[@]}" "$format"
			refuses "$format has no $2" folded-top "${options[@]}" "$format"
		fi
	done
}

@test '--during' {
	answers times times '--during 100ms..0.3' 'main;ccc 1' 'run;bb 1'
	answers times times '--during 0.2s..' 'main;a 1' 'main;ccc 1'
}

@test '--by-time' {
	answers times times '--by-time 200ms' 'time=0.0s;main;a 1' 'time=0.0s;run;bb 1' 'time=0.2s;main;a 1' 'time=0.2s;main;ccc 1'
	any2folded --by-time auto "$BATS_FILE_TMPDIR/v8" | cut -d ';' -f 1 | prints time=0.{0,1,2,3}00s
	any2folded --by-time 2 "$BATS_FILE_TMPDIR/v8" | cut -d ';' -f 1 | uniq | prints time=0s
}

@test '--only-thread' {
	answers threads threads '--only-thread ^i' 'run;bb 1'
}

@test '--by-thread' {
	answers threads threads --by-thread 'io;run;bb 1' 'ui;main;a 2' 'ui;main;ccc 1'
}

@test '--lines, which folded text passes, and --no-lines' {
	answers lines 'source lines' --lines "${LINES_ANSWER[@]}"
	any2folded --lines folded | cmp - <(any2folded folded)
	any2folded --lines --no-lines v8 | head -n 1 | prints 'main (app.c);a (app.c) 2'
	refuses 'has no source lines.*srcline' perf2folded --lines < <(grep -v app.c perf)
}

@test '--label-files, and the order of the roots' {
	answers '' '' --label-files 'FILE;main;a 2' 'FILE;main;ccc 1' 'FILE;run;bb 1'
	perf2folded --by-thread --by-time 1 --label-files --samples perf | head -n 1 | prints 'perf;time=0s;io-2;run;bb 1'
}

@test '--timeline keeps each thread together' {
	cd "$BATS_FILE_TMPDIR"
	for format in $FORMATS; do
		case $(knows "$format") in
		*order\ threads*) wanted=('main;a 1' 'main;ccc 1' 'main;a 1' 'run;bb 1') ;;
		*order*) wanted=('main;a 1' 'run;bb 1' 'main;ccc 1' 'main;a 1') ;;
		*)
			refuses "$format has no times" any2folded --timeline "$format"
			refuses "$format has no times" folded2svg --flamechart "$format"
			continue
			;;
		esac
		any2folded --timeline --weight=samples "$format" | plain | prints "${wanted[@]}"
	done
}

@test '--weight and --type' {
	cd "$BATS_FILE_TMPDIR"
	for format in $FORMATS; do
		refuses "$format: there is no .* 'alloc'" any2folded --type alloc "$format"
		if [ "$format" = trace ]; then
			# A sample of V8's lasts until the next one of its own thread.
			folded-top --weight=time --format=text "$format" | grep -q '^Total: 500 ms'
		elif [[ $(knows "$format") = *weights* ]]; then
			folded-top --weight=time --format=text "$format" | grep -q '^Total: 400 ms'
		else
			refuses "$format: there is no .* weighed in time" any2folded --weight=time "$format"
		fi
	done
}

@test 'options that keep nothing say what there is, and bad values are refused' {
	cd "$BATS_FILE_TMPDIR"
	refuses 'lasts 0.300 s' perf2folded --during 5..6 perf
	refuses 'the threads are io-2, ui-1' perf2folded --only-thread main perf
	for range in 2..1 1..1 1 -1..2 1...2 1m..; do refuses 'needs a range' perf2folded --during $range perf; done
	refuses 'needs a time' perf2folded --by-time 0 perf
	refuses 'needs a time here' folded-diff --by-time auto perf perf
}

@test 'the programs that end a pipeline take the same options' {
	cd "$BATS_FILE_TMPDIR"
	options=(--during ..0.25 --only-thread ui --by-thread --lines)
	any2folded "${options[@]}" jfr >"$TMPDIR/text"
	for program in folded-top folded2tree; do
		$program "${options[@]}" jfr | cmp - <($program "$TMPDIR/text")
	done
	folded-diff "${options[@]}" jfr jfr | cmp - <(folded-diff "$TMPDIR/text" "$TMPDIR/text")
	folded2pprof --lines v8 | pprof2folded --lines | prints "${LINES_ANSWER[@]}"
	folded2pprof --lines v8 | pprof2folded | prints 'main;a 2' 'main;ccc 1' 'run;bb 1'
	echo 'a.B$C.f:7 1' | folded2pprof --lines | pprof2folded --lines | prints 'a.B$C.f (a/B.java:7) 1'
}
