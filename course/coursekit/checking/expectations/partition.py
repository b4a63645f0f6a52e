"""The expectation of labels that say only who is grouped with whom."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coursekit.checking.expectations.base import Expectation, shape_problem
from coursekit.checking.notation import places
from coursekit.checking.plain import record


def first_in_group(labels: np.ndarray) -> np.ndarray:
    """For each row, the first row with its label: the same under any numbering."""
    _, firsts, groups = np.unique(labels, return_index=True, return_inverse=True)
    return np.asarray(firsts[groups])


@record
@dataclass(frozen=True)
class Partition(Expectation):
    """The same groups as the labels in `value`, under any numbering.

    The label `noise`, if given, marks the rows that are in no group, and cannot be renumbered.
    A row in `ties` may join any of the groups listed for it. Each group needs a row that is not.
    """

    value: Any
    noise: int | None = None
    ties: dict[int, list[int]] = field(default_factory=dict)
    whole = True

    def problem(self, got: Any, subject: str = "your result") -> str | None:
        if misshapen := shape_problem(got, np.asarray(self.value), subject):
            return misshapen
        got = got.ravel()
        if (broken := ~np.isfinite(got)).any():
            return f"{subject} has NaN or infinity {places(broken)}, where a label should be."
        model = self._with_ties_as_in(got)
        is_noise, should_be = got == self.noise, model == self.noise
        if (wrong := should_be & ~is_noise).any():
            return f"{subject} should be {self.noise}, for no cluster, {places(wrong)}."
        if (wrong := is_noise & ~should_be).any():
            return f"{subject} is {self.noise} {places(wrong)}, where there should be a cluster."
        ours, theirs = first_in_group(got), first_in_group(model)
        for row in np.flatnonzero(ours != theirs)[:1]:
            if theirs[row] < row:
                return f"{subject} separates rows {theirs[row]} and {row}, which belong together."
            return f"{subject} puts rows {ours[row]} and {row} together, but they belong apart."
        return None

    def alike(self, got: Any, other: Any) -> bool:
        if not (isinstance(got, np.ndarray) and isinstance(other, np.ndarray)):
            return False
        if got.squeeze().shape != other.squeeze().shape:
            return False
        got, other = got.ravel(), other.ravel()
        untied = self._untied(len(got))
        same_groups = np.array_equal(first_in_group(got[untied]), first_in_group(other[untied]))
        return same_groups and np.array_equal(got == self.noise, other == self.noise)

    def contrast(self, got: Any) -> str:
        return super().contrast(got) + " (the clusters may have any numbers)"

    def tidy(self, got: Any) -> Any:
        """Numbered from 0 as they first appear, so that every right answer draws one picture."""
        labels = np.asarray(got).ravel()
        grouped = labels != self.noise
        _, order = np.unique(first_in_group(labels[grouped]), return_inverse=True)
        numbers = np.arange(len(labels) + 1)
        tidied = np.full(len(labels), self.noise or 0)
        tidied[grouped] = numbers[numbers != self.noise][order]
        return tidied

    def _untied(self, m: int) -> np.ndarray:
        return ~np.isin(np.arange(m), list(self.ties))

    def _with_ties_as_in(self, got: np.ndarray) -> np.ndarray:
        model = np.array(self.value).ravel()
        untied = self._untied(len(model))
        for row, groups in self.ties.items():
            for group in groups:
                if got[row] in got[untied & (model == group)]:
                    model[row] = group
        return model
