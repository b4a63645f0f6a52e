"""The hidden test for a plain nbgrader course, where it runs in the student's own kernel.

Nothing is confined there. A class directory uses the judge instead, and never runs this.
"""

import secrets
from collections.abc import Callable
from typing import Any

from autograde.exercises import exercises_of
from coursekit.checking import assess, attempt


def hidden_test(function: Callable[..., Any], lesson: str, name: str) -> float:
    """The points earned, as the plain float that nbgrader reads as partial credit."""
    exercise = next(exercise for exercise in exercises_of(lesson) if exercise.name == name)
    sheet = exercise.hidden_sheet(secrets.token_hex())
    return float(exercise.points * assess(sheet, attempt(function, sheet.calls)).share)
