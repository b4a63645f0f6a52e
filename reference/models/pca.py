"""PCA, fitted once and then applied to new data."""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels.eigen import largest_eigenpairs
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
    if m >= n:
        mean, products = mean_and_covariance(X)
        scales = _scales(products.diagonal()) if scale else np.ones(n)
        products /= np.outer(scales, scales)
    else:
        # The (m, m) products of the rows have the same eigenvalues as the larger covariance.
        mean, centred = centre(X)
        scales = _scales(np.einsum("ij,ij->j", centred, centred) / m) if scale else np.ones(n)
        centred /= scales
        products = centred @ centred.T / m

    variances, directions = largest_eigenpairs(products, count)
    if share is not None:
        count = choose_components(variances, share)
        variances, directions = variances[:count], directions[:, :count]
    if m < n:
        directions = np.linalg.qr(centred.T @ directions)[0]
    signs = np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(count)])
    return PCA(mean, scales, directions * signs, variances, float(products.trace()))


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
