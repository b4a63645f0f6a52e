"""Ratings tables for the exercises of lessons 09 and 10, and what their mistakes share."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Kind
from reference.notation import Array, Mask, Matrix

from .inputs import size

COUNTS_UNRATED = (
    "you treat the unrated cells as ratings. A gap in the table is not 0 stars: only the cells "
    "where R is True may count."
)
MASKS_PREDICTION = (
    "you blank the prediction in the unrated cells, but still subtract whatever Y holds there. "
    "It is the whole error that must be 0."
)
RATED_FROM_Y = (
    "you work out what was rated from the numbers themselves. But 0 can be a real rating, and an "
    "unrated cell can hold any number: only the mask knows."
)


def signed(rng: Generator, *shape: int) -> Array:
    """Numbers of either sign, none so small that leaving it out could go unnoticed."""
    return np.round(rng.uniform(0.5, 2, shape), 1) * rng.choice([-1, 1], shape)


def strength(rng: Generator) -> float:
    """A λ that differs from 1, from 2 and from its own square."""
    return round(rng.uniform(2.5, 4.5), 1)


def table(rng: Generator, movies: int, users: int) -> tuple[Matrix, Mask]:
    """1 to 5 stars, and 0 in the gaps. Every film has a gap, and nobody has under two ratings."""
    while True:
        R = np.zeros((movies, users), dtype=bool)
        for row in R:
            row[rng.choice(users, size(rng, 2, users - 1), replace=False)] = True
        if R.sum(axis=0).min() >= 2:
            return R * rng.integers(1, 6, R.shape).astype(float), R


def with_filled_gaps(rng: Generator, Y: Array, R: Mask) -> Array:
    return np.where(R, Y, rng.integers(20, 100, Y.shape))


def with_zero_ratings(Y: Array, R: Mask) -> Array:
    """Every other rating becomes 0."""
    Y = Y.copy()
    Y.flat[np.flatnonzero(R)[::2]] = 0
    return Y


def model_kinds(intercept: bool, scalar: bool) -> tuple[Kind, ...]:
    """Inputs (X, Theta, Y, R, lam), with column 0 of X all ones if there is an intercept.

    There are two ordinary draws. A wrong penalty can hit a `scalar` result by luck, so then both
    have a penalty. It cannot hit a whole matrix, so otherwise the second has none.
    """

    def ordinary(rng: Generator) -> Args:
        movies, users, n = size(rng, 6, 7), 5, size(rng, 3, 4)
        X = signed(rng, movies, n)
        if intercept:
            X[:, 0] = 1
        return X, signed(rng, users, n), *table(rng, movies, users), strength(rng)

    def altered(change: Callable[[Generator, Matrix, Mask], Args]) -> Callable[[Generator], Args]:
        def draw(rng: Generator) -> Args:
            X, Theta, Y, R, lam = ordinary(rng)
            return X, Theta, *change(rng, Y, R), lam

        return draw

    def emptied(rng: Generator, Y: Matrix, R: Mask) -> Args:
        R[:, rng.integers(R.shape[1])] = False
        if not intercept:
            R[rng.integers(len(R))] = False
        return Y * R, R

    def example(Y: list[list[int]], R: list[list[int]], lam: float = 3.0) -> Args:
        X = np.array([[1.0, 2], [1, 0], [1, 1]] if intercept else [[1.0, 2], [2, 0], [0, 1]])
        return X, np.array([[1.0, 2], [3, -1]]), np.array(Y, float), np.array(R, bool), lam

    gaps = [[1, 0], [1, 1], [0, 1]]
    usual = Kind("a table with gaps", ordinary, example([[4, 0], [3, 1], [0, 5]], gaps))
    unpenalised = Kind("a model with no penalty", lambda rng: (*ordinary(rng)[:4], 0.0), count=1)
    return (
        *([usual] if scalar else [replace(usual, count=1), unpenalised]),
        Kind(
            "numbers in the unrated cells",
            altered(lambda rng, Y, R: (with_filled_gaps(rng, Y, R), R)),
            example([[4, 9], [3, 1], [9, 5]], gaps),
            edge=True,
            count=1,
        ),
        Kind(
            "a rating of 0",
            altered(lambda rng, Y, R: (with_zero_ratings(Y, R), R)),
            example([[0, 0], [3, 1], [0, 5]], gaps),
            edge=True,
            count=1,
        ),
        Kind(
            "a user who rated nothing" if intercept else "a film and a user with no ratings",
            altered(emptied),
            example([[4, 0], [3, 0], [0, 0]], [[1, 0], [1, 0], [0, 0]]),
            edge=True,
            count=1,
        ),
    )


def errors_of(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask) -> Matrix:
    return (X @ Theta.T - Y) * R


def half_squares(values: Array) -> float:
    return float(np.sum(values**2) / 2)
