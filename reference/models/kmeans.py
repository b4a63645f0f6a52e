"""k-means, from the start to the best of several runs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels.assigners import elkan, hamerly, lloyd
from reference.kernels.iterations import best_exact_run, least_distortion, run_minibatch
from reference.kernels.nearest import Points, all_distances, nearest, prepare
from reference.kernels.seeding import greedy_kmeans_plus_plus
from reference.kmeans import init_centroids
from reference.models.inputs import Seed, as_matrix, check_choice, check_cluster_count, check_count
from reference.notation import Array, Labels, Matrix, Vector

EXACT = {"hamerly": hamerly, "lloyd": lloyd, "elkan": elkan}


@dataclass(frozen=True, eq=False)
class KMeans:
    centroids: Matrix  # (k, n)
    labels: Labels  # (m,), the nearest of these centroids
    inertia: float  # the sum of the squared distances
    history: Vector  # the distortion at the start, and after each iteration
    converged: bool  # False if max_iter cut the run short

    def predict(self, X: ArrayLike) -> Labels:
        """The index of each example's nearest centroid."""
        points = prepare(as_matrix(X, columns=self.centroids.shape[1]), self.centroids)
        return nearest(points, self.centroids[np.newaxis])[0][0]

    def transform(self, X: ArrayLike) -> Matrix:
        """The distance, not squared, from each example to each centroid: (m, k)."""
        return all_distances(as_matrix(X, columns=self.centroids.shape[1]), self.centroids)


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
    and max_iter counts passes over X. In all four, an empty cluster keeps its centroid.
    """
    X = as_matrix(X)
    check_cluster_count(k, len(X))
    check_choice(algorithm, "algorithm", [*EXACT, "minibatch"])
    check_count(n_init, "n_init")
    check_count(max_iter, "max_iter")
    check_count(batch_size, "batch_size")
    rng = np.random.default_rng(rng)
    points, starts = _points_and_starts(X, int(k), init, n_init, rng)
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
        bool(best.converged),
    )


def _points_and_starts(
    X: Matrix, k: int, init: str | ArrayLike, n_init: int, rng: np.random.Generator
) -> tuple[Points, Array]:
    """The prepared examples, and the first centroids of each run: (runs, k, n)."""
    if isinstance(init, str):
        check_choice(init, "init", ["k-means++", "random"])
        points = prepare(X)
        if init == "random":
            return points, np.array([init_centroids(X, k, rng) for _ in range(n_init)])
        return points, greedy_kmeans_plus_plus(points, k, n_init, rng)
    start = as_matrix(init, "init", columns=X.shape[1])
    if len(start) != k:
        raise ValueError(f"init has {len(start)} rows, but k is {k}: give one row a cluster")
    return prepare(X, start), start[np.newaxis]
