#!/usr/bin/env bats
# perf.data: unwinding, and where names come from. The sources are in t/data/native/src.

load helper
load support/perf_data

ID=f25ecd9b93e1d4f0594d48af2308ff97104bd00f # of walk
BY_ID=.build-id/${ID:0:2}/${ID:2}
DWARF=$DATA/perf_data/dwarf.data.gz
WHOLE=('walk;_start;main;pack;wrap;count 2' 'walk;_start;main;shelve;leaf 9')

whole_stacks() {
	collapse "$@" "$DWARF" 2>err | grep -v truncated
}

# install_as FILE PATH: copies one of the binaries to a path below ./root.
install_as() {
	mkdir -p "root/$(dirname "$2")"
	cp "$NATIVE/$1" "root/$2"
}

@test 'DWARF stacks have their inlined calls, and say where they are cut' {
	lay_out_root
	collapse "$DWARF" 2>err | prints 'walk;[truncated];deep;deep;deep;deep;deep;count 3' "${WHOLE[@]}"
	grep -q 'deeper than what perf copied.* 21% of samples.*dwarf,32768' err
	whole_stacks --no-inline --modules --no-comm | prints 'walk`_start;walk`main;walk`pack;walk`count 2' 'walk`_start;walk`main;walk`shelve;walk`leaf 9'
}

@test "a caller's line is that of the call" {
	lay_out_root
	whole_stacks --lines | grep -o 'pack.*' | prints 'pack (/opt/walk/walk.c:8);wrap (/opt/walk/walk.c:7);count (/opt/walk/walk.c:6) 2'
	whole_stacks --lines --no-inline | grep -o 'pack.*' | prints 'pack (/opt/walk/walk.c:8);count (/opt/walk/walk.c:6) 2'
}

@test 'arm64: signed return addresses, and a leaf whose caller is in the link register' {
	lay_out_root
	for kind in dwarf fp; do
		names "$RECORDINGS/arm64-$kind.data.gz" | grep -v deep | prints 'walk;_start;main;pack;wrap;count 5' 'walk;_start;main;shelve;leaf 12'
	done
}

@test 'with no unwind tables, the frame pointer leads on' {
	for abi in 1 2; do
		made <<-END | names --no-comm | prints '[truncated];[c];[b];[a] 1'
			stack = struct.pack("<4$([ $abi = 1 ] && echo I || echo Q)", 0x9000 + 8 * $abi, 0x2001, 0, 0x3001)
			write(*(mmap(0x1000 * (n + 1), 0x1000, "/" + "abc"[n]) for n in range(3)),
			      sample([], user_state([0x9000, 0x9000, 0x1000], stack, $abi)),
			      attrs=(attr(fields=REGISTERS | STACK, registers=0x1c0),))
		END
	done
}

@test 'LBR call stacks follow the kernel part' {
	lay_out_root
	made <<-'END' | names --no-comm | prints 'main;pack;wrap;count;[kernel.kallsyms] 1'
		write(mmap(0x400000, 0x1000, "/opt/walk/walk"),
		      sample([KERNEL, 2**63, USER, 0x400160], words(2, 99, 0x400180, 0x400140, 0, 0x400114, 0x400180, 0)),
		      attrs=(attr(fields=BRANCHES, branches=1 << 11 | 1 << 17),))
	END
}

@test 'a debug file is found by build id, by link or inside the binary' {
	for place in "usr/lib/debug/$BY_ID.debug" opt/walk/{,.debug/}walk.debug usr/lib/debug/opt/walk/walk.debug ".debug/$BY_ID/debug"; do
		rm -rf root
		install_as walk.stripped opt/walk/walk
		install_as walk.debug "$place"
		whole_stacks | prints "${WHOLE[@]}"
	done
	install_as walk.zstd.debug "$place"
	whole_stacks | prints "${WHOLE[@]}"
	rm -r root
	install_as walk.minidebug opt/walk/walk
	whole_stacks | prints "${WHOLE[@]/wrap;/}"
}

@test 'a stripped binary is unwound, and takes no names from another build' {
	install_as walk.stripped opt/walk/walk
	install_as walk-fp opt/walk/walk.debug
	whole_stacks | prints 'walk;[walk];[walk];[walk];[walk] 11'
	grep -q 'stripped: /opt/walk/walk (100% of samples); install' err
}

@test "a rebuilt binary is never used, but perf's copy of the old one is" {
	install_as walk-fp opt/walk/walk
	collapse "$DWARF" 2>err | folded-filter --squash | prints 'walk;[truncated];[walk] 14'
	grep -q 'rebuilt.*: /opt/walk/walk (100% of samples)' err
	install_as walk ".debug/$BY_ID/elf"
	whole_stacks | prints "${WHOLE[@]}"
	HOME=$PWD/root perf2folded --samples "$DWARF" | grep -v truncated | prints "${WHOLE[@]}"
	mkdir empty
	HOME=$PWD/root perf2folded --samples --symfs empty "$DWARF" 2>&1 | has 'missing: /opt/walk/walk'
}

@test 'with no build id, a binary must be older than the recording, except under --symfs' {
	cp "$NATIVE/walk" .
	made >perf.data <<<"write(mmap(0x400000, 0x1000, '$PWD/walk'), sample([USER, 0x400140]))"
	touch -t 200001010000 walk
	perf2folded --samples --no-comm perf.data | prints 'count 1'
	touch -t 199901010000 perf.data
	perf2folded --samples --no-comm <perf.data | prints '[walk] 1'
	perf2folded --samples --no-comm --symfs / perf.data | prints 'count 1'
}

