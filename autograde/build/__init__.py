"""Derives the notebooks and the visible cases from lesson texts, entries and the reference."""

from collections.abc import Sequence
from pathlib import Path


def build(names: Sequence[str] = (), force: bool = False) -> list[Path]:
    """Bring the named lessons, or all, up to date. Returns the files that changed."""
    from autograde.build.derive import rebuild  # slow to import, and `release` does not need it

    return rebuild(names, force)
