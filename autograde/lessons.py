"""The built-in course, for the modules that do not yet take a course as an argument."""

from autograde.course import built_in_course
from autograde.lesson import Lesson as Lesson


def lesson_names() -> list[str]:
    return list(built_in_course().lessons)


def load_lesson(name: str) -> Lesson:
    return built_in_course().lesson(name)


def resolve_lesson(text: str) -> str:
    return load_lesson(text).name
