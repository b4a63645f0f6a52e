"""A digest of everything that decides a lesson's grades."""

import hashlib
from pathlib import Path

import numpy as np

import reference
from autograde.exercises import topic_of
from autograde.lessons import lesson_names, load_lesson
from autograde.paths import COURSEKIT

_AUTOGRADE = Path(__file__).parent.parent


def fingerprint(lesson: str, seed: int | str) -> str:
    """The same wherever the course is installed, and untouched by another lesson's exercises."""
    loaded = load_lesson(lesson)
    others = {topic_of(name) for name in lesson_names() if name != lesson}
    exercises = sorted(_AUTOGRADE.glob("exercises/**/*.py"))
    folders = [
        _AUTOGRADE / "judge",
        _AUTOGRADE / "submission",
        COURSEKIT / "checking",
        Path(reference.__file__).parent,
    ]
    files = [
        *(file for folder in folders for file in sorted(folder.rglob("*.py"))),
        *(file for file in exercises if file.parent.name not in others),
        COURSEKIT / "given.py",
        COURSEKIT / "cases" / f"{lesson}.json",
        loaded.release,
    ]
    points = [(exercise.name, exercise.points) for exercise in loaded.exercises]
    digest = hashlib.sha256(repr((str(seed), np.__version__, loaded.setup, points)).encode())
    for file in files:
        digest.update(hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()
