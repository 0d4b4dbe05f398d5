#!/usr/bin/env bats

load helper

SHOP=$DATA/xctrace/shop

table() {
	echo "<trace-query-result><node><schema name=\"time-profile\"/>$1</node></trace-query-result>"
}

@test 'rows are weighed in nanoseconds, with references resolved' {
	xctrace2folded "$SHOP" >out
	prints '# cpu/nanoseconds 0' '[empty] 1000000' 'shop`main;0x10d3c81e4 250000' \
		'shop`main;shop`price(Cart const&) 2000000' <out
	any2folded "$SHOP" | cmp - out
	{ printf '\357\273\277\n\n' && sed $'s/></>\r\\\n  </g' "$SHOP"; } | any2folded | cmp - out
}

@test '--by-thread adds the thread, and the name options apply' {
	xctrace2folded --by-thread --no-module "$SHOP" | prints_stacks \
		'Main Thread 0xfb5 (shop, pid: 311);main;price(Cart const&) 2000000' \
		'cashier 0xfb6 (shop, pid: 311);[empty] 1000000' 'cashier 0xfb6 (shop, pid: 311);main;0x10d3c81e4 250000'
}

@test 'tagged backtraces, lists of addresses and several runs are read' {
	xctrace2folded "$DATA/xctrace/versions" | prints_stacks '0x30;0x20;0x10 1' '0x30;0x20;0x11 1' 'main;direct 1' 'main;wrapped 3'
}

@test 'a long export reads back' {
	{ stacks 3000 && echo 'a<"b">;c&d 1'; } >folded
	as_input_of xctrace2folded <folded | xctrace2folded | without_unit | cmp - <(folded-merge folded)
}

@test 'a cut file, an unknown reference and a bad weight are errors at their line' {
	head -n 5 "$SHOP" >short
	refuses 'short:6: the XML is damaged or truncated' xctrace2folded short
	xctrace2folded --lenient short "$SHOP" | cmp - <(xctrace2folded "$SHOP")
	refuses 'stdin:6: <frame> has the unknown reference 7' xctrace2folded < <(sed 's/frame ref="9"/frame ref="7"/' "$SHOP")
	refuses 'unknown reference 1' xctrace2folded < <(table '<backtrace id="1"><backtrace ref="1"/></backtrace>')
	refuses "stdin:6: expected a whole number, not '-1'" xctrace2folded < <(sed 's/>250000</>-1</' "$SHOP")
	refuses 'a row has no weight' xctrace2folded < <(table '<row/>')
}

@test 'entities are never defined, and size has limits' {
	refuses DOCTYPE xctrace2folded < <(echo '<!DOCTYPE a [<!ENTITY b "c">]>' && table '&b;')
	refuses 'limit of 64$' xctrace2folded < <(table "$(printf '<a>%.0s' {1..70})")
	addresses="<text-addresses id=\"1\">$(printf '1 %.0s' {1..1100})</text-addresses>"
	xctrace2folded < <(table "<row><weight>1</weight><backtrace>$addresses$(printf '<text-addresses ref="1"/>%.0s' {1..1000})</backtrace></row>") | tr -cd ';' | wc -c | prints 1101099
	needs_plain_build
	refuses 'limit of 64 MiB' capped 400000 xctrace2folded < <(printf '<trace-query-result a="' && tr '\0' x </dev/zero)
}

@test 'a bundle, its parts and its other tables get the command that exports the right one' {
	mkdir -p x.trace/corespace own.trace
	printf 'bplist00\324\1' >x.trace/form.template
	for program in xctrace2folded any2folded; do
		refuses 'x.trace: this is a .trace bundle.*xctrace export.*time-profile' $program x.trace
		refuses 'part of a .trace bundle.*xctrace export' $program x.trace/form.template
		refuses 'table of contents.*xctrace export' $program <<<'<?xml version="1.0"?><trace-toc></trace-toc>'
		refuses 'another table.*xctrace export' $program < <(sed 's/"time-profile"/"time-sample"/' "$SHOP")
		refuses 'no table.*Time Profiler' $program <<<'<trace-query-result/>'
	done
	refuses "the table 'tick'" xctrace2folded < <(table '<schema name="tick"/>')
	cp "$SHOP" own.trace
	xctrace2folded own.trace | cmp - <(xctrace2folded "$SHOP")
}

@test 'the CPU Profiler is weighed in cycles, and two tables of one run are not added' {
	node() { echo "<node xpath='//trace-toc[1]/run[$1]/data[1]/table[$2]'><schema name='$3'/><row><$4>7</$4><backtrace><frame name='f'/></backtrace></row></node>" | tr "'" '"'; }
	export_of() { echo "<trace-query-result>$*</trace-query-result>"; }
	export_of "$(node 1 1 cpu-profile cycle-weight)" | any2folded | prints '# cycles/count 0' 'f 7'
	export_of "$(node 1 1 time-profile weight)" "$(node 2 1 time-profile weight)" | xctrace2folded | prints '# cpu/nanoseconds 0' 'f 14'
	refuses 'second table of one run.*table.2' xctrace2folded < <(export_of "$(node 1 1 time-profile weight)" "$(node 1 2 time-profile weight)")
	refuses 'both time-profile and cpu-profile' xctrace2folded < <(export_of "$(node 1 1 time-profile weight)" "$(node 2 1 cpu-profile cycle-weight)")
}

@test 'rows that are parsed side by side give the same stacks, and the same line for damage' {
	stacks 20000 | tee folded | as_input_of xctrace2folded >input
	xctrace2folded -j 4 input | without_unit | cmp - <(folded-merge folded)
	sed -e '5000s/^/<!-- /' -e '15000s/$/ -->/' input | xctrace2folded -j 4 | total | prints "$(sed 4997,14997d folded | total)"
	for damage in 's/ref="/&99999/' 's/<.row>//' 's/<row>/& <</' 's/<row>/&<a><a><a><a>/'; do
		sed "15000$damage" input >bad
		exits 2 xctrace2folded -j 1 bad 2>wanted
		exits 2 xctrace2folded -j 4 bad 2>&1 | cmp - wanted
	done
	sed -e '1s/?>/ encoding="ISO-8859-1"?>/' -e $'15000s/<backtrace[^>]*>/&<frame name="\xc3\xa9"\\/>/' input | xctrace2folded -j 4 | grep -c 'Ã©' | prints 1
}
