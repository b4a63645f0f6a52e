"""What every expectation can do, and the reading of a result as an array of the right shape."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from coursekit.checking.notation import written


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
        return f"expected {written(self.value)}, got {written(got)}"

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
    found = got if isinstance(got, str) else "made of several parts"
    return f"{subject} is {found}, but it should be {wanted}."
