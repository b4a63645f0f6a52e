"""Lesson 01: the two steps of k-means, its start and its loop."""

import numpy as np

from reference.basics import squared_distances
from reference.notation import Labels, Matrix


def assign_clusters(X: Matrix, centroids: Matrix) -> Labels:
    """The index of the nearest centroid, for each example.

    labels[i] = the j that minimises ‖X[i] − centroids[j]‖²

    X is (m, n), centroids is (k, n), and the result is (m,) with values 0..k-1.
    A tie may go either way.
    """
    return np.argmin(squared_distances(X, centroids), axis=1)


def update_centroids(X: Matrix, labels: Labels, centroids: Matrix) -> Matrix:
    """Move each centroid to the mean of the examples assigned to it.

    new[j] = the mean of the rows X[i] whose label is j

    X is (m, n), labels is (m,) with values 0..k-1, and centroids and the result are (k, n).
    A cluster with no examples keeps its old centroid. An example may be all zeros. X and centroids
    may hold integers, but a mean is rarely whole. Leave the arguments unchanged.
    """
    moved = np.array(centroids, dtype=float)  # a copy, and one that can hold fractions
    for j in range(len(moved)):
        members = X[labels == j]
        if len(members) > 0:
            moved[j] = members.mean(axis=0, dtype=float)
    return moved


def init_centroids(X: Matrix, k: int, rng: np.random.Generator) -> Matrix:
    """Draw k examples at random to be the first centroids.

    X is (m, n), 1 ≤ k ≤ m, and the result is (k, n). Every row of X is equally likely, and none
    is drawn twice, even when k = m. Draw with rng. Leave X unchanged.
    """
    rows = rng.choice(len(X), size=k, replace=False)
    return X[rows]


def run_kmeans(X: Matrix, centroids: Matrix, max_iter: int = 100) -> tuple[Matrix, Labels]:
    """Run k-means from the given centroids, until they stop moving or for max_iter iterations.

    One iteration assigns the examples, then updates the centroids.

    X is (m, n) and centroids is (k, n). Returns (centroids, labels), shaped (k, n) and (m,).
    The labels belong to the returned centroids, even when max_iter cuts the run short.
    A cluster with no examples keeps its centroid. Leave the arguments unchanged.
    """
    for _ in range(max_iter):
        labels = assign_clusters(X, centroids)
        previous, centroids = centroids, update_centroids(X, labels, centroids)
        if np.array_equal(centroids, previous):
            break
    return centroids, assign_clusters(X, centroids)
