"""Lesson 02: the distortion that k-means minimises, and better starts."""

import numpy as np

from reference.basics import squared_distances
from reference.notation import Labels, Matrix, Vector


def distortion(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    """Mean squared distance from each example to its own centroid.

    J = (1/m) Σᵢ ‖X[i] − centroids[labels[i]]‖²

    X is (m, n), centroids is (k, n), and labels is (m,) with values 0..k-1. An example's own
    centroid need not be its nearest, and a cluster may be empty.
    """
    residuals = np.asarray(X, dtype=float) - centroids[labels]
    return float(np.mean(np.sum(residuals**2, axis=1)))


def first_increase(history: Vector) -> int | None:
    """The first step at which the distortion rose, or None if it never did.

    That is the least i ≥ 1 with history[i] > history[i − 1] · (1 + 10⁻⁹).

    history holds one distortion a step, and may hold only one. The factor forgives rounding:
    a value that stays level, or rises by a smaller share than that, is no increase.
    """
    for i in range(1, len(history)):
        if history[i] > history[i - 1] * (1 + 1e-9):
            return i
    return None


def best_run(X: Matrix, runs: list[tuple[Matrix, Labels]]) -> int:
    """The index of the run with the least distortion.

    X is (m, n), and runs is a list of one or more (centroids, labels) pairs, shaped (k, n) and
    (m,). A tie may go either way.
    """
    distortions = [distortion(X, centroids, labels) for centroids, labels in runs]
    return int(np.argmin(distortions))


def kmeans_plus_plus(X: Matrix, k: int, rng: np.random.Generator) -> Matrix:
    """Draw k examples to be the first centroids, favouring those far from the ones so far.

    The first is drawn uniformly. Each later one is X[i] with probability D(i)² / Σₗ D(l)²,
    where D(i) is the distance from X[i] to the nearest centroid already drawn.

    X is (m, n), 1 ≤ k ≤ m, and the result is (k, n). If every D is 0, because rows repeat, draw
    uniformly. Draw with rng. Leave X unchanged.
    """
    rows = [rng.choice(len(X))]
    while len(rows) < k:
        weights = squared_distances(X, X[rows]).min(axis=1)
        probabilities = weights / weights.sum() if weights.any() else None  # None is uniform
        rows.append(rng.choice(len(X), p=probabilities))
    return X[rows]
