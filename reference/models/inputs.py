"""Checks at the entry points. Each raises a ValueError that says what to do."""

from collections.abc import Collection
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from reference.notation import Array, Indices, Labels, Matrix

Seed = np.random.Generator | int | None


def as_numbers(values: ArrayLike, name: str) -> Array:
    """The values in float64, all finite. May share memory with the argument: never write to it."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("complex numbers")
        array = np.asarray(values, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be a dense array of real numbers, with rows of equal length: "
            "encode or drop any text, and call toarray() on a sparse matrix"
        ) from error
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values: drop those rows or fill them in")
    if not np.isfinite(np.vdot(array, array)):  # one fast pass finds NaN, infinity and overflow
        bad = np.argwhere(~np.isfinite(np.atleast_1d(array)))
        if len(bad) == 0:
            raise ValueError(f"{name} holds values too large to square: rescale it")
        raise ValueError(
            f"{name} holds NaN or infinity, first at {bad[0].tolist()}: "
            "drop those rows or fill them in"
        )
    return array


def as_matrix(values: ArrayLike, name: str = "X", columns: int | None = None) -> Matrix:
    X = as_numbers(values, name)
    if X.ndim != 2:
        raise ValueError(
            f"{name} must have one example a row, but its shape is {X.shape}: "
            "use reshape(-1, 1) for one feature, or reshape(1, -1) for one example"
        )
    if X.size == 0:
        raise ValueError(f"{name} has shape {X.shape}: give at least one row and one column")
    if columns is not None and X.shape[1] != columns:
        raise ValueError(
            f"{name} has {X.shape[1]} columns, but {columns} are expected: "
            "give the same features, in the same order"
        )
    return X


def as_labels(values: ArrayLike, count: int, name: str) -> Labels:
    """One label an example, of any sortable type. A column is flattened."""
    labels = np.asarray(values)
    if labels.shape not in ((count,), (count, 1)):
        raise ValueError(
            f"{name} has shape {labels.shape}: give one label for each of {count} rows"
        )
    if np.any(labels != labels):
        raise ValueError(f"{name} holds NaN: label those rows or drop them")
    return labels.reshape(count)


def as_indices(values: ArrayLike, name: str, limit: float = np.inf) -> Indices:
    numbers = as_numbers(values, name)
    bad = (numbers < 0) | (numbers >= limit) | (numbers != np.floor(numbers))
    if bad.any():
        below = f" and below {limit}" if limit < np.inf else ""
        raise ValueError(
            f"{name} holds {numbers[bad][0]:g}: use whole numbers, counted from 0{below}"
        )
    return numbers.astype(np.intp)


def check_count(value: object, name: str, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} is {value!r}: give a whole number, {least} or more")


def check_cluster_count(k: int, examples: int) -> None:
    check_count(k, "k")
    if k > examples:
        raise ValueError(f"k is {k}, but X has {examples} rows: lower k or give more examples")


def check_amount(value: object, name: str, *, allow_zero: bool) -> None:
    finite = isinstance(value, Real) and 0 <= float(value) < np.inf
    if not finite or (value == 0 and not allow_zero):
        bound = "0 or more" if allow_zero else "above 0"
        raise ValueError(f"{name} is {value!r}: give a finite number, {bound}")


def check_choice(value: object, name: str, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} is {value!r}: choose from {', '.join(map(repr, choices))}")
