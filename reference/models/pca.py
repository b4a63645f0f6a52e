"""PCA, fitted once and then applied to new data."""

from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels.eigen import (
    largest_eigenpairs,
    largest_eigenpairs_of_gram,
    too_large_to_form,
)
from reference.kernels.moments import centre, mean_and_covariance
from reference.models.inputs import as_matrix
from reference.notation import Matrix, Vector
from reference.pca import choose_components, project, reconstruct


@dataclass(frozen=True, eq=False)
class PCA:
    mean: Vector
    scale: Vector  # ones, unless scaling was asked for
    components: Matrix  # (n, k): directions in columns, each with its largest entry positive
    variances: Vector  # (k,), largest first
    total_variance: float

    @property
    def retained(self) -> float:
        """The share of the training data's variance that the components keep."""
        return float(self.variances.sum() / self.total_variance) if self.total_variance else 1.0

    def transform(self, X: ArrayLike) -> Matrix:
        """Each example's coordinates, (m, k), with the training data's mean and scale."""
        X, k = as_matrix(X, columns=len(self.mean)), len(self.variances)
        return project(X, self.mean, self.components / self.scale[:, np.newaxis], k)

    def inverse_transform(self, Z: ArrayLike) -> Matrix:
        """The points, in the original units, that the coordinates Z stand for."""
        Z = as_matrix(Z, "Z", columns=len(self.variances))
        return reconstruct(Z, self.mean, self.components * self.scale[:, np.newaxis])


def fit_pca_model(X: ArrayLike, components: int | float | None = None, scale: bool = False) -> PCA:
    """Find the principal directions of X, after standardising its features if scale is True.

    components is how many to keep (an int), or the share of the variance to keep (a float).
    None keeps all min(m, n).
    """
    X = as_matrix(X)
    m, n = X.shape
    count, share = _count_or_share(components, min(m, n))
    fit = _from_covariance if m >= n and not too_large_to_form(n, count) else _from_rows
    model = fit(X, count, scale)
    if share is not None:
        count = choose_components(model.variances, share)
    directions = model.components[:, :count]
    signs = np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(count)])
    return replace(model, components=directions * signs, variances=model.variances[:count])


def _from_covariance(X: Matrix, count: int, scale: bool) -> PCA:
    mean, covariance = mean_and_covariance(X)
    scales = np.ones(len(mean))
    if scale:
        scales = _scales(covariance.diagonal())
        covariance /= np.outer(scales, scales)
    variances, directions = largest_eigenpairs(covariance, count)
    return PCA(mean, scales, directions, variances, float(covariance.trace()))


def _from_rows(X: Matrix, count: int, scale: bool) -> PCA:
    """For a covariance matrix that is larger than the data, or too costly to form."""
    (m, n), (mean, A) = X.shape, centre(X)
    scales = np.ones(n)
    if scale:
        scales = _scales(np.einsum("ij,ij->j", A, A) / m)
        A /= scales
    if m >= n:
        values, directions = largest_eigenpairs_of_gram(A, count)
    else:
        # If v is an eigenvector of the smaller A Aᵀ, then Aᵀv is one of AᵀA, with the same value.
        values, vectors = largest_eigenpairs_of_gram(A.T, count)
        directions = (vectors.T @ A).T
        if values[-1] > 1e-5 * values[0]:
            directions /= np.sqrt(values)
        else:  # a direction of almost no variance is mostly rounding error
            directions = np.linalg.qr(directions)[0]
    return PCA(mean, scales, directions, values / m, float(np.vdot(A, A) / m))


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
