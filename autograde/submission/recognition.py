"""Tell which lesson a notebook is from its content, whatever the file is called."""

import re
from collections import Counter
from functools import cache

from autograde.submission.notebook import Notebook

_DEFINED_OR_CHECKED = re.compile(r"(def |check\()[ \"']{0,9}(\w+)")


def recognise(notebook: Notebook) -> str | None:
    """The lesson with the most evidence in the notebook; None if there is none, or a tie."""
    found = _evidence(notebook)
    votes = Counter({name: len(found & signs) for name, signs in _signs_of_lessons().items()})
    (best, most), (_, second) = [*votes.most_common(2), ("", 0)][:2]
    return best if most > second else None


def _evidence(notebook: Notebook) -> set[tuple[str, str]]:
    found = {("cell", cell.grade_id) for cell in notebook.cells}
    for cell in notebook.cells:
        found.update(_DEFINED_OR_CHECKED.findall(cell.source))
    return found


@cache
def _signs_of_lessons() -> dict[str, set[tuple[str, str]]]:
    # Imported here because workers import this package, and must never hold the exercises.
    from autograde.lessons import lesson_names, load_lesson

    return {
        name: {
            (kind, exercise.name)
            for exercise in load_lesson(name).exercises
            for kind in ("cell", "def ", "check(")
        }
        for name in lesson_names()
    }