@test 'two builds at one path, as in containers, name neither' {
	lay_out_root
	made <<-END | names --no-comm | prints '[walk] 1'
		def build_id(id): return record(67, bytes(4) + bytes.fromhex(id) + bytes(4) + text("/opt/walk/walk"), USER_MODE)
		write(build_id("$ID"), build_id("ab" * 20), mmap(0x400000, 0x1000, "/opt/walk/walk"), sample([USER, 0x400140]), form=pipe)
	END
}

@test 'what is no regular ELF file below the root gives no names' {
	mkdir root
	mkfifo root/fifo
	cp "$NATIVE/walk" outside
	head -c 700 outside >root/cut
	made <<<'write(*(mmap(0x400000, 0x1000, path) + sample([USER, 0x400140]) for path in ("/fifo", "/../outside", "/cut")))' |
		timeout 10 perf2folded --samples --no-comm --symfs root | prints '[cut] 1' '[fifo] 1' '[outside] 1'
}

@test 'symbols: demangled, the best alias, no size, gaps and stubs' {
	lay_out_root
	made <<-'END' | names --no-comm --timeline >got
		write(mmap(0x10000, 0x1000, "/opt/walk/libnames.so"), mmap(0x20000, 0x1000, "/opt/walk/libcall-arm64.so"),
		      *(sample([USER, 0x10000 + at]) for at in (0x400, 0x3d0, 0x3e0, 0x3f0, 0x3c2, 0x3c4, 0x3b6, 0x10344, 0x10350)),
		      sample([USER, 0x103d0, 0x103c3]))
	END
	prints 'shop::Cart<int>::add 1' 'ledger::total 1' 'ledger::index 1' 'weigh 1' 'no_size 1' '[libnames.so] 1' \
		'elsewhere@plt 2' 'other@plt 1' 'no_size;ledger::total 1' <got
}

@test 'JIT code has the latest name in its map' {
	made >perf.data <<<'write(mmap(0x1000, 0x1000, "//anon"), fork(8, 8), sample([USER, 0x1010, 0x1021, 0x1031, 0x1801], pid=8))'
	collapse perf.data 2>&1 | has 'JIT maps are missing: /tmp/perf-7.map'
	mkdir root/tmp
	printf '1000 100 old code\n0x1020 0x10 JS:*new a.js:1\nnot an entry\n' >root/tmp/perf-7.map
	names --no-comm --jit perf.data | prints '[perf-7.map]_[j];old code_[j];JS:*new a.js:1_[j];old code_[j] 1'
}

kernel_recording() {
	made <<-END
		base, module = 0xffffffff81000000, 0xffffffffc0001000
		write(mmap(base, 0x1000, "[kernel.kallsyms]_text", ${1:-base}, "ab" * 20, -1),
		      mmap(module, 0x1000, "/lib/modules/dm-crypt.ko.xz", pid=-1), ksymbol(module + 0x2000, 16, "bpf_prog_1_drop"),
		      sample([KERNEL, module + 0x2000, module + 0x11, base + 0x200]),
		      ksymbol(module + 0x2000, 16, "bpf_prog_1_drop", True), sample([KERNEL, module + 0x2000]))
	END
}

# kallsyms DIGITS MODULE_DIGITS: how the addresses of the kernel and of its module start.
kallsyms() {
	printf "$1%s\n" '000 T _text' '100 t old_alias' '100 T do_read' '200 T do_write'
	printf "$2%s\t[%s]\n" '010 t crypt_map' dm_crypt '000 t crypt_init' dm_crypt '008 t other' xfs
}

@test 'the kernel, its modules and BPF programs' {
	kernel_recording >perf.data
	mkdir -p root/proc
	kallsyms ffffffff81000 ffffffffc0001 >root/proc/kallsyms
	names --no-comm --kernel perf.data | prints '[kernel.kallsyms]_[k] 1' 'do_read_[k];crypt_map_[k];bpf_prog_1_drop_[k] 1'
	# After another boot, the kernel can be shifted but its modules cannot.
	names --no-comm --kallsyms <(kallsyms ffffffff9a000 ffffffffc0001) perf.data | has '^do_read;crypt_map;'
	names --no-comm --kallsyms <(kallsyms ffffffff9a000 ffffffffc0000) perf.data | has '^do_read;\[dm-crypt.ko.xz\];'
}

@test 'a hidden or another kernel names nothing, and says why' {
	kernel_recording >perf.data
	kernel_recording 0 >hidden.data
	kallsyms ffffffff81000 ffffffffc0001 >kallsyms
	sed 's/^[0-9a-f]*/0000000000000000/' kallsyms >zeros
	HOME=$PWD perf2folded perf.data 2>&1 >out | has 'recorded kernel are not here.*--kallsyms'
	collapse --kallsyms zeros perf.data 2>&1 >>out | has 'addresses are hidden.*kptr_restrict'
	collapse --kallsyms kallsyms hidden.data 2>&1 >>out | has 'addresses are hidden'
	grep -cF '[kernel.kallsyms];[dm-crypt.ko.xz];' out | prints 3
}

@test 'no program loads libdw before it meets perf.data' {
	needs_linux
	for program in $PROGRAMS; do ldd "$BUILD/bin/$program"; done | { grep -E 'lib(dw|elf)' || true; } | prints
}
