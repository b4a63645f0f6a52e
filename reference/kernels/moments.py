"""The mean and the covariance, without a centred copy of the data."""

import numpy as np

from reference.kernels.blocks import BLOCK_CELLS, centred_blocks, sample, typical_row
from reference.notation import Matrix, Vector


def mean_and_covariance(X: Matrix) -> tuple[Vector, Matrix]:
    """The values of `estimate_covariance`. A constant feature's variance is exactly 0.

    Products are taken in X's own precision, and the results are float64.
    """
    (m, n), origin = X.shape, typical_row(X)
    # E[xxᵀ] − μμᵀ loses digits only if the mean dwarfs the spread. Otherwise skip the subtraction.
    spread = np.abs(sample(X) - origin).mean(axis=0)
    if np.all(np.abs(origin) <= (30 if X.dtype == float else 6) * spread):
        origin = np.zeros(n)
    sums, products = np.zeros(n), np.zeros((n, n))
    rows = max(BLOCK_CELLS // n, 8 * n)  # enough to outweigh adding up the (n, n) products
    for _, centred in centred_blocks(X, origin.astype(X.dtype), rows):
        sums += np.ones(len(centred), X.dtype) @ centred
        products += centred.T @ centred
    shift = sums / m
    products /= m
    products -= np.outer(shift, shift)
    return origin + shift, products


def centre(X: Matrix) -> tuple[Vector, Matrix]:
    """The mean, and a centred copy in which a constant feature is exactly 0."""
    origin = typical_row(X)
    centred = X - origin.astype(X.dtype)
    shift = np.ones(len(X), X.dtype) @ centred / len(X)
    centred -= shift
    return origin + shift, centred
