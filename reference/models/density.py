"""Gaussian densities, with a check that the covariance has one."""

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels.gaussian import Gaussian
from reference.models.inputs import as_matrix, as_numbers, check_names, column_names, row_names
from reference.notation import Array, Vector

# A feature is dependent when the others leave less than this share of its variance unexplained.
DEPENDENT = 1e-10


def log_density(X: ArrayLike, mean: ArrayLike, covariance: ArrayLike) -> Vector:
    """The log density of each example. covariance is (n, n), or (n,) for one variance a feature.

    >>> log_density([[0, 0], [2, 0]], mean=[0, 0], covariance=[[4, 0], [0, 1]]).round(3).tolist()
    [-2.531, -3.031]
    """
    columns = column_names(X) or row_names(mean) or row_names(covariance)
    check_names(row_names(mean), columns, "mean")
    check_names(row_names(covariance), columns, "covariance")
    check_names(column_names(covariance), columns, "covariance")
    X, mean = as_matrix(X), as_numbers(mean, "mean")
    covariance, n = as_numbers(covariance, "covariance"), X.shape[1]
    if mean.shape != (n,) or covariance.shape not in ((n,), (n, n)):
        raise ValueError(
            f"mean is {mean.shape} and covariance is {covariance.shape}, but X has {n} columns: "
            f"give a mean of shape ({n},) and a covariance of shape ({n}, {n}) or ({n},)"
        )
    return factorise(mean, covariance).log_density(X)


def factorise(mean: Vector, covariance: Array) -> Gaussian:
    """The Gaussian with this mean and covariance. Raises a ValueError if that is singular."""
    variances = covariance if covariance.ndim == 1 else covariance.diagonal()
    if variances.min() <= 0:
        raise ValueError(
            f"the covariance is singular, as feature {variances.argmin()} has no variance: "
            "drop that feature, or add a ridge to the variances"
        )
    scale, log_det = np.sqrt(variances), np.log(variances).sum()
    if covariance.ndim == 1:
        return Gaussian(mean, 1 / scale, log_det)

    correlation = covariance / np.outer(scale, scale)  # so that no test depends on the units
    if np.abs(correlation - correlation.T).max() > 1e-6:
        raise ValueError("the covariance is not symmetric: compute it with estimate_covariance")
    try:
        root = np.linalg.cholesky(correlation)
        whitener = np.linalg.inv(root.T)
        if np.square(whitener).sum(axis=1).max() > 1 / DEPENDENT:
            raise np.linalg.LinAlgError("singular but for rounding")
    except np.linalg.LinAlgError as error:
        raise ValueError(
            "the covariance is singular or not positive definite: drop features that are linear "
            "in the others, use more examples than features, or add a ridge to the variances"
        ) from error
    log_det += 2 * np.log(root.diagonal()).sum()
    return Gaussian(mean, whitener / scale[:, np.newaxis], log_det, triangular=True)
