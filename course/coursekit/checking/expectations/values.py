"""Expectations of one array or one number."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checking.expectations.base import Expectation, shape_problem
from coursekit.checking.notation import MAX_SHOWN, places, written
from coursekit.checking.plain import record

# Room for float32 arithmetic and for a 1e-8 added to a denominator, and for no real mistake.
RELATIVE, OF_LARGEST, ABSOLUTE = 2e-4, 5e-6, 2e-6


def near(got: np.ndarray, model: np.ndarray) -> np.ndarray:
    size = np.abs(np.where(np.isfinite(model), model, 0.0))
    room = RELATIVE * size + OF_LARGEST * size.max(initial=0) + ABSOLUTE
    return (np.abs(got - model) <= room) | (got == model) | (np.isnan(got) & np.isnan(model))


class _Cellwise(Expectation):
    @abstractmethod
    def right_cells(self, got: np.ndarray) -> np.ndarray:
        """Which cells are right, given floats in the reference's shape."""

    def matching_cells(self, got: np.ndarray, other: np.ndarray) -> np.ndarray:
        return near(got, other) | (self.right_cells(got) & self.right_cells(other))

    def problem(self, got: Any, subject: str = "your result") -> str | None:
        model = np.asarray(self.value)
        if misshapen := shape_problem(got, model, subject):
            return misshapen
        got = got.reshape(model.shape).astype(float)
        wrong = ~self.right_cells(got)
        if not wrong.any():
            return None
        for test, name in ((np.isnan, "NaN"), (np.isinf, "infinity")):
            if (broken := wrong & test(got)).any():
                found = f"has {name} {places(broken)}" if got.ndim else f"is {name}"
                return f"{subject} {found}."
        if not got.ndim:
            return f"{subject} is not the right number."
        return f"{subject} has the right shape, but differs {places(wrong)}."

    def contrast(self, got: Any) -> str:
        model = np.asarray(self.value)
        if model.size <= MAX_SHOWN or shape_problem(got, model, ""):
            return super().contrast(got)
        got = got.reshape(model.shape)
        wrong = np.argwhere(~self.right_cells(got.astype(float)))
        cell = tuple(wrong[0].tolist())
        return (
            f"expected {written(model[cell].item())}, got {written(got[cell].item())} at "
            f"{list(cell)}; {len(wrong)} of the {model.size} cells differ"
        )

    def comparable(self, got: Any) -> np.ndarray | None:
        model = np.asarray(self.value)
        if model.dtype == object:
            return None
        if shape_problem(got, model, ""):
            return model
        got = got.reshape(model.shape).astype(float)
        return got if self.right_cells(got).all() else model

    @property
    def is_trivial(self) -> bool:
        model = np.asarray(self.value)
        if self.whole:
            return model.size < 8 or not np.ptp(model.astype(float))
        return bool(near(model, np.zeros(model.shape)).all() or (model == 1).all())

    def alike(self, got: Any, other: Any) -> bool:
        if isinstance(got, tuple) and isinstance(other, tuple):
            return len(got) == len(other) and all(map(self.alike, got, other))
        if not (isinstance(got, np.ndarray) and isinstance(other, np.ndarray)):
            return False
        got, other = got.squeeze().astype(float), other.squeeze().astype(float)
        if got.shape != other.shape:
            return False
        if got.shape != np.squeeze(self.value).shape:
            return bool(near(got, other).all())
        shape = np.shape(self.value)
        return bool(self.matching_cells(got.reshape(shape), other.reshape(shape)).all())


@record
@dataclass(frozen=True)
class Close(_Cellwise):
    """The same numbers, up to rounding. Cells where `judged` is false may hold anything."""

    value: Any
    judged: Any = True

    def right_cells(self, got: np.ndarray) -> np.ndarray:
        return near(got, np.asarray(self.value, float)) | ~np.asarray(self.judged)

    def comparable(self, got: Any) -> np.ndarray | None:
        model = np.asarray(self.value, float)
        if shape_problem(got, model, ""):
            return model
        return np.where(self.judged, model, got.reshape(model.shape))


