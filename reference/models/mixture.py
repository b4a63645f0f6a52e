"""A Gaussian mixture with full covariances, fitted by EM."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels.blocks import squared_norms
from reference.kernels.gaussian import Gaussian
from reference.kernels.moments import centre
from reference.mixtures import responsibilities, update_mixture
from reference.models.inputs import Names, Seed, as_matrix, check_amount, check_count, column_names
from reference.models.kmeans import KMeans, fit_kmeans
from reference.notation import Array, Labels, Matrix, Vector

# No component may be narrower than this share of a typical cluster's variance. Without a floor,
# one that settles on a single point has a singular covariance and an infinite likelihood.
VARIANCE_FLOOR = 1e-6


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Vector  # (k,)
    means: Matrix  # (k, n)
    covariances: Array  # (k, n, n)
    history: Vector  # the mean log likelihood after each iteration
    converged: bool
    _components: list[Gaussian] = field(repr=False)
    columns: Names = None  # the names of the features, if they came in a DataFrame

    def log_density(self, X: ArrayLike) -> Vector:
        return _mixed(self._log_densities(X), self.weights)

    def responsibilities(self, X: ArrayLike) -> Matrix:
        """Each component's share of each example: (m, k), with rows that sum to 1."""
        return responsibilities(self._log_densities(X), self.weights)

    def predict(self, X: ArrayLike) -> Labels:
        """The component with the largest share of each example."""
        return self.responsibilities(X).argmax(axis=1)

    def bic(self, X: ArrayLike) -> float:
        """The Bayesian information criterion: lower is better."""
        (k, n), log_densities = self.means.shape, self.log_density(X)
        parameters = (k - 1) + k * n + k * n * (n + 1) // 2
        return float(parameters * np.log(len(log_densities)) - 2 * log_densities.sum())

    def _log_densities(self, X: ArrayLike) -> Matrix:
        X = as_matrix(X, "X", self.means.shape[1], self.columns)
        return _each_log_density(X, self._components)


def fit_mixture(
    X: ArrayLike,
    k: int,
    n_init: int = 3,
    rng: Seed = None,
    *,
    max_iter: int = 200,
    tol: float = 1e-5,
) -> Mixture:
    """Run EM from n_init k-means clusterings, and keep the most likely mixture.

    A run ends when an iteration raises the mean log likelihood by tol or less.

    >>> mixture = fit_mixture([[0], [1], [2], [20], [24]], 2, rng=0)
    >>> low, high = mixture.predict([[1], [22]])
    >>> mixture.weights[[low, high]].round(2).tolist(), mixture.means[high].round(2).tolist()
    ([0.6, 0.4], [22.0])
    """
    X, columns, rng = as_matrix(X), column_names(X), np.random.default_rng(rng)
    check_count(n_init, "n_init")
    check_count(max_iter, "max_iter")
    check_amount(tol, "tol", allow_zero=True)
    starts = [fit_kmeans(X, k, n_init=1, rng=rng) for _ in range(n_init)]
    widths = _typical_widths(X, min(starts, key=lambda start: start.inertia))
    runs = (_run_em(X, np.eye(k)[start.labels], widths, max_iter, tol) for start in starts)
    return replace(max(runs, key=lambda run: run.history[-1]), columns=columns)


def _typical_widths(X: Matrix, clustering: KMeans) -> Vector:
    """Each feature's standard deviation within a cluster, kept away from 0."""
    within = squared_norms((X - clustering.centroids[clustering.labels]).T)
    overall = squared_norms(centre(X)[1].T)
    return np.sqrt(np.maximum(within / len(X), 1e-12 * np.where(overall > 0, overall / len(X), 1)))


def _run_em(X: Matrix, shares: Matrix, widths: Vector, max_iter: int, tol: float) -> Mixture:
    origin, units = X[0], np.outer(widths, widths)
    shifted = X - origin  # so that a large offset costs the means no digits
    by_feature = np.asfortranarray(shifted)  # on which NumPy broadcasts several times faster
    history: list[float] = []
    converged = False
    while not converged and len(history) < max_iter:
        weights, means, covariances = update_mixture(by_feature, shares)
        # Raising small eigenvalues to the floor gives the most likely covariance that respects it,
        # so the likelihood still never falls. Adding to the diagonal would not promise that.
        variances, axes = np.linalg.eigh(covariances / units)
        variances = np.maximum(variances, VARIANCE_FLOOR)[:, np.newaxis, :]
        whiteners = axes / np.sqrt(variances) / widths[:, np.newaxis]
        log_dets = np.log(variances).sum(axis=(1, 2)) + 2 * np.log(widths).sum()
        log_densities = _each_log_density(shifted, list(map(Gaussian, means, whiteners, log_dets)))
        shares = responsibilities(log_densities, weights)
        history.append(_mixed(log_densities, weights).mean())
        converged = len(history) > 1 and bool(history[-1] - history[-2] <= tol)
    means, covariances = means + origin, (axes * variances) @ axes.transpose(0, 2, 1) * units
    components = list(map(Gaussian, means, whiteners, log_dets))
    return Mixture(weights, means, covariances, np.array(history), converged, components)


def _each_log_density(X: Matrix, components: list[Gaussian]) -> Matrix:
    # Stored a component at a time, which makes sums and maxima over the components fast.
    return np.array([component.log_density(X) for component in components]).T


def _mixed(log_densities: Matrix, weights: Vector) -> Vector:
    """log Σⱼ wⱼ pⱼ(x), without leaving the logs."""
    with np.errstate(divide="ignore"):
        log_joint = log_densities + np.log(weights)
    largest = log_joint.max(axis=1)
    return largest + np.log(np.exp(log_joint - largest[:, np.newaxis]).sum(axis=1))
