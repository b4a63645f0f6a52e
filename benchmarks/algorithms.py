"""Time `reference` beside scikit-learn, SciPy and Surprise, and print Markdown tables.

    python -m benchmarks.algorithms [--seed N] [--one-thread] [kmeans silhouette pca ... memory]

The seed draws the shapes and the data. Each time is the best wall time of several runs, with every
library's default threads. Exits with 1 if a result is worse than the library's, or a target is
missed.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterable
from statistics import geometric_mean
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import algorithms_memory

if TYPE_CHECKING:
    from benchmarks.algorithms_cases import Race

MEAN_TARGET, WORST_TARGET, MEMORY_TARGET = 2.0, 1.0, 500
WANTED_RUNS, MIN_SECONDS, MAX_SECONDS = 3, 0.15, 1.0
DRAWS = 2  # of each kind of case


Clock = Callable[[], float]


def best_time(run: Callable[[], Any], clock: Clock) -> tuple[float, Any]:
    time.sleep(0.12)  # let the other library's threads stop spinning
    times: list[float] = []
    while sum(times) < (MAX_SECONDS if len(times) < WANTED_RUNS else MIN_SECONDS):
        start = clock()
        result = run()
        times.append(clock() - start)
    return min(times), result


def run_races(races: Iterable["Race"], clock: Clock) -> tuple[list[float], list[str]]:
    """Print a row a race. Returns the speed-ups, and what was missed."""
    ratios, missed = [], []
    for race in races:
        our_time, our_result = best_time(race.ours.run, clock)
        their_time, their_result = best_time(race.theirs.run, clock)
        ours, theirs = race.ours.quality(our_result), race.theirs.quality(their_result)
        ratios.append(their_time / our_time)
        print(
            f"| {race.name} | {our_time * 1e3:,.2f} | {their_time * 1e3:,.2f} "
            f"| {ratios[-1]:.2f}x | {race.measure} {ours:.6g}, {theirs:.6g} |",
            flush=True,
        )
        worse_by = race.better * (theirs - ours) if race.better else abs(theirs - ours)
        if not worse_by <= race.tolerance * abs(theirs):
            missed.append(f"{race.name}: a worse result")
        if ratios[-1] < WORST_TARGET:
            missed.append(f"{race.name}: slower than the library")
    return ratios, missed


def report_speed(families: dict[str, Iterable["Race"]], clock: Clock) -> list[str]:
    print("| Case | reference (ms) | Library (ms) | Speed-up | Quality: reference, library |")
    print("|---|--:|--:|--:|---|")
    ratios, missed = {}, []
    for name, races in families.items():
        ratios[name], more = run_races(races, clock)
        missed += more
    # ALS races a different algorithm, so it says nothing about the speed of the code.
    if alike := [ratio for name in ratios if name != "als" for ratio in ratios[name]]:
        ratios["all but als"] = alike
        if geometric_mean(alike) < MEAN_TARGET:
            missed.append(f"geometric mean under {MEAN_TARGET}x")
    print("\n| Family | Cases | Geometric mean | Worst |\n|---|--:|--:|--:|")
    for name, found in ratios.items():
        print(f"| {name} | {len(found)} | {geometric_mean(found):.2f}x | {min(found):.2f}x |")
    print()
    return missed


def report_memory() -> list[str]:
    print("| Case | Peak memory (MB) | Time (s) |\n|---|--:|--:|")
    missed = []
    for name in algorithms_memory.JOBS:
        megabytes, seconds = algorithms_memory.measure(name)
        print(f"| {name} | {megabytes:.0f} | {seconds:.1f} |", flush=True)
        if megabytes > MEMORY_TARGET:
            missed.append(f"{name}: over {MEMORY_TARGET} MB")
    return missed


def main() -> str | None:
    # Imported here, so that the processes that measure memory do not load the other libraries.
    from benchmarks.algorithms_cases import FAMILIES

    known = [*FAMILIES, "memory"]
    parser = argparse.ArgumentParser(description="Time `reference` beside the usual libraries.")
    parser.add_argument("parts", nargs="*", help=f"any of: {' '.join(known)}")
    parser.add_argument("--seed", type=int, default=0, help="draws the shapes and the data")
    parser.add_argument("--one-thread", action="store_true", help="CPU time, for a busy machine")
    arguments = parser.parse_args()
    chosen, missed = arguments.parts or known, []
    if not set(chosen) <= set(known):
        parser.error(f"choose from: {' '.join(known)}")

    def draws(name: str) -> Iterable["Race"]:
        rng = np.random.default_rng([arguments.seed, known.index(name)])
        for _ in range(1 if name == "als" else DRAWS):
            yield from FAMILIES[name](rng)

    if families := {name: draws(name) for name in chosen if name in FAMILIES}:
        clock = time.process_time if arguments.one_thread else time.perf_counter
        with threadpool_limits(1 if arguments.one_thread else None):
            missed += report_speed(families, clock)
    if "memory" in chosen:
        missed += report_memory()
    return "\n".join(f"Missed: {line}" for line in missed) or None


if __name__ == "__main__":
    sys.exit(main())
