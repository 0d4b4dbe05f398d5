#!/usr/bin/env bats
# What every program promises.

load helper

@test 'empty input is an error, and leaves the output as it was' {
	stacks 5 >base
	echo old >out
	: >empty
	gzip <empty >empty.gz
	for program in $PROGRAMS; do
		refuses 'earlier command.*--allow-empty' call "$program" -o out - </dev/null
		refuses 'empty.gz: the input is empty' call "$program" -o out empty.gz
		refuses 'missing: bad file skipped' call "$program" --lenient -o out missing
	done
	prints old <out
}

@test '--allow-empty takes it for an empty profile, in a form that reads back' {
	for program in $PROGRAMS; do
		case $program in
		folded-diff) folded-diff --allow-empty /dev/null /dev/null | prints '# samples/count 0 0' ;;
		pprof-similar) refuses 'nothing to compare' pprof-similar --allow-empty /dev/null /dev/null ;;
		folded2pprof | pprof-merge | pprof-trim) "$program" --allow-empty </dev/null | pprof2folded | prints_stacks ;;
		folded2svg) folded2svg --allow-empty </dev/null | grep -c 'profile is empty' | prints 1 ;;
		folded2tree) folded2tree --allow-empty --format=pyroscope </dev/null | tree2folded | prints_stacks ;;
		*) "$program" --allow-empty </dev/null | prints ;;
		esac
	done
}

@test 'a file, a pipe, gzip, a directory and a list give the same bytes' {
	for program in ${PROGRAMS/pprof-similar/}; do
		prepare "$program" 300
		rm -rf folder && mkdir folder && gzip <input >folder/one
		call "$program" input >wanted
		[ -s wanted ]
		call "$program" - < <(cat input) | cmp - wanted
		call "$program" - <folder/one | cmp - wanted
		call "$program" folder | cmp - wanted
		printf 'input\0' | call "$program" --files0-from - | cmp - wanted
	done
}

@test 'a directory is walked in byte order, without empty files, dot files or links to directories' {
	mkdir -p top/b top/.hidden other
	for name in top/a top/B top/b/c top/.dot top/.hidden/d other/e; do echo 'main 1' >$name; done
	: >top/empty
	ln -s ../other top/folder-link
	ln -s ../other/e top/file-link
	folded-merge --label-files top | prints 'top/B;main 1' 'top/a;main 1' 'top/b/c;main 1' 'top/file-link;main 1'
	folded-merge --match '[aB]' top | prints 'main 2'
	echo bad | tee top/a >top/B
	refuses 'top/B:1' folded-merge top
	refuses "match 'z'" folded-merge --match z top
}

@test 'a walk that finds nothing, or a missing file, is an error' {
	mkdir nothing
	stacks 5 >base
	for program in $PROGRAMS; do
		refuses "^$program: nothing: no files" call "$program" nothing
		refuses "^$program: missing: No such file" call "$program" missing
	done
}

@test 'any number of files works under ulimit -n 64' {
	for program in $PROGRAMS; do
		prepare "$program" 40
		rm -rf many && mkdir many
		tee many/{1..200} <input >/dev/null
		call "$program" -j 1 many >wanted
		(ulimit -n 64 && call "$program" -j 64 many) | cmp - wanted
	done
}

@test 'truncated or corrupt gzip is an error' {
	for program in $PROGRAMS; do
		prepare "$program" 300
		gzip <input >whole
		head -c 200 whole >short
		{ head -c $(($(wc -c <whole) - 8)) whole && printf '12345678'; } >corrupt
		refuses 'short.*truncated' call "$program" short
		refuses 'corrupt.*corrupt' call "$program" corrupt
	done
}

@test 'malformed input names the file, and leaves the output as it was' {
	stacks 5 >base
	printf 'these are\nonly words\n' >words
	echo old >out
	for program in $PROGRAMS; do
		refuses "^$program: words:" call "$program" words
		refuses "^$program: words:" call "$program" -o out words
	done
	prints old <out
	prints base out words < <(ls -A)
}

@test 'the input of another tool gets the name of that tool' {
	for reader in dtrace2folded perf2folded bpftrace2folded stackprof-clean pprof2folded tree2folded folded-merge; do
		prepare $reader 20
		for program in dtrace2folded perf2folded bpftrace2folded stackprof-clean pprof2folded tree2folded folded-merge; do
			[ $program = $reader ] || refuses "input.*$reader" $program input
		done
	done
}

