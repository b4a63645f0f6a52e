"""One run of k-means from a given start: exact, or by mini-batches."""

import numpy as np

from reference.kernels.assigners import Assigner
from reference.kernels.blocks import pick, row_blocks, squared_norms
from reference.kernels.nearest import Points, nearest, own_squared_distances
from reference.notation import Indices, Labels, Matrix, Vector

Run = tuple[Matrix, Labels, Vector]  # centroids, labels, distortion history

PATIENCE = 10  # mini-batches without progress before stopping
SMOOTHING = 0.1  # the weight of the newest batch in the running distortion


def run_exact(points: Points, centroids: Matrix, assigner: Assigner, max_iter: int) -> Run:
    """The iterations of `run_kmeans`, with work only for the examples that change cluster."""
    X, k = points.X, len(centroids)
    labels, reassign = assigner(points, centroids)
    totals = _cluster_totals(points, k, labels)
    falls = []  # in the inertia, one an iteration
    for _ in range(max_iter):
        previous, centroids = centroids, _means(points, totals, centroids)
        squared_shifts = squared_norms(centroids - previous)
        fall = totals[:, -1] @ squared_shifts

        rows, found = reassign(centroids, np.sqrt(squared_shifts), labels)
        changed = (found != labels.take(rows)).nonzero()[0]
        if len(changed) == 0:
            falls.append(fall)
            break
        rows, joined = rows.take(changed), found.take(changed)
        left = labels.take(rows)
        labels[rows] = joined
        totals += _cluster_totals(points, k, joined, rows, left)
        gains = own_squared_distances(X, centroids, left, rows)
        gains -= own_squared_distances(X, centroids, joined, rows)
        falls.append(fall + gains.sum())

    # Adding the falls back onto the last inertia gives the earlier ones, and nothing cancels.
    inertia = own_squared_distances(X, centroids, labels).sum()
    return centroids, labels, np.cumsum([inertia, *reversed(falls)])[::-1] / len(X)


def run_minibatch(
    points: Points, centroids: Matrix, batch_size: int, max_iter: int, rng: np.random.Generator
) -> Run:
    """Repeat `minibatch_step`, for at most max_iter passes over the data."""
    X, k = points.X, len(centroids)
    totals = np.zeros((k, X.shape[1] + 1))
    history: list[float] = []
    smoothed, best, waited = np.inf, np.inf, 0
    for _ in range(-(-max_iter * len(X) // batch_size)):
        rows = rng.integers(len(X), size=batch_size)
        labels = nearest(points, centroids, rows)[0]
        latest = own_squared_distances(X, centroids, labels, rows).mean()
        smoothed = smoothed + SMOOTHING * (latest - smoothed) if history else latest
        history.append(latest)
        totals += _cluster_totals(points, k, labels, rows)
        centroids = _means(points, totals, centroids)
        best, waited = (smoothed, 0) if smoothed < best else (best, waited + 1)
        if waited == PATIENCE:
            break
    labels = nearest(points, centroids)[0]
    history.append(own_squared_distances(X, centroids, labels).mean())
    return centroids, labels, np.array(history)


def _cluster_totals(
    points: Points, k: int, joined: Labels, rows: Indices | None = None, left: Labels | None = None
) -> Matrix:
    """What each cluster gains as examples join and leave: rows of [Σ (x − origin), count]."""
    n = points.X.shape[1]
    totals = np.zeros((k, n + 1))
    for block in row_blocks(len(joined), max(k, n)):
        centred = pick(points.X, rows, block) - points.origin
        columns = np.arange(len(centred))
        signs = np.zeros((k, len(centred)))
        signs[joined[block], columns] = 1
        if left is not None:
            signs[left[block], columns] = -1
        totals[:, :n] += signs @ centred
        totals[:, n] += signs.sum(axis=1)
    return totals


def _means(points: Points, totals: Matrix, centroids: Matrix) -> Matrix:
    """Each cluster's mean, or its old centroid if it is empty."""
    sums, counts = totals[:, :-1], totals[:, -1:]
    # Dividing last makes the mean of whole numbers exact, so ties break as in `run_kmeans`.
    return np.divide(sums + counts * points.origin, counts, out=centroids.copy(), where=counts > 0)
