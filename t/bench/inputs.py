"""Synthetic profiles for the benchmark: seeded walks over a call graph, in each input format."""

import collections
import gzip
import itertools
import json
import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

Stack = list[int]
Writer = Callable[[Path], None]

STEMS = """account array batch branch channel column cursor device digest engine factor filter gate
graph header image journal kernel ledger matrix mount packet policy portal quota range region route
schema sector signal slot source ticket token topic unit vector volume window zone""".split()


class Shape(NamedTuple):
    functions: int
    depth: int
    hot: float  # how often a function calls its favourite
    is_cxx: bool


SHAPES = {
    "kernel": Shape(4_000, 16, 0.86, False),
    "browser": Shape(60_000, 42, 0.92, True),
    "deep": Shape(20_000, 180, 0.985, True),
}


class Program:
    """Named functions that call each other. Function 0 is the root."""

    def __init__(self, shape_name: str) -> None:
        self.shape = shape = SHAPES[shape_name]
        rng = random.Random(shape_name)
        self.names = [self.invent_name(rng) for _ in range(shape.functions)]
        self.modules = [f"lib{rng.choice(STEMS[:12])}.so.1" for _ in self.names]
        self.callees = [
            [int(shape.functions * rng.random() ** 2) for _ in range(6)] for _ in self.names
        ]

    def invent_name(self, rng: random.Random) -> str:
        words = rng.sample(STEMS, 8)
        if not self.shape.is_cxx:
            return "_".join(words[: rng.randint(2, 3)])
        space, *parts = words[0], *(word.title() for word in words[1:])
        arguments = ", ".join(f"{part} const&" for part in parts[5:][: rng.randint(0, 2)])
        return f"{space}::{''.join(parts[:3])}::{''.join(parts[3:5])}({arguments})"

    def stacks(self, count: int, seed: int) -> Iterator[Stack]:
        rng = random.Random(seed)
        hot, usual = self.shape.hot, self.shape.depth
        for _ in range(count):
            stack = [0]
            for _ in range(max(1, int(rng.gauss(usual, usual / 4)))):
                choice = 0 if rng.random() < hot else 1 + int(5 * rng.random() ** 2)
                stack.append(self.callees[stack[-1]][choice])
            yield stack

    def joined(self, stack: Stack) -> str:
        return ";".join(self.names[function] for function in stack)

    def frames(self, layout: str) -> list[str]:
        """Each function as a line of a tracer's output."""
        return [
            layout.format(module=module, name=name, address=4096 * i, offset=7 + i * 37 % 2000)
            for i, (module, name) in enumerate(zip(self.modules, self.names))
        ]


def lines(make: Callable[[], Iterable[str]]) -> Writer:
    def write(path: Path) -> None:
        with path.open("w") as file:
            file.writelines(make())

    return write


DTRACE_HEADING = "CPU     ID                    FUNCTION:NAME\n  0  64091 %32s \n\n" % ":tick-60s"
TRACERS = {
    "dtrace": ("\n", " " * 14 + "{module}`{name}+{offset:#x}\n", "                3\n"),
    "perf": (
        "server  4242 [001]  1000.000250:     250000 cpu-clock: \n",
        "\t{address:16x} {name}+{offset:#x} (/usr/lib/{module})\n",
        "\n",
    ),
    "bpftrace": ("@[\n", "    {name}+{offset}\n", "]: 3\n"),
}


def traced(tracer: str, shape: str, count: int, seed: int) -> Writer:
    def make() -> Iterator[str]:
        start, layout, end = TRACERS[tracer]
        program = Program(shape)
        frames = program.frames(layout)
        if tracer == "dtrace":
            yield DTRACE_HEADING
        for stack in program.stacks(count, seed):
            yield start + "".join(frames[function] for function in reversed(stack)) + end

    return lines(make)


def unsorted(shape: str, count: int, seed: int) -> Writer:
    def make() -> Iterator[str]:
        program = Program(shape)
        return (f"{program.joined(stack)} 1\n" for stack in program.stacks(count, seed))

    return lines(make)


