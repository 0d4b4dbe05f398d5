"""Merge profiles on a Spark cluster, by piping partitions through foldutils.

The parts, joined in order of their names, are byte for byte what one machine writes.
Every executor needs the programs on its PATH, and the inputs and OUTPUT at the same paths.
"""

import argparse
import bisect
import itertools
import os
import shlex
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyspark import RDD, SparkContext, StorageLevel

# Partitions are converted apart, so what a program would choose from its first input must be named.
REQUIRED_OPTION = {
    "folded-merge": None,
    "cpuprofile2folded": None,
    "dtrace2folded": None,
    "sample2folded": None,
    "stackprof-clean": None,
    "tree2folded": None,
    "xctrace2folded": None,
    "any2folded": "--type",
    "jfr2folded": "--event",
    "perf2folded": "--event",
    "bpftrace2folded": "--map",
    "pprof2folded": "--type",
}
SAMPLES_PER_PART = 200
NO_UNIT = b"# samples/count 0\n"

Pair = tuple[bytes, bytes]  # a stack, and the rest of its line


def pipe(command: list[str], pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the lines that `command` prints for this input, and raise if it fails."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.writelines(pieces)
        stdin.seek(0)
        with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr) as child:
            yield from child.stdout or ()
        stderr.seek(0)
        messages = stderr.read().decode(errors="backslashreplace")
    if child.returncode:
        raise RuntimeError(messages or f"{command[0]} ended with status {child.returncode}")
    sys.stderr.write(messages)


def read_files(command: list[str], paths: Iterable[str]) -> Iterator[bytes]:
    names = (os.fsencode(path) + b"\0" for path in paths)
    return pipe([*command, "--allow-empty", "--files0-from", "-"], names)


def is_perf_directory(path: str) -> bool:
    """True for one recording of `perf record --threads` or `--kcore`, by its header's features."""
    header = Path(path, "data")
    if not header.is_file():
        return False
    with header.open("rb") as file:
        head = file.read(76).ljust(76, b"\0")
    return head.startswith(b"PERFILE2") and bool(head[75] & 1 or Path(path, "kcore_dir").exists())


def list_files(operand: str) -> Iterator[str]:
    """Yield what the programs would read: no empty files, dot files or links to directories."""
    if not os.path.isdir(operand) or is_perf_directory(operand):
        yield os.path.abspath(operand)
        return
    for entry in sorted(os.scandir(operand), key=lambda entry: os.fsencode(entry.name)):
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False) or (entry.stat().st_size and entry.is_file()):
            yield from list_files(entry.path)


def is_unit_line(line: bytes) -> bool:
    return line.startswith(b"# ")


def check_dumps(command: list[str], files: "RDD[str]") -> None:
    """Counts of stackprof samples have no unit, so one dump from each partition must meet."""
    firsts = files.mapPartitions(lambda paths: itertools.islice(paths, 1)).collect()
    for _ in read_files(command, firsts):
        pass


def unit_of_partition(lines: Iterable[bytes]) -> list[bytes]:
    """Its unit line, NO_UNIT if it has stacks but no unit, and else nothing."""
    first = list(itertools.islice(lines, 2))
    if not first or first == [NO_UNIT]:
        return []
    return [first[0] if is_unit_line(first[0]) else NO_UNIT]


def agree_on_unit(units: list[bytes]) -> tuple[bytes, dict[bytes, bytes]]:
    """Ask folded-merge for the unit line of the whole, and for the factor of each unit."""
    if NO_UNIT in units and len(units) > 1:
        sys.exit("some inputs have a unit and some have none; declare one with --type")
    with tempfile.TemporaryDirectory() as directory:
        paths = [Path(directory, f"partitions-{number}") for number in range(len(units))]
        for number, (path, unit) in enumerate(zip(paths, units)):
            path.write_bytes(b"%b%09d 1\n" % (unit, number))
        lines = list(read_files(["folded-merge"], map(str, paths)))
    factors = [line.split()[1] for line in lines if not is_unit_line(line)]
    return next(filter(is_unit_line, lines), NO_UNIT), dict(zip(units, factors))


