"""One submission's entries in the gradebook: what the judge found, and what a marker added."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from sqlite3 import Connection

from autograde.files import digest
from autograde.gradebook.tables import transaction


@dataclass(frozen=True)
class Finding:
    """The judge's word on one part. `score` is None where only a person can tell."""

    score: float | None
    answer: str = ""
    outcome: str = ""
    diagnosis: str = ""
    message: str = ""
    example: str = ""


@dataclass(frozen=True)
class Record:
    """All that grading a file gave. The mappings are by the grade_id that holds the points."""

    findings: Mapping[str, Finding] = field(default_factory=dict)
    repairs: tuple[str, ...] = ()
    unreadable: str = ""  # the cause
    failure: str = ""  # the cause, when the fault is the grader's
    answers: Mapping[str, str] = field(default_factory=dict)  # digests of the last readable ones
    doubts: Mapping[str, str] = field(default_factory=dict)  # the other answer that a mark was for


@dataclass(frozen=True)
class Basis:
    """What a record was made from. The stamp (size and time) saves reading an unchanged file."""

    file_stamp: str
    file_digest: str
    rules: str


@dataclass(frozen=True)
class Mark:
    """What a marker entered. `open` is formgrader's flag, which saving or Resolve clears."""

    score: float | None
    extra: float | None
    open: bool


def read_bases(db: Connection) -> dict[str, Basis]:
    rows = db.execute("SELECT id, file_stamp, file_digest, rules FROM autograde_result")
    return {work: Basis(*basis) for work, *basis in rows}


def restamp(db: Connection, stamps: Mapping[str, str]) -> None:
    with transaction(db):
        rows = [(stamp, work) for work, stamp in stamps.items()]
        db.executemany("UPDATE autograde_result SET file_stamp = ? WHERE id = ?", rows)


def read_record(db: Connection, work: str) -> Record:
    row = db.execute("SELECT record FROM autograde_result WHERE id = ?", [work]).fetchone()
    if not row:
        return Record()
    stored = json.loads(row[0])
    findings = {cell: Finding(**finding) for cell, finding in stored["findings"].items()}
    return Record(**stored | {"findings": findings, "repairs": tuple(stored["repairs"])})


def read_marks(db: Connection, work: str) -> dict[str, Mark]:
    rows = db.execute(
        """SELECT name, manual_score, extra_credit, needs_manual_grade
        FROM grade JOIN base_cell ON base_cell.id = cell_id WHERE grade.notebook_id = ?""",
        [work],
    )
    return {cell: Mark(score, extra, bool(flag)) for cell, score, extra, flag in rows}


def read_comments(db: Connection, work: str) -> dict[str, str]:
    rows = db.execute(
        """SELECT name, manual_comment FROM comment JOIN base_cell ON base_cell.id = cell_id
        WHERE comment.notebook_id = ? AND manual_comment IS NOT NULL""",
        [work],
    )
    return dict(rows)


def flagged(db: Connection) -> set[str]:
    return {work for [work] in db.execute("SELECT id FROM submitted_notebook WHERE flagged")}


def is_stale(cell: str, mark: Mark, record: Record) -> bool:
    """Whether the mark was given to another answer, and nobody has confirmed it since."""
    return mark.score is not None and mark.open and cell in record.doubts


def save_record(db: Connection, work: str, basis: Basis, record: Record) -> None:
    """Replace the automatic scores in one transaction. Whatever a marker entered stays."""
    with transaction(db):
        before, marks = read_record(db, work), read_marks(db, work)
        answers = {**before.answers, **{c: digest(f.answer) for c, f in record.findings.items()}}
        doubts = {cell: answer for cell, answer in before.doubts.items() if cell not in marks}
        for cell, mark in marks.items():
            marked = (before.doubts if is_stale(cell, mark, before) else before.answers).get(cell)
            if mark.score is not None and marked and marked != answers[cell]:
                doubts[cell] = marked
            score = record.findings[cell].score if cell in record.findings else None
            db.execute(
                """UPDATE grade SET auto_score = ?, needs_manual_grade = ?
                WHERE notebook_id = ? AND (SELECT name FROM base_cell WHERE id = cell_id) = ?""",
                [score, cell in doubts or (score is None and mark.score is None), work, cell],
            )
        stored = json.dumps(replace(record, answers=answers, doubts=doubts), default=vars)
        row = [work, basis.file_stamp, basis.file_digest, basis.rules, stored]
        db.execute("INSERT OR REPLACE INTO autograde_result VALUES (?, ?, ?, ?, ?)", row)


def save_penalties(db: Connection, penalties: Mapping[str, float]) -> None:
    """For whoever reads totals through nbgrader; ours come from the policy each time."""
    with transaction(db):
        db.executemany(
            "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?",
            [(points, work) for work, points in penalties.items()],
        )
