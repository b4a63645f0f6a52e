"""One submission's entries in the gradebook: what the judge found, and what a marker added."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from autograde.files import digest
from autograde.gradebook.tables import transaction
from autograde.results import NotebookResult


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


def read_result(db: Connection, work: str) -> NotebookResult:
    stored = _stored(db, work)
    return NotebookResult.from_json(stored) if stored else NotebookResult()


def read_doubts(db: Connection, work: str) -> dict[str, str]:
    """For each grade_id whose mark was given to another answer, the digest of that answer."""
    return _stored(db, work).get("doubts", {})


def _stored(db: Connection, work: str) -> dict[str, Any]:
    """A result's fields, `doubts`, and digests of the last readable `answers` and their file."""
    row = db.execute("SELECT record FROM autograde_result WHERE id = ?", [work]).fetchone()
    return json.loads(row[0]) if row else {}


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


def is_stale(cell: str, mark: Mark, doubts: Mapping[str, str]) -> bool:
    """Whether the mark was given to another answer, and nobody has confirmed it since."""
    return mark.score is not None and mark.open and cell in doubts


def save_result(db: Connection, work: str, basis: Basis, result: NotebookResult) -> None:
    """Replace the automatic scores in one transaction. Whatever a marker entered stays."""
    results = {each.cell: each for each in result.results}
    with transaction(db):
        before, marks = _stored(db, work), read_marks(db, work)
        was, doubted = before.get("answers", {}), before.get("doubts", {})
        answers = {**was, **{cell: digest(each.answer) for cell, each in results.items()}}
        answers_file = before.get("answers_file")
        if answers_file == basis.file_digest:
            was = answers  # a newer judge may quote the same file's answers in another way
        doubts = {cell: answer for cell, answer in doubted.items() if cell not in marks}
        for cell, mark in marks.items():
            marked = (doubted if is_stale(cell, mark, doubted) else was).get(cell)
            if mark.score is not None and marked and marked != answers[cell]:
                doubts[cell] = marked
            found = results.get(cell)
            awaits = mark.score is None and (not found or found.needs_marking)
            db.execute(
                """UPDATE grade SET needs_manual_grade = ?,
                    auto_score = ? * (SELECT max_score FROM grade_cells WHERE id = cell_id)
                WHERE notebook_id = ? AND (SELECT name FROM base_cell WHERE id = cell_id) = ?""",
                [cell in doubts or awaits, found and found.share, work, cell],
            )
        answers_file = basis.file_digest if results else answers_file
        kept = {"answers": answers, "answers_file": answers_file, "doubts": doubts}
        stored = json.dumps(vars(result) | kept, default=vars)
        row = [work, basis.file_stamp, basis.file_digest, basis.rules, stored]
        db.execute("INSERT OR REPLACE INTO autograde_result VALUES (?, ?, ?, ?, ?)", row)


def save_penalties(db: Connection, penalties: Mapping[str, float]) -> None:
    """For whoever reads totals through nbgrader; ours come from the policy each time."""
    with transaction(db):
        db.executemany(
            "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?",
            [(points, work) for work, points in penalties.items()],
        )
