"""Take in a download: the latest attempt of each student at each lesson."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autograde.lms.records import Receipt, Student


@dataclass(frozen=True)
class Upload:
    """The file to grade. If `problem` is set it is `unreadable` for that cause: skip the judge."""

    receipt: Receipt
    read: Callable[[], bytes]  # b"" if the file itself was refused
    problem: str = ""
    notes: tuple[str, ...] = ()  # choices made on the student's behalf, for grades.csv


@dataclass(frozen=True)
class Unused:
    """A file that was not graded."""

    path: str
    reason: str
    student: str = ""  # an id, if the file is known to be someone's
    routine: bool = False  # receipts, system files and earlier attempts need nobody's attention


@dataclass(frozen=True)
class Intake:
    platform: str
    uploads: tuple[Upload, ...]
    unused: tuple[Unused, ...]


@contextmanager
def take_in(
    path: Path,
    *,
    known: Iterable[Receipt] = (),
    roster: Iterable[Student] = (),
    lesson: str | None = None,
) -> Iterator[Intake]:
    """Open a zip, a folder or one notebook, and write nothing. `Upload.read` works until exit.

    `known` holds the class's earlier receipts, which keep ids stable through a term.
    `lesson` is where uploads go whose content does not tell their lesson.
    """
    raise NotImplementedError
