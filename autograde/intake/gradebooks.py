"""Recognise a Canvas gradebook or a Moodle worksheet: its students and its grade columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograde.errors import UserError
from autograde.intake.names import folded, letters, moodle_alias, tidied
from autograde.intake.records import Platform, Student
from autograde.intake.table import Row, Table

NUMBER = re.compile(r"-?(\d[\d.,' \u00a0\u202f]*)?\d([eE][-+]\d\d)?")
_ASSIGNMENT = re.compile(r"(?s)(.*)\((\d+)\)")
_PARTICIPANT = re.compile(r"(\D{2,}?)\s*(\d+)")


@dataclass(frozen=True)
class Gradebook:
    platform: Platform
    table: Table
    students: Mapping[Row, Student]  # a student's id is Canvas's ID or Moodle's participant number
    columns: Sequence[int]  # those that take grades
    maxima: Row | int | None  # Canvas has a row of them, and Moodle a column
    name: int | None = None  # a worksheet's column of names, which blind marking leaves out
    teams: Sequence[int] = ()  # those of a worksheet that may name each student's team

    def key(self, column: int) -> str:
        """What names this assignment in every export of it, even once it has a new title."""
        if self.platform == "moodle":
            return f"moodle {min(int(student.id) for student in self.students.values())}"
        title, number = title_and_id(self.table.header[column])
        return f"canvas {number or title}"

    def maximum(self, row: Row, column: int) -> float:
        if not isinstance(self.maxima, Row):
            text, line = row[self.maxima], row.line
        else:
            text, line = self.maxima[column], self.maxima.line
        place = f"{self.table.path}, line {line}: the maximum of {self.table.header[column]!r}"
        if self.maxima is None:
            raise UserError(f"{self.table.path} gives no maximum (Points Possible) to scale to.")
        if "\n" in text:
            raise UserError(
                f"{self.table.path} is graded on a scale ({', '.join(text.splitlines())}): "
                "set the assignment's grade type to Point, and download the worksheet again."
            )
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
            raise UserError(f"{place}, {text}, can be read two ways: write it as a whole number.")
        if (value := points_in(text)) is None or value <= 0:
            raise UserError(f"{place} is {text!r}: give the assignment points above 0 in the LMS.")
        return value

    def decimal_mark(self) -> str:
        """As in the maxima or the grades; a file of whole numbers goes by its separator."""
        columns = [self.maxima, *self.columns] if isinstance(self.maxima, int) else self.columns
        for text in (row[column] for row in self.table.rows for column in columns):
            if found := re.fullmatch(r"[\d.,]*([.,])(\d\d?|\d{4,})", text):
                return found[1]
        return "," if self.table.separator == ";" else "."


def as_gradebook(table: Table) -> Gradebook | None:
    return _canvas(table) or _moodle(table)


def title_and_id(heading: str) -> tuple[str, str]:
    """Of a Canvas column. One that the instructor added has no id yet."""
    found = _ASSIGNMENT.fullmatch(folded(heading).strip())
    return (found[1].strip(), found[2]) if found else (folded(heading), "")


def points_in(text: str) -> float | None:
    """The last point or comma is the decimal mark; any others group thousands."""
    if not NUMBER.fullmatch(text := folded(text)):
        return None
    return float(re.sub(r"[.,](?=.*[.,])|['\s]", "", text).replace(",", "."))


def _canvas(table: Table) -> Gradebook | None:
    key, name = table.column("ID"), table.column("Student", "Student Name")
    last, first = table.column("LastName"), table.column("FirstName")
    titles = table.header.cells
    columns = [i for i, title in enumerate(titles) if title_and_id(title)[1]]
    others = [table.column(title) for title in ("SIS User ID", "SIS Login ID", "Integration ID")]
    if key is None or (name is None and last is None) or not (columns or any(others)):
        return None
    students = {}
    for row in table.rows:
        if row[key]:
            full = row[name] or ", ".join(filter(None, (row[last], row[first])))
            aliases = tuple(filter(None, (row.id(column) for column in [key, *others])))
            email = next((alias for alias in aliases if "@" in alias), "")
            students[row] = Student(row.id(key), tidied(full), email, aliases)
    # The label "Points Possible" is translated in some accounts; its numbers are not.
    with_numbers = (
        row
        for row in table.rows
        if not row[key] and any(NUMBER.fullmatch(row[i]) for i in columns or range(len(titles)))
    )
    if maxima := next(with_numbers, None):
        added = (i for i, title in enumerate(titles) if title and NUMBER.fullmatch(maxima[i]))
        columns = [i for i in sorted({*columns, *added}) if letters(maxima[i]) != "readonly"]
    return Gradebook("canvas", table, students, columns, maxima)


def _moodle(table: Table) -> Gradebook | None:
    key = table.column("Identifier")
    grade, maximum = table.column("Grade"), table.column("Maximum Grade", "Scale")
    name, email = table.column("Full name"), table.column("Email address")
    team = table.column("Group")
    teams = [] if team is None else [team]
    if key is None or grade is None:
        key, maximum = 0, _translated_maximum(table)
        if maximum is None or _PARTICIPANT.fullmatch(table.header[key]):
            return None
        grade = maximum - 1
        name = 1 if _holds_names(table, grade) else None
        email = next((i for i in range(grade) if "@" in table.rows[0][i]), None)
        teams = [i for i in range(grade - 1, 1, -1) if i != email][:2]  # a marker may follow it
    students = {}
    for row in table.rows:
        if found := _PARTICIPANT.fullmatch(row[key]):
            full = tidied(row[name] or found[1])
            aliases = (moodle_alias(full, found[2]),)
            students[row] = Student(found[2], full, row[email], aliases, tidied(row[team]))
    return Gradebook("moodle", table, students, [grade], maximum, name, teams) if students else None


def _holds_names(table: Table, grade: int) -> bool:
    """Under blind marking the second column is the status, which most rows share with another."""
    return grade > 2 and 2 * len({row[1] for row in table.rows}) > len(table.rows)


def _translated_maximum(table: Table) -> int | None:
    """Whatever the language, a worksheet starts with "Participant 123", repeats one number (or
    scale) down its maximum's column, keeps the grade just before that, and ends with times."""
    rows = [row for row in table.rows if _PARTICIPANT.fullmatch(row[0])]
    width = len(table.header.cells)
    if not rows or rows[0] is not table.rows[0] or not table.header[0]:
        return None
    for column in range(width - 2, 1, -1):
        text = rows[0][column]
        grades = {row[column - 1] for row in rows} - {""}
        is_scale = "\n" in text and width - column > 3 and grades <= set(text.splitlines())
        if (
            (is_scale or all(map(NUMBER.fullmatch, {text, *grades})))
            and (not text.isdigit() or width - column > 3)
            and table.header[column]
            and all(row[column] == text for row in rows)
        ):
            return column
    return None