def hosts(files: int, count: int, seed: int) -> Writer:
    """A directory of sorted profiles of one program."""

    def write(path: Path) -> None:
        program = Program("kernel")
        path.mkdir()
        for host in range(files):
            sums = collections.Counter(
                map(program.joined, program.stacks(count, 10**6 * seed + host))
            )
            text = "".join(f"{stack} {total}\n" for stack, total in sorted(sums.items()))
            (path / f"{host:05}.folded").write_text(text)

    return write


def directory(files: int, writer: Callable[[int], Writer]) -> Writer:
    def write(path: Path) -> None:
        path.mkdir()
        for number in range(files):
            writer(number)(path / f"{number:03}")

    return write


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def message(*values: int | bytes) -> bytes:
    """The values as fields 1, 2, 3 and so on."""
    return b"".join(field(number, value) for number, value in enumerate(values, 1) if value)


def go_profile(program: Program, count: int, seed: int) -> bytes:
    """A CPU profile with lines, and a location for each distinct call."""
    sites: dict[tuple[int, int], int] = {}
    parts = [field(1, message(1, 2)), field(1, message(3, 4)), field(11, message(3, 4))]
    for stack in program.stacks(count, seed):
        calls = reversed(list(zip(stack, stack[1:] + [0])))
        ids = b"".join(varint(sites.setdefault(call, len(sites) + 1)) for call in calls)
        parts.append(field(2, message(ids, varint(1) + varint(10**7))))
    parts.append(field(3, message(1, 4096, 1 << 40, 0, 5, 0, 1, 1, 1, 1)))
    for (function, callee), site in sites.items():
        line = message(function + 1, 10 + callee % 90)
        parts.append(field(4, message(site, 1, 4096 + (function << 16) + callee, line)))
    strings = ["", "samples", "count", "cpu", "nanoseconds", "/srv/app"]
    for function in dict.fromkeys(function for function, _ in sites):
        name = len(strings)
        strings += [f"app/internal/{program.modules[function]}.{program.names[function]}"]
        parts.append(field(5, message(function + 1, name, name, 5, 10)))
    return b"".join(
        parts + [field(6, string.encode()) for string in strings] + [field(12, 10**7)]
    )


def go_profiles(files: int, count: int, seed: int) -> Writer:
    def write(path: Path) -> None:
        program = Program("kernel")
        path.mkdir()
        for host in range(files):
            profile = go_profile(program, count, 1000 * seed + host)
            (path / f"{host:03}.pb.gz").write_bytes(gzip.compress(profile, 6))

    return write


def marshal_number(value: int) -> bytes:
    if value < 123:
        return bytes([value and value + 5])
    size = (value.bit_length() + 7) // 8
    return bytes([size]) + value.to_bytes(size, "little")


def marshal(value: object) -> bytes:
    if isinstance(value, int):
        return (
            b"i" + marshal_number(value)
            if value < 2**30
            else b"l+\x08" + value.to_bytes(6, "little")
        )
    if isinstance(value, str):
        return b":" + marshal_number(len(value)) + value.encode()
    if isinstance(value, list):
        known = {item: marshal(item) for item in set(value)}
        return b"[" + marshal_number(len(value)) + b"".join(known[item] for item in value)
    assert isinstance(value, dict)
    return (
        b"{" + marshal_number(len(value)) + b"".join(map(marshal, itertools.chain(*value.items())))
    )


def stackprof(as_json: bool, count: int, seed: int) -> Writer:
    """Deep stacks that recur, as a web application's do, with garbage collection between."""

    def write(path: Path) -> None:
        program, rng, first_id = Program("deep"), random.Random(seed), 139_870_000_000_000
        pool = [stack[:110] for stack in program.stacks(count // 8 + 1, seed)]
        frames = {first_id + 40 * f: {"name": program.names[f]} for stack in pool for f in stack}
        frames[1] = {"name": "(garbage collection)"}
        raw, raw_lines = [], []
        for stack in rng.choices(pool, k=count):
            ids = [1] if rng.random() < 0.07 else [first_id + 40 * f for f in stack]
            raw += [len(ids), *ids, 1]
            raw_lines += [len(ids), *(frame % 293 for frame in ids), 1]
        dump = dict(
            mode="wall", interval=250, samples=count, frames=frames, raw=raw, raw_lines=raw_lines
        )
        text = (
            json.dumps(dump, separators=(",", ":")).encode()
            if as_json
            else b"\4\10" + marshal(dump)
        )
        path.write_bytes(text)

    return write
