"""The class list."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from autograde.errors import UserError
from autograde.intake.gradebooks import as_gradebook
from autograde.intake.matching import names, pair
from autograde.intake.names import folded, free_id, letters, tidied
from autograde.intake.records import Student
from autograde.intake.table import Table, read_table

ID_TITLES = (
    *("student id", "id", "username", "user name", "login", "login id", "user id", "user", "sid"),
    *("netid", "id number", "student number", "OrgDefinedId", "SIS User ID", "학번"),
    "canvas user id",
)
NAME_TITLES = ("name", "full name", "student name", "이름", "성명")
FIRST_NAME_TITLES = ("first name", "given name", "first")
LAST_NAME_TITLES = ("last name", "surname", "family name", "last")
EMAIL_TITLES = ("email", "email address", "이메일")
TEAM_TITLES = ("team", "team name", "group name", "group")


def read_roster(path: Path) -> tuple[Student, ...]:
    """Read a list of students, a Canvas gradebook or a Moodle worksheet."""
    table = read_table(
        path,
        lambda table: as_gradebook(table) or _is_list(table),
        "a roster: it needs a header row with a column called student, id, name or email",
    )
    if book := as_gradebook(table):
        students = [s for s in book.students.values() if letters(s.name) != "studenttest"]
        if book.platform == "moodle":  # whose participant number is no id for the term
            students = [replace(s, id="_".join(s.name.split())) for s in students]
    else:
        students = _listed(table)
    if not students:
        raise UserError(f"{path} lists no students.")
    return tuple(dict.fromkeys(students))


def _is_list(table: Table) -> bool:
    titles = ("student", *ID_TITLES, *NAME_TITLES, *LAST_NAME_TITLES, *EMAIL_TITLES)
    return table.column(*titles) is not None


def _listed(table: Table) -> list[Student]:
    ids = [column for title in ID_TITLES if (column := table.column(title)) is not None]
    name, email = table.column(*NAME_TITLES), table.column(*EMAIL_TITLES)
    first, last = table.column(*FIRST_NAME_TITLES), table.column(*LAST_NAME_TITLES)
    team = table.column(*TEAM_TITLES)
    # "student" is the id, as in grades.csv, unless it is the only column that can be the name.
    if (student := table.column("student")) is not None:
        if ids and name is None and last is None:
            name = student
        else:
            ids.insert(0, student)
    students = []
    seen: dict[str, tuple[int, Student]] = {}
    for row in table.rows:
        full = tidied(row[name] or f"{row[first]} {row[last]}")
        aliases = tuple(row.id(column) for column in ids if row[column])
        if key := next(filter(letters, (*aliases, row[email], full)), ""):
            students.append(Student(key, full, row[email], aliases, tidied(row[team])))
            line, earlier = seen.setdefault(key, (row.line, students[-1]))
            if earlier != students[-1]:
                raise UserError(f"{table.path}: lines {line} and {row.line} share the id {key!r}.")
    return students


def enrol(roster: Iterable[Student], senders: Iterable[Student]) -> dict[str, Student]:
    """The whole class by id: all who handed in, named from the roster, and the roster's rest.

    Store the roster and the receipts, not this: a student's id is only settled by their first
    hand-in.
    """
    everyone = {student.id: student for student in senders}
    ours, listed = list(everyone.values()), list(roster)
    pairs = pair(ours, listed)
    for i, j in pairs.items():
        everyone[ours[i].id] = ours[i].updated(listed[j])

    paired = set(pairs.values())
    rest = [student for j, student in enumerate(listed) if j not in paired]
    # Namesakes cannot be paired, but if as many handed in as are listed then none is missing.
    present = Counter(key for i, s in enumerate(ours) if i not in pairs for key in names(s))
    wanted = Counter(key for student in rest for key in names(student))
    taken = set(map(folded, everyone))
    for student in rest:
        if not any(present[key] >= wanted[key] for key in names(student)):
            free = free_id(student.id, taken)
            taken.add(folded(free))
            everyone[free] = replace(student, id=free)
    return dict(sorted(everyone.items()))
