"""The entry for core_points."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from coursekit.checking.expectations import Exact
from reference.dbscan import core_points
from reference.notation import Array, Mask, Matrix

from ...common.inputs import cloud, size
from .scenes import distances, line, steps_of_exactly_eps


def crowd(rng: Generator, n: int, unit: float) -> Args:
    """Some points have just enough neighbours and some one too few. No distance is nearly eps."""
    while True:
        X, min_samples = np.round(cloud(rng, size(rng, 36, 44), n) * unit, 3), size(rng, 3, 6)
        D = distances(X)
        eps = round(float(np.median(np.sort(D)[:, min_samples - 1])), 3)
        counts = list((eps >= D).sum(axis=1))
        on_the_edge = min(counts.count(min_samples), counts.count(min_samples - 1))
        if on_the_edge >= 3 and np.abs(D / eps - 1).min() > 1e-3:
            return X, eps, min_samples


def with_copies(rng: Generator) -> Args:
    copies = size(rng, 3, 5)
    X = cloud(rng, 1, 2) + np.repeat(line(0, 10, 20), [copies, copies - 1, 1], axis=0)
    return rng.permutation(X), 2.0, copies


CORES = Exercise(
    core_points,
    points=1,
    kinds=(
        Kind(
            "points in the plane",
            lambda rng: crowd(rng, 2, unit=4),
            example=(np.array([[0.0, 0], [2, 2], [4, 4], [9, 9]]), 3.0, 3),
        ),
        Kind(
            "an eps below 1",
            lambda rng: crowd(rng, 2, unit=0.1),
            example=(line(0, 0.25, 0.875), 0.5, 2),
            count=1,
        ),
        Kind(
            "more than two features",
            lambda rng: crowd(rng, size(rng, 4, 5), unit=1),
            example=(np.array([[0.0, 0, 0], [0, 0, 1], [0, 0, 9]]), 2.0, 2),
            count=1,
        ),
        Kind(
            "a distance of exactly eps",
            lambda rng: (*steps_of_exactly_eps(rng), 3),
            example=(line(0, 2, 4), 2.0, 3),
            edge=True,
            count=1,
        ),
        Kind("repeated rows", with_copies, example=(line(1, 1, 1, 9), 2.0, 3), edge=True, count=1),
    ),
    expect=lambda core, *args: Exact(core),
    hints=(
        "For one example, what did you count in the worked example? Do that for every example.",
        "squared_distances(X, X) gives every pair, but squared. Compare like with like: take its "
        "root, or square eps.",
        "Comparing the table with eps gives a mask. Its row sums are the counts, and they already "
        "include the example itself. Compare those with min_samples.",
    ),
)


@CORES.mistake(
    "you need one neighbour too many. An example counts itself, and exactly min_samples is enough."
)
def one_too_many(X: Matrix, eps: float, min_samples: int) -> Mask:
    return core_points(X, eps, min_samples + 1)


@CORES.mistake(
    "you count each example twice. Its distance to itself is 0, so it is already within eps."
)
def counts_itself_twice(X: Matrix, eps: float, min_samples: int) -> Mask:
    return core_points(X, eps, min_samples - 1)


@CORES.mistake("you compare squared distances with a plain eps. Square both, or neither.")
def squared_distance_against_eps(X: Matrix, eps: float, min_samples: int) -> Mask:
    return core_points(X, eps**0.5, min_samples)


@CORES.mistake("you compare plain distances with a squared eps. Square both, or neither.")
def distance_against_squared_eps(X: Matrix, eps: float, min_samples: int) -> Mask:
    return core_points(X, eps**2, min_samples)


@CORES.mistake("you return how many neighbours each example has. Say whether that is enough.")
def returns_counts(X: Matrix, eps: float, min_samples: int) -> Array:
    return (distances(X) <= eps).sum(axis=1)


@CORES.mistake(
    "you return the core points, or their row numbers. A mask has True or False for every example."
)
def returns_row_numbers(X: Matrix, eps: float, min_samples: int) -> Array:
    return np.flatnonzero(core_points(X, eps, min_samples))


@CORES.variant
def returns_the_points(X: Matrix, eps: float, min_samples: int) -> Matrix:
    return X[core_points(X, eps, min_samples)]


@CORES.mistake("only the first two features count in your distances. There may be any number.")
def two_features_only(X: Matrix, eps: float, min_samples: int) -> Mask:
    return core_points(X[:, :2], eps, min_samples)


@CORES.mistake(
    "you add the absolute differences, which measures a walk along the axes. Use the straight-line "
    "distance."
)
def absolute_differences(X: Matrix, eps: float, min_samples: int) -> Mask:
    return (np.abs(X[:, None] - X).sum(axis=2) <= eps).sum(axis=1) >= min_samples


@CORES.mistake("you leave out a neighbour at a distance of exactly eps. It is within reach.")
def excludes_exactly_eps(X: Matrix, eps: float, min_samples: int) -> Mask:
    return (distances(X) < eps).sum(axis=1) >= min_samples


@CORES.mistake(
    "you take every distance of 0 for the example itself. A copy in another row is a neighbour too."
)
def skips_copies(X: Matrix, eps: float, min_samples: int) -> Mask:
    D = distances(X)
    return ((D > 0) & (eps >= D)).sum(axis=1) + 1 >= min_samples
