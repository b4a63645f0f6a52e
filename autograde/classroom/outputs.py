"""Write what people read: feedback pages, grades.csv, scores.csv and the report."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace

from autograde.classroom.directory import ClassDirectory
from autograde.classroom.state import ClassState
from autograde.files import write, write_json
from autograde.gradebook.marks import flagged, save_penalties
from autograde.gradebook.rows import Standing, feedback_link, standings
from autograde.intake.download import Unused
from autograde.pages import Attention, ReportView, csv_text, feedback_page, report_page
from autograde.pages.spreadsheet import Cell
from autograde.policy import POLICY_FILE, Policy

UNUSED_FILE = "unused.json"
OTHER_LESSON = "Work on another lesson than was asked for"
GRADES = "student assignment status auto_score manual_score late_penalty score max_score notes"
SCORES = "student assignment exercise score max_score outcome diagnosis"


@dataclass(frozen=True)
class Outputs:
    rows: tuple[Standing, ...]
    attention: tuple[Attention, ...]  # apart from unused files


def write_outputs(state: ClassState, policy: Policy) -> Outputs:
    root, rows, penalties = state.directory.root, [], {}
    for standing in standings(state, policy):
        view = standing.view
        if view.link:
            write(root / view.link, feedback_page(view))
            penalties[state.work[view.student, view.lesson]] = view.late_penalty
        rows.append(_without_answers(standing))
    save_penalties(state.db, penalties)
    for student, lesson in state.work.keys() - state.handins.keys():  # deleted from submitted/
        state.directory.notebook("autograded", lesson, student).unlink(missing_ok=True)
        (root / feedback_link(student, lesson)).unlink(missing_ok=True)
    write(root / "grades.csv", csv_text(GRADES.split(), map(_grades_row, rows)))
    write(root / "scores.csv", csv_text(SCORES.split(), _scores_rows(rows)))

    attention = tuple(_attention(state, policy, rows))
    unused = [
        Unused(**file) for files in state.directory.load(UNUSED_FILE, {}).values() for file in files
    ]
    odd = tuple(Attention("Files not used", u.path, u.reason) for u in unused if not u.routine)
    skipped = tuple((file.path, file.reason) for file in unused if file.routine)
    report = ReportView(tuple(row.view for row in rows), attention + odd, skipped)
    write(root / "report.html", report_page(report))
    return Outputs(tuple(rows), attention)


def store_unused(directory: ClassDirectory, download: str, unused: Iterable[Unused]) -> None:
    """Kept for each download, so that grading one late file clears nothing from the report."""
    stored = directory.load(UNUSED_FILE, {}) | {download: [asdict(file) for file in unused]}
    write_json(directory.root / UNUSED_FILE, stored)


def _without_answers(standing: Standing) -> Standing:
    """A whole term's code need not be in memory at once."""
    view = standing.view
    parts = (replace(p, result=replace(p.result, answer="", example="")) for p in view.parts)
    return replace(standing, view=replace(view, parts=tuple(parts)))


def _grades_row(row: Standing) -> list[Cell]:
    view = row.view
    penalty = None if view.score is None else view.late_penalty
    scores = [row.auto_score, row.manual_score, penalty, view.score, view.max_score]
    return [view.student, view.lesson, view.status, *scores, " ".join(view.notes)]


def _scores_rows(rows: Iterable[Standing]) -> Iterator[list[Cell]]:
    for view in (row.view for row in rows):
        for e in view.exercises:
            found = [e.score, e.part.points, e.result.outcome, e.result.diagnosis]
            yield [view.student, view.lesson, e.part.name, *found]


def _attention(state: ClassState, policy: Policy, rows: Iterable[Standing]) -> Iterator[Attention]:
    for warning in policy.strangers(state.students.values()):
        yield Attention("Policy", POLICY_FILE, warning)
    for name, assignment in state.assignments.items():
        for warning in assignment.warnings:
            yield Attention("Source notebooks", name, warning)
    flags = flagged(state.db)
    for row in rows:
        view = row.view
        subject = f"{state.students[view.student]}, {view.lesson}"
        for kind, detail in row.problems:
            yield Attention(kind, subject, detail, view.link)
        if row.receipt and view.lesson in view.student:
            detail = "Rename the file <student>.ipynb, grade it, and delete this from submitted/."
            yield Attention("Work with no student's name", subject, detail, view.link)
        asked = row.receipt and row.receipt.asked_for
        if asked and (view.student, asked) not in state.handins:
            yield Attention(OTHER_LESSON, subject, f"It came in place of {asked}.", view.link)
        elif asked and view.lesson > asked:
            detail = f"It came along with {asked}, and may be unfinished."
            yield Attention(OTHER_LESSON, subject, detail, view.link)
        if state.work.get((view.student, view.lesson)) in flags:
            yield Attention("Flagged in formgrader", subject, "A marker flagged it.", view.link)
