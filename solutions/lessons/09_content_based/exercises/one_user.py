"""The entry for fit_user."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.content_based import fit_user
from reference.notation import Mask, Matrix, Vector

from ...common.inputs import size
from ...common.ratings import (
    RATED_FROM_Y,
    signed,
    strength,
    with_filled_gaps,
    with_zero_ratings,
)

FILMS = np.array([[1.0, 0], [1, 1], [1, 2]])
OUTER_TWO = np.array([True, False, True])


def one_user(
    rng: Generator,
    count: int,
    lam: float,
    change: Callable[[Vector, Mask], Vector] = lambda y, rated: y,
) -> Args:
    """Well conditioned, with no weight near 0, so that an iterative answer gets close enough."""
    while True:
        X = signed(rng, count + 4, size(rng, 3, 4))
        X[:, 0] = 1
        rated = rng.permutation(len(X)) < count
        y = change(rated * rng.integers(1, 6, len(X)).astype(float), rated)
        if np.linalg.cond(X[rated]) < 4 and np.abs(fit_user(X, y, rated, lam)).min() > 0.1:
            return X, y, rated, lam


FIT = Exercise(
    fit_user,
    points=2,
    kinds=(
        Kind(
            "a user who rated some of the films",
            lambda rng: one_user(rng, size(rng, 7, 9), strength(rng)),
            example=(np.vstack([FILMS, [1, 3]]), np.array([1.0, 3, 5, 0]), np.arange(4) < 3, 6.0),
            count=1,
        ),
        Kind("a fit with no penalty", lambda rng: one_user(rng, 9, 0.0), count=1),
        Kind(
            "numbers in the unrated cells",
            lambda rng: one_user(
                rng, 7, strength(rng), lambda y, rated: with_filled_gaps(rng, y, rated)
            ),
            example=(FILMS, np.array([1.0, 9, 5]), OUTER_TWO, 6.0),
            edge=True,
            count=1,
        ),
        Kind(
            "a rating of 0",
            lambda rng: one_user(rng, 7, strength(rng), with_zero_ratings),
            example=(FILMS, np.array([0.0, 0, 4]), OUTER_TWO, 6.0),
            edge=True,
            count=1,
        ),
        Kind(
            "fewer ratings than features",
            lambda rng: one_user(rng, 2, strength(rng)),
            example=(FILMS, np.array([0.0, 4, 0]), ~OUTER_TWO, 6.0),
            edge=True,
            count=1,
        ),
    ),
    hints=(
        "No loop and no descent are needed. Build the two sides of the equation in the docstring, "
        "and let NumPy solve it.",
        "The mask `rated` picks the rows of X that make A, and the entries of y that make b. The "
        "matrix on the left is (n, n), and the vector on the right is (n,).",
        "Make an n by n identity matrix and set its top left entry to 0. Add lam times that to "
        "the matrix product of A transposed and A. Give this, and the product of A transposed and "
        "b, to np.linalg.solve.",
    ),
)


def solved(A: Matrix, b: Vector, penalty: Matrix | float) -> Vector:
    return np.linalg.lstsq(A.T @ A + penalty, A.T @ b)[0]


@FIT.mistake(
    "you fit to every film, as if the unrated ones had been given 0 stars. Their rows must go "
    "from both X and y."
)
def counts_unrated_films(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return fit_user(X, y, np.ones_like(rated), lam)


@FIT.mistake("the penalty is missing: this is plain least squares, whatever lam is.")
def penalty_missing(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return fit_user(X, y, rated, 0)


@FIT.mistake("you add D without multiplying it by lam, so the penalty is always 1.")
def lam_not_used(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return fit_user(X, y, rated, 1)


@FIT.mistake(
    "the shapes in your equations do not fit. However many films there are, D and AᵀA are both "
    "(n, n), and Aᵀb is (n,). The products are matrix products."
)
def shapes_do_not_fit(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return solved(X[rated], y[rated], lam * np.eye(rated.sum()))


@FIT.variant
def identity_sized_by_all_films(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return solved(X[rated], y[rated], lam * np.eye(len(X)))


@FIT.mistake("you penalise the intercept too. D is not quite the identity: its first entry is 0.")
def intercept_penalised(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return solved(X[rated], y[rated], lam * np.eye(X.shape[1]))


@FIT.mistake(
    "you add lam to whole rows of the matrix. It belongs on the diagonal only, so D must be an "
    "(n, n) matrix, not a number or a vector."
)
def penalty_off_the_diagonal(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return solved(X[rated], y[rated], lam)


@FIT.variant
def penalty_as_a_vector(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return solved(X[rated], y[rated], lam * (np.arange(X.shape[1]) > 0))


@FIT.mistake(
    "you multiply or divide lam by the number of ratings. The cost has no 1/m, so lam enters the "
    "equation as it is."
)
def penalty_scaled_by_m(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return fit_user(X, y, rated, lam * rated.sum())


@FIT.variant
def penalty_divided_by_m(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return fit_user(X, y, rated, lam / rated.sum())


@FIT.mistake(
    "your penalty is out by a factor of 2. The ½ cancelled when the cost was differentiated, "
    "which left plain λ."
)
def penalty_misscaled(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return fit_user(X, y, rated, lam / 2)


@FIT.variant
def penalty_doubled(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return fit_user(X, y, rated, lam * 2)


@FIT.mistake(
    "you drop the column of ones, so the intercept is missing from your result. θ has an entry "
    "for every column of X."
)
def intercept_dropped(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return solved(X[rated, 1:], y[rated], lam * np.eye(X.shape[1] - 1))


@FIT.variant
def weights_only(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return fit_user(X, y, rated, lam)[1:]


@FIT.mistake(RATED_FROM_Y)
def rated_from_the_numbers(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return fit_user(X, y, y != 0, lam)


@FIT.variant
def zero_ratings_dropped(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    return fit_user(X, y, rated & (y > 0), lam)
