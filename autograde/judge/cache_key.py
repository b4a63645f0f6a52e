"""A digest of everything that decides a lesson's grades."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

from autograde.lesson import Lesson
from autograde.paths import COURSEKIT

_AUTOGRADE = Path(__file__).parent.parent


def cache_key(lesson: Lesson, seed: int | str) -> str:
    """The same wherever the course is installed, and untouched by another lesson's exercises."""
    return hashlib.sha256(repr((str(seed), lesson.digest, _grader())).encode()).hexdigest()


@cache
def _grader() -> str:
    folders = [_AUTOGRADE / name for name in ("judge", "worker", "submission")]
    files = [
        file
        for folder in [*folders, COURSEKIT / "checking"]
        for file in sorted(folder.rglob("*.py"))
    ]
    files += [_AUTOGRADE / "authoring" / name for name in ("exercise.py", "scored.py")]
    files += [COURSEKIT / "given.py"]
    digest = hashlib.sha256(repr((sys.version_info[:2], version("numpy"))).encode())
    for file in files:
        digest.update(hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()
