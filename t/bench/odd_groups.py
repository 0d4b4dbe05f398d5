"""Measure how often folded-groups is right about whether anything stands out, on simulated input.

Samples are drawn from the stacks of a recorded compiler. A stall is 300 ms of one new function.
In a fleet, each host's mix of work also varies, and two hosts (one of three) spend more in one
function.
"""

import argparse
import itertools
import random
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import recorded

PLANTED = "main;serve;planted"
Maker = Callable[[random.Random, bool], Iterator[str]]


def read_stacks() -> tuple[list[str], list[float]]:
    command = ["pprof2folded", "--type", "samples", str(recorded.COMPILER)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    pairs = [line.rpartition(" ") for line in lines if not line.startswith("# ")]
    return [stack for stack, _, _ in pairs], [float(weight) for _, _, weight in pairs]


STACKS, WEIGHTS = read_stacks()


def recording(
    seconds: int, rate: int, step: float, jitter: float, rng: random.Random, is_odd: bool
) -> Iterator[str]:
    """With `jitter`, samples differ in weight, as those of a cycle counter do."""
    stall = rng.uniform(0.1, 0.8) * seconds
    for i, stack in enumerate(rng.choices(STACKS, WEIGHTS, k=seconds * rate)):
        time = i / rate
        stack = PLANTED if is_odd and stall <= time < stall + 0.3 else stack
        weight = round(1e6 * rng.uniform(1 - jitter, 1 + jitter))
        yield f"time={time // step * step:.2f}s;{stack} {weight}\n"


def fleet(
    hosts: int, spread: float, points: float, rng: random.Random, is_odd: bool
) -> Iterator[str]:
    """Hosts differ in traffic, and in their mix of work by the first four frames."""
    kinds = [stack.split(";")[:4][-1] for stack in STACKS]
    for host in range(hosts):
        factors = {kind: rng.lognormvariate(0, spread) for kind in sorted(set(kinds))}
        sums = list(itertools.accumulate(w * factors[kind] for w, kind in zip(WEIGHTS, kinds)))
        count = int(2000 * rng.lognormvariate(0, 0.5))
        samples = Counter(rng.choices(STACKS, cum_weights=sums, k=count))
        share = 0.05 + (points / 100 if is_odd and host < min(2, hosts // 3) else 0)
        samples[PLANTED] = round(count * share / (1 - share) + rng.gauss(0, (count * share) ** 0.5))
        yield from (f"web{host};{stack} {weight}\n" for stack, weight in samples.items())


CASES: dict[str, Maker] = {
    "6 s at 99 Hz": partial(recording, 6, 99, 0.05, 0),
    "6 s at 997 Hz": partial(recording, 6, 997, 0.05, 0),
    "60 s at 99 Hz": partial(recording, 60, 99, 0.5, 0),
    "6 s at 99 Hz, weights that vary": partial(recording, 6, 99, 0.05, 0.3),
    "60 s at 99 Hz, weights that vary": partial(recording, 60, 99, 0.5, 0.3),
    "40 hosts that vary by 5%, +14 points": partial(fleet, 40, 0.05, 14),
    "40 hosts that vary by 5%, +5 points": partial(fleet, 40, 0.05, 5),
    "40 hosts that vary by 20%, +14 points": partial(fleet, 40, 0.2, 14),
    "8 hosts that vary by 5%, +14 points": partial(fleet, 8, 0.05, 14),
    "3 hosts that vary by 5%, +14 points": partial(fleet, 3, 0.05, 14),
}


def verdict(lines: Iterator[str]) -> str:
    command = ["folded-groups", "--format=text", "-n", "1"]
    done = subprocess.run(command, input="".join(lines), capture_output=True, text=True, check=True)
    return done.stdout.partition("\n")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=100, help="of each kind (default: 100)")
    parser.add_argument("--seed", type=int, default=1, help="for other samples (default: 1)")
    arguments = parser.parse_args()
    print("| input | false alarms | found and named |\n|---|--:|--:|")
    for name, make in CASES.items():
        rng, draws = random.Random(arguments.seed), range(arguments.draws)
        alarms = sum(not verdict(make(rng, False)).startswith("Nothing") for _ in draws)
        found = sum(verdict(make(rng, True)).endswith("out most, in planted.") for _ in draws)
        print(f"| {name} | {alarms / len(draws):.0%} | {found / len(draws):.0%} |", flush=True)


if __name__ == "__main__":
    main()
