#!/usr/bin/env bats
# dtrace2folded

load helper

collapse() {
	dtrace2folded "${@:2}" "$DATA/dtrace/$1"
}

# frames NAME...: one record, leaf first.
frames() {
	echo
	printf '              %s\n' "$@"
	printf ' %16d\n' 1
}

@test 'frames go root first, without offsets, with or without a banner' {
	for name in header no-header; do
		collapse $name | prints 'shop`main;shop`price 3' 'shop`main;shop`tax 5'
	done
	collapse stackindent0 | prints 'shop`main;shop`price 3'
	cat "$DATA"/dtrace/header{,} | dtrace2folded | total | prints 16
}

@test 'only a trailing offset after a name goes' {
	frames 'libstdc++`operator+' 'app`+[View draw:]+0x1f' '+0x85' 'app`0x7f20' | dtrace2folded |
		prints 'app`0x7f20;+0x85;app`+[View draw:];libstdc++`operator+ 1'
}

@test '--offsets keeps them on all but the leaf' {
	collapse kernel-user --offsets | grep price | prints 'shop`main+0x40;shop`price+0x1c;kern`sys_read+0x31;kern`copyout 2'
	collapse annotation --offsets | prints 'py`main+0x10;libpy.so`eval;[ cart.py:12 (total) ] 2'
}

@test 'helpers give bare frames and annotations' {
	collapse annotation | prints 'py`main;libpy.so`eval;[ cart.py:12 (total) ] 2'
	collapse jstack | prints 'StubRoutines (1);<< adaptor >>;org/shop/Cart.add(Ljava/lang/String:I)V*;libjvm.so`JVM_Sleep 2'
}

@test 'other keys become root frames' {
	collapse execname-first | prints 'Shop Helper 2;shop`main;shop`price 3' 'till;shop`main;shop`tax 5'
	collapse pid-key | prints '4242;shop`main;shop`price 3'
	printf '  %-50s %16d\n' read 40 write 50 | dtrace2folded | prints 'read 40' 'write 50'
}

@test 'two stacks join in either order, and either may be empty' {
	collapse kernel-user | prints 'kern`sys_read;kern`copyout 6' 'shop`main;shop`price;kern`sys_read;kern`copyout 2' 'shop`main;shop`tax 4'
	collapse user-kernel --user-first | prints 'shop`main;shop`price;kern`sys_read;kern`copyout 2'
	collapse empty-stack | prints '[empty] 9' 'shop`main;shop`price 3'
}

@test 'values may be negative, joined, narrow or a histogram' {
	collapse negative-sum | prints 'shop`main;shop`price -4096' 'shop`main;shop`tax 8192'
	collapse joined-values --value 2 | prints 'shop`main;shop`price 900'
	refuses 'joined-values:7: --value' collapse joined-values --value 3
	collapse quantize | prints 'shop`main;shop`price 4'
	printf '\n  app`f+0x1\n  app`main\n7\n\n  app`main\n12\n' | dtrace2folded | prints 'app`main 12' 'app`main;app`f 7'
}

@test 'drops and other aggregations are reported' {
	collapse stderr-mixed 2>notes | prints 'shop`main;shop`price 3'
	grep -q 'stderr-mixed:2: .*dropped.*: 7' notes
	collapse two-aggregations 2>notes | prints 'shop`main;shop`price 3'
	grep -q 'another aggregation skipped: 2' notes
	{ printf '\n  %-50s %16d\n\n' read 40 && frames 'app`main'; } | dtrace2folded 2>notes | prints 'app`main 1'
	grep -q 'another aggregation skipped: 1' notes
	{ printf '\n              app`main\n  %-50s %16d\n\n' shop 1 && printf '  %-50s %16d\n' shop 7 till 8; } |
		dtrace2folded | prints 'shop;app`main 1'
}

@test 'input that ends inside a record is an error, unless lenient' {
	refuses 'truncated:9: the input ends inside' collapse truncated
	collapse truncated --lenient | prints 'shop`main;shop`price 3'
	printf '\n              app`main\n             19' >value
	refuses 'value:3: .*inside a value' dtrace2folded value
	printf %s "$(sed '$s/0$//' "$DATA/dtrace/joined-values")" >value
	refuses 'value:7: .*inside a value' dtrace2folded --value 1 value
	{ head -n 11 "$DATA/dtrace/quantize" && printf '    '; } >table
	refuses 'histogram is cut short' dtrace2folded table
	head -n 11 "$DATA/dtrace/quantize" >table
	refuses 'histogram is cut short' dtrace2folded table
}

@test 'foreign text inside a stack, and lost separators, are errors' {
	frames 'app`f' 'app`main' | sed $'2a\\\nHello from the program\n' >mixed
	refuses 'mixed:3: neither a frame' dtrace2folded mixed
	for _ in 1 2 3; do frames 'app`main'; done | grep . >squeezed
	refuses 'third stack' dtrace2folded squeezed
}

