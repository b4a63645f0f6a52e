"""Tables of distances for this lesson's inputs."""

import numpy as np
from numpy.random import Generator

from reference.basics import squared_distances
from reference.notation import Matrix

from ...common.inputs import cloud

METHODS = ("single", "complete", "average")


def on_a_line(*places: float) -> Matrix:
    return np.abs(np.subtract.outer(places, places)).astype(float)


def distances(rng: Generator, m: int) -> Matrix:
    """Between points in space, no two of which coincide."""
    X = cloud(rng, m, 3) + np.arange(m)[:, None] / 1000
    return np.round(np.sqrt(squared_distances(X, X)), 3)