@record
@dataclass(frozen=True)
class Exact(_Cellwise):
    """The same whole numbers or booleans. A `value` of None expects None."""

    value: Any
    whole = True

    def right_cells(self, got: np.ndarray) -> np.ndarray:
        return got == self.value

    def problem(self, got: Any, subject: str = "your result") -> str | None:
        if self.value is None:
            return None if _is_none(got) else f"{subject} should be None."
        return super().problem(got, subject)

    def alike(self, got: Any, other: Any) -> bool:
        return (_is_none(got) and _is_none(other)) or super().alike(got, other)

    def tidy(self, got: Any) -> Any:
        if got is None:
            return None
        return int(np.asarray(got).item()) if self.value is None else super().tidy(got)


def _is_none(got: Any) -> bool:
    return isinstance(got, str) and got == "None"


@record
@dataclass(frozen=True)
class OneOf(_Cellwise):
    """Indices where ties may go either way: cell i may hold j if `allowed[i, j]`."""

    value: Any
    allowed: np.ndarray
    whole = True

    def right_cells(self, got: np.ndarray) -> np.ndarray:
        chosen = got[..., None] == np.arange(self.allowed.shape[-1])
        return np.asarray((chosen & self.allowed).any(axis=-1))


@record
@dataclass(frozen=True)
class Within(_Cellwise):
    """One number in any of the intervals low < x <= high, given as the rows of `intervals`."""

    value: float
    intervals: np.ndarray

    def right_cells(self, got: np.ndarray) -> np.ndarray:
        low, high = self.intervals.T
        return np.asarray(((low < got) & (got <= high)).any())

    def comparable(self, got: Any) -> None:
        return None

    @property
    def is_trivial(self) -> bool:
        return True

    def contrast(self, got: Any) -> str:
        spans = [f"above {written(a)} and up to {written(b)}" for a, b in self.intervals.tolist()]
        return f"expected a number {' or '.join(spans)}, got {written(got)}"


@record
@dataclass(frozen=True)
class Directions(_Cellwise):
    """Unit vectors in columns, each with either sign.

    Only the first `fixed` columns are determined by the data. Any others must merely complete
    them to an orthonormal set.
    """

    value: np.ndarray
    fixed: int

    def right_cells(self, got: np.ndarray) -> np.ndarray:
        orthonormal = (np.abs(got.T @ got - np.eye(got.shape[1])) < 1e-3).all(axis=0)
        free = np.arange(got.shape[1]) >= self.fixed
        return np.where(free, orthonormal, self._same_line(got, self.value))

    def matching_cells(self, got: np.ndarray, other: np.ndarray) -> np.ndarray:
        return self._same_line(got, other)[:, : self.fixed]

    def alike(self, got: Any, other: Any) -> bool:
        tables = all(isinstance(each, np.ndarray) and each.ndim == 2 for each in (got, other))
        if tables and got.shape == other.shape and shape_problem(got, self.value, ""):
            # In a table of the wrong shape, only the first column is sure not to be arbitrary.
            return bool(self._same_line(got[:, :1] * 1.0, other[:, :1] * 1.0).all())
        return super().alike(got, other)

    def comparable(self, got: Any) -> np.ndarray:
        """With the signs that `got` has, whether its columns are in order, reversed or rows."""
        if shape_problem(got, self.value, "") or got.ndim != 2:
            return self.value
        if not self.problem(got):
            return got
        for like in (got[:, ::-1], got.T):
            if not self.problem(like):
                return like
        return self.value * np.where((got * self.value).sum(axis=0) < 0, -1, 1)

    @property
    def is_trivial(self) -> bool:
        return self.fixed < 2

    @staticmethod
    def _same_line(got: np.ndarray, model: np.ndarray) -> np.ndarray:
        signs = np.where((got * model).sum(axis=0) < 0, -1, 1)
        return np.abs(got * signs - model) < 1e-3

    def contrast(self, got: Any) -> str:
        return super().contrast(got) + " (any column may be negated)"
