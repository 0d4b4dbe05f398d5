"""Merge profiles on a Spark cluster, by piping partitions through foldutils.

The parts, joined in order of their names, are byte for byte what one machine writes.
Every executor needs the programs on its PATH, and the inputs and OUTPUT at the same paths.
"""

import argparse
import bisect
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyspark import RDD, SparkContext, StorageLevel

# Partitions are converted apart, so what a program would choose from its first input must be named.
REQUIRED_OPTION = {
    "folded-merge": None,
    "dtrace2folded": None,
    "tree2folded": None,
    "perf2folded": "--event",
    "bpftrace2folded": "--map",
    "pprof2folded": "--type",
}
SAMPLES_PER_PART = 200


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
    return pipe([*command, "--files0-from", "-"], (os.fsencode(path) + b"\0" for path in paths))


def list_files(operand: str) -> Iterator[str]:
    """Yield what the programs would read: no empty files, dot files or links to directories."""
    if not os.path.isdir(operand):
        yield os.path.abspath(operand)
        return
    for entry in sorted(os.scandir(operand), key=lambda entry: os.fsencode(entry.name)):
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False) or (entry.stat().st_size and entry.is_file()):
            yield from list_files(entry.path)


def check_units(files: "RDD[str]") -> None:
    """Refuse pprof inputs whose partitions would count one type in different units."""
    listing = files.mapPartitions(lambda paths: read_files(["pprof2folded", "--list-types"], paths))
    units: dict[bytes, bytes] = {}
    for line in listing.distinct().collect():
        name, _, unit = line.split(b"\t")[0].strip().rpartition(b"/")
        if units.setdefault(name, unit) != unit:
            sys.exit(f"the inputs count {name!r} in different units; join those with pprof-merge")


def split_line(line: bytes) -> tuple[bytes, bytes]:
    stack, _, weight = line.rpartition(b" ")
    return stack, weight


def choose_bounds(pairs: "RDD[tuple[bytes, bytes]]", parts: int) -> list[bytes]:
    sample = sorted(pairs.keys().takeSample(False, SAMPLES_PER_PART * parts, seed=1))
    return [sample[len(sample) * part // parts] for part in range(1, parts)] if sample else []


def write_part(path: Path, pairs: Iterable[tuple[bytes, bytes]]) -> Iterator[bytes]:
    """Reduce one range. -o is atomic, so a task that Spark runs twice does no harm."""
    return pipe(["folded-merge", "-o", str(path)], (b"%b %b\n" % pair for pair in pairs))


def merge(
    spark: SparkContext, command: list[str], paths: list[str], output: Path, parts: int
) -> None:
    files = spark.parallelize(paths, min(len(paths), max(parts, spark.defaultParallelism)))
    if command[0] == "pprof2folded":
        check_units(files)
    pairs = files.mapPartitions(lambda some: read_files(command, some)).map(split_line)
    pairs.persist(StorageLevel.DISK_ONLY)
    bounds = choose_bounds(pairs, parts)
    output.mkdir(parents=True)
    ranges = pairs.partitionBy(parts, lambda stack: bisect.bisect(bounds, stack))
    ranges.mapPartitionsWithIndex(lambda n, some: write_part(output / f"part-{n:05}", some)).count()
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
