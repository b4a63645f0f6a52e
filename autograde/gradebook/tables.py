"""Open nbgrader's gradebook, and enter the lessons' cells, the students and their hand-ins.

nbgrader's own API commits cell by cell and refuses new cells once anyone is graded; plain SQL on
its tables does neither.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection
from uuid import uuid4

from autograde.classroom.assignments import Assignment
from autograde.classroom.directory import ClassDirectory
from autograde.classroom.handins import HandIn, Key
from autograde.classroom.source import Json, nbgrader_of, text_of
from autograde.errors import UserError
from autograde.files import digest
from autograde.intake.records import Student

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# For each type of cell: the table of such cells, and that of each student's entry for one.
_TABLES = {"GradeCell": ("grade_cells", "grade"), "SolutionCell": ("solution_cells", "comment")}
# formgrader puts names into its pages as they are.
_INERT = str.maketrans('<>&"', "‹›＆”")


@contextmanager
def open_gradebook(directory: ClassDirectory) -> Iterator[Connection]:
    path = directory.root / "gradebook.db"
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
            db.create_function("new_id", 0, lambda: uuid4().hex)
            if not db.execute("PRAGMA table_info(autograde_result)").fetchall():
                schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
                db.executescript(f"BEGIN; {schema} COMMIT;")
            yield db
    except sqlite3.DatabaseError as error:
        raise UserError(f"Cannot use {path}: {error}.") from error


@contextmanager
def transaction(db: Connection) -> Iterator[None]:
    """Takes the write lock at once, so that no mark is made between a read and a write."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def register(
    db: Connection,
    assignments: Iterable[Assignment],
    students: Iterable[Student],
    handins: Mapping[Key, HandIn],
) -> dict[Key, str]:
    """Make every row that formgrader expects. Returns each hand-in's submitted_notebook id."""
    with transaction(db):
        db.executemany(
            """INSERT INTO student (id, first_name, last_name, email) VALUES (?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET first_name = coalesce(excluded.first_name, first_name),
                last_name = coalesce(excluded.last_name, last_name),
                email = coalesce(excluded.email, email)""",
            map(_student_row, students),
        )
        for assignment in assignments:
            name = assignment.lesson.name
            notebook = _enter_notebook(db, name)
            _enter_cells(db, notebook, assignment)
            times = {key[0]: handin.timestamp for key, handin in handins.items() if key[1] == name}
            _enter_handins(db, notebook, times)
        rows = db.execute(
            """SELECT student_id, notebook.name, work.id FROM submitted_notebook work
            JOIN submitted_assignment ON submitted_assignment.id = work.assignment_id
            JOIN notebook ON notebook.id = work.notebook_id"""
        )
        return {(student, lesson): work for student, lesson, work in rows}


def _student_row(student: Student) -> tuple[str | None, ...]:
    last, comma, first = student.name.partition(",")
    if not comma:
        first, _, last = student.name.rpartition(" ")
    texts = (text.strip().translate(_INERT) or None for text in (first, last, student.email))
    return student.id, *texts


def _enter_notebook(db: Connection, name: str) -> str:
    db.execute(
        "INSERT OR IGNORE INTO assignment VALUES (new_id(), ?, NULL, 'default_course')", [name]
    )
    [assignment] = db.execute("SELECT id FROM assignment WHERE name = ?", [name]).fetchone()
    db.execute(
        "INSERT OR IGNORE INTO notebook VALUES (new_id(), ?, ?, ?)",
        [name, assignment, json.dumps(KERNEL)],
    )
    query = "SELECT id FROM notebook WHERE name = ? AND assignment_id = ?"
    return db.execute(query, [name, assignment]).fetchone()[0]


