"""What a lesson's exercises import. `build` derives a course's notebooks and bundles from them."""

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
