"""Fill in the instructor's own Canvas gradebook or Moodle worksheet."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from autograde.lms.records import Receipt


@dataclass(frozen=True)
class Grade:
    """A row of grades.csv that has a hand-in behind it (so never a `missing` one)."""

    receipt: Receipt
    status: str
    score: float | None  # after the late penalty
    max_score: float
    problem: str = ""  # set it to hold the grade back, as for a mark out of range


@dataclass(frozen=True)
class Export:
    """What an export did. Everything but `filled` is lines to show the instructor."""

    filled: int
    columns: tuple[str, ...]  # which lesson went where
    held_back: tuple[str, ...]  # not final, or excused
    not_in_file: tuple[str, ...]  # graded here, with no row there
    without_work: tuple[str, ...]  # a row there, with no work here


def fill_gradebook(
    source: Path,
    output: Path,
    grades: Iterable[Grade],
    titles: Mapping[str, str],
    *,
    lesson: str | None = None,
    column: str | None = None,
) -> Export:
    """Copy `source` to `output` with the final grades in. `titles` maps lesson names to titles.

    `lesson` and `column` are the CLI's --lesson and --column, which error messages name.
    """
    raise NotImplementedError
