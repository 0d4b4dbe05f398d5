"""The benchmark's inputs and jobs for the profiles of Node, Java and macOS."""

import collections
import gzip
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.sax.saxutils import quoteattr

from inputs import Program, Writer, directory, lines
from jobs import TOTAL, Job, Peer, inferno, made_by

DATA = Path(__file__).resolve().parent.parent / "data"


def repeated(fixture: str, copies: int) -> Writer:
    def write(path: Path) -> None:
        path.write_bytes(gzip.decompress((DATA / fixture).read_bytes()) * copies)

    return write


def copies_of(source: Path, files: int) -> Writer:
    def copy(path: Path) -> None:
        path.write_bytes(source.read_bytes())

    return directory(files, lambda _: copy)


def cpuprofile(copies: int, seed: int) -> Writer:
    """The recorded tree many times over, each copy hung under a node of an earlier one."""

    def write(path: Path) -> None:
        rng = random.Random(seed)
        profile = json.loads(gzip.decompress((DATA / "cpuprofile/shop.cpuprofile.gz").read_bytes()))
        recorded, size = profile["nodes"], len(profile["nodes"])
        nodes, samples = [], []
        for copy in range(copies):
            first = copy * size
            for node in recorded:
                frame = dict(node["callFrame"])
                if copy and node is recorded[0]:
                    frame["functionName"] = f"task{copy}"
                nodes.append({**node, "id": first + node["id"], "callFrame": frame})
                if "children" in node:
                    nodes[-1]["children"] = [first + child for child in node["children"]]
            if copy:
                nodes[rng.randrange(first)].setdefault("children", []).append(first + 1)
            samples += [first + sample for sample in profile["samples"]]
        deltas = profile["timeDeltas"] * copies
        profile.update(nodes=nodes, samples=samples, timeDeltas=deltas)
        profile["endTime"] = profile["startTime"] + sum(deltas)
        path.write_text(json.dumps(profile, separators=(",", ":")))

    return write


def sample_report(threads: int, seed: int) -> Writer:
    """Every stack ends in one more frame, since inferno counts only leaves."""

    def make() -> Iterator[str]:
        program = Program("browser")
        frames = program.frames("{name}  (in {module}) + {offset}  [{address:#x}]\n")
        frames.append("work  (in shop) + 7  [0x1000]\n")
        yield "Analysis of sampling shop (pid 311) every 1 millisecond\n\nCall graph:\n"
        for thread in range(threads):
            counts = collections.Counter(
                (*stack, -1)[:depth]
                for stack in program.stacks(500, 1000 * seed + thread)
                for depth in range(1, len(stack) + 2)
            )
            yield f"    500 Thread_{thread}\n"
            for stack, count in sorted(counts.items()):
                yield f"    +{' ' * (2 * len(stack) - 1)}{count} {frames[stack[-1]]}"
        yield "\nTotal number in stack (recursive counted multiple, when >=5):\n"

    return lines(make)


