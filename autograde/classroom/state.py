"""A class as one run sees it: its assignments, students and hand-ins, all in the gradebook."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from sqlite3 import Connection

from autograde.classroom.assignments import Assignment, load_assignment
from autograde.classroom.directory import ClassDirectory
from autograde.classroom.handins import HandIn, Key
from autograde.files import write_json
from autograde.gradebook.tables import open_gradebook, register
from autograde.intake.records import Student
from autograde.intake.roster import enrol

ROSTER_FILE = "roster.json"


@dataclass(frozen=True)
class ClassState:
    directory: ClassDirectory
    db: Connection
    assignments: dict[str, Assignment]
    students: dict[str, Student]
    has_roster: bool
    handins: dict[Key, HandIn]
    work: dict[Key, str]  # each hand-in's id in the gradebook


@contextmanager
def open_state(directory: ClassDirectory, handins: dict[Key, HandIn]) -> Iterator[ClassState]:
    roster = stored_roster(directory)
    lessons = sorted({lesson for _, lesson in handins})
    assignments = {name: load_assignment(directory, name) for name in lessons}
    students = enrol(roster, [handins[key].receipt for key in sorted(handins)])
    with open_gradebook(directory) as db:
        # The others get their ids with their first hand-in.
        active = [students[student] for student in sorted({student for student, _ in handins})]
        work = register(db, assignments.values(), active, handins)
        yield ClassState(directory, db, assignments, students, bool(roster), handins, work)


def stored_roster(directory: ClassDirectory) -> tuple[Student, ...]:
    rows = directory.load(ROSTER_FILE, [])
    return tuple(Student(**row | {"aliases": tuple(row["aliases"])}) for row in rows)


def store_roster(directory: ClassDirectory, roster: Iterable[Student]) -> None:
    write_json(directory.root / ROSTER_FILE, [asdict(student) for student in roster])
