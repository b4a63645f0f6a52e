"""The expectation of a function that returns several things."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checking.expectations.base import Expectation
from coursekit.checking.notation import written
from coursekit.checking.plain import record


@record
@dataclass(frozen=True)
class Parts(Expectation):
    """A tuple, with a name and an expectation for each place."""

    parts: dict[str, Expectation]

    def split(self, got: Any) -> list[Any] | None:
        # Parts of equal shape have been stacked into one array.
        if isinstance(got, np.ndarray) and got.ndim:
            got = tuple(map(np.asarray, got))
        return list(got) if isinstance(got, tuple) and len(got) == len(self.parts) else None

    def problem(self, got: Any, subject: str = "your result") -> str | None:
        if (pieces := self.split(got)) is None:
            return f"{subject} should be {len(self.parts)} things: ({', '.join(self.parts)})."
        for (name, part), piece in zip(self.parts.items(), pieces):
            if found := part.problem(piece, f"your `{name}`"):
                return found
        return None

    def alike(self, got: Any, other: Any) -> bool:
        pieces, others = self.split(got), self.split(other)
        if pieces is None or others is None:
            return False
        return all(
            part.alike(piece, theirs) or not (part.problem(piece) or part.problem(theirs))
            for part, piece, theirs in zip(self.parts.values(), pieces, others)
        )

    def contrast(self, got: Any) -> str:
        if (pieces := self.split(got)) is None:
            expected = tuple(part.value for part in self.parts.values())
            return f"expected {written(expected)}, got {written(got)}"
        return "\n".join(
            f"{name}: {part.contrast(piece)}"
            for (name, part), piece in zip(self.parts.items(), pieces)
            if part.problem(piece)
        )

    @property
    def is_trivial(self) -> bool:
        return all(part.is_trivial for part in self.parts.values())

    def tidy(self, got: Any) -> Any:
        return tuple(part.tidy(piece) for part, piece in zip(self.parts.values(), got))
