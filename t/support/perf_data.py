"""Writes made-up perf.data, for what cannot be recorded everywhere.

A test's script gets the names of this module, and prints a recording with `write()`:

    python3 perf_data.py <<<'write(mmap(0x1000, 0x1000, "/bin/a"), sample([USER, 0x1010]))'
"""

import itertools
import struct
import subprocess
import sys

IP, TID, TIME, READ, CHAIN, PERIOD = 1, 2, 4, 1 << 4, 1 << 5, 1 << 8
RAW, BRANCHES, REGISTERS, STACK, IDENTIFIER = 1 << 10, 1 << 11, 1 << 12, 1 << 13, 1 << 16
USUAL = IDENTIFIER | IP | TID | TIME | CHAIN | PERIOD
KERNEL, USER, DEFERRED, GUEST = (2**64 - n for n in (128, 512, 640, 2176))
KERNEL_MODE, USER_MODE = 1, 2
SAMPLE_ID_ALL = 1 << 18
ROUND = struct.pack("<IHH", 68, 0, 8)

clock = itertools.count(1_000_000, 1_000_000)


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}Q", *values)


def text(string: str) -> bytes:
    return string.encode() + bytes(8 - len(string.encode()) % 8)


def counted(string: str) -> bytes:
    return struct.pack("<I", len(text(string))) + text(string)


def record(kind: int, body: bytes, misc: int = 0) -> bytes:
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def ids_and_time(pid: int = 7, tid: int = 0, time: int = 0) -> bytes:
    """Records are a millisecond apart unless they are given a time."""
    return struct.pack("<iiQ", pid, tid or pid, time or next(clock))


def event(kind: int, body: bytes, misc: int = USER_MODE, **who: int) -> bytes:
    return record(kind, body + ids_and_time(**who) + words(1), misc)


def comm(name: str, pid: int = 7, tid: int = 0, time: int = 0) -> bytes:
    return event(3, struct.pack("<ii", pid, tid or pid) + text(name), time=time)


def fork(pid: int, tid: int, parent: int = 7, kind: int = 7) -> bytes:
    return event(kind, struct.pack("<iiiiQ", pid, parent, tid, parent, 0))


def mmap(
    start: int, size: int, path: str, offset: int = 0, build_id: str = "", pid: int = 7, **who: int
) -> bytes:
    """A pid of -1 stands for the kernel."""
    file = struct.pack("<I20s", len(build_id) // 2, bytes.fromhex(build_id))
    body = struct.pack("<ii", pid, pid) + words(start, size, offset) + file + words(5) + text(path)
    mode = KERNEL_MODE if pid == -1 else USER_MODE
    return event(10, body, mode | bool(build_id) << 14, **who)


def ksymbol(start: int, size: int, name: str, is_gone: bool = False) -> bytes:
    return event(17, struct.pack("<QIHH", start, size, 1, is_gone) + text(name))


def deferred(cookie: int, chain: list[int], **who: int) -> bytes:
    return event(22, words(cookie, len(chain), *chain), **who)


def sample(
    chain: list[int], rest: bytes = b"", period: int = 1, of: int = 1, read: bytes = b"", **who: int
) -> bytes:
    """`rest` holds the fields after the chain, and `of` is the number of the event."""
    body = words(of, chain[1] if chain else 0) + ids_and_time(**who) + words(period) + read
    mode = KERNEL_MODE if chain[:1] == [KERNEL] else USER_MODE
    return record(9, body + words(len(chain), *chain) + rest, mode)


def user_state(registers: list[int], stack: bytes, abi: int = 2) -> bytes:
    return words(abi, *registers, len(stack)) + stack + words(len(stack))


def attr(
    config: int = 0, fields: int = 0, read: int = 0, branches: int = 0, registers: int = 0
) -> bytes:
    """A software event: 0 is cpu-clock, and 2 page-faults. `fields` turns each on or off."""
    head = struct.pack("<II", 1, 96) + words(config, 1, USUAL ^ fields, read, SAMPLE_ID_ALL)
    return head + words(0, 0, 0, branches, registers, 0)


def compressed(*records: bytes, step: int = 50) -> bytes:
    """As perf record -z, but cut so that records straddle."""
    packed = subprocess.run(["zstd", "-q"], input=b"".join(records), capture_output=True).stdout
    return b"".join(record(81, packed[at:][:step]) for at in range(0, len(packed), step))


def recording(
    *records: bytes, attrs: tuple[bytes, ...] = (attr(),), arch: str = "x86_64", parts: bool = False
) -> bytes:
    ids = words(*range(1, len(attrs) + 1))
    table = b"".join(one + words(104 + 8 * i, 8) for i, one in enumerate(attrs))
    data, start = b"".join(records), 104 + len(ids) + len(table)
    features = {4: counted("made-up"), 6: counted(arch)} | ({24: words(1)} if parts else {})
    at, sections = start + len(data) + 16 * len(features), b""
    for feature in features.values():
        sections += words(at, len(feature))
        at += len(feature)
    header = words(104, 112, 104 + len(ids), len(table), start, len(data), 0, 0)
    header += words(sum(1 << bit for bit in features), 0, 0, 0)
    return b"".join([b"PERFILE2", header, ids, table, data, sections, *features.values()])


def pipe(*records: bytes) -> bytes:
    return b"PERFILE2" + words(16) + record(64, attr() + words(1)) + b"".join(records)


def write(*records: bytes, form=recording, **settings) -> None:
    sys.stdout.buffer.write(form(*records, **settings))


if __name__ == "__main__":
    exec(sys.stdin.read())
