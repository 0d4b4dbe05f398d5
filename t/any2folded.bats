#!/usr/bin/env bats

load helper

@test 'every sample that a converter reads gives the same here' {
	for folder in "$DATA"/*/; do
		case $folder in
		*/folded/) converter=folded-merge ;;
		*/native/) continue ;;
		*/perf_data/) converter=perf2folded ;;
		*/stackprof/) converter=stackprof-clean ;;
		*) converter=$(basename "$folder")2folded ;;
		esac
		compared=0
		for sample in "$folder"*; do
			"$converter" "$sample" >wanted 2>/dev/null || continue
			any2folded <"$sample" 2>/dev/null | cmp - wanted || fail "$sample"
			compared=$((compared + 1))
		done
		[ $compared -gt 0 ] || fail "$converter read nothing in $folder"
	done
}

@test 'formats may mix, in any order and on any number of threads' {
	mkdir mixed
	for seed in 1 2 3; do
		for converter in dtrace2folded bpftrace2folded stackprof-clean pprof2folded tree2folded folded-merge; do
			stacks 900 $seed | tee -a all | as_input_of $converter >mixed/$seed-$converter
		done
	done
	folded-merge all >wanted
	any2folded -j 1 mixed | cmp - wanted
	any2folded -j 8 mixed | cmp - wanted
}

@test '--type chooses a sample type, an event or a map' {
	profile=$DATA/pprof/go-ledger-cpu-short1.pb.gz
	any2folded --type samples "$profile" | cmp - <(pprof2folded --type samples "$profile")
	any2folded --type cache-misses "$DATA/perf/two-events" | cmp - <(perf2folded -e cache-misses "$DATA/perf/two-events")
	printf '@a[\n    f+1\n]: 1\n@b[\n    g+1\n]: 2\n' >maps
	echo '@[bash]: 5' | any2folded | prints 'bash 5'
	any2folded --type b maps | prints 'g 2'
	any2folded maps 2>notes | prints 'f 1'
	grep -q -- "map '@b' left out.*--type chooses" notes
	refuses "no type 'cpu'; it has space/bytes$" any2folded --type cpu < <(printf '# space/bytes 0\na 1\n')
	refuses 'without its unit' any2folded --type space/bytes < <(printf '# space/bytes 0\na 1\n')
	refuses 'without its unit' any2folded --type cpu/nanoseconds "$profile"
}

@test 'each file gives its own best match, as if they were converted one by one' {
	sample() { printf 'app 1 1.000001: %s %s: \n\t1 %s (/x)\n\n' "$@"; }
	{ sample 1 cycles:u user && sample 2 cycles all; } >both
	sample 4 cycles:u only >user
	for files in 'both user' 'user both'; do
		# shellcheck disable=SC2086 # two names
		any2folded --type cycles $files | prints '# cycles/count 0' 'app;all 2' 'app;only 4'
	done
}

@test 'the viewers read what it reads' {
	profile=$DATA/pprof/go-ledger-mutex.pb.gz
	any2folded "$profile" >converted
	folded-top "$profile" | cmp - <(folded-top converted)
	folded2svg "$profile" | cmp - <(folded2svg converted)
	folded-diff "$profile" converted | cmp - <(folded-diff converted converted)
	pprof-similar --threshold 1 "$DATA/perf/period" <(perf2folded "$DATA/perf/period")
}

@test 'what it cannot recognise is an error' {
	refuses 'stdin:1: not a profile in any format' any2folded < <(echo 'three little pigs')
	refuses 'stdin:2: no weight' any2folded < <(printf 'a;b 1\na;c\n')
	refuses 'xz -dc' any2folded < <(printf '\3757zXZ\0\0')
	echo 'a 1' >file
	refuses 'tar archive' any2folded < <(tar -cf - file)
}

@test "a semicolon in a key does not make a tracer's table folded text" {
	printf '  %-50s %8d %16d\n' 'cd /opt; make' 7 5 | any2folded | prints 'cd /opt: make;7 5'
	echo '@[cd /opt; make, 7]: 5' | any2folded | prints 'cd /opt: make;7 5'
	printf '  main;parse 5\n' | any2folded | prints 'main;parse 5'
	printf '@[x]: y;parse 5\n' | any2folded | prints '@[x]: y;parse 5'
}

@test '--lenient skips a file that is no profile, although some line of it ends in a number' {
	printf '# cpu/ns 0\nmain;a 2\n' >profile
	printf 'Recorded on Monday\nby the nightly job\nwith build 4711\n' >notes.txt
	any2folded --lenient profile notes.txt 2>notes | prints '# cpu/ns 0' 'main;a 2'
	grep -q 'notes.txt: bad file skipped: not a profile in any format' notes
	refuses 'skipped all of it' any2folded --lenient notes.txt
	printf 'Recorded on Monday\nby the nightly job\nmain;a 2\n' | any2folded --lenient | prints 'main;a 2'
	printf 'Recorded on Monday\nmain 2\n' | any2folded --lenient | prints 'main 2'
}

@test "a key of DTrace that looks like a header of perf is still a key" {
	printf 'java -jar shop.x 1234567890123456 idle\napp`f+0x1\napp`main+0x8\n3\n' >input
	dtrace2folded input | prints 'java -jar shop.x 1234567890123456 idle;app`main;app`f 3'
	any2folded input | prints 'java -jar shop.x 1234567890123456 idle;app`main;app`f 3'
}

@test 'formats that are not read are named, and nothing else is' {
	named() { refuses "$1" any2folded < <(printf %b "$2"); }
	named Firefox '{"meta":{"version":27,"interval":1,"stackwalk":1}}'
	named Safari '{"version":1,"recording":{"instrumentTypes":[]}}'
	named DHAT '{"dhatFileVersion":2,"mode":"heap","verb":"Allocated"}'
	named OpenTelemetry '\n\x06\x12\x04\x12\x02\n\x00'
	named callgrind 'version: 1\ncreator: xdebug\nevents: Time\n'
	named massif 'desc: (none)\ncmd: ./app\ntime_unit: i\n'
	named cProfile '\xfb\xa9\x03\xfa\x06app.py'
	named memray 'memray\x00\x0b\x00'
	named 'Instruments.*xctrace export' 'Weight\tSelf Weight\tSymbol Name\n'
	named 'not a profile that is read here' '{"name":"app","version":"1.0.0"}'
}
