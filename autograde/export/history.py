"""What a class remembers of its exports, so that the next one overwrites only their work."""

from dataclasses import dataclass, field
from pathlib import Path

from autograde.errors import UserError
from autograde.files import digest

HISTORY_FILE = "exports.json"


@dataclass(frozen=True)
class History:
    """`lessons` and `grades` are by `Gradebook.key`. An export adds to all three."""

    lessons: dict[str, str] = field(default_factory=dict)  # as the instructor named them
    grades: dict[str, list[str]] = field(default_factory=dict)  # see `entry`
    files: list[str] = field(default_factory=list)  # digests

    def require_replaceable(self, path: Path) -> None:
        if path.exists() and not (
            path.is_file() and digest(path.read_bytes()) in (*self.files, digest(b""))
        ):
            raise UserError(
                f"{path} exists, and is not an unchanged export of this class: "
                "choose another name, or delete it."
            )


def entry(lesson: str, student: str, points: float) -> str:
    """One grade that was written to a column."""
    return f"{lesson} {student} {points:.2f}"
