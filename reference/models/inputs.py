"""Checks at the entry points. Each raises a ValueError that says what to do."""

from collections.abc import Collection, Hashable, Iterable
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from reference.notation import Array, Indices, Labels, Matrix

Seed = np.random.Generator | int | None
Names = tuple[Hashable, ...] | None  # of a table's columns or rows


def as_numbers(values: ArrayLike, name: str, keep_float32: bool = False) -> Array:
    """The values in float64, all finite. May share memory with the argument: never write to it.

    keep_float32 spares float32 values the copy, unless their squares leave float32's range.
    """
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("complex numbers")
        single = keep_float32 and array.dtype == np.float32
        array = np.asarray(array, dtype=np.float32 if single else float, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be a dense array of real numbers, with rows of equal length: "
            "encode or drop any text, fill in gaps, and call toarray() on a sparse matrix"
        ) from error
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values: drop those rows or fill them in")
    squares = np.vdot(array, array)  # one fast pass finds NaN, infinity and overflow
    if single and not 1e-10 < squares < 1e30:
        return as_numbers(array, name)
    if not float(squares) < 1e300:
        bad = np.argwhere(~np.isfinite(np.atleast_1d(array)))
        if len(bad) == 0:
            raise ValueError(f"{name} holds values too large to square: rescale it")
        raise ValueError(
            f"{name} holds NaN or infinity, first at {bad[0].tolist()}: "
            "drop those rows or fill them in"
        )
    return array


def as_matrix(
    values: ArrayLike,
    name: str = "X",
    width: int | None = None,
    columns: Names = None,
    keep_float32: bool = False,
) -> Matrix:
    """Data to fit; or, given the fitted width and column names, more data of the same features."""
    X = as_numbers(values, name, keep_float32)
    if X.ndim != 2:
        raise ValueError(
            f"{name} must have one example a row, but its shape is {X.shape}: "
            "use reshape(-1, 1) for one feature, or reshape(1, -1) for one example"
        )
    if X.size == 0:
        raise ValueError(f"{name} has shape {X.shape}: give at least one row and one column")
    if width is None and _underflows(X[0]) and _underflows(X) and X.any():
        raise ValueError(f"{name} holds only values too small to square: rescale it")
    if width is not None and X.shape[1] != width:
        raise ValueError(
            f"{name} has {X.shape[1]} columns, but {width} are expected: "
            "give the same features, in the same order"
        )
    check_names(column_names(values), columns, name)
    return X


def _underflows(values: Array) -> bool:
    return float(np.vdot(values, values)) < 1e-280


def column_names(table: object) -> Names:
    """Those of a DataFrame. An array has none."""
    columns = getattr(table, "columns", None)
    return None if columns is None else tuple(columns)


def row_names(table: object) -> Names:
    """The index of a DataFrame or a Series."""
    index = getattr(table, "index", None)
    return tuple(index) if isinstance(index, Iterable) else None  # a list's is a method


def check_names(names: Names, expected: Names, name: str) -> None:
    """Refuse to pair by position what is named differently."""
    if names is None or expected is None:
        return
    for position, (found, wanted) in enumerate(zip(names, expected)):
        if str(found) != str(wanted):
            raise ValueError(
                f"{name} has {found!r} at position {position}, where {wanted!r} is expected: "
                "give the same names in the same order, or an array to go by position"
            )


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
