# Shared by the suites about perf.data.
# shellcheck shell=bash

export RECORDINGS=$DATA/perf_data NATIVE=$DATA/native/opt/walk

# Puts the binaries where the recordings look for them, below ./root.
lay_out_root() {
	mkdir -p root/opt/walk
	cp "$NATIVE"/{walk,walk-fp,walk-arm64,*.so} root/opt/walk
}

# Runs the script on standard input, which writes a made-up recording.
made() {
	python3 -B "$ROOT/t/support/perf_data.py"
}

collapse() {
	mkdir -p root
	perf2folded --symfs root --samples "$@"
}

# The same without the notes.
names() {
	collapse "$@" 2>/dev/null
}

# has PATTERN: unlike grep -q it reads all, so the stage before it never meets a closed pipe.
has() {
	grep -- "$1" >/dev/null
}
