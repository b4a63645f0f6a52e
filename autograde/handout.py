"""The students' bundle."""

from collections.abc import Sequence
from pathlib import Path


def write_handout(out: Path, lessons: Sequence[str] = ()) -> list[str]:
    """Zip the lessons (names or numbers; all if none is given) and return their names."""
    raise NotImplementedError
