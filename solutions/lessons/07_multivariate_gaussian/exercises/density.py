"""The entry for multivariate_log_density."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.multivariate import mahalanobis_squared, multivariate_log_density
from reference.notation import Matrix, Vector

from ...common.inputs import size
from .distance import TILTED, tilted


def far_away(rng: Generator) -> Args:
    X, mean, covariance = tilted(rng, 4, 3)
    X[size(rng, 0, 3), 0] += size(rng, 130, 160)
    return X, mean, covariance


def tiny_variances(rng: Generator) -> Args:
    """Sixty variances near 1e-6, whose product is below the smallest float."""
    X, mean, covariance = tilted(rng, 3, 60)
    return (X - mean) / 2000, np.zeros(60), covariance / 2000**2


DENSITY = Exercise(
    multivariate_log_density,
    points=2,
    kinds=(
        Kind(
            "correlated features",
            lambda rng: tilted(rng, size(rng, 6, 9), size(rng, 3, 5)),
            example=(
                np.array([[1.0, 2, 3], [5, 6, 3]]),
                np.array([1.0, 2, 3]),
                np.array([[5.0, 3, 0], [3, 5, 0], [0, 0, 4]]),
            ),
            count=3,
        ),
        Kind(
            "an example far from the mean",
            far_away,
            example=(np.array([[61.0, -58]]), *TILTED),
            edge=True,
            count=1,
        ),
        Kind("many features of small variance", tiny_variances, edge=True, count=1),
    ),
    hints=(
        "The bracket has three terms. Two are the same for every example, and you have already "
        "written the third.",
        "np.linalg.slogdet returns two things: the determinant's sign, and its log. n is the "
        "number of features, which is the length of the mean.",
        "Add n times the log of 2π, the log of the determinant and your squared Mahalanobis "
        "distances. Multiply the whole sum by −½.",
    ),
)


def from_terms(count: float, log_det: float, distances: Vector) -> Vector:
    return -0.5 * (count * np.log(2 * np.pi) + log_det + distances)


@DENSITY.mistake("you return the density p itself. This function returns its natural log.")
def no_log(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return np.exp(multivariate_log_density(X, mean, covariance))


@DENSITY.mistake(
    "log(2π) is counted the wrong number of times. It comes once for each of the n features, "
    "however many examples there are."
)
def wrong_count_of_two_pi(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    distances = mahalanobis_squared(X, mean, covariance)
    return from_terms(len(X), np.linalg.slogdet(covariance)[1], distances)


@DENSITY.variant
def no_two_pi(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return multivariate_log_density(X, mean, covariance) - from_terms(len(mean), 0, np.zeros(1))


@DENSITY.variant
def two_pi_only_once(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return no_two_pi(X, mean, covariance) - np.log(2 * np.pi) / 2


@DENSITY.variant
def two_pi_for_two_features(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return no_two_pi(X, mean, covariance) - np.log(2 * np.pi)


@DENSITY.mistake(
    "log det Σ is missing, so a wide bell would be as tall as a narrow one. (np.linalg.slogdet "
    "returns the sign first, and the log second.)"
)
def determinant_dropped(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return from_terms(len(mean), 0, mahalanobis_squared(X, mean, covariance))


@DENSITY.variant
def sign_for_log_determinant(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return from_terms(len(mean), 1, mahalanobis_squared(X, mean, covariance))


@DENSITY.mistake("you add the determinant itself. The formula has its log.")
def determinant_not_logged(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    distances = mahalanobis_squared(X, mean, covariance)
    return from_terms(len(mean), np.linalg.det(covariance), distances)


@DENSITY.mistake(
    "you take the product of the variances for det Σ. That holds only for a diagonal Σ: "
    "correlation makes the bell narrower, and so taller."
)
def determinant_from_the_diagonal(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    distances = mahalanobis_squared(X, mean, covariance)
    return from_terms(len(mean), np.log(np.diag(covariance)).sum(), distances)


@DENSITY.mistake("you square the result of mahalanobis_squared, which is already squared.")
def distance_squared_twice(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    distances = mahalanobis_squared(X, mean, covariance)
    return from_terms(len(mean), np.linalg.slogdet(covariance)[1], distances**2)


@DENSITY.mistake("the factor −½ must multiply all three terms, the squared distance included.")
def half_misses_the_distance(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    distances = mahalanobis_squared(X, mean, covariance)
    return from_terms(len(mean), np.linalg.slogdet(covariance)[1], 2 * distances)


@DENSITY.variant
def bracket_forgotten(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    distances = mahalanobis_squared(X, mean, covariance)
    return from_terms(len(mean), -2 * np.linalg.slogdet(covariance)[1], -2 * distances)


@DENSITY.mistake(
    "np.linalg.slogdet returns a pair, the sign and the log, and you add both. Take only the log."
)
def sign_and_log_together(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    both = len(mean) * np.log(2 * np.pi) + np.array(np.linalg.slogdet(covariance))
    return -0.5 * (both + mahalanobis_squared(X, mean, covariance))


@DENSITY.mistake("you take the log of np.linalg.slogdet's result, which is a log already.")
def determinant_logged_twice(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    distances = mahalanobis_squared(X, mean, covariance)
    return from_terms(len(mean), np.log(np.linalg.slogdet(covariance)[1]), distances)


@DENSITY.mistake(
    "you work out the density and then take its log. By then a tiny density has rounded to 0. "
    "Use the formula for log p, which has no exp."
)
def log_taken_too_late(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    return np.log(no_log(X, mean, covariance))


@DENSITY.variant
def log_of_the_textbook_formula(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    volume = np.sqrt((2 * np.pi) ** len(mean) * np.linalg.det(covariance))
    return np.log(np.exp(-mahalanobis_squared(X, mean, covariance) / 2) / volume)


@DENSITY.mistake(
    "you work out det Σ and then take its log. With many small variances it has rounded to 0 by "
    "then. np.linalg.slogdet gives the log directly."
)
def determinant_underflows(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    distances = mahalanobis_squared(X, mean, covariance)
    return from_terms(len(mean), np.log(np.linalg.det(covariance)), distances)
