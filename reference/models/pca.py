"""PCA, fitted once and then applied to new data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels.blocks import sample, squared_norms
from reference.kernels.eigen import (
    eigenpairs_by_svd,
    largest_eigenpairs,
    largest_eigenpairs_of_gram,
    too_large_to_form,
)
from reference.kernels.moments import centre, mean_and_covariance
from reference.models.inputs import Names, as_matrix, column_names
from reference.notation import Matrix, Vector
from reference.pca import choose_components, project, reconstruct


@dataclass(frozen=True, eq=False)
class PCA:
    mean: Vector
    scale: Vector  # ones, unless scaling was asked for
    components: Matrix  # (n, k): directions in columns, each with its largest entry positive
    variances: Vector  # (k,), largest first
    total_variance: float
    columns: Names = None  # the names of the features, if they came in a DataFrame

    @property
    def retained(self) -> float:
        """The share of the training data's variance that the components keep."""
        return float(self.variances.sum() / self.total_variance) if self.total_variance else 1.0

    def transform(self, X: ArrayLike) -> Matrix:
        """Each example's coordinates, (m, k), with the training data's mean and scale."""
        X, k = as_matrix(X, "X", len(self.mean), self.columns), len(self.variances)
        return project(X, self.mean, self.components / self.scale[:, np.newaxis], k)

    def inverse_transform(self, Z: ArrayLike) -> Matrix:
        """The points, in the original units, that the coordinates Z stand for."""
        Z = as_matrix(Z, "Z", len(self.variances))
        return reconstruct(Z, self.mean, self.components * self.scale[:, np.newaxis])


# (X, count, scale) -> the model, and how many of its variances can be above 0
Route = Callable[[Matrix, int, bool], tuple[PCA, int]]


def fit_pca_model(X: ArrayLike, components: int | float | None = None, scale: bool = False) -> PCA:
    """Find the principal directions of X, after standardising its features if scale is True.

    components is how many to keep (an int), or the share of the variance to keep (a float).
    None keeps all min(m, n).

    >>> pca = fit_pca_model([[0, 0], [3, 4], [6, 8]], components=0.99)
    >>> pca.components.round(2).tolist(), round(pca.retained, 2)
    ([[0.6], [0.8]], 1.0)
    >>> pca.transform([[9, 12]]).round(2).tolist()
    [[10.0]]
    """
    X, columns = as_matrix(X, keep_float32=True), column_names(X)
    count, share = _count_or_share(components, min(X.shape))
    for route, precision, resolution in _routes(X, count):
        model, rank = route(X.astype(precision, copy=False), count, scale)
        kept = count if share is None else choose_components(model.variances, share)
        if model.variances[max(0, min(kept, rank) - 1)] >= resolution * model.variances[0]:
            break
    directions = model.components[:, :kept]
    signs = np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(kept)])
    return replace(
        model, components=directions * signs, variances=model.variances[:kept], columns=columns
    )


def _routes(X: Matrix, count: int) -> list[tuple[Route, type, float]]:
    """Fastest first, each with the least variance that it resolves, as a share of the largest."""
    m, n = X.shape
    fast = _from_covariance if m >= n and not too_large_to_form(n, count) else _from_gram
    routes: list[tuple[Route, type, float]] = [
        (fast, np.float32, 1e-4),
        (fast, np.float64, 1e-9),
        (_from_svd, np.float64, 0),
    ]
    return routes if _suits_float32(X) else routes[1:]


def _suits_float32(X: Matrix) -> bool:
    """Whether X is float32, large enough to gain by staying so, and has no squares to underflow."""
    if X.dtype != np.float32 or X.size < 2**16:
        return False
    sizes = np.abs(sample(X)).max(axis=0)
    return bool(np.all((sizes == 0) | (sizes > 1e-10)))


def _from_covariance(X: Matrix, count: int, scale: bool) -> tuple[PCA, int]:
    mean, covariance = mean_and_covariance(X)
    scales = np.ones(len(mean))
    if scale:
        scales = _scales(covariance.diagonal())
        covariance /= np.outer(scales, scales)
    variances, directions = largest_eigenpairs(covariance, count)
    return _model(X, mean, scales, directions, variances, covariance.diagonal())


def _from_gram(X: Matrix, count: int, scale: bool) -> tuple[PCA, int]:
    """For a covariance matrix that is larger than the data, or too costly to form."""
    (m, n), (mean, scales, A, spreads) = X.shape, _standardised(X, scale)
    if m >= n:
        values, directions = largest_eigenpairs_of_gram(A, count)
    else:
        # If v is an eigenvector of the smaller A Aᵀ, then Aᵀv is one of AᵀA, with the same value.
        values, vectors = largest_eigenpairs_of_gram(A.T, count)
        directions = (vectors.T.astype(A.dtype) @ A).T.astype(float, copy=False)
        if values[-1] > 1e-5 * values[0]:
            directions /= np.sqrt(squared_norms(directions.T))
        else:  # a direction of almost no variance is mostly rounding error
            directions = np.linalg.qr(directions)[0]
    return _model(X, mean, scales, directions, values / m, spreads)


def _from_svd(X: Matrix, count: int, scale: bool) -> tuple[PCA, int]:
    mean, scales, A, spreads = _standardised(X, scale)
    values, directions = eigenpairs_by_svd(A)
    return _model(X, mean, scales, directions, values / len(X), spreads)


def _standardised(X: Matrix, scale: bool) -> tuple[Vector, Vector, Matrix, Vector]:
    """The mean, the scales, a centred and scaled copy, and the variances of its features."""
    mean, A = centre(X)
    spreads = squared_norms(A.T).astype(float) / len(X)
    scales = _scales(spreads) if scale else np.ones(len(mean))
    if scale:
        A /= scales.astype(A.dtype)
    return mean, scales, A, spreads / scales**2


def _model(
    X: Matrix, mean: Vector, scales: Vector, directions: Matrix, variances: Vector, spreads: Vector
) -> tuple[PCA, int]:
    rank = min(len(X) - 1, int(np.count_nonzero(spreads)))
    variances[rank:] = 0
    return PCA(mean, scales, directions, variances, float(spreads.sum())), rank


def _scales(variances: Vector) -> Vector:
    return np.sqrt(np.where(variances > 0, variances, 1))


def _count_or_share(components: object, most: int) -> tuple[int, float | None]:
    if components is None:
        return most, None
    if isinstance(components, Integral):
        if 1 <= int(components) <= most:
            return int(components), None
    elif isinstance(components, Real) and 0 < float(components) <= 1:
        return most, float(components)
    raise ValueError(
        f"components is {components!r}: give a whole number from 1 to {most}, "
        "or a share of the variance such as 0.99"
    )
