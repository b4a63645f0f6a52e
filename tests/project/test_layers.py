"""Imports run one way, so that a copy of course/ works alone and holds no answers."""

import ast
import inspect
from pathlib import Path

import pytest

import reference
from autograde.paths import BUILT_IN, COURSEKIT
from tests.exercises.notebook import every_lesson

REFERENCE = Path(reference.__file__).parent


def imported_packages(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        (COURSEKIT, {"reference", "autograde"}),
        (REFERENCE, {"coursekit", "autograde", "sklearn"}),
        (BUILT_IN / "autograde", {"reference"}),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    assert not forbidden & set(imported_packages(folder))


@every_lesson
def test_a_model_answer_uses_only_what_a_student_has(lesson):
    available = {"np", "squared_distances", "standardize"}
    for exercise in lesson.exercises:
        names = ast.walk(ast.parse(inspect.getsource(exercise.function)))
        used = {node.id for node in names if isinstance(node, ast.Name)}
        from_module = used & set(exercise.function.__globals__) - set(vars(reference.notation))
        assert from_module <= available, exercise.name
        available.add(exercise.name)
