"""What goes into the judge, and what comes out."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class InstructorTest:
    """A test cell that the instructor added to a lesson. `name` is its grade_id."""

    name: str
    source: str


@dataclass(frozen=True)
class Job:
    """One notebook to grade. `key` is the caller's own, and comes back on the result."""

    key: Hashable
    lesson: str
    notebook: bytes = field(repr=False)
    tests: tuple[InstructorTest, ...] = ()


class Outcome(StrEnum):
    """How an exercise ended."""

    PASSED = "passed"
    PARTIAL = "partial"  # only a named edge case is wrong
    WRONG = "wrong"
    NOT_ATTEMPTED = "not_attempted"
    ERROR = "error"  # an exception, or a syntax error
    FORBIDDEN = "forbidden"  # not written from scratch
    TIMEOUT = "timeout"
    CRASHED = "crashed"  # the process ended, or passed a limit other than time


@dataclass(frozen=True)
class ExerciseResult:
    """`message` and `example` are safe to show: nothing in them comes from the hidden run.

    `diagnosis` is the name of the known mistake that was recognised, or empty.
    """

    name: str
    score: float
    max_score: float
    outcome: Outcome
    diagnosis: str = ""
    message: str = ""
    example: str = ""
    code: str = ""


@dataclass(frozen=True)
class InstructorTestResult:
    """Passed means that the cell ran to its end."""

    name: str
    passed: bool


@dataclass(frozen=True)
class WrittenAnswer:
    """`text` is empty if there is no answer."""

    name: str
    text: str


@dataclass(frozen=True)
class Graded:
    """A result for every exercise, instructor's test and question, in the lesson's order."""

    key: Hashable
    exercises: tuple[ExerciseResult, ...]
    tests: tuple[InstructorTestResult, ...] = ()
    written: tuple[WrittenAnswer, ...] = ()
    repairs: tuple[str, ...] = ()


@dataclass(frozen=True)
class UnreadableFile:
    """The upload cannot be graded, and grading it again will not help."""

    key: Hashable
    cause: str


@dataclass(frozen=True)
class GraderFailure:
    """The fault is the grader's or the machine's: record no mark, and grade it again."""

    key: Hashable
    cause: str


Result = Graded | UnreadableFile | GraderFailure
