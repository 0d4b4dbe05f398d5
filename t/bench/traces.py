"""The benchmark's inputs and jobs for thread dumps, traces and speedscope files."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from inputs import Program, Writer, lines
from jobs import Job, Peer
from profilers import in_every_form, other_ways, repeated


def calls(samples: int, seed: int) -> Iterator[tuple[bool, int, int]]:
    """Whether a function is entered or left, which one, and when, in microseconds."""
    last: list[int] = []
    stacks = [list(stack) for stack in Program("kernel").stacks(samples, seed)] + [[]]
    for number, stack in enumerate(stacks):
        same = 0
        while same < min(len(last), len(stack)) and last[same] == stack[same]:
            same += 1
        yield from ((False, function, 125 * number) for function in reversed(last[same:]))
        yield from ((True, function, 125 * number) for function in stack[same:])
        last = stack


def span_trace(samples: int, seed: int) -> Writer:
    """Each span is written when it ends, as most tracers do."""

    def make() -> Iterator[str]:
        names, starts = Program("kernel").names, []
        yield '{"traceEvents":[\n'
        for enters, function, time in calls(samples, seed):
            if enters:
                starts.append(time)
                continue
            start = starts.pop()
            event: dict[str, object] = {"pid": 7, "tid": 7, "ts": start, "ph": "X"}
            event |= {"dur": time - start, "cat": "function", "name": names[function], "args": {}}
            yield json.dumps(event, separators=(",", ":")) + ",\n"
        yield '{"pid":7,"tid":7,"ph":"M","name":"thread_name","args":{"name":"main"}}]}\n'

    return lines(make)


def speedscope(samples: int, seed: int, kind: str) -> Writer:
    def write(path: Path) -> None:
        program = Program("kernel")
        profile: dict[str, object] = {"type": kind, "name": "main", "unit": "microseconds"}
        if kind == "sampled":
            profile["samples"] = list(program.stacks(samples, seed))
            profile["weights"] = [125] * samples
        else:
            profile["events"] = [
                {"type": "O" if enters else "C", "frame": function, "at": time}
                for enters, function, time in calls(samples, seed)
            ]
        shared = {"frames": [{"name": name} for name in program.names]}
        document = {"profiles": [profile], "shared": shared}
        path.write_text(json.dumps(document, separators=(",", ":")))

    return write


def inputs(work: Path, scale: float, seed: int) -> dict[str, Writer]:
    def n(count: int) -> int:
        return max(1, int(count * scale))

    sized: dict[str, Callable[[int], Writer]] = {
        "java.threads": lambda size: repeated("threads/jdk25-jstack.txt.gz", n(125 * size)),
        "kernel.trace": lambda size: span_trace(n(1_000 * size), seed),
        "events.speedscope": lambda size: speedscope(n(1_400 * size), seed, "evented"),
    }
    writers = in_every_form(work, sized)
    writers["samples.speedscope"] = speedscope(n(600_000), seed, "sampled")
    return writers


def beside_node(program: str, name: str) -> Job:
    parse = f'void JSON.parse(require("fs").readFileSync("{name}", "utf8"))'
    node = Peer("Node's JSON.parse", "node", f"node -e '{parse}'", their_view="")
    return Job(f"{program} {name}", name, node)


def jobs() -> list[Job]:
    # It keeps only running threads, and names their frames otherwise.
    script = "stackcollapse-jstack.pl"
    perl = Peer(script, script, f"{script} java.threads", their_view="")
    return [
        Job("threads2folded java.threads", "java.threads", perl),
        *other_ways("java.threads"),
        beside_node("trace2folded", "kernel.trace"),
        *other_ways("kernel.trace"),
        beside_node("speedscope2folded", "samples.speedscope"),
        beside_node("speedscope2folded", "events.speedscope"),
        *other_ways("events.speedscope"),
    ]
