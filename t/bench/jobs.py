"""What the benchmark runs. Commands are for sh, in the directory of the inputs."""

import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import inputs
import recorded
from inputs import Writer


class Peer(NamedTuple):
    name: str
    program: str  # must be on PATH
    command: str
    # Filters that must turn the peer's output, and ours, into the same text.
    their_view: str = "cat"
    our_view: str = "cat"


class Job(NamedTuple):
    command: str
    input: str
    peer: Peer | None = None
    same_as: str = ""  # another command of ours that must print the same


def made_by(command: str) -> Writer:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            subprocess.run(command, shell=True, cwd=path.parent, stdout=file, check=True)

    return write


def all_inputs(work: Path, scale: float, seed: int) -> dict[str, Writer]:
    """By file name. Later ones may be made from earlier ones."""

    def n(count: int) -> int:
        return max(1, int(count * scale))

    def numbered(count: int, line: Callable[[int], str]) -> Writer:
        return inputs.lines(lambda: (line(i * 7919 % count) + " 1\n" for i in range(count)))

    def hard_shapes(name: str, size: int) -> dict[str, Writer]:
        chain = ";".join(f"f{i % 999}" for i in range(n(10_000 * size)))
        return {
            f"distinct{name}.folded": numbered(
                n(200_000 * size), lambda i: f"main;f{i:040}x;g{i:040}"
            ),
            f"wide{name}.folded": numbered(n(100_000 * size), lambda i: f"main;f{i}"),
            f"long{name}.folded": numbered(200, lambda i: f"main;{'x' * n(100_000 * size)}{i}"),
            f"chain{name}.folded": numbered(200, lambda i: f"{chain};leaf{i}"),
        }

    return {
        "linux.dtrace": recorded.kernel_dtrace(n(490_000), seed),
        "linux.dtrace.gz": made_by("gzip <linux.dtrace"),
        "linux.dtrace.zst": made_by("zstd -q <linux.dtrace"),
        "linux-2m.dtrace": recorded.kernel_dtrace(5_000, seed),
        "linux-hosts": inputs.directory(n(100), lambda i: recorded.kernel_dtrace(5_000, seed + i)),
        "node.perf": recorded.node_perf(n(60_000), seed),
        "node.perf.gz": made_by("gzip <node.perf"),
        "compiler.pb.gz": made_by(f"cat {shlex.quote(str(recorded.COMPILER))}"),
        "compiler.pb.zst": made_by("gzip -d <compiler.pb.gz | zstd -q"),
        "compiler.folded": made_by("pprof2folded --type samples compiler.pb.gz"),
        "compiler-hosts": recorded.folded_hosts(work / "compiler.folded", max(n(43), 3), seed),
        "compiler-pprof": recorded.pprof_hosts(max(n(100), 3), seed),
        "kernel.dtrace": inputs.traced("dtrace", "kernel", n(300_000), seed),
        "browser.dtrace": inputs.traced("dtrace", "browser", n(50_000), seed),
        "deep.dtrace": inputs.traced("dtrace", "deep", n(12_000), seed),
        "kernel.dtrace.gz": made_by("gzip <kernel.dtrace"),
        "2m.dtrace": inputs.traced("dtrace", "kernel", 2_400, seed),
        "2k.dtrace": inputs.traced("dtrace", "kernel", 3, seed),
        "kernel.perf": inputs.traced("perf", "kernel", n(120_000), seed),
        "browser.perf": inputs.traced("perf", "browser", n(30_000), seed),
        "kernel.bpftrace": inputs.traced("bpftrace", "kernel", n(400_000), seed),
        "hosts": inputs.hosts(40, n(30_000), seed),
        "small-files": inputs.hosts(n(20_000), 8, seed),
        "browser.folded": inputs.unsorted("browser", n(100_000), seed),
        "deep.folded": inputs.unsorted("deep", n(22_000), seed),
        "browser.folded.gz": made_by("gzip <browser.folded"),
        "2m.folded": inputs.unsorted("kernel", 7_000, seed),
        "2k.folded": inputs.unsorted("kernel", 7, seed),
        "merged.folded": made_by("folded-merge hosts"),
        "fifth.folded": made_by("ls hosts/* | head -n 8 | xargs folded-merge"),
        "merged.tree": made_by("folded2tree --format=pyroscope hosts"),
        "browser.pb.gz": made_by("dtrace2folded browser.dtrace | folded2pprof"),
        "2k.pb.gz": made_by("folded2pprof 2k.folded"),
        "go": inputs.go_profiles(100, n(10_000), seed),
        "rack.json": inputs.stackprof(True, n(100_000), seed),
        "rack.dump": inputs.stackprof(False, n(100_000), seed),
        **hard_shapes("-tenth", 1),
        **hard_shapes("", 10),
    }


