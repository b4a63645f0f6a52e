"""Time the whole of `autograde grade` beside plain nbgrader, and print a Markdown table.

    python -m benchmarks.grading [--students 200] [--large 2000]

The work is simulated students' lesson 01 in a Canvas zip, saved with their plots, and no two files
with the same code. Our time is the whole command's, from no class directory to the feedback pages.
nbgrader's is the median from one finished notebook to the next, which leaves out its start-up
and any stall. Exits with 1 if a target is missed. Needs a Unix, and 4 GB of temporary space.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import time
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

from autograde.classroom.source import nbgrader_of, text_of
from autograde.demo import FIRST_USER_ID, canvas_gradebook, loop_for_ever, simulated_notebook
from autograde.lessons import load_lesson

LESSON = load_lesson("01_kmeans")
PLAIN_SAMPLE = 3
SPEED_TARGET, MEMORY_TARGET, OUTPUT_TARGET = 50, 500, 10
# nbgrader runs `alembic` by name.
ENV = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # of the largest process


def run(folder: Path, *commands: Sequence[object]) -> Run:
    """Run `python -m` with each command, all at once."""
    log = folder / "log"
    with log.open("w") as output:
        start = time.perf_counter()
        started = [
            subprocess.Popen(
                [sys.executable, "-m", *map(str, command)],
                cwd=folder,
                env=ENV,
                stdout=output,
                stderr=output,
            )
            for command in commands
        ]
        ends = [os.wait4(process.pid, 0) for process in started]
        seconds = time.perf_counter() - start
    if any(status for _, status, _ in ends):
        sys.exit(log.read_text())
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Run(seconds, max(usage.ru_maxrss for _, _, usage in ends) / unit)


def submission(number: int, loops: bool = False) -> str:
    notebook = simulated_notebook(LESSON, number)
    for cell in notebook["cells"]:
        if nbgrader_of(cell).get("solution"):  # so that no result could be reused
            cell["source"] = re.sub(r"(?m)^def .*:$", rf"\g<0>\n    me = {number}", text_of(cell))
    if loops:
        loop_for_ever(notebook["cells"])
    return json.dumps(notebook, indent=1)


def grade(folder: Path, size: int, looping: bool = False) -> Run:
    shutil.rmtree(folder / "class", ignore_errors=True)
    with zipfile.ZipFile(
        folder / "download.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for number in range(size):
            name = f"simulated_{FIRST_USER_ID + number}_{number + 1}_work.ipynb"
            archive.writestr(name, submission(number, looping and number % 10 == 5))
    return run(folder, ["autograde", "grade", "download.zip"])


def plain_nbgrader(folder: Path) -> tuple[float, float, float]:
    """Seconds a notebook for one process and for two, and seconds until the first is done."""
    name = f"{LESSON.name}/{LESSON.name}.ipynb"
    files = {f"submitted/{'ab'[n % 2]}{n}/{name}": submission(n) for n in range(2 * PLAIN_SAMPLE)}
    for path, text in {**files, f"source/{name}": LESSON.solved.read_text("utf-8")}.items():
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_text(text, "utf-8")
    run(folder, ["nbgrader", "generate_assignment", LESSON.name])

    def finishing_times(*groups: str) -> list[list[float]]:
        command = ["nbgrader", "autograde", LESSON.name, "--force", "--student"]
        run(folder, *([*command, f"{group}*"] for group in groups))
        found = (folder.glob(f"autograded/{group}*/{name}") for group in groups)
        return [sorted(path.stat().st_mtime for path in paths) for paths in found]

    def pace(times: list[list[float]]) -> float:
        return median_low(b - a for each in times for a, b in pairwise(each)) / len(times)

    start = time.time()
    alone = finishing_times("a")
    return pace(alone), pace(finishing_times("a", "b")), alone[0][0] - start


def row(case: str, seconds: float, count: int, plain: float | None = None) -> None:
    ratio = f"{plain * count / seconds:.1f}x" if plain else ""
    print(f"| {case} | {seconds:.1f} | {1000 * seconds / count:.1f} | {ratio} |", flush=True)


def main(folder: Path, size: int, large: int) -> list[str]:
    """Print the table, and return what was missed."""
    print("| Case | Seconds | ms a notebook | Against plain nbgrader |\n|---|--:|--:|--:|")
    plain, two_plain, first = plain_nbgrader(folder / "plain")
    row("Plain nbgrader, each further notebook", plain, 1)
    row("Two plain processes, each further notebook", two_plain, 1, plain)
    row("Plain nbgrader, one submission", first, 1)
    row("One submission", grade(folder, 1).seconds, 1, first)
    usual = grade(folder, size).seconds
    row(f"{size} submissions", usual, size, plain)
    row("The same, against two plain processes", usual, size, two_plain)
    row(
        "The same again, unchanged",
        run(folder, ["autograde", "grade", "download.zip"]).seconds,
        size,
    )
    half = size // 2
    row(f"{half}, a tenth looping for ever", grade(folder, half, looping=True).seconds, half, plain)
    big = grade(folder, large)
    row(f"{large:,} submissions (peak {big.megabytes:.0f} MB)", big.seconds, large, plain)

    (folder / "class" / "policy.toml").write_text("written_questions = false")  # changes every page
    (folder / "book.csv").write_text(canvas_gradebook(LESSON, large), newline="")
    report = run(folder, ["autograde", "refresh"]).seconds
    row(f"Report, tables and feedback for {large:,}", report, large)
    files = ["--into", "book.csv", "--output", "out.csv", "--feedback", "feedback.zip"]
    export = run(folder, ["autograde", "export", *files]).seconds
    row(f"Export with feedback zip for {large:,}", export, large)
    targets = {
        f"{SPEED_TARGET}x plain nbgrader": plain * size / usual >= SPEED_TARGET,
        "a flat time a notebook": big.seconds / large < 1.25 * usual / size,
        f"under {MEMORY_TARGET} MB": big.megabytes < MEMORY_TARGET,
        f"report and export under {OUTPUT_TARGET} s": max(report, export) < OUTPUT_TARGET,
    }
    return [target for target, met in targets.items() if not met]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--large", type=int, default=2000)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        missed = main(Path(scratch), options.students, options.large)
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}")
