"""The rows for perf.data. Their inputs are recorded here, so they need leave to run perf."""

import contextlib
import os
import shutil
import signal
import subprocess
from pathlib import Path

from answers import beside
from inputs import Writer
from jobs import TOTAL, Job, Peer

ROOT = Path(__file__).absolute().parent.parent.parent
# Each program runs until perf stops it. C is this project's own code, built with frame pointers.
BUILDS = {
    "c": f"make -s -C {ROOT} BUILD=$PWD/c CFLAGS='-O2 -g -fno-omit-frame-pointer'"
    " $PWD/c/bin/folded2svg",
    "c++": f"c++ -std=c++17 -O2 -g -o orders {ROOT}/t/bench/programs/orders.cpp",
    "rust": f"rustc -O -g -o words {ROOT}/t/bench/programs/words.rs",
    "go": "go build -o gofmt cmd/gofmt",
}
COMMANDS = {
    "c": "while :; do c/bin/folded2svg -j 1 compiler.pb.gz >/dev/null; done",
    "c++": "./orders; :",
    "rust": "./words compiler.folded; :",
    "go": 'while :; do ./gofmt -l "$GO_SOURCE/net" >/dev/null; done',
}
COMPILERS = {"c": "cc", "c++": "c++", "rust": "rustc", "go": "go"}
# By file name: the language, the kind of stack, samples a second, and the size in MB.
RECORDINGS = {
    "c-fp.data": ("c", "fp", 20_000, 25),
    "go-fp.data": ("go", "fp", 20_000, 40),
    "c-dwarf.data": ("c", "dwarf", 4_000, 200),
    "cxx-dwarf.data": ("c++", "dwarf", 4_000, 200),
    "rust-dwarf.data": ("rust", "dwarf", 4_000, 200),
    "go-dwarf.data": ("go", "dwarf", 4_000, 200),
}


def can_record() -> bool:
    probe = "perf record -q -N -e cpu-clock -o - true"
    return not subprocess.run(probe, shell=True, capture_output=True).returncode


def available() -> list[str]:
    names = [name for name, how in RECORDINGS.items() if shutil.which(COMPILERS[how[0]])]
    return names if can_record() else []


def recorded(language: str, stacks: str, hertz: int, megabytes: float) -> Writer:
    def write(path: Path) -> None:
        subprocess.run(BUILDS[language], shell=True, cwd=path.parent, check=True)
        # A DWARF sample copies the stack, and with it the environment.
        environment = {"PATH": "/usr/bin:/bin", "HOME": os.environ.get("HOME", "")}
        if language == "go":
            root = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
            environment["GO_SOURCE"] = f"{root}/src"
        size = f"{megabytes * 1000:.0f}K"
        options = f"-q -e cpu-clock -F {hertz} --call-graph {stacks} --max-size {size}"
        perf = [shutil.which("perf") or "perf", "record", *options.split(), "-o", str(path)]
        with subprocess.Popen(
            [*perf, "sh", "-c", COMMANDS[language]],
            cwd=path.parent,
            env=environment,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as recorder:
            recorder.wait()
        # perf stops the shell, but not what that has started.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(recorder.pid, signal.SIGTERM)

    return write


def inputs(scale: float) -> dict[str, Writer]:
    """None for a small scale, at which building the programs would be all of the work."""
    return {
        name: recorded(language, stacks, hertz, megabytes * scale)
        for name in (available() if scale >= 0.1 else [])
        for language, stacks, hertz, megabytes in [RECORDINGS[name]]
    }


def perf_script(name: str, options: str = "") -> Peer:
    """Without inferno, perf script alone is the peer: the pipeline cannot be faster than that."""
    command = f"perf script {options} -i {name}"
    if not shutil.which("inferno-collapse-perf"):
        return Peer("perf script", "perf", command, "", "")
    pipeline = f"{command} | inferno-collapse-perf"
    return Peer("perf script | inferno", "perf", pipeline, TOTAL, TOTAL)


def samply(name: str) -> Peer:
    return Peer("samply", "samply", f"samply import --save-only -o .samply.json {name}", "", "")


def jobs() -> list[Job]:
    """For the recordings that are in the current directory."""
    rows = []
    for name in filter(os.path.exists, RECORDINGS):
        command = f"perf2folded {name}"
        rows += [Job(command, name, perf_script(name)), Job(command, name, samply(name))]
        if "dwarf" in name:
            peer = perf_script(name, "--no-inline")
            rows.append(Job(f"perf2folded --no-inline {name}", name, peer))
        if name.startswith("c-"):
            rows.append(Job(f"cat {name} | perf2folded", name, same_as=command))
            rows.append(Job(f"perf2folded --by-time auto --by-thread {name}", name))
            rows.append(Job(f"perf2folded --lines {name}", name))
            rows.append(beside("folded2svg", name, "folded2svg --no-time"))
    return rows
