"""Who handed in what, and when: the facts that outlive a download."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, Literal, Self

Platform = Literal["folder", "canvas", "moodle", "blackboard", "brightspace", "gradescope"]


@dataclass(frozen=True)
class Student:
    """One person. `id` is safe as a folder name and as an nbgrader id; the rest may be empty."""

    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  # what else names this person: LMS user id, login, SIS id
    team: str = ""  # as the roster has it

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id


@dataclass(frozen=True)
class Receipt:
    """One student's hand-in of one lesson. Keep it: later intakes and the export need it."""

    student: Student
    lesson: str
    platform: Platform
    account: str  # the platform's key for the student; Moodle's holds for this lesson only
    path: str  # where the file lies in the download
    filename: str  # what the student called it
    submitted_at: datetime | None = None  # naive if the download names no zone
    late: bool = False  # Canvas's LATE
    attempt: int = 0  # Canvas's attachment id, which grows with each upload
    asked_for: str = ""  # the lesson that the LMS's assignment was for, if that can be told
    team: str = ""  # shared by all who handed this in together

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"submitted_at": self.submitted_at and self.submitted_at.isoformat()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        student = Student(**data["student"] | {"aliases": tuple(data["student"]["aliases"])})
        time = data["submitted_at"] and datetime.fromisoformat(data["submitted_at"])
        return replace(cls(**data), student=student, submitted_at=time)

    def is_older_than(self, other: "Receipt") -> bool:
        """Whether this is surely an earlier attempt, as in an old download graded again."""
        if self.submitted_at and other.submitted_at:
            return self.submitted_at.timestamp() < other.submitted_at.timestamp()
        return 0 < self.attempt < other.attempt
