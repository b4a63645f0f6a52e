"""Values written short enough to read in a failed check."""

from typing import Any

import numpy as np

MAX_SHOWN = 30


def written(value: Any, digits: int = 6) -> str:
    if isinstance(value, np.ndarray):
        if value.size > MAX_SHOWN:
            return f"(an array of shape {value.shape})"
        return written(value.tolist(), digits)
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{key}: {written(item, digits)}" for key, item in value.items()) + "}"
        )
    if isinstance(value, list | tuple):
        inside = ", ".join(written(item, digits) for item in value[:MAX_SHOWN])
        inside += ", ..." * (len(value) > MAX_SHOWN)
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if isinstance(value, float):
        return f"{value + 0.0:.{digits}g}"
    return str(value)


def written_input(value: Any) -> str:
    """An input keeps every digit, and its type where that matters, so that it can be retyped."""
    is_bytes = isinstance(value, np.ndarray) and value.dtype == np.uint8
    return written(value, digits=15) + " (uint8)" * is_bytes


def places(wrong: np.ndarray) -> str:
    """Where an array of booleans is true: 'in rows 1, 3'."""
    by_row = wrong.reshape(len(wrong), -1).any(axis=1)
    noun = "row" if wrong.ndim > 1 else "position"
    if by_row.all():
        return f"in every {noun}"
    rows = np.flatnonzero(by_row)
    listed = ", ".join(map(str, rows[:5])) + ", ..." * (len(rows) > 5)
    return f"in {noun}{'s' * (len(rows) > 1)} {listed} (counting from 0)"
