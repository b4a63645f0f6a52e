"""The expectation of a tree of clusters, in which every tie may have gone either way."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checking.expectations.base import Expectation, shape_problem
from coursekit.checking.expectations.values import Close, near
from coursekit.checking.notation import written
from coursekit.checking.plain import record


@record
@dataclass(frozen=True)
class Merges(Expectation):
    """A table of merges in SciPy's format, each allowed after those before it. `value` is one.

    A cluster is written as a number whose bit i is set if it holds example i. `allowed` maps each
    sorted tuple of clusters that a right answer can reach to the clusters that it may make next,
    and their heights. So the check looks up what is closest, and works out no distance.
    """

    value: np.ndarray
    allowed: dict[tuple[int, ...], dict[int, float]]

    def problem(self, got: Any, subject: str = "your result") -> str | None:
        if misshapen := shape_problem(got, self.value, subject):
            return misshapen
        m = len(self.value) + 1
        left = {i: 1 << i for i in range(m)}
        for t, (p, q, height, size) in enumerate(got.reshape(-1, 4).astype(float).tolist()):
            row = f"row {t} of {subject} merges clusters {written(p)} and {written(q)}"
            if p == q or p not in left or q not in left:
                return (
                    f"{row}, but needs two different ones of {written(list(left))}. Each merge "
                    "uses up two numbers, and its new cluster takes the next unused one."
                )
            choices = self.allowed[tuple(sorted(left.values()))]
            made = left[m + t] = left.pop(p) | left.pop(q)
            if made not in choices:
                return f"{row}, but another pair is closer."
            if not near(np.array(height), np.array(choices[made])):
                return f"{row}, rightly, but their distance is {written(choices[made])}."
            if size != made.bit_count():
                return f"{row}, rightly, but together they hold {made.bit_count()} examples."
        return None

    def alike(self, got: Any, other: Any) -> bool:
        return Close(self.value).alike(_lower_first(got), _lower_first(other))

    def contrast(self, got: Any) -> str:
        tied = any(len(choices) > 1 for choices in self.allowed.values())
        return f"expected {written(self.value)}{' (ties may differ)' * tied}\ngot {written(got)}"

    def tidy(self, got: Any) -> Any:
        return _lower_first(np.asarray(got, float).reshape(-1, 4))


def _lower_first(merges: Any) -> Any:
    if not (isinstance(merges, np.ndarray) and merges.ndim == 2):
        return merges
    return np.hstack([np.sort(merges[:, :2]), merges[:, 2:]])