@test 'a key of any length and content is one root frame' {
	collapse long-symbol-key | prints 'shop`init;app`main;app`lex 3' \
		'shop`shop::Catalog::lookup(std::string const&) const;app`main;libc.so.1`write 12'
	collapse long-key-number | prints \
		'/usr/bin/java -Xmx4g -jar /opt/shop/server.jar --port 8080 --quiet;app`main;libc.so.1`write 12' \
		'sh;app`main;app`lex 3'
	{ printf '  %-50s' $'sh -c cd /opt\nmake all' && frames 'app`main'; } | dtrace2folded |
		prints 'sh -c cd /opt make all;app`main 1'
}

@test 'a hex dump is a string, or else binary' {
	collapse rawbytes-key | prints 'café;app`main;libc.so.1`write 12' 'nginx;app`main;app`lex 3'
	for bytes in '73 68 00 00' 'fe 80 00 01' "64 64$(printf ' 00%.0s' {1..14})"$'\n        10: 7a'; do
		sed -n 6,7p "$DATA/dtrace/rawbytes-key"
		printf '%10s: %s\n' 0 "$bytes"
		frames 'app`main'
	done | dtrace2folded | prints '0xfe800001;app`main 1' 'dd;app`main 1' 'sh;app`main 1'
}

@test 'the output of -F and of aggpercpu is read' {
	for name in flowindent aggpercpu; do
		collapse $name 2>notes | prints 'app`main;app`lex 3' 'app`main;libc.so.1`write 12'
		prints <notes
	done
}

@test 'the common printa formats are read' {
	collapse printa-exec | prints 'nginx;app`main;app`lex 3' 'redis;app`main;libc.so.1`write 12'
	collapse printa-two-vals --value 1 | prints 'app`main;app`lex 3' 'app`main;libc.so.1`write 12'
	collapse printa-two-vals --value 2 | prints 'app`main;app`lex 900' 'app`main;libc.so.1`write 4000'
	# The format has no line break of its own, and an entry probe's leaf has no offset.
	printf '\napp`f\napp`main+0x8\n3\napp`g\napp`main+0x9\n5' | dtrace2folded |
		prints 'app`main;app`f 3' 'app`main;app`g 5'
	printf 'sh\napp`f+0x1\n3\n\napp`g+0x1\n4\n42\napp`h+0x1\n5\n' | dtrace2folded |
		prints '42;app`h 5' ';app`g 4' 'sh;app`f 3'
}

@test 'other layouts are refused with their cause' {
	refuses 'agghist:3: .*without agghist' collapse agghist
	refuses "printa-unit:4: neither a frame nor a value.*'3 us'" collapse printa-unit
	refuses 'printa-rows:1: .*nginx' collapse printa-rows
	{ head -n 4 "$DATA/dtrace/quantize" && tail -n +5 "$DATA/dtrace/quantize" | sed '$d' &&
		tail -n +7 "$DATA/dtrace/quantize"; } >joined
	refuses 'joined:8: .*joined with another' dtrace2folded joined
	head -n 6 "$DATA/dtrace/header" | sed 3,4d >traced
	sed -n 2p "$DATA/dtrace/header" >>traced
	refuses 'traced:3: this stack has no value' dtrace2folded traced
}

@test 'input with no record repeats why DTrace failed' {
	refuses 'no-permission:1: .*requires additional privileges' collapse no-permission
	{ echo 'dtrace: system integrity protection is on, some features will not be available' &&
		echo && echo 'dtrace: invalid probe specifier nope: probe description does not match any probes'; } >failed
	refuses 'failed:3: .*invalid probe specifier' dtrace2folded failed
}

@test 'a line may have 31 keys and values' {
	printf ' %8d' $(seq 30) >row
	{ cat row && printf ' %16d\n' 7; } | dtrace2folded | prints "$(seq -s ';' 30) 7"
	{ cat row && printf ' %16d' 7 8 && echo; } >wide
	refuses 'wide:1: .*limit of 31' dtrace2folded wide
}

@test 'a long text between records takes no quadratic time' {
	{ cat "$DATA/dtrace/execname-first" && seq -f 'line %g' 100000 && echo && cat "$DATA/dtrace/execname-first"; } >input
	(ulimit -t 20 && dtrace2folded input) | total | prints 16
}

@test 'what a format prints below a value is not taken for the key of the next record' {
	for format in '\n%s\n%d\n%s\n' '\n%s\n%d\n%s\n\n' '\n              %s\n%d\n%s\n'; do
		# shellcheck disable=SC2059 # the format is what varies
		printf "$format" 'app`f+0x1' 3 nginx 'app`g+0x1' 4 redis 'app`h+0x1' 5 vi >input
		refuses "text after the last value.*'vi'" dtrace2folded input
	done
	printf 'sh\napp`f+0x1\n3\nvi\napp`g+0x1\n4\n\nDone.\n' | dtrace2folded | prints 'sh;app`f 3' 'vi;app`g 4'
	refuses 'does not end in %k%@d\\n: ' dtrace2folded <<<$'3\n\napp`f+0x1\napp`main+0x8'
}

@test 'several numbers need --value, and a second aggregation of stacks is an error' {
	refuses 'joined-values:7: several numbers.*--value' collapse joined-values
	refuses 'dtrace2folded --value' folded-top "$DATA/dtrace/joined-values"
	{ stacks 300 | as_input_of dtrace2folded && cat "$DATA/dtrace/execname-first"; } >both
	refuses 'both:[0-9]+: a second aggregation' dtrace2folded both
}
