"""What the report says of a lesson, computed from its rows."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from autograde.pages.views import FeedbackView, ScoredPart

BINS = 10
MISCONCEPTIONS_SHOWN = 8


@dataclass(frozen=True)
class PassRate:
    name: str
    passed: int
    partly: int
    failed: int
    skipped: int

    @property
    def total(self) -> int:
        return self.passed + self.partly + self.failed + self.skipped


@dataclass(frozen=True)
class Misconception:
    exercise: str
    explanation: str
    rows: Sequence[FeedbackView]


@dataclass(frozen=True)
class LessonSummary:
    name: str
    title: str
    max_score: float
    rows: Sequence[FeedbackView]
    statuses: Counter[str]
    median: float | None
    mean: float | None
    histogram: Sequence[int]  # by tenths of the maximum; the last includes full marks
    pass_rates: Sequence[PassRate]
    misconceptions: Sequence[Misconception]


def summarise(rows: Iterable[FeedbackView]) -> list[LessonSummary]:
    by_lesson = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.lesson, (row.name or row.student).casefold())):
        by_lesson[row.lesson].append(row)
    return [_summary(rows) for rows in by_lesson.values()]


def standing(exercise: ScoredPart) -> str:
    """One of PassRate's four counts. It goes by the score, which a marker may have changed."""
    score = exercise.score or 0.0
    if score >= exercise.part.points and (score or exercise.result.outcome == "passed"):
        return "passed"
    if score > 0:
        return "partly"
    return "skipped" if exercise.result.outcome == "not_attempted" else "failed"


def _summary(rows: Sequence[FeedbackView]) -> LessonSummary:
    scored = [(row.score, row.max_score) for row in rows if row.score is not None]
    scores = [score for score, _ in scored]
    bins = Counter(
        max(0, min(BINS - 1, int(BINS * score / most + 1e-9))) for score, most in scored if most
    )
    standings: dict[str, Counter[str]] = defaultdict(Counter)
    sufferers, explanations = defaultdict(list), {}
    for row in rows:
        for exercise in row.exercises:
            standings[exercise.result.name][standing(exercise)] += 1
            if exercise.result.diagnosis:
                key = exercise.result.name, exercise.result.diagnosis
                sufferers[key].append(row)
                explanations[key] = exercise.result.message
    commonest = sorted(sufferers, key=lambda key: (-len(sufferers[key]), key))
    return LessonSummary(
        name=rows[0].lesson,
        title=rows[0].title,
        max_score=max(row.max_score for row in rows),
        rows=rows,
        statuses=Counter(row.status for row in rows),
        median=statistics.median(scores) if scores else None,
        mean=statistics.fmean(scores) if scores else None,
        histogram=[bins[index] for index in range(BINS)],
        pass_rates=[
            PassRate(name, n["passed"], n["partly"], n["failed"], n["skipped"])
            for name, n in standings.items()
        ],
        misconceptions=[
            Misconception(key[0], explanations[key], sufferers[key])
            for key in commonest[:MISCONCEPTIONS_SHOWN]
        ],
    )
