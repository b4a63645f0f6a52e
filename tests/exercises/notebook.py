"""Answers as they live in a student's notebook, and the lessons' right answers and entries."""

import inspect
from functools import cache
from importlib import import_module

import pytest

from autograde.build.derive import source_names
from autograde.exercises import exercises_of, topic_of
from autograde.exercises.source import as_answer
from coursekit import given
from coursekit.checking import attempt, mark

every_exercise = pytest.mark.parametrize(
    ("lesson", "exercise"),
    [
        pytest.param(lesson, exercise, id=f"{lesson}-{exercise.name}")
        for lesson in source_names()
        for exercise in exercises_of(lesson)
    ],
)


def answers_module(lesson):
    return import_module(f"tests.exercises.answers.{topic_of(lesson)}")


def right_answers(lesson, exercise):
    """The functions named `<exercise>__<style>` in the lesson's module of answers."""
    found = vars(answers_module(lesson)).items()
    return {name: function for name, function in found if name.startswith(f"{exercise.name}__")}


@cache
def model_answers(lesson):
    source = "\n".join(inspect.getsource(exercise.function) for exercise in exercises_of(lesson))
    return compile(source, "<model answers>", "exec")


def typed_in(lesson, name, source):
    """The function that `source` defines, in a notebook whose other answers are right."""
    notebook = {**vars(given), "__name__": "__main__"}
    exec(model_answers(lesson), notebook)
    exec(source, notebook)
    return notebook[name]


def as_students(lesson, exercise, function):
    defined = {"np", "squared_distances", "standardize"} | {e.name for e in exercises_of(lesson)}
    return typed_in(lesson, exercise.name, as_answer(function, exercise.name, defined))


def verdict_on(sheet, function, **limits):
    return mark(sheet, attempt(function, sheet.calls, **limits))
