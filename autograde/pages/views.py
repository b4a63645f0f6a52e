"""What the pages show. Every string is plain text: the templates escape it."""

from dataclasses import dataclass

from autograde.results import Part, Result


@dataclass(frozen=True)
class ScoredPart:
    """The judge's result, beside what the part is worth and what a marker made of it."""

    part: Part
    result: Result
    score: float | None  # None until it is marked
    comment: str = ""  # the marker's


@dataclass(frozen=True)
class FeedbackView:
    """One row of grades.csv, in full."""

    student: str  # the id
    name: str
    lesson: str
    title: str
    status: str  # graded, needs_marking, unreadable or missing
    score: float | None
    max_score: float
    late_penalty: float = 0.0
    parts: tuple[ScoredPart, ...] = ()
    notes: tuple[str, ...] = ()  # repairs, lateness, or why the file is unreadable
    filename: str = ""
    submitted: str = ""
    link: str = ""  # the feedback page's path from report.html, not URL-quoted

    @property
    def exercises(self) -> list[ScoredPart]:
        """With the instructor's own tests."""
        return [each for each in self.parts if each.part.kind != "question"]

    @property
    def questions(self) -> list[ScoredPart]:
        return [each for each in self.parts if each.part.kind == "question"]


@dataclass(frozen=True)
class Attention:
    """Something for a person, besides the unmarked, unreadable and missing work in the rows."""

    kind: str  # a heading shared by its like: "Marks out of range", "Files not used"
    subject: str  # a student or a file
    detail: str
    link: str = ""

    def __str__(self) -> str:
        return f"{self.subject}: {self.detail}"


@dataclass(frozen=True)
class ReportView:
    """The whole class. The report reads no code, example or answer, so rows may omit them."""

    rows: tuple[FeedbackView, ...]
    attention: tuple[Attention, ...] = ()
    skipped: tuple[tuple[str, str], ...] = ()  # routine unused files: (path, reason)
