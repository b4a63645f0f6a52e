"""One package a lesson, named as the lesson without its number, with one module an exercise."""

from importlib import import_module

from autograde.exercises.entry import Exercise


def topic_of(lesson: str) -> str:
    return lesson.partition("_")[2]


def exercises_of(lesson: str) -> tuple[Exercise, ...]:
    return import_module(f"{__name__}.{topic_of(lesson)}").EXERCISES
