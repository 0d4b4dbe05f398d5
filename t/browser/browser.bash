# Loaded by the suites in this directory.
# shellcheck shell=bash
load ../helper

# in_browser: runs the Python on stdin with `page` open on graph.svg. Script errors fail it.
in_browser() {
	{
		printf 'from browser import *\nfrom page import *\npage = Page()\n'
		cat
		echo 'same(page.errors(), [])'
	} >steps.py
	PYTHONPATH=$ROOT/t/browser PYTHONUTF8=1 python3 -B steps.py
}

# Each of these writes ./profile, and draws it with the options given.

draw_small() {
	printf 'main;load;parse 30\nmain;load;parse;parse 10\nmain;load 10\nmain;Save 25\nidle 25\n' >profile
	folded2svg "$@" profile -o graph.svg
}

draw_go() {
	pprof2folded "$DATA/pprof/go-ledger-cpu-short1.pb.gz" >profile
	folded2svg "$@" profile -o graph.svg
}

draw_ruby_timeline() {
	stackprof-clean --timeline --weight=time --gc=attach --io=attach "$DATA/stackprof/puma.dump.gz" >profile
	folded2svg --flamechart "$@" profile -o graph.svg
}

# This one writes ./before and ./after too.
draw_go_diff() {
	pprof2folded "$DATA/pprof/go-ledger-cpu-short1.pb.gz" >before
	pprof2folded "$DATA/pprof/go-ledger-cpu-different.pb.gz" >after
	folded-diff "$@" before after >profile
	folded2svg profile -o graph.svg
}

needs_chromium() {
	[ "${FLAME_BROWSER:-chromium}" = chromium ] || skip 'needs Chromium'
}
