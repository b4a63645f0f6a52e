"""What goes into the judge."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from autograde.lesson import Lesson


@dataclass(frozen=True)
class Job:
    """One notebook to grade. `key` is the caller's own, and comes back beside the result."""

    key: Hashable
    lesson: Lesson
    notebook: bytes = field(repr=False)
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # handed in beside it
    tests: Mapping[str, str] = field(default_factory=dict)  # the instructor's cells, by grade_id
