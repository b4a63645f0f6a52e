"""k-means, from the start to the best of several runs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels.assigners import elkan, hamerly, lloyd
from reference.kernels.iterations import best_exact_run, least_distortion, run_minibatch
from reference.kernels.nearest import all_distances, nearest
from reference.kernels.points import Points, prepare
from reference.kernels.seeding import greedy_kmeans_plus_plus
from reference.kmeans import init_centroids
from reference.models.inputs import (
    Names,
    Seed,
    as_matrix,
    check_choice,
    check_cluster_count,
    check_count,
    column_names,
)
from reference.notation import Array, Labels, Matrix, Vector

EXACT = {"hamerly": hamerly, "lloyd": lloyd, "elkan": elkan}


@dataclass(frozen=True, eq=False)
class KMeans:
    centroids: Matrix  # (k, n)
    labels: Labels  # (m,), the nearest of these centroids
    inertia: float  # the sum of the squared distances
    history: Vector  # the distortion at the start, and after each iteration
    converged: bool  # False if max_iter cut the run short
    columns: Names = None  # the names of the features, if they came in a DataFrame

    def predict(self, X: ArrayLike) -> Labels:
        """The index of each example's nearest centroid."""
        return nearest(prepare(self._checked(X), self.centroids), self.centroids[np.newaxis])[0]

    def transform(self, X: ArrayLike) -> Matrix:
        """The distance, not squared, from each example to each centroid: (m, k)."""
        return all_distances(self._checked(X), self.centroids)

    def _checked(self, X: ArrayLike) -> Matrix:
        return as_matrix(X, "X", self.centroids.shape[1], self.columns, keep_float32=True)


def fit_kmeans(
    X: ArrayLike,
    k: int,
    init: str | ArrayLike = "k-means++",
    n_init: int = 10,
    algorithm: str = "hamerly",
    rng: Seed = None,
    *,
    max_iter: int = 300,
    batch_size: int = 1024,
) -> KMeans:
    """Cluster X from n_init starts, and keep the run with the least inertia.

    init is "k-means++" (the greedy variant), "random", or a (k, n) array, which is run once.

    "hamerly", "lloyd" and "elkan" are exact: they follow `run_kmeans`, and give the same result.
    "minibatch" is approximate. Its history holds each batch's distortion, then that of all of X,
    and max_iter counts passes over X. In all four, unlike in `run_kmeans`, an empty cluster starts
    again at the example that is farthest from its own centroid.

    >>> model = fit_kmeans([[0, 0], [0, 2], [10, 0], [10, 2]], 2, init=[[1, 1], [9, 1]])
    >>> model.centroids.tolist(), model.labels.tolist(), model.inertia
    ([[0.0, 1.0], [10.0, 1.0]], [0, 0, 1, 1], 4.0)
    >>> model.predict([[8, 5]]).tolist()
    [1]
    """
    X, columns = as_matrix(X, keep_float32=True), column_names(X)
    check_cluster_count(k, len(X))
    check_choice(algorithm, "algorithm", [*EXACT, "minibatch"])
    check_count(n_init, "n_init")
    check_count(max_iter, "max_iter")
    check_count(batch_size, "batch_size")
    rng = np.random.default_rng(rng)
    points, starts = _points_and_starts(X, columns, int(k), init, n_init, rng)
    if algorithm == "minibatch":
        best = least_distortion(
            run_minibatch(points, start, batch_size, max_iter, rng) for start in starts
        )
    else:
        best = best_exact_run(points, starts, EXACT[algorithm], max_iter)
    return KMeans(
        best.centroids,
        best.labels,
        float(best.history[-1] * len(X)),
        best.history,
        best.converged,
        columns,
    )


def _points_and_starts(
    X: Matrix, columns: Names, k: int, init: str | ArrayLike, n_init: int, rng: np.random.Generator
) -> tuple[Points, Array]:
    """The prepared examples, and the first centroids of each run: (runs, k, n)."""
    if isinstance(init, str):
        check_choice(init, "init", ["k-means++", "random"])
        points = prepare(X)
        if init == "random":
            return points, np.array([init_centroids(X, k, rng) for _ in range(n_init)], float)
        return points, greedy_kmeans_plus_plus(points, k, n_init, rng)
    start = as_matrix(init, "init", X.shape[1], columns)
    if len(start) != k:
        raise ValueError(f"init has {len(start)} rows, but k is {k}: give one row a cluster")
    return prepare(X, start), start[np.newaxis]
