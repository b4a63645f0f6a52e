"""What a lesson's exercises import. `build` derives a course's notebooks and bundles from them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograde.authoring.exercise import (
        RNG,
        Args,
        Exercise,
        Kind,
        close,
        close_parts,
        partition,
        partition_with_noise,
    )

__all__ = [
    "RNG",
    "Args",
    "Exercise",
    "Kind",
    "close",
    "close_parts",
    "partition",
    "partition_with_noise",
]


def __getattr__(name: str) -> Any:
    """Import NumPy on demand, since a build with nothing to do has no use for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from autograde.authoring import exercise

    return getattr(exercise, name)
