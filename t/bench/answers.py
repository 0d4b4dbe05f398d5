"""Benchmark rows for folded-groups, folded-list and the flame graph's strip of time."""

import random
from collections.abc import Iterator

import inputs
import recorded
from inputs import Writer
from jobs import Job, Peer

STACKS_IN_GROUP = 40


def groups(count: int, seed: int) -> Writer:
    """Each group has a few of a recorded kernel's stacks."""

    def make() -> Iterator[str]:
        rng, lines = random.Random(seed), recorded.text_of("kernel.folded.gz").splitlines()
        for group in range(count):
            yield from (f"web{group};{line}\n" for line in rng.choices(lines, k=STACKS_IN_GROUP))

    return inputs.lines(make)


def all_inputs(scale: float, seed: int) -> dict[str, Writer]:
    return {
        f"{count}-groups.folded": groups(max(1, int(count * scale)), seed)
        for count in (1_000, 10_000)
    }


def beside(command: str, name: str, other: str) -> Job:
    """A row whose peer is a simpler command of ours."""
    peer = Peer(f"`{other}`", other.split()[0], f"{other} {name}", their_view="")
    return Job(f"{command} {name}", name, peer)


def jobs() -> list[Job]:
    pprof = Peer("pprof -list", "pprof", "pprof -list . compiler.pb.gz", their_view="")
    return [
        *(
            beside("folded2svg", name, "folded2svg --no-time")
            for name in ("node.perf", "javac.jfr", "node.cpuprofile")
        ),
        beside("folded-groups --by-time auto", "node.perf", "folded-top"),
        beside("folded-groups --label-files", "compiler-hosts", "folded-top"),
        beside("folded-groups", "1000-groups.folded", "folded-top"),
        beside("folded-groups", "10000-groups.folded", "folded-top"),
        Job("folded-list --format=text -n 0 compiler.pb.gz", "compiler.pb.gz", pprof),
        beside("folded-list --format=text", "javac.jfr", "folded-top --lines"),
    ]
