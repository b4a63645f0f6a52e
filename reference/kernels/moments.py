"""The mean and the covariance, without a centred copy of the data."""

import numpy as np

from reference.kernels.blocks import centred_blocks, typical_row
from reference.notation import Matrix, Vector


def mean_and_covariance(X: Matrix) -> tuple[Vector, Matrix]:
    """The values of `estimate_covariance`. A constant feature's variance is exactly 0."""
    m, n = X.shape
    origin = typical_row(X)
    # E[xxᵀ] − μμᵀ loses digits only if the mean dwarfs the spread. Otherwise skip the subtraction.
    spread = np.abs(X[:: 1 + m // 32] - origin).mean(axis=0)
    if np.all(np.abs(origin) <= 30 * spread):
        origin, sums, products = np.zeros(n), np.ones(m) @ X, X.T @ X
    else:
        sums, products = np.zeros(n), np.zeros((n, n))
        for _, centred in centred_blocks(X, origin):
            sums += np.ones(len(centred)) @ centred
            products += centred.T @ centred
    shift = sums / m
    products /= m
    products -= np.outer(shift, shift)
    return origin + shift, products


def centre(X: Matrix) -> tuple[Vector, Matrix]:
    """The mean, and a centred copy in which a constant feature is exactly 0."""
    origin = typical_row(X)
    centred = X - origin
    shift = np.ones(len(X)) @ centred / len(X)
    centred -= shift
    return origin + shift, centred
