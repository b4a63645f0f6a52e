"""The class list."""

from collections.abc import Iterable
from pathlib import Path

from autograde.lms.records import Receipt, Student


def read_roster(path: Path) -> tuple[Student, ...]:
    """Read a list of students, a Canvas gradebook or a Moodle worksheet."""
    raise NotImplementedError


def enrol(roster: Iterable[Student], receipts: Iterable[Receipt]) -> dict[str, Student]:
    """The whole class by id: all who handed in, named from the roster, and the roster's rest.

    Whoever has no receipt for a lesson is `missing`. Store the roster and the receipts, not this:
    a student's id is only settled by their first hand-in.
    """
    raise NotImplementedError
