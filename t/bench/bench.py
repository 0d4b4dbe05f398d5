"""Time each program beside `wc -l` and whichever peers are on PATH, and check that they agree.

Inputs are made on the first run and kept. A file of your own under the same name is used instead.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import answers
import jobs
import perf_data
import profilers
import traces
from jobs import Job, Peer

LEAST_SECONDS = 0.3  # short commands are repeated for this long
OUR_PROGRAM = re.compile(r"(^|\| |xargs )(\S*(folded|pprof-|stackprof)\S*)")
RULE = "|---|--:|--:|--:|--:|--:|---|--:|--:|--:|"
HEADING = (
    "| command | input MB | ms | `-j 1` ms | × `wc -l` | peak MB | peer | its ms | its MB | ratio |"
)


def words_of(command: str) -> list[str]:
    """A shell's own start would swamp the shortest commands, so it is used only where needed."""
    return ["sh", "-c", command] if re.search(r"[|*>]", command) else shlex.split(command)


def time_once(command: str, path: str) -> float:
    """Seconds of wall time, with the output discarded. `path` is where programs are looked for."""
    words = words_of(command)
    program = shutil.which(words[0], path=path) or words[0]
    quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
    environment = dict(os.environ, PATH=path)
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(program, words, environment, file_actions=quiet), 0)
    seconds = time.perf_counter() - start
    if status and os.waitstatus_to_exitcode(status) != 1:
        sys.exit(f"failed: {command}")
    return seconds


def best_times(contenders: list[tuple[str, str]], runs: int) -> list[float]:
    """Milliseconds for each command and its PATH. They take turns, since speed drifts."""
    rounds: list[list[float]] = []
    least = LEAST_SECONDS * len(contenders)
    while len(rounds) < runs or sum(sum(times) for times in rounds) < least:
        rounds.append([time_once(*contender) for contender in contenders])
    return [1000 * min(times) for times in zip(*rounds)]


def run_once(command: str, output: str) -> float:
    """Keep the command's output, and return the peak memory of its largest process in MB."""
    with open(output, "wb") as file:
        timed = ["/usr/bin/time", "-f", "%M", "-o", ".memory", *words_of(command)]
        if subprocess.run(timed, stdout=file, stderr=subprocess.DEVNULL).returncode > 1:
            sys.exit(f"failed: {command}")
    return int(Path(".memory").read_text().split()[-1]) * 1024 / 1e6


def check_agreement(job: Job, other: str, their_view: str = "cat", our_view: str = "cat") -> None:
    views = f"({our_view}) <.ours >.a && ({their_view}) <.theirs >.b && test -s .a && cmp -s .a .b"
    if subprocess.run(views, shell=True).returncode:
        sys.exit(f"the outputs disagree:\n  {job.command}\n  {other}")


def check_same(job: Job, command: str) -> None:
    run_once(command, ".theirs")
    check_agreement(job, command)


def check_peer(job: Job, peer: Peer) -> float:
    """Return the peer's peak memory, once it is known to give what we give."""
    memory = run_once(peer.command, ".theirs")
    if peer.their_view:
        check_agreement(job, peer.command, peer.their_view, peer.our_view)
    return memory


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def row(cells: list[str]) -> str:
    return "| " + " | ".join(cells + [""] * (10 - len(cells))) + " |"


def measure(job: Job, runs: int, other_build: Path | None) -> str:
    source, path = Path(job.input), os.environ["PATH"]
    files = [file for file in source.rglob("*") if file.is_file()] if source.is_dir() else [source]
    one_thread = OUR_PROGRAM.sub(r"\1\2 -j 1", job.command)
    floor = f"find {source} -type f -exec wc -l {{}} +" if source.is_dir() else f"wc -l {source}"
    contenders = [(job.command, path), (one_thread, path), (floor, path)]
    memory = run_once(job.command, ".ours")
    for command in filter(None, (one_thread, job.same_as)):
        check_same(job, command)
    peer, their_memory = "", ""
    if other_build:
        peer = "the other build"
        contenders.append((job.command, f"{other_build}:{path}"))
    elif job.peer and shutil.which(job.peer.program):
        peer, their_memory = job.peer.name, f"{check_peer(job, job.peer):.0f}"
        contenders.append((job.peer.command, path))
    ours, alone, counting, *theirs = best_times(contenders, runs)
    cells = [f"`{job.command}`", figure(sum(file.stat().st_size for file in files) / 1e6)]
    cells += [figure(ours), figure(alone), figure(ours / counting), f"{memory:.0f}"]
    if theirs:
        cells += [peer, figure(theirs[0]), their_memory, f"{theirs[0] / ours:.2f}"]
    return row([cell.replace("|", "\\|") for cell in cells])


def make_inputs(work: Path, scale: float, seed: int) -> None:
    writers = jobs.all_inputs(work, scale, seed) | profilers.inputs(work, scale, seed)
    writers |= perf_data.inputs(scale)
    writers |= traces.inputs(work, scale, seed)
    writers |= answers.all_inputs(scale, seed)
    for name, write in writers.items():
        if not (work / name).exists():
            print(f"making {name}", file=sys.stderr)
            partial = work / f".making-{os.getpid()}"
            write(partial)
            partial.rename(work / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run the commands that match")
    parser.add_argument("--work", type=Path, required=True, help="where inputs are kept")
    parser.add_argument("--scale", type=float, default=1, help="of the large inputs (default: 1)")
    parser.add_argument("--seed", type=int, default=1, help="for other samples (default: 1)")
    parser.add_argument(
        "--runs", type=int, default=5, help="take the best of this many (default: 5)"
    )
    parser.add_argument(
        "--against", type=Path, metavar="DIR", help="use the programs in DIR as every row's peer"
    )
    arguments = parser.parse_args()
    work = (arguments.work / f"scale-{arguments.scale:g}-seed-{arguments.seed}").absolute()
    work.mkdir(parents=True, exist_ok=True)
    make_inputs(work, arguments.scale, arguments.seed)
    other_build = arguments.against and arguments.against.absolute()
    os.chdir(work)
    sections = {"perf.data": perf_data.jobs()} | jobs.all_jobs(profilers.jobs() + traces.jobs())
    sections |= {"Lines, groups and time": answers.jobs()}
    for title, section in sections.items():
        chosen = [job for job in section if re.search(arguments.pattern, job.command)]
        if chosen:
            print(f"\n### {title}\n", HEADING, RULE, sep="\n")
        for job in chosen:
            print(measure(job, arguments.runs, other_build), flush=True)


if __name__ == "__main__":
    main()