TOTAL = "mawk '{ sum += $NF } END { printf \"%.0f\\n\", sum }'"
SUM = (
    "mawk '{ sums[substr($0, 1, length($0) - length($NF) - 1)] += $NF }"
    " END { for (stack in sums) print stack, sums[stack] }'"
)
ROOT_TOTAL = "grep -o '<title>all ([0-9,]*'"
# Some peers cut argument lists off.
TIDY = "folded-filter --no-args --type samples/count"


def inferno(tool: str, operands: str, view: str = TIDY) -> Peer:
    return Peer("inferno", f"inferno-{tool}", f"inferno-{tool} {operands}", view, view)


def mawk_and_sort(operands: str) -> Peer:
    return Peer("mawk + sort", "mawk", f"{SUM} {operands} | LC_ALL=C sort", "folded-merge")


def unpacked(tool: str, name: str) -> Peer:
    command = f"{tool} {name} | inferno-collapse-dtrace"
    return Peer(f"{tool} | inferno", "inferno-collapse-dtrace", command, TIDY, TIDY)


def pyroscope(operands: str) -> Peer:
    """A program that puts every line in one of Pyroscope's trees, and prints that."""
    return Peer("Pyroscope", "pyroscope-merge", f"pyroscope-merge {operands}", TOTAL, TOTAL)


def ruby(name: str, load: str, our_view: str = TOTAL) -> Peer:
    script = f'd = {load}; puts d[:samples] || d["samples"]'
    return Peer(f"Ruby's {name}", "ruby", f"ruby -rjson -e '{script}'", our_view=our_view)


def recorded_text() -> list[Job]:
    plain, perf, hosts = "dtrace2folded linux.dtrace", "perf2folded node.perf", "compiler-hosts"
    small, folded = "linux-2m.dtrace", "compiler.folded"
    return [
        Job(plain, "linux.dtrace", inferno("collapse-dtrace", "linux.dtrace")),
        *(
            Job(command, "linux.dtrace", unpacked(tool, f"linux.dtrace{suffix}"), plain)
            for command, tool, suffix in (
                ("cat linux.dtrace | dtrace2folded", "cat", ""),
                (f"{plain}.gz", "zcat", ".gz"),
                (f"{plain}.zst", "zstdcat", ".zst"),
            )
        ),
        Job("dtrace2folded linux-hosts", "linux-hosts"),
        Job("find linux-hosts/ -type f | xargs dtrace2folded", "linux-hosts"),
        Job(f"dtrace2folded {small}", small, inferno("collapse-dtrace", small)),
        Job(perf, "node.perf", inferno("collapse-perf", "node.perf", TOTAL)),
        Job(f"{perf}.gz", "node.perf", same_as=perf),
        Job("any2folded linux.dtrace", "linux.dtrace", same_as=plain),
        Job("cat linux.dtrace | any2folded", "linux.dtrace", same_as=plain),
        Job("any2folded linux.dtrace.gz", "linux.dtrace", same_as=plain),
        Job("any2folded linux.dtrace.zst", "linux.dtrace", same_as=plain),
        Job("any2folded linux-hosts", "linux-hosts", same_as="dtrace2folded linux-hosts"),
        Job(f"any2folded {small}", small, same_as=f"dtrace2folded {small}"),
        Job(f"folded-merge {hosts}", hosts, pyroscope(f"{hosts}/*")),
        Job(f"folded-trim {hosts}", hosts, pyroscope(f"-n 8192 {hosts}/*")),
        Job(f"folded2svg {folded}", folded, inferno("flamegraph", folded, ROOT_TOTAL)),
        Job(f"folded-stat {hosts} {hosts}", hosts),
        Job(f"folded2tree --format=text {folded}", folded),
        Job(f"folded2tree --format=arrow {folded}", folded),
    ]


