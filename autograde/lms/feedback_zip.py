"""Zip feedback pages under the names by which an LMS returns them to their students."""

from collections.abc import Iterable
from pathlib import Path

from autograde.lms.export import Grade


def zip_feedback(output: Path, pages: Iterable[tuple[Grade, Path]]) -> int:
    """Write the pages and count them. Work that awaits a person's mark is left out."""
    raise NotImplementedError
