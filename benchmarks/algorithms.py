"""Time `reference` beside scikit-learn, SciPy and Surprise, and print Markdown tables.

    python -m benchmarks.algorithms [kmeans silhouette pca density threshold als memory]

Each time is the best wall time of several runs, with every library's default threads. Exits with 1
if a result is worse than the library's, or a target is missed.
"""

import sys
import time
from collections.abc import Callable, Iterable
from statistics import geometric_mean
from typing import TYPE_CHECKING, Any

from benchmarks import algorithms_memory

if TYPE_CHECKING:
    from benchmarks.algorithms_cases import Race

MEAN_TARGET, WORST_TARGET, MEMORY_TARGET = 2.0, 0.7, 500
WANTED_RUNS, MIN_SECONDS, MAX_SECONDS = 3, 0.5, 4


def best_time(run: Callable[[], Any]) -> tuple[float, Any]:
    time.sleep(0.2)  # let the other library's threads stop spinning
    times: list[float] = []
    while sum(times) < (MAX_SECONDS if len(times) < WANTED_RUNS else MIN_SECONDS):
        start = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - start)
    return min(times), result


def report_speed(races: Iterable["Race"]) -> list[str]:
    """Print a row a race, and return what was missed."""
    print("| Case | reference (ms) | Library (ms) | Speed-up | Quality: reference, library |")
    print("|---|--:|--:|--:|---|")
    ratios, missed = [], []
    for race in races:
        our_time, our_result = best_time(race.ours.run)
        their_time, their_result = best_time(race.theirs.run)
        ours, theirs = race.ours.quality(our_result), race.theirs.quality(their_result)
        ratios.append(their_time / our_time)
        print(
            f"| {race.name} | {our_time * 1e3:,.2f} | {their_time * 1e3:,.2f} "
            f"| {ratios[-1]:.1f}x | {race.measure} {ours:.6g}, {theirs:.6g} |",
            flush=True,
        )
        worse_by = race.better * (theirs - ours) if race.better else abs(theirs - ours)
        if not worse_by <= race.tolerance * abs(theirs):
            missed.append(f"{race.name}: a worse result")
        if ratios[-1] < WORST_TARGET:
            missed.append(f"{race.name}: under {WORST_TARGET}x")
    mean = geometric_mean(ratios)
    print(f"\nGeometric mean of {len(ratios)} cases: {mean:.1f}x. Worst: {min(ratios):.1f}x.\n")
    if mean < MEAN_TARGET:
        missed.append(f"geometric mean under {MEAN_TARGET}x")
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


def main(chosen: list[str]) -> str | None:
    # Imported here, so that the processes that measure memory do not load the other libraries.
    from benchmarks.algorithms_cases import FAMILIES

    known = [*FAMILIES, "memory"]
    if not set(chosen) <= set(known):
        return f"Choose from: {' '.join(known)}"
    chosen, missed = chosen or known, []
    if families := [FAMILIES[name] for name in chosen if name in FAMILIES]:
        missed += report_speed(race for family in families for race in family())
    if "memory" in chosen:
        missed += report_memory()
    return "\n".join(f"Missed: {line}" for line in missed) or None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