@test '--lenient skips a bad file whole, and says so' {
	for program in ${PROGRAMS/pprof-similar/}; do
		prepare "$program" 9000
		rm -rf folder && mkdir folder && cp input folder/good
		gzip <input >whole
		head -c $(($(wc -c <whole) - 100)) whole >folder/short
		call "$program" --lenient folder 2>notes | cmp - <(call "$program" input)
		grep -q 'folder/short: bad file skipped: .*truncated' notes
	done
}

@test '--lenient does the same for gzip in a pipe, and for what is too long to check at once' {
	stacks 60000 | gzip >whole
	folded-merge whole >wanted
	folded-merge --lenient whole | cmp - wanted
	folded-merge --lenient < <(cat whole) | cmp - wanted
	folded-merge --lenient - whole < <(head -c 150000 whole) | cmp - wanted
}

@test 'a full disk is trouble' {
	[ -w /dev/full ] || skip 'needs /dev/full'
	for program in $PROGRAMS; do
		prepare "$program" 20
		exits 2 call "$program" input >/dev/full 2>message
		grep -q 'No space left' message
		exits 2 "$program" --help >/dev/full
	done
}

@test 'so is a closed stdout, whose place no temporary file may take' {
	stacks 9000 >input
	exits 2 folded-merge --max-memory 100K <input >&-
}

@test 'a closed pipe ends a program in silence, even where SIGPIPE is ignored' {
	mkfifo pipe
	for program in $PROGRAMS; do
		prepare "$program" 20
		for action in - ''; do
			(
				# shellcheck disable=SC2064 # the only reader goes before the program starts
				trap "$action" PIPE && exec 5<>pipe 6>pipe 5<&-
				if call "$program" input >&6 2>message; then exit 1; fi
			)
			prints <message
		done
	done
}

@test '-o that cannot be written is trouble, and leaves nothing' {
	for program in $PROGRAMS; do
		prepare "$program" 20
		refuses 'cannot write no/out' call "$program" -o no/out input
		refuses 'Is a directory' call "$program" -o . input
	done
	stacks 9000 >input
	echo old >out
	(ulimit -f 8 && refuses 'File too large' folded-merge -o out input)
	prints old <out
	prints base input out < <(ls -A)
}

@test '-o may name an input, follows links, keeps the mode, and writes FIFOs directly' {
	echo 'a 1' >file
	chmod 640 file
	ln -s file link
	folded-merge -o link link file
	[ -L link ]
	prints 'a 2' <file
	find file -perm 640 | prints file
	ln -s new dangling
	folded-merge -o dangling file
	prints 'a 2' <new
	mkfifo fifo
	folded-merge -o fifo file &
	prints 'a 2' <fifo
	echo first >log
	folded-merge -o /dev/fd/5 file 5>>log
	prints first 'a 2' <log
}

@test '--help fits a screen and ends with an example' {
	for program in $PROGRAMS profiletool export-dtrace; do
		"$program" --help >help
		[ "$(wc -l <help)" -le 24 ] || fail "$program: too long"
		awk 'length > 80' help | prints
		tail -n 2 help | head -n 1 | prints Example:
		"$program" --version | grep -Eq "^$program \(foldutils\) [0-9]"
	done
}

@test 'mistakes in options are refused, abbreviations too' {
	for program in $PROGRAMS; do
		refuses 'unknown option --len' "$program" --len
		refuses 'needs a whole number' "$program" -j x
		refuses 'needs a value' "$program" -o
		refuses 'only once' "$program" - -
	done
}

@test 'binary output is refused on a terminal' {
	for command in folded2pprof pprof-merge 'folded2tree --format=pyroscope'; do
		# shellcheck disable=SC2086 # a command and its option
		run -2 on_terminal $command /dev/null
		assert_output --partial 'binary data to a terminal'
	done
}

@test 'control bytes in a message are shown, not sent' {
	printf 'bad\033[2J\n' >input
	refuses 'bad\\x1b\[2J' folded-merge input
}

@test 'slow work shows progress on a terminal, and only there' {
	stacks 30000 >input
	slow='{ cat input; sleep 1.4; } | folded-merge -o out'
	sh -c "$slow" 2>message &
	run -0 on_terminal sh -c "$slow"
	assert_output --partial 'MiB read'
	wait $!
	prints <message
}
