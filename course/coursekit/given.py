"""The answers to lesson 00, which later lessons may use, and the names of array shapes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[Any]  # two axes of numbers
Vector = NDArray[Any]  # one axis of numbers
Labels = NDArray[Any]  # one whole number an example, counted from 0
Indices = NDArray[Any]  # positions along an axis, counted from 0
Mask = NDArray[Any]  # True or False in each cell
Array = NDArray[Any]  # any other shape: the docstring gives it


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """Squared Euclidean distance from every row of A to every row of B.

    D[i, j] = ‖A[i] − B[j]‖² = Σₗ (A[i, l] − B[j, l])²

    A is (a, n), B is (b, n), and the result is (a, b). Either may have a single row.
    """
    # Floats, because small integer types wrap around: in uint8, 1 − 2 is 255.
    A, B = np.asarray(A, dtype=float), np.asarray(B, dtype=float)
    differences = A[:, np.newaxis, :] - B[np.newaxis, :, :]  # (a, b, n)
    return np.sum(differences**2, axis=2)


def standardize(X: Matrix) -> tuple[Matrix, Vector, Vector]:
    """Shift and scale each column to mean 0 and standard deviation 1.

    Z[i, j] = (X[i, j] − mean[j]) / scale[j]

    X is (m, n). Returns (Z, mean, scale), shaped (m, n), (n,) and (n,). A column's scale is its
    standard deviation, dividing by m. A constant column has scale 1, so it becomes zeros.
    Leave the arguments unchanged.
    """
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    # Compare the values: rounding can give a constant column a tiny standard deviation.
    constant = X.min(axis=0) == X.max(axis=0)
    scale = np.where(constant, 1.0, X.std(axis=0))
    return (X - mean) / scale, mean, scale
