#!/usr/bin/env bats
# folded2pprof

load helper

load support/pprof

@test 'modules, addresses and plain names become functions' {
	echo 'app`main;0x1f;<main> 3' | folded2pprof | decode >text
	grep -qF 'samples { location_ids: 3 location_ids: 2 location_ids: 1 values: 3 }' text
	grep -qF 'mappings { id: 1 file: 3 has_functions: true } locations { id: 1 mapping_id: 1 lines { function_id: 1 } } locations { id: 2 lines' text
	grep -qF 'functions { id: 1 name: 4 system_name: 3 } functions { id: 2 name: 5 system_name: 6 } functions { id: 3 name: 7 }' text
	grep -o 'strings: "[^"]*"' text | cut -d '"' -f 2 | prints '' samples count app main 0x1f 'unsymbolized module' '<main>'
	exits 1 grep -q time text
}

@test 'type, period, time, comments and labels' {
	printf 'from a file\n' >note
	echo 'a 3' | folded2pprof --type cpu/nanoseconds --period 100 --time 1.5 --duration 2 \
		--comment-file note --comment second --label host=web1 >out
	decode <out | grep -qF 'strings: "from a file\n" strings: "second" time_nanos: 1500000000 duration_nanos: 2000000000 period_type { name: 1 unit: 2 } period: 100 comments: 6 comments: 7'
	pprof2folded --type cpu --label-root host out | prints '# cpu/nanoseconds 0' 'host=web1;a 3'
	refuses TYPE/UNIT folded2pprof --type cpu/
	refuses KEY=VALUE folded2pprof --label host
}

@test 'fractions need --scale, and sums must fit' {
	refuses 'fraction.*--scale' folded2pprof "$DATA/folded/fraction"
	folded2pprof --scale 10 "$DATA/folded/fraction" | pprof2folded | prints 'main;price 8' 'main;tax 20'
	refuses overflows folded2pprof "$DATA/folded/overflow"
	refuses 'overflows.*scaled' folded2pprof --scale 1e18 "$DATA/folded/negative"
}

@test 'invalid UTF-8 becomes U+FFFD, and names that then agree are one' {
	printf 'caf\351 1\ncaf\350 2\n' | folded2pprof | pprof2folded | prints 'caf� 3'
}

@test 'signatures go by depth, then by the frame nearest the leaf, then by default' {
	printf 'prefix\touter\tOuter\nprefix\tinner\tInner\n# why\ndepth\t4\tDeep\ndefault\tRest\n' >rules
	printf 'm`outer1;m`inner2;x 1\nouter;a;b;c 2\nx 3\n' | folded2pprof --signatures rules | pprof2folded --label-root signature |
		cut -d ';' -f 1 | prints signature=Deep signature=Inner signature=Rest
	echo 'prefix outer Outer' >rules
	refuses 'rules:1: .*tabs' folded2pprof --signatures rules /dev/null
}

@test 'the default is no larger than gzip -9, but for a few bytes on a tiny profile' {
	for lines in 1 30 1000 40000; do
		stacks $lines >input
		own=$(folded2pprof input | wc -c)
		gzipped=$(folded2pprof --level 0 input | gzip -9 | wc -c)
		[ "$own" -le $((gzipped + (lines < 1000 ? 16 : 0))) ]
	done
}

@test 'the type is that of the unit line, unless the weights are scaled' {
	printf '# space/bytes 0\na 3\n' >input
	folded2pprof input | pprof2folded | prints '# space/bytes 0' 'a 3'
	folded2pprof --scale 2 input | pprof2folded | prints 'a 6'
}

@test 'many signature rules take no quadratic time' {
	seq 100000 | awk -v OFS='\t' '{ print "prefix", "f" $1 "_", $1; print "depth", 200000 - $1, "deep" }' >rules
	seq 100000 | sed 's/.*/f&_x 1/' | timeout 20 folded2pprof --level 0 --signatures rules |
		pprof2folded --where signature=99999 | prints 'f99999_x 1'
}
