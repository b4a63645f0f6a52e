"""A digest of everything that decides a lesson's grades."""

import hashlib
from pathlib import Path

import numpy as np

from autograde.lesson import Lesson
from autograde.paths import COURSEKIT

_AUTOGRADE = Path(__file__).parent.parent


def fingerprint(lesson: Lesson, seed: int | str) -> str:
    """The same wherever the course is installed, and untouched by another lesson's exercises."""
    folders = [
        *(_AUTOGRADE / name for name in ("judge", "worker", "submission")),
        COURSEKIT / "checking",
    ]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    files += [_AUTOGRADE / "authoring" / "exercise.py", COURSEKIT / "given.py"]
    digest = hashlib.sha256(repr((str(seed), np.__version__, lesson.digest)).encode())
    for file in files:
        digest.update(hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()
