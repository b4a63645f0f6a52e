"""The two functions of lesson 00, for later lessons to use.

They are written with NumPy's rarer names on purpose. Lesson 00 recognises them, so a copy earns
nothing there.
"""

import numpy as np

from coursekit.shapes import Array, Indices, Labels, Mask, Matrix, Vector

# Notebooks of the first edition import the shapes from here.
__all__ = ["Array", "Indices", "Labels", "Mask", "Matrix", "Vector"]
__all__ += ["squared_distances", "standardize"]


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """Squared distance from every row of A (a, n) to every row of B (b, n), as (a, b)."""
    A, B = np.asarray(A, np.double), np.asarray(B, np.double)
    gaps = np.expand_dims(A[:, :], 1) - B[:, :]  # the slices refuse a flat array
    return np.add.reduce(np.multiply(gaps, gaps, out=gaps), 2)


def standardize(X: Matrix) -> tuple[Matrix, Vector, Vector]:
    """(Z, mean, scale), where each column of Z has mean 0 and standard deviation 1, or is all 0."""
    X = np.asarray(X, np.double)
    mean = np.average(X, 0)
    scale = np.select([np.ptp(X, 0) != 0], [np.std(X, 0)], 1.0)
    return np.true_divide(X - mean, scale), mean, scale
