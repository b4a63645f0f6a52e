"""The nearest centroid, exactly, at the price of one float32 matrix product.

The product ‖x‖² − 2 x·c + ‖c‖² is fast but rounded. It only screens: centroids that are within the
rounding error of the nearest are compared directly, in float64. So the labels are those of
`assign_clusters`, ties included.

On small data the cost of a NumPy call outweighs its work, so several runs of k-means share each
call: centroids are stacked as (runs, k, n), and labels as (runs, m).
"""

from dataclasses import dataclass

import numpy as np

from reference.kernels.blocks import (
    BLOCK_CELLS,
    LONG_ROWS,
    centred_blocks,
    pick,
    row_blocks,
    sample,
    squared_norms,
    thin_product,
    typical_row,
)
from reference.notation import Array, Indices, Labels, Mask, Matrix, Vector

FLOAT32_TINY = 1e-30  # squares below this may have underflowed
FLOAT32_SAFE = 1e-10, 1e20  # squared sizes that need no change of unit


@dataclass(frozen=True)
class Points:
    """Examples, and a float32 copy laid out for the product."""

    X: Matrix
    origin: Vector
    shifted: Matrix  # X − origin: X itself, if that lies around 0
    sum_of_squares: float  # of shifted
    has_outliers: bool  # so large that a sum which they enter loses the other rows' digits
    unit: float
    screen: Matrix  # rows of [z, 1, ‖z‖²], where z = (x − origin) / unit
    rounding: float
    noise: Vector  # a screened d² is off by less than the example's noise + rounding · d²

    def weights(self, centroids: Array) -> Matrix:
        """Rows of [−2c, ‖c‖², 1], whose product with a row of `screen` is a squared distance."""
        scaled = (centroids - self.origin).reshape(-1, len(self.origin))
        if self.unit != 1:
            scaled /= self.unit
        weights = np.empty((len(scaled), self.screen.shape[1]), dtype=np.float32)
        weights[:, :-2], weights[:, -2], weights[:, -1] = -2 * scaled, np.vecdot(scaled, scaled), 1
        return weights


def prepare(X: Matrix, centroids: Matrix | None = None) -> Points:
    """Bring X into float32's range, leaving room for any centroids that may lie outside it."""
    m, n = X.shape
    origin, shifted = typical_row(X), X
    if origin @ origin > _middle(squared_norms(sample(X) - origin)):
        shifted = X - origin
    else:
        origin = np.zeros(n)
    norms = np.concatenate(
        [squared_norms(shifted[block].astype(float, copy=False)) for block in row_blocks(m, n)]
    )
    largest = max(norms.max(), 1e-30 * (origin @ origin))  # a mean may be off by a rounding
    if centroids is not None:
        largest = max(largest, squared_norms(centroids - origin).max())
    unit = 1.0 if largest == 0 or FLOAT32_SAFE[0] < largest < FLOAT32_SAFE[1] else largest**0.5
    # Storing by columns speeds up the product, but scatters each row: that pays within the cache.
    screen = np.empty((m, n + 2), dtype=np.float32, order="F" if X.size <= BLOCK_CELLS else "C")
    screen[:, :n] = shifted if unit == 1 else np.divide(shifted, unit, dtype=float)
    screen[:, n], screen[:, n + 1] = 1, norms / unit**2
    rounding = (n**0.5 + 2) * 2.0**-22
    noise = 4 * rounding * screen[:, -1] + FLOAT32_TINY
    has_outliers = norms.max() / 1e8 > _middle(sample(norms[norms > 0]))
    return Points(X, origin, shifted, norms.sum(), has_outliers, unit, screen, rounding, noise)


def _middle(values: Vector) -> float:
    """The median, at a fraction of the cost of np.median. 0 if there are no values."""
    return sorted(values.tolist())[len(values) // 2] if len(values) else 0


def screened(weights: Matrix, screen: Matrix) -> Matrix:
    """The rounded squared distances: (centroids, examples)."""
    if screen.shape[1] < LONG_ROWS + len(weights):  # each centroid adds to the cost of transposing
        return thin_product(weights, screen.T)
    return np.ascontiguousarray((screen @ weights.T).T)  # up to twice as fast this way round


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
    for block in row_blocks(count, 1 + max(runs * k // 2, 0 if rows is None else n // 4)):
        screen, noise = pick(points.screen, rows, block), pick(points.noise, rows, block)
        squared = screened(weights, screen).reshape(runs, k, -1)
        # Every centroid that is screened beyond this limit is truly farther than the nearest.
        limit = squared.min(axis=1, keepdims=True)
        limit *= 1 + 3 * points.rounding
        limit += 2 * noise
        near = squared <= limit
        found = labels[:, block]
        found[:] = (near.view(np.uint8) * indices).max(axis=1)  # many times faster than argmax
        if np.count_nonzero(near) > found.size:
            run, tied = np.divmod(_tied(near, indices.dtype), len(screen))
            examples = tied + block.start if rows is None else rows[block][tied]
            found[run, tied] = _settle(points.X, examples, centroids, run, near[run, :, tied])
        if margins is not None:
            squared.ravel()[found[0] * len(screen) + np.arange(len(screen))] = np.inf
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