def xctrace_export(rows: int, seed: int) -> Writer:
    def make() -> Iterator[str]:
        program, rng = Program("kernel"), random.Random(seed)
        ids: dict[tuple[str, object], int] = {}

        def element(tag: str, key: object, rest: str = "/>") -> str:
            if (tag, key) in ids:
                return f'<{tag} ref="{ids[tag, key]}"/>'
            ids[tag, key] = len(ids) + 1
            return f'<{tag} id="{len(ids)}"{rest}'

        def frame(function: int) -> str:
            if ("frame", function) in ids:
                return element("frame", function)
            name, module = quoteattr(program.names[function]), program.modules[function]
            binary = element("binary", module, f' name="{module}"/>')
            return element("frame", function, f' name={name} addr="{function:#x}">{binary}</frame>')

        yield '<?xml version="1.0"?>\n<trace-query-result>\n<node><schema name="time-profile">'
        yield "</schema>"
        pool = [tuple(stack) for stack in program.stacks(rows // 10 + 1, seed)]
        for row, stack in enumerate(rng.choices(pool, k=rows)):
            frames = "" if ("backtrace", stack) in ids else "".join(map(frame, reversed(stack)))
            yield "<row>"
            yield element("sample-time", row, f' fmt="{row / 1000:.6f}">{row}000000</sample-time>')
            yield from (element(tag, 0) for tag in ("thread", "process", "core", "thread-state"))
            yield element("weight", 0, ' fmt="1.00 ms">1000000</weight>')
            yield element("backtrace", stack, f">{frames}</backtrace>") + "</row>\n"
        yield "</node></trace-query-result>\n"

    return lines(make)


def in_every_form(work: Path, sized: dict[str, Callable[[int], Writer]]) -> dict[str, Writer]:
    """Each function makes an input from its size in fortieths."""
    writers: dict[str, Writer] = {}
    for name, make in sized.items():
        writers[name] = make(40)
        writers[f"{name}.gz"] = made_by(f"gzip <{name}")
        writers[f"{name}.zst"] = made_by(f"zstd -q <{name}")
        writers[f"small-{name}"] = make(1)
        writers[f"hosts-{name}"] = copies_of(work / f"small-{name}", 40)
    return writers


def inputs(work: Path, scale: float, seed: int) -> dict[str, Writer]:
    def n(count: int) -> int:
        return max(1, int(count * scale))

    sized: dict[str, Callable[[int], Writer]] = {
        "javac.jfr": lambda size: repeated("jfr/javac.jfr.gz", n(5 * size)),
        "node.cpuprofile": lambda size: cpuprofile(n(20 * size), seed),
        "browser.sample": lambda size: sample_report(n(size), seed),
        "kernel.xctrace": lambda size: xctrace_export(n(5_000 * size), seed),
    }
    return in_every_form(work, sized)


def other_ways(name: str) -> list[Job]:
    program = f"{name.partition('.')[2]}2folded"
    plain = f"{program} {name}"
    return [
        Job(f"cat {name} | {program}", name, same_as=plain),
        *(Job(f"{plain}.{suffix}", name, same_as=plain) for suffix in ("gz", "zst")),
        *(Job(f"{program} {kind}-{name}", f"{kind}-{name}") for kind in ("hosts", "small")),
    ]


def with_sample_options(program: str, name: str) -> list[Job]:
    """Each is timed beside the same command without the option."""
    plain = Peer("without the option", program, f"{program} {name}", their_view="")
    options = ("--during 0.1..", "--by-thread", "--by-time auto", "--timeline")
    return [Job(f"{program} {option} {name}", name, plain) for option in options]


def jobs() -> list[Job]:
    parse = 'JSON.parse(require("fs").readFileSync("node.cpuprofile", "utf8")).samples.length'
    node = Peer("Node's JSON.parse", "node", f"node -p '{parse}'", our_view=TOTAL)
    jfrconv = "jfrconv -o collapsed --dot --norm javac.jfr /dev/stdout"
    # inferno counts rows where we add up their weights, and keeps modules only for sample.
    bare = "folded-filter --no-module --no-args --type samples/count"
    sample = inferno("collapse-sample", "browser.sample", bare)
    xctrace = inferno("collapse-xctrace", "kernel.xctrace", bare)
    xctrace = xctrace._replace(our_view=f"{bare} --scale 0.000001")
    return [
        Job(
            "jfr2folded --event cpu --weight=samples javac.jfr",
            "javac.jfr",
            Peer("jfrconv", "jfrconv", jfrconv, f"grep '_\\[.\\] [0-9]*$' | {TOTAL}", TOTAL),
        ),
        *other_ways("javac.jfr"),
        Job("jfr2folded --lines --by-thread javac.jfr", "javac.jfr"),
        *with_sample_options("jfr2folded", "javac.jfr"),
        *with_sample_options("perf2folded", "node.perf"),
        Job("cpuprofile2folded node.cpuprofile", "node.cpuprofile", node),
        *other_ways("node.cpuprofile"),
        Job("cpuprofile2folded --weight=time --timeline node.cpuprofile", "node.cpuprofile"),
        Job("sample2folded --by-thread browser.sample", "browser.sample", sample),
        *other_ways("browser.sample"),
        Job("xctrace2folded kernel.xctrace", "kernel.xctrace", xctrace),
        *other_ways("kernel.xctrace"),
    ]
