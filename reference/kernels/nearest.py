"""The nearest centroid, exactly, at the price of one float32 matrix product.

The product ‖x‖² − 2 x·c + ‖c‖² is fast but rounded. It only screens: an example whose two nearest
centroids are closer than the rounding error is settled by `squared_distances`. So the labels are
those of `assign_clusters`, ties included.
"""

from dataclasses import dataclass

import numpy as np

from reference.basics import squared_distances
from reference.kernels.blocks import pick, row_blocks, squared_norms, typical_row
from reference.notation import Indices, Labels, Matrix, Vector

FLOAT32_TINY = 1e-30  # squares below this may have underflowed
FLOAT32_HUGE = 1e15  # coordinates above this may overflow when squared
INFINITY_BITS = np.float32(np.inf).view(np.int32)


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
        scaled = np.minimum(np.maximum(scaled, -FLOAT32_HUGE), FLOAT32_HUGE)
        weights = np.ones((len(centroids), self.screen.shape[1]), dtype=np.float32)
        weights[:, :-2] = -2 * scaled
        weights[:, -2] = squared_norms(scaled)
        return weights

    def noise(self, screen: Matrix) -> Vector:
        """For rows of `screen`, the part of the rounding error that does not shrink with d²."""
        return 4 * self.rounding * screen[:, -1] + FLOAT32_TINY


def prepare(X: Matrix) -> Points:
    m, n = X.shape
    origin = typical_row(X)
    unit = float(X.max() - X.min()) or 1.0
    screen = np.empty((m, n + 2), dtype=np.float32)
    for block in row_blocks(m, n):
        centred = X[block] - origin
        centred *= 1 / unit
        screen[block, :n] = centred
        screen[block, n] = 1
        screen[block, n + 1] = squared_norms(centred)
    return Points(X, origin, unit, screen, rounding=(n**0.5 + 2) * 2.0**-22)


def nearest(
    points: Points, centroids: Matrix, rows: Indices | None = None
) -> tuple[Labels, Vector]:
    """The label of each example (or of the given rows), and a lower bound on its margin.

    The margin is how much farther away the second nearest centroid is than the nearest.
    """
    count = len(points.X if rows is None else rows)
    weights = points.weights(centroids)
    labels, margins = np.empty(count, dtype=np.intp), np.empty(count)
    for block in row_blocks(count, max(weights.shape) // 2):
        labels[block], margins[block] = _screen(points, weights, pick(points.screen, rows, block))
    margins *= points.unit

    unsure = (margins <= 0).nonzero()[0]
    for block in row_blocks(len(unsure), centroids.size):
        some = unsure[block]
        examples = points.X.take(some if rows is None else rows[some], axis=0)
        labels[some] = squared_distances(examples, centroids).argmin(axis=1)
    return labels, margins


def _screen(points: Points, weights: Matrix, screen: Matrix) -> tuple[Labels, Vector]:
    k, count = len(weights), len(screen)
    # min is many times faster than argmin. Positive floats sort as their bits do, so write each
    # centroid's index into the last bits of its distances, and min finds both at once.
    index_mask = (1 << (k - 1).bit_length()) - 1
    packed = (weights @ screen.T).view(np.int32)
    packed &= INFINITY_BITS | (2**23 - 1 - index_mask)  # also drops a sign left by rounding
    packed |= np.arange(k, dtype=np.int32)[:, np.newaxis]
    first = packed.min(axis=0)
    labels = (first & index_mask).astype(np.intp)
    packed.reshape(-1)[labels * count + np.arange(count)] = INFINITY_BITS
    second = packed.min(axis=0)

    slack, noise = points.rounding + index_mask * 2.0**-22, points.noise(screen)
    at_most = first.view(np.float32) * (1 + slack) + noise
    at_least = np.maximum(second.view(np.float32) * (1 - slack) - noise, 0)
    return labels, np.sqrt(at_least) - np.sqrt(at_most)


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
    for block in row_blocks(*X.shape):
        for j, centroid in enumerate(centroids):
            distances[block, j] = squared_norms(X[block] - centroid)
    return np.sqrt(distances, out=distances)
