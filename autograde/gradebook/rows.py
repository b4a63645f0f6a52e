"""Each student's total for each lesson: the judge's scores, then manual marks, then the policy."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from autograde.classroom.handins import HandIn
from autograde.classroom.state import ClassState
from autograde.gradebook.marks import Mark, read_marks, read_result
from autograde.intake.records import Receipt
from autograde.pages import FeedbackView, ScoredPart
from autograde.policy import Policy
from autograde.results import NotebookResult, Part

OUT_OF_RANGE = "Marks out of range"
STALE = "Answers changed since they were marked"
FAILED = "The grader failed"
HELD = "Answers that may have passed at home"
DISPUTED = "Marks in conflict"
HELD_BACK = (OUT_OF_RANGE, STALE, FAILED, HELD, DISPUTED)  # these keep a total from being final


@dataclass(frozen=True)
class Standing:
    """A row of grades.csv. `manual_score` is all that markers added to `auto_score`, or took."""

    view: FeedbackView
    receipt: Receipt | None = None
    auto_score: float | None = None
    manual_score: float | None = None
    problems: tuple[tuple[str, str], ...] = ()  # a heading in the report, and the detail

    @property
    def grader_failed(self) -> bool:
        return any(kind == FAILED for kind, _ in self.problems)


def feedback_link(student: str, lesson: str) -> str:
    return f"feedback/{student}/{lesson}/{lesson}.html"


def standings(state: ClassState, policy: Policy) -> Iterator[Standing]:
    for lesson, assignment in state.assignments.items():
        parts = [p for p in assignment.parts if p.kind != "question" or policy.written_questions]
        title, most = assignment.lesson.title, sum(part.points for part in parts)
        is_expected = state.has_roster and _was_set(state, lesson)
        for student in sorted(state.students):
            name = state.students[student].name
            missing = FeedbackView(student, name, lesson, title, "missing", None, most)
            if handin := state.handins.get((student, lesson)):
                yield _standing(state, policy, parts, handin, missing)
            elif is_expected:
                yield Standing(missing)


def _was_set(state: ClassState, lesson: str) -> bool:
    """A stray notebook or two in another lesson's download make nobody else `missing`."""
    asked = [handin.receipt.asked_for for key, handin in state.handins.items() if key[1] == lesson]
    return not {"", lesson}.isdisjoint(asked) or 2 * len(asked) > len(state.students)


def _standing(
    state: ClassState, policy: Policy, parts: list[Part], handin: HandIn, view: FeedbackView
) -> Standing:
    work = state.work[view.student, view.lesson]
    record = read_result(state.db, work)
    # The roster's names and ids are what extensions and the LMS's own files go by.
    receipt = replace(handin.receipt, student=state.students[view.student])
    time = receipt.submitted_at
    time = policy.local_time(time) if time and time.tzinfo else time
    view = replace(
        view,
        filename=receipt.filename,
        submitted=f"{time:%Y-%m-%d %H:%M %Z}".strip() if time else "",
        link=feedback_link(view.student, view.lesson),
    )
    if record.unreadable:
        cause = re.sub(r"^it ", lambda _: f"{receipt.filename} ", record.unreadable)
        notes = (f"Unreadable: {cause}.", *handin.notes)
        return Standing(replace(view, status="unreadable", notes=notes), receipt)
    if record.failure:
        detail = f"Not graded, through no fault of the student's: {record.failure}"
        view = replace(view, status="needs_marking", notes=(detail, *handin.notes))
        return Standing(view, receipt, problems=((FAILED, detail),))

    marks = {part.cell: Mark() for part in parts} | read_marks(state.db, work)
    scores, problems = _scores(parts, record, marks, view.max_score)
    automatic = sum((record[part.name].share or 0.0) * part.points for part in parts)
    total = sum(score or 0.0 for score in scores.values())
    penalty = policy.late_penalty(receipt, total, view.max_score)
    notes = (*handin.notes, *record.repairs, penalty.note, *(detail for _, detail in problems))
    shown = [ScoredPart(p, record[p.name], scores[p.cell], marks[p.cell].comment) for p in parts]
    view = replace(
        view,
        status="needs_marking" if problems or None in scores.values() else "graded",
        score=total - penalty.points,
        late_penalty=penalty.points,
        parts=tuple(shown),
        notes=tuple(filter(None, notes)),
    )
    return Standing(view, receipt, automatic, total - automatic, tuple(problems))


def _scores(
    parts: list[Part],
    record: NotebookResult,
    marks: Mapping[str, Mark],
    most: float,
) -> tuple[dict[str, float | None], list[tuple[str, str]]]:
    """Each part's score, None if it awaits a mark; and what keeps the total from being final."""
    scores, problems = {}, []
    for part in parts:
        mark, result = marks[part.cell], record[part.name]
        score = None if result.share is None else result.share * part.points
        if result.held and mark.score is None:
            detail = f"{part.name} waits for a marker: {result.held.reason}."
            problems.append((HELD, detail))
        if _is_within(mark.score, part.points):
            score = mark.score
        elif mark.score is not None:
            detail = f"The mark {mark.score} for {part.name} is not from 0 to {part.points:g}."
            problems.append((OUT_OF_RANGE, detail))
        if mark.extra is not None and not _is_within(mark.extra, most):
            detail = f"The extra credit {mark.extra} for {part.name} is not from 0 to {most:g}."
            problems.append((OUT_OF_RANGE, detail))
        elif mark.extra and score is not None:
            score += mark.extra
        if mark.disputed:
            problems.append((DISPUTED, f"Two marks for {part.name} differ: a marker must choose."))
        if mark.stale:
            detail = f"{part.name} has changed since it was marked: the mark awaits confirming."
            problems.append((STALE, detail))
        scores[part.cell] = score
    return scores, problems


def _is_within(value: object, most: float) -> bool:
    return isinstance(value, int | float) and 0 <= value <= most