def recorded_pprof() -> list[Job]:
    lines, trim = "pprof2folded --lines", "pprof-trim compiler.pb.gz"
    pprof = Peer("pprof -proto", "pprof", "pprof -proto compiler-pprof/*", lines, lines)
    return [
        Job("pprof-merge compiler-pprof", "compiler-pprof", pprof),
        Job("pprof2folded compiler-pprof", "compiler-pprof"),
        Job("pprof-merge compiler.pb.gz", "compiler.pb.gz"),
        Job(trim, "compiler.pb.gz"),
        Job("cat compiler.pb.gz | pprof-trim", "compiler.pb.gz", same_as=trim),
        Job("pprof-trim compiler.pb.zst", "compiler.pb.zst", same_as=trim),
        Job("pprof-trim --pgo compiler.pb.gz", "compiler.pb.gz"),
        Job("pprof-trim compiler-pprof", "compiler-pprof"),
        Job("folded-stat compiler-pprof compiler-pprof", "compiler-pprof"),
    ]


def collapsing() -> list[Job]:
    plain = "dtrace2folded kernel.dtrace"
    return [
        *(
            Job(f"{tracer}2folded {name}", name, inferno(f"collapse-{tracer}", name))
            for tracer, shapes in (("dtrace", "kernel browser deep 2m"), ("perf", "kernel browser"))
            for name in (f"{shape}.{tracer}" for shape in shapes.split())
        ),
        Job(
            "cat kernel.dtrace | dtrace2folded",
            "kernel.dtrace",
            inferno("collapse-dtrace", "kernel.dtrace"),
            plain,
        ),
        Job(f"{plain}.gz", "kernel.dtrace", unpacked("zcat", "kernel.dtrace.gz"), plain),
        Job("dtrace2folded --offsets kernel.dtrace", "kernel.dtrace"),
        Job("dtrace2folded --no-args --no-module browser.dtrace", "browser.dtrace"),
        Job("bpftrace2folded kernel.bpftrace", "kernel.bpftrace"),
        Job(f"{plain} | folded2pprof", "kernel.dtrace"),
        Job(f"{plain} | folded-merge | folded-trim -n 5000 | folded2pprof", "kernel.dtrace"),
    ]


def merging() -> list[Job]:
    hosts, browser = "folded-merge hosts", "folded-merge browser.folded"
    return [
        Job(hosts, "hosts", pyroscope("hosts/*")),
        Job("folded-merge hosts/*", "hosts", mawk_and_sort("hosts/*")),
        *(
            Job(f"folded-merge {name}.folded", f"{name}.folded", pyroscope(f"{name}.folded"))
            for name in ("browser", "deep", "2m")
        ),
        Job("cat browser.folded | folded-merge", "browser.folded", same_as=browser),
        Job("folded-merge browser.folded.gz", "browser.folded", same_as=browser),
        Job("folded-merge small-files", "small-files"),
        Job(
            "find small-files/ -type f | xargs folded-merge | folded-merge",
            "small-files",
            same_as="folded-merge small-files",
        ),
        Job("folded-merge --sorted hosts", "hosts", same_as=hosts),
        Job("folded-merge --max-memory 32M hosts", "hosts", same_as=hosts),
        Job("folded-merge --normalize 100 hosts", "hosts"),
        *(
            Job(f"folded-merge {shape}{size}.folded", f"{shape}{size}.folded")
            for shape in ("distinct", "wide", "long", "chain")
            for size in ("-tenth", "")
        ),
    ]


