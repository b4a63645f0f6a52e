"""Whatever a function returned, reduced to numbers: lists, matrices and scalars become arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checking.plain import record

MAX_NUMBERS = 100_000
MAX_PARTS = 16
MAX_DEPTH = 16


@record
@dataclass(frozen=True)
class Tally:
    """The distinct results of calling a random function many times, and how often each came."""

    results: tuple[Any, ...]
    counts: tuple[int, ...]

    def __post_init__(self) -> None:
        counted = all(isinstance(count, int) and 0 < count < 10**6 for count in self.counts)
        if not (counted and 0 < len(self.counts) == len(self.results)):
            raise ValueError("a tally has one count a result")


# An array; a tuple of results, when the parts differ in shape; or words for anything else.
Result = np.ndarray | tuple[Any, ...] | Tally | str


def as_numbers(value: Any, parts: bool = True) -> Result:
    """An array if the value can be read as one, else its parts, else words that describe it."""
    if value is None:
        return "None"
    if isinstance(value, np.ma.MaskedArray):
        value = np.ma.filled(value.astype(float), np.nan)
    if isinstance(value, Iterator):
        value = list(value)
    if _is_bottomless(value):  # which NumPy would unfold until memory ran out
        return "a list that holds itself"
    try:
        array = np.array(value)
        if array.dtype == object:
            array = array.astype(float)
    except (ValueError, TypeError, OverflowError):
        if parts and isinstance(value, tuple | list) and len(value) <= MAX_PARTS:
            return tuple(as_numbers(part, parts=False) for part in value)
        return f"a {type(value).__name__} that is not an array of numbers"
    if array.size > MAX_NUMBERS:
        return f"a huge array of shape {array.shape}"
    if array.dtype.kind == "c":
        return array.real if np.allclose(array.imag, 0) else "complex numbers"
    return array if array.dtype.kind in "biuf" else "text"


def _is_bottomless(value: Any) -> bool:
    for _ in range(MAX_DEPTH):
        if not (isinstance(value, list | tuple) and value):
            return False
        value = value[0]
    return True


def tally(results: list[Result]) -> Tally:
    """Equal arrays are sent once, with their count."""
    groups: dict[Any, list[Result]] = {}
    for position, result in enumerate(results):
        key = (result.shape, result.tobytes()) if isinstance(result, np.ndarray) else position
        groups.setdefault(key, []).append(result)
    return Tally(tuple(group[0] for group in groups.values()), tuple(map(len, groups.values())))
