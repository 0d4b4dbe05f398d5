"""Large inputs for the benchmark, made by resampling the small recordings in recorded/."""

import gzip
import random
from collections.abc import Iterator
from pathlib import Path

import inputs
from inputs import Writer

FOLDER = Path(__file__).absolute().parent / "recorded"
COMPILER = FOLDER / "compiler.pb.gz"
KEPT = 0.6  # how much of a recording each resampled file has
PPROF_SAMPLE_TAG = 2 << 3 | 2


def text_of(name: str) -> str:
    return gzip.decompress((FOLDER / name).read_bytes()).decode()


def kernel_dtrace(count: int, seed: int) -> Writer:
    """Recorded stacks in DTrace's layout. As there, a record is a stack with its offsets."""

    def record(line: str) -> str:
        stack, _, samples = line.rpartition(" ")
        frames = "".join(f"{'':14}{frame}\n" for frame in reversed(stack.split(";")))
        return f"\n{frames}{samples:>17}\n"

    def make() -> Iterator[str]:
        records = [record(line) for line in text_of("kernel.folded.gz").splitlines()]
        yield inputs.DTRACE_HEADING
        yield from random.Random(seed).choices(records, k=count)

    return inputs.lines(make)


def node_perf(count: int, seed: int) -> Writer:
    def make() -> list[str]:
        samples = [f"{text}\n\n" for text in text_of("node.perf.gz").split("\n\n") if text]
        return random.Random(seed).choices(samples, k=count)

    return inputs.lines(make)


def folded_hosts(source: Path, files: int, seed: int) -> Writer:
    """A directory of profiles, each with a random part of the lines of `source`."""

    def write(path: Path) -> None:
        rng, lines = random.Random(seed), source.read_text().splitlines(keepends=True)
        path.mkdir()
        for host in range(files):
            text = "".join(line for line in lines if rng.random() < KEPT)
            (path / f"{host:03}.folded").write_text(text)

    return write


def take_varint(message: bytes, at: int) -> tuple[int, int]:
    """Return the number at `at`, and where it ends."""
    if message[at] < 128:
        return message[at], at + 1
    rest, end = take_varint(message, at + 1)
    return rest << 7 | message[at] & 127, end


def fields_of(message: bytes) -> Iterator[bytes]:
    """The fields of a pprof message, which are all numbers or have a length."""
    start = 0
    while start < len(message):
        tag, end = take_varint(message, start)
        number, end = take_varint(message, end)
        end += number if tag & 7 == 2 else 0
        yield message[start:end]
        start = end


def pprof_hosts(files: int, seed: int) -> Writer:
    """A directory of pprof files, each with a random part of the compiler's samples."""

    def write(path: Path) -> None:
        rng, fields = random.Random(seed), list(fields_of(gzip.decompress(COMPILER.read_bytes())))
        path.mkdir()
        for host in range(files):
            kept = (part for part in fields if part[0] != PPROF_SAMPLE_TAG or rng.random() < KEPT)
            (path / f"{host:03}.pb.gz").write_bytes(gzip.compress(b"".join(kept), 6))

    return write
