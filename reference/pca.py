"""Lesson 08: principal component analysis."""

import numpy as np

from reference.notation import Matrix, Vector


def fit_pca(X: Matrix) -> tuple[Vector, Matrix, Vector]:
    """The principal directions of the data, and its variance along each.

    They are the eigenvectors and eigenvalues of Σ = (1/m) Σᵢ (X[i] − μ)(X[i] − μ)ᵀ.

    X is (m, n): centre it, but do not scale it. It may hold integers, or a constant feature.
    Returns (mean, U, variances), shaped (n,), (n, n) and (n,), even when m < n. The columns of U
    are the directions: of length 1, at right angles, largest variance first, and of either sign.
    Leave X unchanged.
    """
    mean = np.mean(X, axis=0, dtype=float)
    centred = X - mean
    covariance = centred.T @ centred / len(X)
    # The SVD of a covariance matrix is its eigendecomposition, sorted largest first.
    U, variances, _ = np.linalg.svd(covariance)
    return mean, U, variances


def project(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    """Each example's coordinates along the first k principal directions.

    z = Uₖᵀ (x − μ), where Uₖ is the first k columns of U

    X is (m, n), mean is (n,), U is (n, n), 1 ≤ k ≤ n, and the result is (m, k). X may be new
    data, whose own mean is not the given one. Leave the arguments unchanged.
    """
    centred = np.asarray(X, dtype=float) - mean
    return centred @ U[:, :k]


def reconstruct(Z: Matrix, mean: Vector, U: Matrix) -> Matrix:
    """The points of the original space that the coordinates Z stand for.

    x̂ = Uₖ z + μ, where Uₖ is the first k columns of U

    Z is (m, k) with 1 ≤ k ≤ n, mean is (n,), U is the full (n, n) matrix, and the result is
    (m, n). Leave the arguments unchanged.
    """
    k = Z.shape[1]
    return np.asarray(Z, dtype=float) @ U[:, :k].T + mean


def choose_components(variances: Vector, retained: float = 0.99) -> int:
    """The least number of components that keeps at least the given share of the variance.

    That is the least k ≥ 1 with (λ₁ + … + λₖ) / (λ₁ + … + λₙ) ≥ retained.

    variances is (n,), largest first, and may end in zeros. 0 < retained ≤ 1, and a share equal
    to retained is enough.
    """
    kept = np.cumsum(variances, dtype=float)
    needed = retained * kept[-1] * (1 - 1e-12)  # a hair less, to forgive rounding
    return int(np.argmax(kept >= needed)) + 1  # the first True, counted from 1
