"""Fill in the instructor's own Canvas gradebook or Moodle worksheet."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograde.errors import UserError
from autograde.export.columns import choose_columns
from autograde.files import write
from autograde.intake.gradebooks import Gradebook, as_gradebook
from autograde.intake.matching import pair
from autograde.intake.names import words
from autograde.intake.records import Receipt, Student
from autograde.intake.table import Row, read_table
from autograde.pages.spreadsheet import number

LEFT_ALONE = ("EX", "EXCUSED", "N/A")
_NOT_FINAL = {"needs_marking": "written answers await marking", "unreadable": "unreadable file"}


@dataclass(frozen=True)
class Grade:
    """A row of grades.csv that has a hand-in behind it (so never a `missing` one)."""

    receipt: Receipt
    status: str
    score: float | None  # after the late penalty
    max_score: float
    problem: str = ""  # set it to hold the grade back, as for a mark out of range

    @property
    def objection(self) -> str:
        """Why this grade is not final; empty if it is."""
        if self.problem or self.status != "graded":
            return self.problem or _NOT_FINAL.get(self.status, self.status)
        if self.score is None or not 0 <= self.score < math.inf or not self.max_score:
            return f"{self.score} of {number(self.max_score)} cannot be scaled to the column"
        return ""


@dataclass(frozen=True)
class Export:
    """What an export did. Everything but `filled` is lines to show the instructor."""

    filled: int
    columns: tuple[str, ...]  # which lesson went where
    held_back: tuple[str, ...]  # not final, or excused
    not_in_file: tuple[str, ...]  # graded here, with no row there
    without_work: tuple[str, ...]  # a row there, with no work here
    warnings: tuple[str, ...]  # exported, but worth a look before the upload


def fill_gradebook(
    source: Path, output: Path, grades: Sequence[Grade], column: str | None = None
) -> Export:
    """Copy `source` to `output` with the final grades in. `column` is the CLI's --column."""
    book = _read_gradebook(source)
    if output.exists() and output.samefile(source):
        raise UserError(f"The output would overwrite {source}: choose another name.")
    columns = choose_columns(book, [grade.receipt for grade in grades], column)

    mark = book.decimal_mark()
    changes: dict[Row, dict[int, str]] = defaultdict(dict)
    placed, held_back, not_in_file, without_work, warnings = [], [], [], [], []
    for name in sorted({grade.receipt.lesson for grade in grades}):
        if name not in columns:
            placed.append(f"{name}: no column in this file")
            continue
        index = columns[name]
        placed.append(f"{name}: {book.table.header[index]}")
        of_lesson = [grade for grade in grades if grade.receipt.lesson == name]
        grade_in = _match(book, of_lesson)
        matched = {grade.receipt.student.id for grade in grade_in.values()}
        students = (grade.receipt.student for grade in of_lesson)
        not_in_file += [f"{student}, {name}" for student in students if student.id not in matched]
        for row, student in book.students.items():
            cell, grade = row[index], grade_in.get(row)
            if grade is None:
                without_work.append(f"{student}, {name}")
            elif cell.upper() in LEFT_ALONE or grade.objection:
                why = grade.objection or "not counted in the LMS"
                stays = f"; the cell keeps its {cell}" if cell else ""
                held_back.append(f"{student}, {name}: {why}{stays}")
            else:
                most = book.maximum(row, index)
                scaled = (grade.score or 0) / grade.max_score * most
                changes[row][index] = number(scaled, 2).replace(".", mark)
                if scaled > most + 1e-9:
                    above = f"{number(scaled, 2)} of {number(most)}"
                    warnings.append(f"{student}, {name}: extra credit makes it {above}.")
    if len(not_in_file) == sum(grade.receipt.lesson in columns for grade in grades):
        raise UserError(
            f"{source} has a row for none of the graded students, such as {not_in_file[0]}. "
            "Is it from this course and assignment?"
        )
    write(output, book.table.with_cells(changes))
    filled = sum(map(len, changes.values()))
    return Export(filled, *map(tuple, (placed, held_back, not_in_file, without_work, warnings)))


def _read_gradebook(path: Path) -> Gradebook:
    expected = (
        "a Canvas gradebook (with Student and ID columns) "
        "or a Moodle grading worksheet (with Identifier, Grade and Maximum Grade)"
    )
    book = as_gradebook(read_table(path, as_gradebook, expected))
    assert book
    return book


def _match(book: Gradebook, grades: Sequence[Grade]) -> dict[Row, Grade]:
    """Work from the file's own platform goes by that platform's number, and never by name."""
    by_account = {g.receipt.account: g for g in grades if g.receipt.platform == book.platform}
    grade_in = {}
    for row, student in book.students.items():
        grade = by_account.get(student.id)
        if grade and (book.platform == "canvas" or _may_be(grade.receipt.student, student, row)):
            grade_in[row] = grade
    others = [grade for grade in grades if grade.receipt.platform != book.platform]
    rows = list(book.students)
    listed = [book.students[row] for row in rows]
    if book.platform == "moodle":  # a participant number says nothing of work from elsewhere
        listed = [replace(student, id=student.email) for student in listed]
    pairs = pair([grade.receipt.student for grade in others], listed)
    return {rows[j]: others[i] for i, j in pairs.items()} | grade_in


def _may_be(ours: Student, theirs: Student, row: Row) -> bool:
    """Whether the row has any of the name: the same number on another Moodle is someone else."""
    known_as = {*ours.aliases, *words(ours.name)}
    return not known_as.isdisjoint([*theirs.aliases, *words(" ".join(row.cells))])
