"""Silhouette coefficients in linear memory, computing each pair's distance once."""

from collections.abc import Iterator

import numpy as np

from reference.kernels.blocks import squared_norms, thin_product, typical_row
from reference.kernels.nearest import own_squared_distances
from reference.notation import Labels, Mask, Matrix, Vector

TILE_ROWS, TILE_CELLS = 192, 2**16
GROUP_ROWS = 64  # small clusters are swept together, up to this many examples


def silhouettes(X: Matrix, labels: Labels) -> Vector:
    """The values of `silhouette_samples`, in no set order, for labels that use each of 0..k-1."""
    # ‖x‖² − 2 x·y + ‖y‖² is inaccurate in a tight cluster far from the origin. Such clusters go
    # first, and each measures its distances to the later ones from an origin of its own.
    origin = typical_row(X)
    tight = _tight(X, labels, origin)
    labels = np.argsort(np.argsort(~tight))[labels]
    order, sizes = np.argsort(labels), np.bincount(labels)
    X, labels, starts = X[order], labels[order], np.append(0, np.cumsum(sizes))
    a, b = np.zeros(len(X)), np.full(len(X), np.inf)
    shared, tight_count = _extend(X, origin), int(tight.sum())
    for first, last in _groups(sizes, tight_count):
        start = starts[first]
        rows = _extend(X[start:], X[start]) if first < tight_count else shared[start:]
        _sweep(rows, labels[start:] - first, sizes[first:], last - first, a[start:], b[start:])
    a *= sizes[labels] / np.maximum(sizes[labels] - 1, 1)  # its distance to itself does not count
    larger = np.maximum(a, b)
    return np.divide(b - a, larger, out=np.zeros(len(X)), where=(larger > 0) & (sizes[labels] > 1))


def _tight(X: Matrix, labels: Labels, origin: Vector) -> Mask:
    sizes = np.bincount(labels)
    members = np.empty(len(sizes), dtype=np.intp)
    members[labels] = np.arange(len(X))
    spreads = np.bincount(labels, own_squared_distances(X, X[members], labels)) / sizes
    return (sizes > 1) & (squared_norms(X[members] - origin) > 1e4 * spreads)


def _groups(sizes: Vector, alone: int) -> Iterator[tuple[int, int]]:
    """Ranges of clusters: a single one, as the first `alone` are, or several small ones."""
    ends, first = np.cumsum(sizes), 0
    while first < len(sizes):
        fitting = int(ends.searchsorted(ends[first] - sizes[first] + GROUP_ROWS, side="right"))
        last = first + 1 if first < alone else max(first + 1, fitting)
        yield first, last
        first = last


def _extend(X: Matrix, origin: Vector) -> Matrix:
    """Rows of [z, 1, ‖z‖²] for z = x − origin, so that one product gives squared distances."""
    rows = np.empty((len(X), X.shape[1] + 2))
    np.subtract(X, origin, out=rows[:, :-2], dtype=float)
    rows[:, -2], rows[:, -1] = 1, squared_norms(rows[:, :-2])
    return rows


def _sweep(right: Matrix, labels: Labels, sizes: Vector, count: int, a: Vector, b: Vector) -> None:
    """Measure between the first `count` clusters and every example, for rows sorted by label.

    Sets a, the mean distance to the own cluster, for the members of those clusters. Lowers b, the
    least mean distance to another cluster, for every example.
    """
    m, ends = len(right), np.cumsum(sizes)
    size, sums = ends[count - 1], np.zeros((count, m))  # from each of those clusters
    for top in range(0, size, TILE_ROWS):
        bottom = min(top + TILE_ROWS, size)
        left = -2 * right[top:bottom]
        left[:, -2], left[:, -1] = right[top:bottom, -1], 1
        own = np.arange(len(left)), labels[top:bottom]
        members, by_cluster = np.eye(count)[:, own[1]], np.zeros((len(left), len(sizes)))
        width = TILE_CELLS // len(left)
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
            sums[:, below:last] += thin_product(members, tile)[:, below - first :]
        by_cluster[:, :count] += sums[:, top:bottom].T
        by_cluster /= sizes
        a[top:bottom], by_cluster[own] = by_cluster[own], np.inf
        np.minimum(b[top:bottom], by_cluster.min(axis=1), out=b[top:bottom])
    np.minimum(b[size:], (sums[:, size:] / sizes[:count, np.newaxis]).min(axis=0), out=b[size:])
