"""The nearest centroid, exactly, at the price of one float32 matrix product.

The product ‖x‖² − 2 x·c + ‖c‖² is fast but rounded. It only screens: an example whose two nearest
centroids are closer than the rounding error is settled directly, in float64. So the labels are
those of `assign_clusters`, ties included.

On small data the cost of a NumPy call outweighs its work, so several runs of k-means share each
call: centroids are stacked as (runs, k, n), and labels as (runs, m).
"""

from dataclasses import dataclass

import numpy as np

from reference.kernels.blocks import (
    centred_blocks,
    pick,
    row_blocks,
    squared_norms,
    thin_product,
    typical_row,
)
from reference.notation import Array, Indices, Labels, Matrix, Vector

FLOAT32_TINY = 1e-30  # squares below this may have underflowed
SMALLEST_UNIT = 1e-100  # its square is still a float64
INFINITY_BITS, MAGNITUDE_BITS = 0x7F800000, 0x7FFFFFFF  # of a float32


@dataclass(frozen=True)
class Points:
    """Examples, and a float32 copy laid out for the product."""

    X: Matrix
    origin: Vector
    unit: float
    screen: Matrix  # rows of [z, 1, ‖z‖²], where z = (x − origin) / unit
    rounding: float  # a screened d² is off by less than rounding · (4 ‖z‖² + d²)

    def weights(self, centroids: Matrix) -> Matrix:
        """Rows of [−2c, ‖c‖², 1], whose product with a row of `screen` is a squared distance."""
        scaled = (centroids - self.origin) / self.unit
        weights = np.ones((len(centroids), self.screen.shape[1]), dtype=np.float32)
        weights[:, :-2] = -2 * scaled
        weights[:, -2] = squared_norms(scaled)
        return weights

    def noise(self, screen: Matrix) -> Vector:
        """For rows of `screen`, the part of the rounding error that does not shrink with d²."""
        return 4 * self.rounding * screen[:, -1] + FLOAT32_TINY


def prepare(X: Matrix, centroids: Matrix | None = None) -> Points:
    """Scale X into float32's range, leaving room for any centroids that may lie outside it."""
    m, n = X.shape
    origin = typical_row(X)
    extremes = [
        X.min(),
        X.max(),
        *([] if centroids is None else [centroids.min(), centroids.max()]),
    ]
    unit = max(float(max(extremes) - min(extremes)), SMALLEST_UNIT)
    screen = np.empty((m, n + 2), dtype=np.float32)
    for block, centred in centred_blocks(X, origin):
        centred *= 1 / unit
        screen[block, :n] = centred
        screen[block, n] = 1
        screen[block, n + 1] = squared_norms(centred)
    return Points(X, origin, unit, screen, rounding=(n**0.5 + 2) * 2.0**-22)


def nearest(points: Points, centroids: Array, rows: Indices | None = None) -> tuple[Labels, Matrix]:
    """In each run, the label of each example (or given row), and a lower bound on its margin.

    The margin is how much farther away the second nearest centroid is than the nearest.
    """
    (runs, k, n), count = centroids.shape, len(points.X if rows is None else rows)
    weights = points.weights(centroids.transpose(1, 0, 2).reshape(-1, n))
    labels, margins = np.empty((runs, count), dtype=np.intp), np.empty((runs, count))
    for block in row_blocks(count, max(weights.shape) // 2):
        screen = pick(points.screen, rows, block)
        labels[:, block], margins[:, block] = _screen(points, weights, screen, k)
    margins *= points.unit

    unsure = (margins <= 0).ravel().nonzero()[0]
    for block in row_blocks(len(unsure), k * n):
        run, column = np.divmod(unsure[block], count)
        differences = centroids.take(run, axis=0)
        differences -= points.X[column if rows is None else rows[column], np.newaxis]
        labels[run, column] = np.square(differences, out=differences).sum(axis=2).argmin(axis=1)
    return labels, margins


def _screen(points: Points, weights: Matrix, screen: Matrix, k: int) -> tuple[Labels, Matrix]:
    # min is many times faster than argmin. Positive floats sort as their bits do, so write each
    # centroid's index into the last bits of its distances, and min finds both at once.
    index_mask = (1 << (k - 1).bit_length()) - 1
    packed = thin_product(weights, screen.T).view(np.int32).reshape(k, -1)
    packed &= MAGNITUDE_BITS - index_mask  # also drops a sign left by rounding
    packed |= np.arange(k, dtype=np.int32)[:, np.newaxis]
    first = packed.min(axis=0)
    labels = (first & index_mask).astype(np.intp)
    packed.ravel()[labels * len(first) + np.arange(len(first))] = INFINITY_BITS
    second = packed.min(axis=0)

    shape = (-1, len(screen))
    slack, noise = points.rounding + index_mask * 2.0**-22, points.noise(screen)
    at_most = first.view(np.float32).reshape(shape) * (1 + slack) + noise
    at_least = second.view(np.float32).reshape(shape) * (1 - slack) - noise
    return labels.reshape(shape), np.sqrt(np.maximum(at_least, 0)) - np.sqrt(at_most)


def own_squared_distances(
    X: Matrix, centroids: Matrix, labels: Labels, rows: Indices | None = None
) -> Vector:
    """The squared distance from each example (or each given row) to the centroid of its label."""
    distances = np.empty(len(labels))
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
            distances[block, j] = squared_norms(residuals)
    return np.sqrt(distances, out=distances)
