"""A lesson's text, expanded into an nbgrader source notebook. docs/authors.md gives the format."""

import ast
import inspect
import re
from collections.abc import Iterator
from typing import Any

import jupytext
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograde.build.given import PRACTICE, SHAPES
from autograde.build.quiz import unfolding_choices
from autograde.errors import UserError
from autograde.exercises import exercises_of, topic_of
from autograde.exercises.entry import Exercise
from autograde.paths import LESSON_TEXTS

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def compose(name: str) -> NotebookNode:
    text = jupytext.reads((LESSON_TEXTS / f"{name}.md").read_text("utf-8"), "md:myst")
    unplaced = {exercise.name: exercise for exercise in exercises_of(name)}
    cells = [new for cell in text.cells for new in _expand(cell, name, unplaced)]
    if unplaced:
        raise UserError(f"{name}.md has no `%exercise {next(iter(unplaced))}` cell.")
    for number, cell in enumerate(cells):
        cell.id = cell.metadata.get("nbgrader", {}).get("grade_id", f"cell-{number}")
    metadata = {
        "course": {"lesson": name},
        "kernelspec": KERNEL,
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    return new_notebook(cells=cells, metadata=from_dict(metadata))


def _expand(
    cell: NotebookNode, lesson: str, unplaced: dict[str, Exercise]
) -> Iterator[NotebookNode]:
    if "written" in cell.metadata:
        points = cell.metadata["points"]
        marks = _nbgrader(cell.metadata["written"], grade=True, solution=True, points=points)
        yield new_markdown_cell(cell.source, metadata=marks)
    elif cell.cell_type == "markdown":
        # A cell for each section, so that sections fold, and a written question stands alone.
        sections = re.split(r"\n+(?=## )", cell.source)
        yield from (new_markdown_cell(unfolding_choices(section)) for section in sections)
    elif cell.source == "%setup":
        yield new_code_cell(_setup(lesson), metadata=_nbgrader("setup", locked=True))
    elif cell.source.startswith("%exercise "):
        name = cell.source.removeprefix("%exercise ")
        if name not in unplaced:
            raise UserError(f"{lesson}.md places {name} twice, or it has no entry.")
        yield from _exercise_cells(unplaced.pop(name), lesson)
    else:
        yield new_code_cell(cell.source, metadata=cell.metadata)


def _nbgrader(grade_id: str, **marks: Any) -> dict[str, Any]:
    unmarked = {"grade": False, "locked": False, "solution": False, "task": False}
    return {"nbgrader": {**unmarked, "grade_id": grade_id, "schema_version": 3, **marks}}


def _setup(lesson: str) -> str:
    own = [exercise.function for exercise in exercises_of(lesson)]
    given = [function.__name__ for function in PRACTICE if function not in own]
    return (
        "import numpy as np\n\n"
        "from coursekit import Choice, Player, Slider, data, explore, show\n"
        "from coursekit import check, hint, my, progress, ready\n"
        f"from coursekit.figures import {topic_of(lesson)} as figures\n"
        f"from coursekit.given import {', '.join(SHAPES)}"
        + f"\nfrom coursekit.given import {', '.join(given)}"
        * bool(given)
    )


def _exercise_cells(exercise: Exercise, lesson: str) -> Iterator[NotebookNode]:
    name, source = exercise.name, inspect.getsource(exercise.function)
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    lines, docstring_end = source.splitlines(), definition.body[0].end_lineno
    stub, body = lines[:docstring_end], lines[docstring_end:]
    answer = "\n".join([*stub, "    ### BEGIN SOLUTION", *body, "    ### END SOLUTION"])
    yield new_code_cell(answer, metadata=_nbgrader(name, solution=True))
    test = (
        f"check({name})\n"
        "### BEGIN HIDDEN TESTS\n"
        "from autograde.inprocess import hidden_test\n\n"
        f'hidden_test({name}, "{lesson}", "{name}")\n'
        "### END HIDDEN TESTS"
    )
    marks = _nbgrader(f"test_{name}", grade=True, locked=True, points=exercise.points)
    yield new_code_cell(test, metadata=marks)
