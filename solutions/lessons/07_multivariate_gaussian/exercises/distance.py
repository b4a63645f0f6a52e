"""The entry for mahalanobis_squared."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.multivariate import mahalanobis_squared
from reference.notation import Matrix, Vector

from ...common.inputs import cloud, size

TILTED = (np.array([1.0, 2]), np.array([[5.0, 3], [3, 5]]))  # a mean and a covariance


def tilted(rng: Generator, m: int, n: int) -> Args:
    """Examples near the mean of a Gaussian whose features are all clearly correlated."""
    spreads = rng.permutation(np.linspace(1.5, 3, n)) * rng.choice([-1, 1], n)
    shared = rng.uniform(0.6, 0.85, n)
    correlation = np.outer(shared, shared) + np.diag(1 - shared**2)
    covariance = np.round(correlation * np.outer(spreads, spreads), 2)
    mean = cloud(rng, 1, n)[0]
    steps = rng.uniform(0.5, 2, (m, n)) * rng.choice([-1, 1], (m, n))
    return np.round(mean + steps @ np.linalg.cholesky(covariance).T, 2), mean, covariance


DISTANCE = Exercise(
    mahalanobis_squared,
    points=2,
    kinds=(
        Kind(
            "correlated features",
            lambda rng: tilted(rng, size(rng, 6, 9), size(rng, 3, 5)),
            example=(np.array([[5.0, 6], [5, -2], [1, 2]]), *TILTED),
            count=3,
        ),
        Kind(
            "a single example",
            lambda rng: tilted(rng, 1, 3),
            example=(np.array([[5.0, 6]]), *TILTED),
            edge=True,
            count=1,
        ),
    ),
    hints=(
        "For one example, with deviations v from the mean, the result is the dot product of v with "
        "Σ⁻¹v. A loop over the examples is a fine first version.",
        "np.linalg.inv gives the inverse matrix (1 / covariance does not). Without a loop, beware "
        "of a second matrix product: it pairs every example with every other.",
        "Multiply the (m, n) deviations by the inverse, with @. Multiply that by the deviations "
        "again, this time cell by cell, and sum along each row.",
    ),
)


@DISTANCE.mistake("you take a square root. This function returns the squared distance.")
def takes_the_root(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return np.sqrt(mahalanobis_squared(X, mean, covariance))


@DISTANCE.mistake(
    "you multiply by Σ where the formula has its inverse. A direction of wide spread should count "
    "for less, not more."
)
def not_inverted(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return ((X - mean) @ covariance * (X - mean)).sum(axis=1)


@DISTANCE.mistake(
    "you invert Σ cell by cell, as 1 / Σ and Σ ** -1 do. The inverse of a matrix is another "
    "thing: see np.linalg.inv or np.linalg.solve."
)
def inverts_each_cell(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return ((X - mean) @ (1 / covariance) * (X - mean)).sum(axis=1)


@DISTANCE.mistake(
    "you use only the variances on Σ's diagonal. That is lesson 06's model, blind to how the "
    "features vary together."
)
def ignores_correlation(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return ((X - mean) ** 2 / np.diag(covariance)).sum(axis=1)


@DISTANCE.mistake("you measure from the origin. The distance is from the given mean.")
def mean_not_subtracted(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return mahalanobis_squared(X, 0 * mean, covariance)


@DISTANCE.mistake(
    "you measure from the mean of X itself. Use the `mean` that you are given: it came from the "
    "training data, and X may be new examples."
)
def mean_of_the_examples(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return mahalanobis_squared(X, X.mean(axis=0), covariance)


@DISTANCE.mistake(
    "your second matrix product pairs every example with every other, in an (m, m) table. Only "
    "each example with itself is wanted: that table's diagonal."
)
def every_pair_of_examples(X: Matrix, mean: Vector, covariance: Matrix) -> Matrix:
    return (X - mean) @ np.linalg.inv(covariance) @ (X - mean).T


@DISTANCE.variant
def sums_the_pairs(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return every_pair_of_examples(X, mean, covariance).sum(axis=1)


@DISTANCE.mistake(
    "you square Σ⁻¹(x − μ), which applies the inverse twice. Multiply it by the plain deviations."
)
def inverse_applied_twice(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return (((X - mean) @ np.linalg.inv(covariance)) ** 2).sum(axis=1)


@DISTANCE.mistake("you square the result. The formula gives the squared distance already.")
def squared_again(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return mahalanobis_squared(X, mean, covariance) ** 2


@DISTANCE.mistake(
    "the shapes in your product do not fit. The formula is for one example, written as a column, "
    "but X holds many, as rows. Take one row at a time, or check which side needs transposing."
)
def examples_taken_for_columns(X: Matrix, mean: Vector, covariance: Matrix) -> Matrix:
    return (X - mean).T @ np.linalg.inv(covariance) @ (X - mean)


@DISTANCE.variant
def solves_for_rows(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return (np.linalg.solve(covariance, X - mean) * (X - mean)).sum(axis=1)
