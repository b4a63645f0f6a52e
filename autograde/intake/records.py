"""Who handed in what, and when: the facts that a class keeps. docs/lms.md says how they count."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import UTC, datetime
from typing import Any, Literal, Self

Platform = Literal["folder", "canvas", "moodle", "blackboard", "brightspace", "gradescope"]
Key = tuple[str, str]  # a student's id and a lesson
Sender = tuple[Platform, str, str]  # with the one lesson that the account is for, and the account


@dataclass(frozen=True)
class Student:
    """One person. In a class, `id` is safe as a folder name; the rest may be empty."""

    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  # what else names this person: LMS user id, login, SIS id
    team: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id

    def updated(self, newer: "Student") -> "Student":
        """Under the same id, with what another list says of them."""
        aliases = tuple(dict.fromkeys(self.aliases + newer.aliases))
        return Student(self.id, newer.name or self.name, newer.email or self.email, aliases)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        typed: dict[str, Any] = {"aliases": tuple(data.get("aliases", ()))}
        return cls(**data | typed)


@dataclass(frozen=True)
class Receipt:
    """One student's hand-in of one lesson."""

    student: Student  # in a download, as the platform knows them
    lesson: str
    platform: Platform
    account: str  # the platform's key for the student
    path: str  # where the file lies in the download
    filename: str  # what the student called it
    submitted_at: datetime | None = None  # naive if the download names no zone
    late: bool = False  # Canvas's LATE
    attempt: int = 0  # Canvas's attachment id, which grows with each upload
    asked_for: str = ""  # format 1 took in notebooks that came along with another lesson's
    team: str = ""  # shared by all who handed this in together
    anonymous: bool = False
    digest: str = ""  # of the file
    files: tuple[tuple[str, str], ...] = ()  # the name and digest of each that lay beside it
    bare: bool = False  # it has the lesson's functions, and none of its cells
    problem: str = ""  # why the file cannot be graded
    notes: tuple[str, ...] = ()  # choices made on the student's behalf, for grades.csv
    replaces: str = ""  # the digest of the upload in whose place the instructor put this file

    @property
    def assignment(self) -> str:
        return self.asked_for or self.lesson

    @property
    def sender(self) -> Sender:
        """Moodle's numbers and Canvas's anonymous ids hold for one assignment."""
        is_passing = self.platform == "moodle" or self.anonymous
        return self.platform, self.assignment if is_passing else "", self.account

    @property
    def upload(self) -> tuple[str, int, datetime | None]:
        """The same in every download that holds this upload."""
        return self.account, self.attempt, self.submitted_at

    @property
    def timestamp(self) -> str | None:
        """The time as nbgrader stores it: in UTC, if the zone is known."""
        time = self.submitted_at
        if time and time.tzinfo:
            time = time.astimezone(UTC).replace(tzinfo=None)
        return time.isoformat(" ", "microseconds") if time else None

    def is_older_than(self, other: "Receipt") -> bool:
        """Whether this is surely an earlier attempt."""
        if self.submitted_at and other.submitted_at:
            return self.submitted_at.timestamp() < other.submitted_at.timestamp()
        return 0 < self.attempt < other.attempt

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        time = data.get("submitted_at")
        typed: dict[str, Any] = {
            "student": Student.from_json(data["student"]),
            "submitted_at": time and datetime.fromisoformat(time),
            "files": tuple(map(tuple, data.get("files", ()))),
            "notes": tuple(data.get("notes", ())),
        }
        return cls(**data | typed)


@dataclass(frozen=True)
class Unused:
    """A file that was not graded."""

    path: str
    reason: str
    routine: bool = False  # receipts, system files and earlier attempts need nobody's attention


@dataclass(frozen=True)
class Download:
    """What the instructor gave the class at one time. It is never altered.

    A `notebook` was given by itself. `edits` were made in submitted/: there a receipt without a
    digest deletes the work. An `upgrade` is all that a class of format 1 held.
    """

    name: str
    kind: Literal["download", "notebook", "edits", "upgrade"]
    receipts: tuple[Receipt, ...]
    unused: tuple[Unused, ...] = ()
    digest: str = ""  # of the whole
    files: Mapping[str, str] = field(default_factory=dict)  # each student's files' digests, by path
    named_lesson: str = ""  # by --lesson
    roster: tuple[Student, ...] = ()  # if one came with it

    @property
    def lessons(self) -> list[str]:
        return sorted({receipt.lesson for receipt in self.receipts})

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        typed: dict[str, Any] = {
            "receipts": tuple(map(Receipt.from_json, data["receipts"])),
            "unused": tuple(Unused(**file) for file in data.get("unused", ())),
            "roster": tuple(map(Student.from_json, data.get("roster", ()))),
        }
        return cls(**data | typed)


def to_json(value: Any) -> Any:
    """The `default` of `json.dumps` for these records. It leaves out what has its default."""
    if not is_dataclass(value):
        return value.isoformat()
    return {f.name: held for f in fields(value) if (held := getattr(value, f.name)) != f.default}
