#!/usr/bin/env bats
# What every program promises.

load helper

@test 'empty input is an error, and leaves the output as it was' {
	stacks 5 >base
	echo old >out
	: >empty
	gzip <empty >empty.gz
	for program in $READERS; do
		refuses 'earlier command.*--allow-empty' call "$program" -o out - </dev/null
		refuses 'empty.gz: the input is empty' call "$program" -o out empty.gz
		refuses 'missing: bad file skipped' call "$program" --lenient -o out missing
	done
	prints old <out
}

@test '--allow-empty takes it for an empty profile, in a form that reads back' {
	for program in $READERS; do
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

@test 'a directory of empty files is empty input too' {
	stacks 5 >base
	mkdir folder
	: >folder/empty
	for program in ${READERS/pprof-similar/}; do
		refuses 'folder: .*earlier command.*--allow-empty' call "$program" folder
		call "$program" --allow-empty /dev/null >wanted
		call "$program" --allow-empty folder | cmp - wanted
	done
}

@test 'a file, a pipe, gzip, a directory and a list give the same bytes' {
	for program in ${READERS/pprof-similar/}; do
		prepare "$program" 300
		fresh_directory folder
		gzip <input >folder/one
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

@test '--match may be repeated' {
	mkdir top
	for name in a.x b.y c.z; do echo "$name 1" >top/$name; done
	folded-merge --match '*.x' --match '*.y' top | prints 'a.x 1' 'b.y 1'
}

@test 'a part of a directory that cannot be read is an error, or is skipped by name' {
	needs_linux
	mkdir -p top/closed/inner top/shut
	echo 'main 1' | tee top/a.x top/shut/b.x >top/closed/inner/c.x
	chmod 444 top/closed
	chmod 000 top/shut
	# Root may read anything, unless it gives that up.
	[ "$(id -u)" != 0 ] || set -- setpriv --bounding-set -dac_override,-dac_read_search
	run -2 "$@" folded-merge --match '*.x' top
	refused=$output
	run -0 "$@" folded-merge --lenient --match '*.x' top
	chmod 755 top/closed top/shut
	assert_equal "$refused" 'folded-merge: top/closed/inner: Permission denied'
	assert_output "main 1
folded-merge: top/closed/inner: bad file skipped: Permission denied
folded-merge: top/shut: bad file skipped: Permission denied"
}

@test '-o must have a name, and must not be found by a walk' {
	mkdir top
	echo 'main 1' | tee top/a.x >top/all
	refuses 'empty string' folded-merge -o '' top
	refuses 'top/all: the output is inside' folded-merge top -o ./top/all
	folded-merge --match '*.x' top top/all -o top/all
	prints 'main 2' <top/all
}

@test 'few descriptors lose no file, even under --lenient' {
	mkdir many
	echo 'main 1' | tee many/{1..100} >/dev/null
	# The descriptors that bats holds would take up the limit.
	few() { python3 -c 'import os, resource, sys; os.closerange(3, 256); resource.setrlimit(resource.RLIMIT_NOFILE, (12, 12)); os.execvp(sys.argv[1], sys.argv[1:])' "$@"; }
	few folded-merge --lenient --sorted many | prints 'main 100'
	few folded-merge --lenient -j 32 many | prints 'main 100'
	refuses 'Too many open files' few bash -c 'exec 3<&0 4<&0 5<&0 6<&0 7<&0 8<&0 9<&0; folded-merge --lenient --sorted many'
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
		fresh_directory many
		tee many/{1..200} <input >/dev/null
		call "$program" -j 1 many >wanted
		(ulimit -n 64 && call "$program" -j 64 many) | cmp - wanted
	done
}

@test 'zstd is read as gzip is, in several frames too' {
	for program in ${READERS/pprof-similar/}; do
		prepare "$program" 300
		{ head -c 999 input | zstd -q && tail -c +1000 input | zstd -q; } >whole
		call "$program" - <whole | cmp - <(call "$program" input)
		head -c -20 whole >short
		refuses 'short.*zstd data is truncated' call "$program" short
	done
	echo 'main 1' >input
	pzstd -q -c input | folded-merge | prints 'main 1'
	zstd -q --long=30 <input | folded-merge | prints 'main 1'
	refuses 'compressed twice' folded-merge < <(zstd -q <input | gzip)
}

@test 'a gzip header may be longer than what is read at first' {
	echo 'main 1' | gzip -n >plain
	{ printf '\37\213\10\10\0\0\0\0\0\3%070000d\0' 0 && tail -c +11 plain; } | folded-merge | prints 'main 1'
}

@test 'truncated or corrupt gzip is an error' {
	for program in $READERS; do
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
	for program in $READERS; do
		refuses "^$program: words:" call "$program" words
		refuses "^$program: words:" call "$program" -o out words
	done
	prints old <out
	prints base out words < <(ls -A)
}

@test 'the input of another tool gets the name of that tool' {
	converters="$(grep -v any2folded <<<"$PROGRAMS" | grep 2folded) stackprof-clean folded-merge"
	for reader in $converters; do
		prepare "$reader" 20
		for program in $converters; do
			[ "$program" = "$reader" ] || refuses "input.*$reader" "$program" input
		done
	done
}

@test '--lenient skips a bad file whole, and says so' {
	for program in ${READERS/pprof-similar/}; do
		prepare "$program" 9000
		fresh_directory folder
		cp input folder/good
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

@test '--lenient uses none of a pprof file whose second profile is damaged' {
	echo 'a 1' | folded2pprof >one
	echo 'b 1' | folded2pprof >two
	{ cat two && echo 'c 1' | folded2pprof --level 0 | head -c -3 | gzip; } >damaged
	pprof2folded --lenient one damaged | prints 'a 1'
	pprof2folded --lenient one - < <(cat damaged) | prints 'a 1'
	pprof2folded --lenient < <(cat one two) | prints 'a 1' 'b 1'
}

@test 'a failed first stage leaves the last one nothing to replace a good file with' {
	echo old >out
	run -2 bash -c 'dtrace2folded typo/ | folded-merge | folded-trim -n 5000 | folded2pprof -o out'
	prints old <out
	echo 'dtrace: failed to initialize dtrace: DTrace requires additional privileges' >denied
	refuses 'denied:1: .*requires additional privileges' dtrace2folded denied
	echo 'only words' >words
	refuses 'skipped all of it' folded-merge --lenient words
	refuses 'skipped all of it' folded-merge --lenient --sorted words
	refuses 'skipped all of it' folded-merge --lenient --normalize 5 words
}

@test 'a profile with no samples is no failure, at any stage' {
	echo 'main 1' | folded-filter --focus nothing | folded-merge --sorted | folded-trim | folded2pprof -o out
	pprof2folded out | prints '# samples/count 0'
	echo 'main 1' | folded-merge /dev/null - | prints 'main 1'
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
	for command in folded2pprof pprof-merge pprof-trim 'folded2tree --format='{pyroscope,arrow}; do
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
