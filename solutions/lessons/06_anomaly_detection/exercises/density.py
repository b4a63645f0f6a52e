"""The entry for gaussian_log_density."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.anomaly import gaussian_log_density
from reference.notation import Matrix, Vector

from ...common.inputs import cloud, size


def around_the_mean(rng: Generator, m: int, n: int) -> Args:
    """Examples within a few standard deviations, where even the plain density is safe."""
    mean, variance = cloud(rng, 1, n)[0], np.round(rng.uniform(2, 9, n), 1)
    variance[0] = 0.25
    X = np.round(mean + np.sqrt(variance) * rng.uniform(-2.5, 2.5, (m, n)), 2)
    return X, mean, variance


def far_away(rng: Generator) -> Args:
    X, mean, variance = around_the_mean(rng, 4, 3)
    X[size(rng, 0, 3), 0] += size(rng, 25, 35)
    return X, mean, variance


DENSITY = Exercise(
    gaussian_log_density,
    points=2,
    kinds=(
        Kind(
            "examples near the mean",
            lambda rng: around_the_mean(rng, size(rng, 6, 9), size(rng, 3, 5)),
            example=(
                np.array([[1.0, 2, 3], [3, 2, 0]]),
                np.array([1.0, 2, 3]),
                np.array([4.0, 1, 9]),
            ),
        ),
        Kind("a single feature", lambda rng: around_the_mean(rng, 5, 1), count=1),
        Kind(
            "an example far from the mean",
            far_away,
            example=(np.array([[101.0, 2]]), np.array([1.0, 2]), np.array([4.0, 1])),
            edge=True,
            count=1,
        ),
        Kind("hundreds of features", lambda rng: around_the_mean(rng, 2, 600), edge=True, count=1),
    ),
    hints=(
        "Work out the square bracket of the formula for every cell of X. That is an (m, n) table, "
        "and broadcasting makes it without a loop.",
        "You need np.log and np.pi, but never np.exp: a density that has rounded to 0 cannot be "
        "rescued by a log. `variance` is already σ², so do not square it.",
        "Square X minus the mean, and divide by the variance. Add the log of 2π times the "
        "variance. Sum along each row, and multiply by −½.",
    ),
)


def bells(X: Matrix, mean: Vector, variance: Vector) -> Matrix:
    """Each feature's own density at each example."""
    return np.exp(-((X - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


@DENSITY.mistake("you return the density p itself. This function returns its natural log.")
def no_log(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return bells(X, mean, variance).prod(axis=1)


@DENSITY.mistake(
    "you return one number for each feature of each example. Combine them: densities multiply, so "
    "their logs add."
)
def features_not_combined(X: Matrix, mean: Vector, variance: Vector) -> Matrix:
    return np.log(bells(X, mean, variance))


@DENSITY.mistake(
    "you add up the wrong way. Each example gets one number, the sum over its own features."
)
def sums_over_examples(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return np.log(bells(X, mean, variance)).sum(axis=0)


@DENSITY.variant
def sums_everything(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return gaussian_log_density(X, mean, variance).sum()


@DENSITY.mistake("you multiply the features' logs. The log of a product is the sum of the logs.")
def multiplies_the_logs(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return np.log(bells(X, mean, variance)).prod(axis=1)


@DENSITY.variant
def multiplies_the_brackets(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return -0.5 * (np.log(2 * np.pi * variance) + (X - mean) ** 2 / variance).prod(axis=1)


@DENSITY.mistake(
    "you halve the squared deviation twice. The 2 in the bell's 2σ² has become the −½ in front, so "
    "inside the bracket you divide by σ² alone."
)
def halved_twice(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return -0.5 * (np.log(2 * np.pi * variance) + (X - mean) ** 2 / (2 * variance)).sum(axis=1)


@DENSITY.mistake(
    "you mix up σ and σ². The argument `variance` is σ² already, which is just what both places "
    "in the formula need."
)
def variance_taken_for_sigma(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return gaussian_log_density(X, mean, variance**2)


@DENSITY.variant
def divides_by_sigma(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return -0.5 * (np.log(2 * np.pi * variance) + (X - mean) ** 2 / np.sqrt(variance)).sum(axis=1)


@DENSITY.variant
def squares_the_variance(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return -0.5 * (np.log(2 * np.pi * variance) + ((X - mean) / variance) ** 2).sum(axis=1)


@DENSITY.mistake("you measure each value from 0. The bell is centred on the feature's mean.")
def mean_not_subtracted(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return gaussian_log_density(X, 0 * mean, variance)


@DENSITY.mistake(
    "the term log(2πσ²) is missing or incomplete. It makes each bell's area 1, and every feature "
    "brings its own, 2π included."
)
def constant_dropped(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return -0.5 * ((X - mean) ** 2 / variance).sum(axis=1)


@DENSITY.variant
def no_two_pi(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return gaussian_log_density(X, mean, variance) + len(mean) * np.log(2 * np.pi) / 2


@DENSITY.variant
def two_pi_only_once(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return gaussian_log_density(X, mean, variance) + (len(mean) - 1) * np.log(2 * np.pi) / 2


@DENSITY.variant
def two_pi_for_two_features(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return gaussian_log_density(X, mean, variance) + (len(mean) - 2) * np.log(2 * np.pi) / 2


@DENSITY.mistake("the factor −½ must multiply both terms: the log and the squared deviation.")
def half_on_one_term(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return (-0.5 * np.log(2 * np.pi * variance) - (X - mean) ** 2 / variance).sum(axis=1)


@DENSITY.variant
def half_on_the_deviation_only(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return (-np.log(2 * np.pi * variance) - 0.5 * (X - mean) ** 2 / variance).sum(axis=1)


@DENSITY.variant
def bracket_forgotten(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return (-0.5 * np.log(2 * np.pi * variance) + (X - mean) ** 2 / variance).sum(axis=1)


@DENSITY.mistake(
    "you work out a density and then take its log. By then a tiny density has rounded to 0. Take "
    "the log on paper, so that your code has no exp and no long product."
)
def log_taken_too_late(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return np.log(bells(X, mean, variance).prod(axis=1))


@DENSITY.variant
def log_of_each_bell(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return np.log(bells(X, mean, variance)).sum(axis=1)


@DENSITY.variant
def log_of_a_floored_density(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    return np.log(bells(X, mean, variance).prod(axis=1) + 1e-300)
