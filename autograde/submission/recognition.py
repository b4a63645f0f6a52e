"""Tell which lesson a notebook is from its content, whatever the file is called."""

import re
from collections import Counter
from functools import cache

from autograde.course import built_in_course
from autograde.submission.notebook import Notebook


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
    sources = (cell.source for cell in notebook.cells if cell.source.strip())
    return all(map(built_in_course().lessons[lesson].was_handed_out, sources))


@cache
def _lessons_of_exercises() -> dict[str, str]:
    lessons = built_in_course().lessons.values()
    return {name: lesson.name for lesson in lessons for name in lesson.exercise_names}
