"""The student's code, cut down to what one exercise or test needs. All of it is plain data."""

from dataclasses import dataclass

from coursekit.checking.plain import record


@record
@dataclass(frozen=True)
class Step:
    """One top-level statement, and where it stands in the notebook."""

    cell: int
    line: int
    source: str
    defines: tuple[str, ...] = ()  # the exercises whose names it may bind


@record
@dataclass(frozen=True)
class Program:
    steps: tuple[Step, ...]
    exercises: tuple[str, ...]  # those that it uses, defined or not
    modules: tuple[tuple[str, str], ...] = ()  # the name and text of each made by %%writefile


@record
@dataclass(frozen=True)
class Answer:
    """`readings` are the ways in which the notebook may have been run; the best one counts.

    There are none if the exercise was not attempted, or is lost to `syntax_error`.
    """

    code: str
    readings: tuple[Program, ...] = ()
    syntax_error: str = ""


@record
@dataclass(frozen=True)
class Extraction:
    answers: dict[str, Answer]
    tests: tuple[tuple[Program, ...], ...]  # the readings for each of the instructor's tests
    repairs: tuple[str, ...]


@record
@dataclass(frozen=True)
class CellText:
    number: int  # counting from 1
    source: str
    grade_id: str
    is_code: bool
    is_edited: bool  # the lesson was not handed out with this text
