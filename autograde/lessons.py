"""The lessons as the grader sees them, read from the solved notebooks."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from autograde.errors import UserError
from autograde.exercises import exercises_of
from autograde.exercises.entry import Exercise
from autograde.paths import COURSE, SOLUTIONS


@dataclass(frozen=True)
class Question:
    """A written question, marked by hand."""

    name: str
    points: float
    prompt: str
    scheme: str


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    exercises: tuple[Exercise, ...]
    questions: tuple[Question, ...]
    master: Path  # the solved notebook
    release: Path  # the one that students get
    setup: str  # the source of the set-up cell


def lesson_names() -> list[str]:
    return [path.stem for path in sorted(SOLUTIONS.glob("[0-9][0-9]_*.ipynb"))]


def resolve_lesson(text: str, names: Sequence[str] = ()) -> str:
    """The name meant by "01_kmeans", "01", "1" or "kmeans"; by default, among the built lessons."""
    names = names or lesson_names()
    for name in names:
        if text.zfill(2) in (name, f"{name}.ipynb", *name.split("_", 1)):
            return name
    raise UserError(f"There is no lesson {text!r}. The lessons: {', '.join(names)}.")


@cache
def load_lesson(name: str) -> Lesson:
    name = resolve_lesson(name)
    master = SOLUTIONS / f"{name}.ipynb"
    cells = json.loads(master.read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    marks = [cell["metadata"].get("nbgrader", {}) for cell in cells]
    questions = tuple(
        Question(mark["grade_id"], mark["points"], prompt, scheme)
        for mark, prompt, scheme in zip(marks[1:], sources, sources[1:])
        if mark.get("grade") and mark.get("solution")
    )
    title = sources[0].partition("\n")[0].removeprefix("# ")
    setup = next(source for mark, source in zip(marks, sources) if mark.get("grade_id") == "setup")
    return Lesson(name, title, exercises_of(name), questions, master, COURSE / master.name, setup)
