"""What every expectation can do, and the reading of a result as an array of the right shape."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from coursekit.checking.notation import written


@dataclass(frozen=True)
class Cause:
    name: str  # the diagnosis that instructors see
    sentence: str
    cases: tuple[int, ...] = ()  # those that show it, if not every failing one does
    is_aside: bool = False  # true, but it may not be why the example fails


class Expectation(ABC):
    value: Any  # the reference's result
    whole: ClassVar[bool] = False  # whether it holds whole numbers for every input

    @abstractmethod
    def problem(self, got: Any, subject: str = "your result") -> str | None:
        """A sentence about what is wrong with `got`, or None if it is right."""

    @abstractmethod
    def alike(self, got: Any, other: Any) -> bool:
        """Whether two wrong results are wrong in the same way."""

    def contrast(self, got: Any) -> str:
        expected, found = written(self.value), written(got)
        if expected == found:  # both are too large to write out
            return self.problem(got, "the result") or ""
        return f"expected {expected}, got {found}"

    def cause(self, got: Any) -> Cause | None:
        """A fault that this one result proves. The sentence lacks its subject."""
        return None

    def comparable(self, got: Any) -> np.ndarray | None:
        """The right result that is most like `got`, if the two can be compared cell by cell."""
        return None

    @property
    def is_trivial(self) -> bool:
        """Whether a wrong answer could easily give the right result."""
        return True

    def tidy(self, got: Any) -> Any:
        """A right result for any input, in the reference's types: flat integer labels, say."""
        model = np.asarray(self.value)
        array = np.asarray(got).astype(model.dtype if self.whole else float, copy=False)
        if model.ndim == 0:
            return array.item()
        return array.ravel() if model.ndim == 1 else array


def shape_problem(got: Any, model: np.ndarray, subject: str) -> str | None:
    """Axes of length 1 do not count: an (m, 1) column is as good as an (m,) array."""
    if isinstance(got, np.ndarray):
        if got.squeeze().shape == model.squeeze().shape:
            return None
        wanted = f"have shape {model.shape}" if model.ndim else "be a single number"
        found = f"has shape {got.shape}" if got.ndim else "is a single number"
        return f"{subject} {found}, but it should {wanted}."
    wanted = f"one array of shape {model.shape}" if model.ndim else "a single number"
    found = got if isinstance(got, str) else "made of parts that differ in shape"
    return f"{subject} is {found}, but it should be {wanted}."
