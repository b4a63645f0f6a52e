"""Tell which lesson a notebook is from its content, whatever the file is called."""

import re
from collections import Counter
from functools import cache

from autograde.paths import COURSE
from autograde.submission.layout import essence
from autograde.submission.notebook import Notebook, read_notebook


def recognise(notebook: Notebook) -> str | None:
    """The lesson with the most evidence in the notebook; None if there is none.

    An exercise counts once for its answer cell, once for its definition and once for its check.
    A tie goes to the later lesson, into which students paste their earlier answers.
    """
    lesson_of = _lessons_of_exercises()
    pattern = re.compile(rf"""(def |check\()[ "']{{0,9}}({"|".join(lesson_of)})\b""")
    found = {("cell", cell.grade_id) for cell in notebook.cells if cell.grade_id in lesson_of}
    for cell in notebook.cells:
        found.update((match[1], match[2]) for match in pattern.finditer(cell.source))
    votes = Counter(lesson_of[exercise] for _, exercise in found)
    return max(votes, key=lambda lesson: (votes[lesson], lesson), default=None)


def is_untouched(notebook: Notebook, lesson: str) -> bool:
    """Whether every cell is as it was handed out, or empty."""
    return all(essence(cell.source) in _handed_out(lesson) for cell in notebook.cells)


@cache
def _handed_out(lesson: str) -> set[str]:
    release = read_notebook((COURSE / f"{lesson}.ipynb").read_bytes())
    return {"", *(essence(cell.source) for cell in release.cells)}


@cache
def _lessons_of_exercises() -> dict[str, str]:
    """Read from the notebooks, which is far quicker than importing every lesson's exercises."""
    return {
        cell.grade_id.removeprefix("test_"): path.stem
        for path in COURSE.glob("[0-9][0-9]_*.ipynb")
        for cell in read_notebook(path.read_bytes()).cells
        if cell.grade_id.startswith("test_")
    }
