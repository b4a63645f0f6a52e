"""The expectation of a function that draws rows at random."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checking.expectations.base import Cause, Expectation, shape_problem
from coursekit.checking.notation import written
from coursekit.checking.plain import record
from coursekit.checking.results import Tally

Rows = tuple[tuple[float, ...], ...]

# By Chernoff's bound, a right answer's `surprise` at one outcome exceeds t with probability at
# most 2 exp(-t). The limit is set so that a whole case fails it less often than this.
FALSE_ALARM = 1e-8
DECIMALS = 3
SAME_HABIT = 9.0  # the most surprise between two tallies that are taken for one mistake


def unordered(rows: np.ndarray) -> Rows:
    """The rows as a key that ignores their order and float32 rounding."""
    return tuple(sorted(map(tuple, np.round(rows.astype(float), DECIMALS).tolist())))


def surprise(count: int, total: int, chance: float) -> float:
    """The total, times the relative entropy between the observed share and the chance."""
    sides = ((count, chance), (total - count, 1 - chance))
    return sum(seen * math.log(seen / (total * max(p, 1e-300))) for seen, p in sides if seen)


@record
@dataclass(frozen=True)
class Draws(Expectation):
    """Sets of rows, each of which comes up with its own chance. `value` is one such draw."""

    value: np.ndarray
    chances: dict[Rows, float]

    def _misshapen(self, got: Any, subject: str) -> str | None:
        results = got.results if isinstance(got, Tally) else ["not a tally"]
        problems = (shape_problem(result, self.value, subject) for result in results)
        return next(filter(None, problems), None)

    def _counts(self, got: Tally) -> Counter[Rows]:
        draws = np.array([result.reshape(self.value.shape) for result in got.results], float)
        counts: Counter[Rows] = Counter()
        for rows, count in zip(np.round(draws, DECIMALS).tolist(), got.counts):
            counts[tuple(sorted(map(tuple, rows)))] += count
        return counts

    def _oddest(self, counts: Counter[Rows]) -> tuple[float, Rows]:
        total = counts.total()
        return max((surprise(counts[rows], total, p), rows) for rows, p in self.chances.items())

    def _impossible(self, counts: Counter[Rows]) -> Rows | None:
        return next((rows for rows in counts if rows not in self.chances), None)

    def problem(self, got: Any, subject: str = "your result") -> str | None:
        if misshapen := self._misshapen(got, subject):
            return misshapen
        counts = self._counts(got)
        if (rows := self._impossible(counts)) is not None:
            known = {row for rows in self.chances for row in rows}
            if known.issuperset(rows):
                return f"{subject} can be a set of rows that should never be drawn together."
            return f"{subject} can hold a row that is not one of the examples."
        if self._oddest(counts)[0] <= math.log(2 * len(self.chances) / FALSE_ALARM):
            return None
        if len(counts) == 1:
            return f"{subject} is the same at every call, but other draws should come up too."
        return f"{subject} is possible each time, but some draws come up too often or too rarely."

    def cause(self, got: Any) -> Cause | None:
        if self._misshapen(got, ""):
            draws = got.results if isinstance(got, Tally) else []
            shapes = {getattr(draw, "shape", None) for draw in draws}
            for extra, words in ((1, "many"), (-1, "few")):
                if shapes == {(len(self.value) + extra, *self.value.shape[1:])}:
                    return Cause(f"one_too_{words}", f"has one row too {words}.")
            return None
        counts = self._counts(got)
        drawn, known = ({row for rows in each for row in rows} for each in (counts, self.chances))
        if drawn - known:
            return Cause("not_an_example", "can hold a row that is not one of the examples.")
        if (rows := self._impossible(counts)) and len(set(rows)) < len(rows):
            return Cause("repeats_a_row", "can hold the same example twice.")
        for row in sorted(known - drawn):
            chance = sum(p for rows, p in self.chances.items() if row in rows)
            if surprise(0, counts.total(), min(chance, 1)) > -math.log(FALSE_ALARM):
                return Cause("never_drawn", f"never holds the example {written(list(row))}.")
        return None

    def alike(self, got: Any, other: Any) -> bool:
        if self.problem(got) != self.problem(other):
            return False
        if self._misshapen(got, ""):
            return True
        ours, theirs = self._counts(got), self._counts(other)
        if self._impossible(ours) is not None or len(ours) == 1:
            return True
        pooled, total = ours + theirs, ours.total() + theirs.total()
        return all(
            sum(surprise(side[rows], side.total(), count / total) for side in (ours, theirs))
            < SAME_HABIT
            for rows, count in pooled.items()
        )

    def contrast(self, got: Any) -> str:
        if self._misshapen(got, ""):
            first = got.results[0] if isinstance(got, Tally) else got
            return f"expected a draw such as {written(self.value)}, got {written(first)}"
        counts = self._counts(got)
        if (rows := self._impossible(counts)) is not None:
            return f"got {written(np.array(rows))}, which should never be drawn"
        rows = self._oddest(counts)[1]
        return (
            f"expected {written(np.array(rows))} in {self.chances.get(rows, 0):.0%} of calls, "
            f"got it in {counts[rows] / counts.total():.0%} of {counts.total()} calls"
        )
