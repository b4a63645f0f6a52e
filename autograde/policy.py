"""The class's policy file: due dates, late penalties, and whether written questions count."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograde.lms.records import Receipt, Student

POLICY_FILE = "policy.toml"
TEMPLATE = ""


@dataclass(frozen=True)
class Penalty:
    points: float = 0.0  # never more than the score
    note: str = ""  # for grades.csv and the feedback page; may be set with no points taken


@dataclass(frozen=True)
class Policy:
    written_questions: bool = True  # False leaves them out of score and max_score

    def late_penalty(self, receipt: Receipt, score: float, max_score: float) -> Penalty:
        """What lateness takes from `score`, the total after manual marks."""
        raise NotImplementedError

    def strangers(self, students: Iterable[Student]) -> list[str]:
        """A warning for each extension that names nobody in the class, or several people."""
        raise NotImplementedError


def load_policy(path: Path) -> Policy:
    """Read the file, or give the defaults if there is none. A mistake in it names its key."""
    raise NotImplementedError
