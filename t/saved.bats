#!/usr/bin/env bats
# Text as people really save it gives the same result, or a message that names the cause.

load helper

READERS='folded-merge dtrace2folded perf2folded bpftrace2folded stackprof-clean'

# same_after COMMAND...: filtering each reader's input through it changes nothing.
same_after() {
	for program in $READERS; do
		prepare "$program" 30
		"$@" <input >saved
		"$program" <saved | cmp - <("$program" input)
	done
}

@test 'CRLF' {
	same_after sed $'s/$/\r/'
}

@test 'a byte order mark' {
	same_after sed $'1s/^/\xef\xbb\xbf/'
}

@test 'blanks at the ends of lines, added or removed' {
	same_after sed $'s/$/ \t/'
	same_after sed 's/ *$//'
}

@test 'blank lines above and below' {
	same_after sh -c 'echo; echo; cat; echo; echo'
}

@test 'no final newline' {
	same_after sh -c 'printf %s "$(cat)"'
}

@test 'tabs for the indent, or blanks for the tabs' {
	same_after unexpand
	same_after expand
}

@test 'two files joined by cat, each with its mark' {
	for program in ${READERS/stackprof-clean/}; do
		prepare "$program" 30
		sed $'1s/^/\xef\xbb\xbf/' input >marked
		cat marked marked | "$program" | cmp - <("$program" input input)
	done
}

@test 'a title above is skipped, or named' {
	for program in $READERS; do
		prepare "$program" 30
		{ echo 'Profile of the shop, Monday' && cat input; } >titled
		case $program in
		dtrace2folded | bpftrace2folded) "$program" titled | cmp - <("$program" input) ;;
		stackprof-clean) refuses 'titled:1: .*JSON' "$program" titled ;;
		*) refuses 'titled:1: .*Profile of the shop' "$program" titled ;;
		esac
	done
}

@test 'UTF-16 and lone CRs are named' {
	for program in $READERS; do
		prepare "$program" 30
		for encoding in UTF-16 UTF-16LE UTF-16BE; do
			iconv -f UTF-8 -t $encoding input >wide
			refuses UTF-16 "$program" wide
		done
		tr '\n' '\r' <input >returns
		[ "$program" = stackprof-clean ] || refuses 'lone CR' "$program" returns
	done
}

@test 'names in other scripts, and in none, stay as they are in any locale' {
	printf 'main;größe;計算;caf\351 3\n' >names
	for program in $READERS; do
		as_input_of "$program" <names | LC_ALL=C.UTF-8 "$program" | without_unit | cmp - names
		as_input_of "$program" <names | LC_ALL=de_DE.UTF-8 "$program" 2>/dev/null | without_unit | cmp - names
	done
}

@test 'a weight with a decimal comma or separators is named' {
	for weight in 1,5 1.000.000 "1'000" 1_000; do
		echo "main $weight" >input
		refuses "input:1: the weight '$weight' is not a plain number" folded-merge input
	done
}
