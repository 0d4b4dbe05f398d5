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

import jobs
from jobs import Job, Peer

LEAST_SECONDS = 0.3  # short commands are repeated for this long
HEADING = (
    "| command | input MB | ms | `-j 1` ms | × `wc -l` | peak MB | peer | its ms | its MB | ratio |"
)


def words_of(command: str) -> list[str]:
    """A shell's own start would swamp the shortest commands, so it is used only where needed."""
    return ["sh", "-c", command] if re.search(r"[|*>]", command) else shlex.split(command)


def best_time(command: str, runs: int) -> float:
    """Milliseconds of wall time, with the output discarded."""
    words = words_of(command)
    program = shutil.which(words[0]) or words[0]
    quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
    environment = dict(os.environ)
    times: list[float] = []
    while len(times) < runs or sum(times) < LEAST_SECONDS:
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(program, words, environment, file_actions=quiet), 0)
        times.append(time.perf_counter() - start)
        if status:
            sys.exit(f"failed: {command}")
    return 1000 * min(times)


def run_once(command: str, output: str) -> float:
    """Keep the command's output, and return the peak memory of its largest process in MB."""
    with open(output, "wb") as file:
        timed = ["/usr/bin/time", "-f", "%M", "-o", ".memory", *words_of(command)]
        subprocess.run(timed, stdout=file, stderr=subprocess.DEVNULL, check=True)
    return int(Path(".memory").read_text()) * 1024 / 1e6


def check_agreement(job: Job, other: str, their_view: str = "cat", our_view: str = "cat") -> None:
    views = f"({our_view}) <.ours >.a && ({their_view}) <.theirs >.b && test -s .a && cmp -s .a .b"
    if subprocess.run(views, shell=True).returncode:
        sys.exit(f"the outputs disagree:\n  {job.command}\n  {other}")


def check_same(job: Job, command: str) -> None:
    run_once(command, ".theirs")
    check_agreement(job, command)


def measure_peer(job: Job, peer: Peer, ours: float, runs: int) -> list[str]:
    memory = run_once(peer.command, ".theirs")
    if peer.their_view:
        check_agreement(job, peer.command, peer.their_view, peer.our_view)
    theirs = best_time(peer.command, runs)
    return [peer.name, figure(theirs), f"{memory:.0f}", f"{theirs / ours:.1f}"]


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def measure(job: Job, runs: int) -> str:
    source = Path(job.input)
    size = sum(path.stat().st_size for path in (source.iterdir() if source.is_dir() else [source]))
    one_thread = re.sub(
        r"(^|\| |xargs )(\S*(folded|pprof|stackprof)\S*)", r"\1\2 -j 1", job.command
    )
    memory = run_once(job.command, ".ours")
    for command in filter(None, (one_thread, job.same_as)):
        check_same(job, command)
    ours = best_time(job.command, runs)
    floor = best_time(f"wc -l {source}/*" if source.is_dir() else f"wc -l {source}", runs)
    cells = [f"`{job.command}`".replace("|", "\\|"), figure(size / 1e6), figure(ours)]
    cells += [figure(best_time(one_thread, runs)), figure(ours / floor), f"{memory:.0f}"]
    if job.peer and shutil.which(job.peer.program):
        cells += measure_peer(job, job.peer, ours, runs)
    return "| " + " | ".join(cells + [""] * (10 - len(cells))) + " |"


def make_inputs(work: Path, scale: float, seed: int) -> None:
    for name, write in jobs.all_inputs(work, scale, seed).items():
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
        "--runs", type=int, default=3, help="take the best of this many (default: 3)"
    )
    arguments = parser.parse_args()
    work = (arguments.work / f"scale-{arguments.scale:g}-seed-{arguments.seed}").absolute()
    work.mkdir(parents=True, exist_ok=True)
    make_inputs(work, arguments.scale, arguments.seed)
    os.chdir(work)
    print(HEADING, "|---|--:|--:|--:|--:|--:|---|--:|--:|--:|", sep="\n")
    for job in jobs.all_jobs():
        if re.search(arguments.pattern, job.command):
            print(measure(job, arguments.runs), flush=True)


if __name__ == "__main__":
    main()