def looking() -> list[Job]:
    return [
        Job("folded-trim hosts", "hosts", pyroscope("-n 8192 hosts/*")),
        Job("folded-trim --threshold 1 hosts", "hosts"),
        Job("folded-trim wide.folded", "wide.folded"),
        Job("folded-trim chain.folded", "chain.folded"),
        Job("folded-filter --hide '^s' --squash hosts", "hosts"),
        Job("folded-filter --rename 's/::.*//' browser.folded", "browser.folded"),
        Job("folded-top hosts", "hosts"),
        Job(
            "folded-diff merged.folded fifth.folded",
            "merged.folded",
            inferno("diff-folded", "merged.folded fifth.folded", "sed '/^# /d' | LC_ALL=C sort"),
        ),
        Job("folded-diff --report merged.folded fifth.folded", "merged.folded"),
        Job(
            "folded2svg merged.folded",
            "merged.folded",
            inferno("flamegraph", "merged.folded", ROOT_TOTAL),
        ),
        Job(
            "folded2svg deep.folded",
            "deep.folded",
            inferno("flamegraph", "deep.folded", ROOT_TOTAL),
        ),
        *(
            Job(f"folded2tree --format={name} hosts", "hosts")
            for name in ("table", "json", "pyroscope")
        ),
        Job("tree2folded merged.tree", "merged.tree", same_as="folded-merge hosts"),
    ]


def pprof_and_ruby() -> list[Job]:
    pair, lines = "go/000.pb.gz go/001.pb.gz", "pprof2folded --lines"
    percent = "mawk '{ printf \"%.2f\\n\", 100 * $1 }'"
    gvisor = f"gvisor-profiletool check-similar --threshold=0 {pair} 2>&1"
    parse, load = 'JSON.parse(File.read("rack.json"))', 'Marshal.load(File.binread("rack.dump"))'
    return [
        Job(
            "pprof-merge go", "go", Peer("pprof -proto", "pprof", "pprof -proto go/*", lines, lines)
        ),
        Job(
            f"pprof-similar -t 0 {pair}",
            "go/000.pb.gz",
            Peer(
                "gVisor",
                "gvisor-profiletool",
                gvisor,
                "grep -o '[0-9.]*% s' | tr -d '% s'",
                percent,
            ),
        ),
        Job(
            "pprof2folded browser.pb.gz",
            "browser.pb.gz",
            Peer(
                "pprofutils",
                "pprofutils",
                "pprofutils folded browser.pb.gz",
                "folded-merge",
                "folded-filter --no-module",
            ),
        ),
        Job("pprof2folded go", "go"),
        Job("folded2pprof browser.folded", "browser.folded"),
        Job("stackprof-clean rack.json", "rack.json", ruby("JSON.parse", parse)),
        Job(
            "stackprof-clean rack.dump",
            "rack.dump",
            ruby("Marshal.load", load),
            "stackprof-clean rack.json",
        ),
        Job(
            "stackprof-clean --json rack.json",
            "rack.json",
            ruby("JSON.parse", parse, f"stackprof-clean | {TOTAL}"),
        ),
        Job("stackprof-clean --lines --timeline rack.dump", "rack.dump"),
    ]


def starting() -> list[Job]:
    """On 2 KB the peer is cat, whose output is not compared."""
    tools = {
        "2k.dtrace": "dtrace2folded",
        "2k.folded": "folded-merge folded-trim folded-filter folded2svg folded2pprof",
        "2k.pb.gz": "pprof2folded pprof-merge",
    }
    return [
        Job(f"{tool} {name}", name, Peer("cat", "cat", f"cat {name}", "", ""))
        for name, some in tools.items()
        for tool in some.split()
    ]


def all_jobs(profilers: list[Job]) -> dict[str, list[Job]]:
    """By the title of their table."""
    return {
        "Recorded text": recorded_text(),
        "Recorded pprof": recorded_pprof(),
        "Java and Node, recorded; macOS, generated": profilers,
        "Generated: collapsing": collapsing(),
        "Generated: merging": merging(),
        "Generated: trimming, comparing and drawing": looking(),
        "Generated: pprof and stackprof": pprof_and_ruby(),
        "Starting up": starting(),
    }
