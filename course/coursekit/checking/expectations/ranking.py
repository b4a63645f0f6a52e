"""The expectation of a list of indices in order of merit."""

from dataclasses import dataclass

import numpy as np

from coursekit.checking.expectations.values import OneOf
from coursekit.checking.plain import record


@record
@dataclass(frozen=True)
class Ranking(OneOf):
    """Tied indices may come in either order, but none may come twice."""

    def right_cells(self, got: np.ndarray) -> np.ndarray:
        repeated = np.tril(got[:, None] == got, -1).any(axis=1)
        return super().right_cells(got) & ~repeated