def _enter_cells(db: Connection, notebook: str, assignment: Assignment) -> None:
    wanted = {
        (nbgrader_of(cell)["grade_id"], kind): cell
        for cell in assignment.cells
        for kind, flag in [("GradeCell", "grade"), ("SolutionCell", "solution")]
        if nbgrader_of(cell).get(flag)
    }
    rows = db.execute("SELECT name, type, id FROM base_cell WHERE notebook_id = ?", [notebook])
    held = {(name, kind): cell_id for name, kind, cell_id in rows}
    for name, kind in held.keys() - wanted.keys():
        _shelve(db, held[name, kind], kind)
    for (name, kind), cell in wanted.items():
        if (name, kind) not in held:
            _add_cell(db, notebook, name, kind, cell)
        elif kind == "GradeCell":
            _set_points(db, held[name, kind], nbgrader_of(cell)["points"])
    db.execute("DELETE FROM source_cell WHERE notebook_id = ?", [notebook])
    for cell in assignment.cells:
        marks = nbgrader_of(cell)
        row = [marks["grade_id"], cell["cell_type"], not marks.get("solution"), text_of(cell)]
        db.execute(
            "INSERT INTO source_cell VALUES (new_id(), ?, ?, ?, ?, NULL, ?)", [*row, notebook]
        )


def _add_cell(db: Connection, notebook: str, name: str, kind: str, cell: Json) -> None:
    cell_id = digest(f"{notebook}/{name}/{kind}")  # the same if the cell comes back
    db.execute("INSERT INTO base_cell VALUES (?, ?, ?, ?)", [cell_id, name, notebook, kind])
    if kind == "GradeCell":
        row = [cell_id, nbgrader_of(cell)["points"], cell["cell_type"]]
        db.execute("INSERT INTO grade_cells VALUES (?, ?, ?)", row)
    else:
        db.execute("INSERT INTO solution_cells VALUES (?)", [cell_id])
    entries = _TABLES[kind][1]
    _move(db, cell_id, f"autograde_shelved_{entries}", entries)


def _shelve(db: Connection, cell_id: str, kind: str) -> None:
    cells, entries = _TABLES[kind]
    _move(db, cell_id, entries, f"autograde_shelved_{entries}")
    for table in (cells, "base_cell"):
        db.execute(f"DELETE FROM {table} WHERE id = ?", [cell_id])


def _move(db: Connection, cell_id: str, source: str, target: str) -> None:
    db.execute(f"INSERT INTO {target} SELECT * FROM {source} WHERE cell_id = ?", [cell_id])
    db.execute(f"DELETE FROM {source} WHERE cell_id = ?", [cell_id])


def _set_points(db: Connection, cell_id: str, points: float) -> None:
    """A mark keeps its share: 2 of 2 becomes 5 of 5."""
    [before] = db.execute("SELECT max_score FROM grade_cells WHERE id = ?", [cell_id]).fetchone()
    if before and points and before != points:
        db.execute(
            "UPDATE grade SET manual_score = round(manual_score * ? / ?, 9) WHERE cell_id = ?",
            [points, before, cell_id],
        )
    db.execute("UPDATE grade_cells SET max_score = ? WHERE id = ?", [points, cell_id])


def _enter_handins(db: Connection, notebook: str, times: Mapping[str, str | None]) -> None:
    db.executemany(
        """INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp)
        SELECT new_id(), assignment_id, ?, ? FROM notebook WHERE id = ?
        ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = excluded.timestamp""",
        [(student, time, notebook) for student, time in times.items()],
    )
    db.execute(
        """INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged)
        SELECT new_id(), submitted_assignment.id, notebook.id, 0
        FROM submitted_assignment JOIN notebook USING (assignment_id) WHERE notebook.id = ?""",
        [notebook],
    )
    for kind, table, blanks in [
        ("GradeCell", "grade", "NULL, NULL, NULL, 1"),
        ("SolutionCell", "comment", "NULL, NULL"),
    ]:
        db.execute(
            f"""INSERT INTO {table} SELECT new_id(), work.id, cell.id, {blanks}
            FROM submitted_notebook work JOIN base_cell cell USING (notebook_id)
            WHERE cell.notebook_id = ? AND type = ? AND NOT EXISTS
                (SELECT * FROM {table} WHERE cell_id = cell.id AND notebook_id = work.id)""",
            [notebook, kind],
        )
