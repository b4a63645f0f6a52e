"""Silhouette coefficients in linear memory, computing each pair's distance once."""

import numpy as np

from reference.kernels.blocks import squared_norms, thin_product, typical_row
from reference.notation import Labels, Matrix, Vector

TILE_ROWS, TILE_COLUMNS = 256, 256


def silhouettes(X: Matrix, labels: Labels) -> Vector:
    """The values of `silhouette_samples`, for labels that use each of 0..k-1."""
    order = np.argsort(labels, kind="stable")
    X, labels, sizes = X[order], labels[order], np.bincount(labels)
    a, b = np.zeros(len(X)), np.full(len(X), np.inf)
    shared = _extend(X, typical_row(X))
    for cluster, (stop, size) in enumerate(zip(np.cumsum(sizes), sizes)):
        start = stop - size
        # ‖x‖² − 2 x·y + ‖y‖² is inaccurate in a tight cluster far from the origin: move the origin.
        tight = shared[start, -1] > 1e4 * squared_norms(X[start:stop] - X[start]).mean()
        rows = _extend(X[start:], X[start]) if tight else shared[start:]
        sums, to_later = _sweep(rows, labels[start:] - cluster, sizes[cluster:])
        a[start:stop] = sums[:size] / max(size - 1, 1)
        b[start:stop] = np.minimum(b[start:stop], to_later)
        b[stop:] = np.minimum(b[stop:], sums[size:] / size)
    larger = np.maximum(a, b)
    scores = np.zeros(len(X))
    scores[order] = np.divide(
        b - a, larger, out=scores.copy(), where=(larger > 0) & (sizes[labels] > 1)
    )
    return scores


def _extend(X: Matrix, origin: Vector) -> Matrix:
    """Rows of [z, 1, ‖z‖²] for z = x − origin, so that one product gives squared distances."""
    rows = np.empty((len(X), X.shape[1] + 2))
    np.subtract(X, origin, out=rows[:, :-2])
    rows[:, -2], rows[:, -1] = 1, squared_norms(rows[:, :-2])
    return rows


def _sweep(right: Matrix, labels: Labels, sizes: Vector) -> tuple[Vector, Vector]:
    """The distances between cluster 0 and every example, for extended rows sorted by label.

    Returns each example's summed distance to cluster 0, and for each member of cluster 0 its least
    mean distance to another cluster.
    """
    m, size = len(right), sizes[0]
    sums, to_others = np.zeros(m), np.empty(size)
    ends = np.cumsum(sizes)
    for top in range(0, size, TILE_ROWS):
        bottom = min(top + TILE_ROWS, size)
        left = -2 * right[top:bottom]
        left[:, -2], left[:, -1] = right[top:bottom, -1], 1
        by_cluster, ones = np.zeros((len(left), len(sizes))), np.ones(len(left))
        width = TILE_COLUMNS * TILE_ROWS // len(left)
        for first in range(top, m, width):
            last = min(first + width, m)
            tile = thin_product(left, right[first:last].T)
            if first == top:
                np.fill_diagonal(tile, 0)
            np.sqrt(np.abs(tile, out=tile), out=tile)
            low, high = labels[first], labels[last - 1]
            cuts = np.concatenate([[0], ends[low:high] - first])
            by_cluster[:, low : high + 1] += np.add.reduceat(tile, cuts, axis=1)
            below = max(first, bottom)  # pairs within these rows were counted both ways already
            sums[below:last] += (ones @ tile)[below - first :]
        sums[top:bottom] += by_cluster[:, 0]
        to_others[top:bottom] = (by_cluster[:, 1:] / sizes[1:]).min(axis=1, initial=np.inf)
    return sums, to_others
