"""What the pages show. Every string is plain text: the templates escape it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExerciseView:
    """An exercise, or a test cell of the instructor's own."""

    name: str
    score: float
    max_score: float
    outcome: str  # as in scores.csv
    message: str = ""  # what went wrong, in words for the student
    example: str = ""  # a small public input that shows it, preformatted
    code: str = ""
    comment: str = ""  # the marker's
    diagnosis: str = ""  # a known mistake's name; the report counts these


@dataclass(frozen=True)
class QuestionView:
    """A written question."""

    name: str
    prompt: str  # Markdown, from the lesson
    answer: str
    score: float | None  # None until it is marked
    max_score: float
    comment: str = ""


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
    exercises: tuple[ExerciseView, ...] = ()
    questions: tuple[QuestionView, ...] = ()
    notes: tuple[str, ...] = ()  # repairs, lateness, or why the file is unreadable
    filename: str = ""
    submitted: str = ""
    link: str = ""  # the feedback page's path from report.html, not URL-quoted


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
