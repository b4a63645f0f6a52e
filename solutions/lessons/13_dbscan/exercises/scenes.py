"""Points laid out in units of eps, so that each rule of DBSCAN decides something."""

import numpy as np
from numpy.random import Generator

from reference.basics import squared_distances
from reference.notation import Labels, Matrix

from ...common.inputs import size


def line(*places: float) -> Matrix:
    return np.array(places, float)[:, None]


def distances(X: Matrix) -> Matrix:
    return np.sqrt(squared_distances(X, X))


def strands(rng: Generator, eps: float, n: int, gap: float = 2.9) -> tuple[Matrix, Labels]:
    """Three chains of core points in a row, and their labels, with −1 for the other examples.

    Each chain has a border point at both ends, and beyond one of those lies a point that only the
    border point reaches. With a `gap` below 2, neighbouring chains share their border point.
    """
    places, labels, end = [-1.6, -0.8], [-1, -1], -gap
    for label in rng.permutation(3):
        chain = end + gap + np.cumsum([0, *rng.uniform(0.75, 0.9, size(rng, 4, 6))])
        end = chain[-1]
        between = [end + 0.8, end + gap - 0.8] if gap > 2 else [end + gap / 2]
        places += [*chain, *between]
        labels += [label] * len(chain) + [-1] * len(between)
    places, labels = [*places, end + 40], [*labels, -1]
    # A diagonal, along which a walk by the axes is much longer than the straight line.
    direction = rng.choice([-1, 1], n) / np.sqrt(n)
    X = np.round(eps * (np.outer(places, direction) + rng.uniform(-9, 9, n)), 3)
    order = rng.permutation(len(X))
    return X[order], np.array(labels)[order]


def steps_of_exactly_eps(rng: Generator) -> tuple[Matrix, float]:
    """Five points in a row, in whole numbers, so that no way of measuring them rounds."""
    scale = size(rng, 1, 4)
    return rng.integers(-9, 9, 2) + np.outer(np.arange(5.0), [3, 4]) * scale, 5.0 * scale
