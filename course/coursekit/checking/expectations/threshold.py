"""The expectation of a threshold, which matters only through the examples that it flags."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checking.expectations.base import shape_problem
from coursekit.checking.expectations.values import Within
from coursekit.checking.plain import record


@record
@dataclass(frozen=True)
class Threshold(Within):
    """As `Within`, but two wrong thresholds are alike if the same `scores` lie below them."""

    scores: np.ndarray

    def problem(self, got: Any, subject: str = "your result") -> str | None:
        found = super().problem(got, subject)
        if not found or shape_problem(got, np.asarray(self.value), subject):
            return found
        flagged = f"{np.sum(self.scores < got.item())} of the {len(self.scores)} examples"
        return f"{subject} flags {flagged}, and another threshold does better."

    def matching_cells(self, got: np.ndarray, other: np.ndarray) -> np.ndarray:
        return np.asarray((self.scores < got) == (self.scores < other))