def convert_partition(lines: Iterable[bytes], factors: dict[bytes, bytes]) -> Iterator[Pair]:
    rest = iter(lines)
    first = next(rest, NO_UNIT)
    whole: Iterable[bytes] = itertools.chain([first], rest)
    if (factor := factors.get(first, b"1")) != b"1":
        whole = pipe(["folded-filter", "--scale", factor.decode()], whole)
    for line in itertools.filterfalse(is_unit_line, whole):
        stack, _, weight = line.rpartition(b" ")
        yield stack, weight


def choose_bounds(pairs: "RDD[Pair]", parts: int) -> list[bytes]:
    sample = sorted(pairs.keys().takeSample(False, SAMPLES_PER_PART * parts, seed=1))
    return [sample[len(sample) * part // parts] for part in range(1, parts)] if sample else []


def replace(path: Path, lines: Iterable[bytes]) -> None:
    """All at once, so that a task that Spark runs twice does no harm."""
    partial = path.with_name(f".{path.name}-{uuid.uuid4()}")
    try:
        with partial.open("wb") as file:
            file.writelines(lines)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_part(output: Path, number: int, unit: bytes, pairs: Iterable[Pair]) -> list[bytes]:
    """Reduce one range, and return its first stack. Only the first part keeps a unit line."""
    path = output / f"part-{number:05}"
    lines = pipe(["folded-merge"], itertools.chain([unit], (b"%b %b\n" % pair for pair in pairs)))
    replace(path, itertools.filterfalse(is_unit_line, lines) if number else lines)
    with path.open("rb") as file:
        return [next(itertools.filterfalse(is_unit_line, file), b"")]


def merge(
    spark: SparkContext, command: list[str], paths: list[str], output: Path, parts: int
) -> None:
    files = spark.parallelize(paths, min(len(paths), max(parts, spark.defaultParallelism)))
    if command[0] == "stackprof-clean":
        check_dumps(command, files)
    lines = files.mapPartitions(lambda some: read_files(command, some))
    lines.persist(StorageLevel.DISK_ONLY)
    units = list(dict.fromkeys(lines.mapPartitions(unit_of_partition).collect()))
    if not units and lines.isEmpty() and "--allow-empty" not in command:
        sys.exit("the input is empty; put --allow-empty in --convert to accept that")
    unit, factors = agree_on_unit(units)
    pairs = lines.mapPartitions(lambda some: convert_partition(some, factors))
    bounds = choose_bounds(pairs, parts)
    output.mkdir(parents=True)
    ranges = pairs.partitionBy(parts, lambda stack: bisect.bisect(bounds, stack))
    firsts = ranges.mapPartitionsWithIndex(lambda n, some: write_part(output, n, unit, some))
    first_stacks = firsts.collect()
    # Whether plain counts need a unit line depends on the first stack, wherever that fell.
    if not first_stacks[0]:
        start = pipe(["folded-merge"], [unit, next(filter(None, first_stacks), b"")])
        replace(output / "part-00000", filter(is_unit_line, start))
    (output / "_SUCCESS").touch()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("inputs", nargs="+", metavar="FILE|DIR")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new directory")
    parser.add_argument("--parts", type=int, help="how many to write (default: one a core)")
    parser.add_argument(
        "--convert",
        type=shlex.split,
        default=["folded-merge"],
        metavar="COMMAND",
        help=f"what reads the inputs, with its options: {', '.join(REQUIRED_OPTION)}",
    )
    arguments = parser.parse_args()
    program, *options = arguments.convert or [""]
    if program not in REQUIRED_OPTION:
        parser.error(f"--convert needs one of {', '.join(REQUIRED_OPTION)}")
    required = REQUIRED_OPTION[program]
    if required and required not in (option.partition("=")[0] for option in options):
        parser.error(f"{program} needs {required} here, so that all partitions count the same")
    if arguments.parts is not None and not 0 < arguments.parts < 100_000:
        parser.error("--parts needs a number from 1 to 99999")
    if arguments.output.exists():
        parser.error(f"{arguments.output} exists; name a new directory")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    paths: list[str] = []
    for operand in arguments.inputs:
        found = list(list_files(operand))
        if not found:
            sys.exit(f"{operand}: no files in this directory")
        paths += found
    with SparkContext(appName="foldutils") as spark:
        parts = arguments.parts or spark.defaultParallelism
        merge(spark, arguments.convert, paths, arguments.output.absolute(), parts)


if __name__ == "__main__":
    main()
