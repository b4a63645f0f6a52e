"""Lesson 07: one Gaussian over all the features."""

import numpy as np

from reference.notation import Matrix, Vector


def estimate_covariance(X: Matrix) -> tuple[Vector, Matrix]:
    """The mean and the covariance matrix of the examples.

    μ = (1/m) Σᵢ X[i]        Σ = (1/m) Σᵢ (X[i] − μ)(X[i] − μ)ᵀ

    X is (m, n). Returns (mean, covariance), shaped (n,) and (n, n), even when n = 1 or m < n.
    Leave X unchanged.
    """
    mean = np.mean(X, axis=0, dtype=float)
    centred = X - mean
    return mean, centred.T @ centred / len(X)


def mahalanobis_squared(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    """The squared Mahalanobis distance from each example to the mean.

    d²(x) = (x − μ)ᵀ Σ⁻¹ (x − μ)

    X is (m, n), mean is (n,), covariance is (n, n) and positive definite, and the result is
    (m,). There may be a single example. Leave the arguments unchanged.
    """
    centred = np.asarray(X, dtype=float) - mean
    solved = np.linalg.solve(covariance, centred.T).T  # row i is Σ⁻¹ (X[i] − μ)
    return np.sum(centred * solved, axis=1)


def multivariate_log_density(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    """The natural log of each example's density under a multivariate Gaussian.

    log p(x) = −½ [n log(2π) + log det Σ + (x − μ)ᵀ Σ⁻¹ (x − μ)]

    X is (m, n), mean is (n,), covariance is (n, n) and positive definite, and the result is
    (m,). The result stays finite where p(x) or det Σ would round to 0: far from the mean, or
    with many features of small variance. Leave the arguments unchanged.
    """
    _, log_det = np.linalg.slogdet(np.asarray(covariance, dtype=float))
    n = len(mean)
    return -0.5 * (n * np.log(2 * np.pi) + log_det + mahalanobis_squared(X, mean, covariance))
