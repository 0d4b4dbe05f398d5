# One browser serves every test, since starting it takes longer than most of them.
# shellcheck shell=bash

setup_suite() {
	local started
	started=$(python3 -B "${BASH_SOURCE%/*}/browser.py" start 3>&- 4>&-)
	export DRIVER=${started% *} SESSION=${started#* }
}

teardown_suite() {
	python3 -B "${BASH_SOURCE%/*}/browser.py" stop
	kill "$DRIVER"
}
