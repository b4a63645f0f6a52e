"""The matrices of directions that several entries use."""

import numpy as np
from numpy.random import Generator

from reference.notation import Matrix

TILTED = np.array([[0.8, -0.6], [0.6, 0.8]])  # the directions of the lesson's worked example
SHUFFLED_AXES = np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]])


def rotation(rng: Generator, n: int) -> Matrix:
    """Orthonormal columns, for n ≥ 3, that no change of signs turns into the rows."""
    while True:
        U = np.linalg.qr(rng.standard_normal((n, n)))[0]
        if np.abs(np.abs(U[:, 0]) - np.abs(U[0])).max() > 0.1:
            return U
