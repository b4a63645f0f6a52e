"""The nearest centroid, exactly, at the price of one float32 matrix product.

The product ‖x‖² − 2 x·c + ‖c‖² is fast but rounded. It only screens: centroids that are within the
rounding error of the nearest are compared directly, in float64. So the labels are those of
`assign_clusters`, ties included.

On small data the cost of a NumPy call outweighs its work, so several runs of k-means share each
call: centroids are stacked as (runs, k, n), and labels as (runs, m).
"""

import numpy as np

from reference.kernels.blocks import (
    centred_blocks,
    pick,
    row_blocks,
    squared_norms,
)
from reference.kernels.points import Points
from reference.notation import Array, Indices, Labels, Mask, Matrix, Vector


def nearest(
    points: Points, centroids: Array, rows: Indices | None = None, margins: Vector | None = None
) -> Labels:
    """In each run, the label of each example (or each given row).

    For a single run, `margins` is filled with a lower bound on how much farther away each one's
    second nearest centroid is than its nearest.
    """
    (runs, k, n), count = centroids.shape, len(points.X if rows is None else rows)
    weights, labels = points.weights(centroids), np.empty((runs, count), dtype=np.intp)
    indices = np.arange(k, dtype=np.min_scalar_type(k))[:, np.newaxis]
    for block in row_blocks(count, 1 + max(runs * k // 2, 0 if rows is None else n // 16)):
        noise = pick(points.noise, rows, block)
        squared = points.screened(weights, rows, block).reshape(runs, k, -1)
        # Every centroid that is screened beyond this limit is truly farther than the nearest.
        limit = squared.min(axis=1, keepdims=True)
        limit *= 1 + 3 * points.rounding
        limit += 2 * noise
        near = squared <= limit
        found = labels[:, block]
        found[:] = (near.view(np.uint8) * indices).max(axis=1)  # many times faster than argmax
        if np.count_nonzero(near) > found.size:
            run, tied = np.divmod(_tied(near, indices.dtype), len(noise))
            examples = tied + block.start if rows is None else rows[block][tied]
            found[run, tied] = _settle(points.X, examples, centroids, run, near[run, :, tied])
        if margins is not None:
            squared.ravel()[found[0] * len(noise) + np.arange(len(noise))] = np.inf
            second = np.sqrt(np.abs(squared[0].min(axis=0))) * (1 - points.rounding)
            margins[block] = second - np.sqrt(limit[0, 0] + noise)
    return labels


def _tied(near: Mask, dtype: np.dtype) -> Indices:
    return (near.view(np.uint8).sum(axis=1, dtype=dtype).ravel() > 1).nonzero()[0]


def _settle(X: Matrix, rows: Indices, centroids: Array, run: Indices, near: Mask) -> Labels:
    """The nearest to each X[rows[i]] among the centroids of run[i] that near[i] marks."""
    distances, (tie, label) = np.full(near.shape, np.inf), near.nonzero()
    for block in row_blocks(len(tie), X.shape[1]):
        i, j = tie[block], label[block]
        differences = centroids[run[i], j]
        differences -= X.take(rows[i], axis=0)
        distances[i, j] = np.square(differences, out=differences).sum(axis=1)
    return distances.argmin(axis=1)


def own_squared_distances(
    X: Matrix, centroids: Matrix, labels: Labels, rows: Indices | None = None
) -> Vector:
    """The squared distance from each example (or each given row) to the centroid of its label."""
    distances, centroids = np.empty(len(labels)), centroids.astype(float, copy=False)
    for block in row_blocks(len(labels), X.shape[1]):
        residuals = centroids.take(labels[block], axis=0)
        residuals -= pick(X, rows, block)
        distances[block] = squared_norms(residuals)
    return distances


def all_distances(X: Matrix, centroids: Matrix) -> Matrix:
    """The distance, not squared, from every example to every centroid."""
    distances = np.empty((len(X), len(centroids)))
    for j, centroid in enumerate(centroids):
        for block, residuals in centred_blocks(X, centroid):
            distances[block, j] = squared_norms(residuals.astype(float, copy=False))
    return np.sqrt(distances, out=distances)
