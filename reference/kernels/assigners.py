"""Three ways to do the assignment step. They give the same labels, and differ in what they skip.

Each is a function of the examples and the first centroids. It returns the first labels, and a
`Reassign` to call after every move. All of these have one leading axis for the runs.
"""

from collections.abc import Callable

import numpy as np

from reference.faster_kmeans import elkan_candidates, update_bounds
from reference.kernels.blocks import row_blocks
from reference.kernels.nearest import Points, all_distances, nearest, own_squared_distances
from reference.notation import Array, Indices, Labels, Mask, Matrix, Vector

# (centroids, how far each just moved, current labels) -> (rows looked at, their new labels)
Reassign = Callable[[Array, Matrix, Labels], tuple[Indices, Labels]]
Assigner = Callable[[Points, Array], tuple[Labels, Reassign]]

ROUNDING_ROOM = 1 + 1e-9  # on an upper bound, so that rounding never hides a tie


def lloyd(points: Points, start: Array) -> tuple[Labels, Reassign]:
    """Look at every example every time."""
    every_row = np.arange(len(points.X))

    def reassign(centroids: Array, shifts: Matrix, labels: Labels) -> tuple[Indices, Labels]:
        return every_row, nearest(points, centroids)[0]

    return nearest(points, start)[0], reassign


def hamerly(points: Points, start: Array) -> tuple[Labels, Reassign]:
    """Keep one bound an example: the margin by which its centroid beats the second nearest.

    A move uses up at most its own centroid's shift plus the largest shift. Until the margin is
    used up, the label cannot change. This is Hamerly's pair of bounds, kept as their difference.
    """
    first_labels, margins = nearest(points, start)

    def reassign(centroids: Array, shifts: Matrix, labels: Labels) -> tuple[Indices, Labels]:
        used = shifts + shifts.max(axis=1, keepdims=True)
        for run in used[:, 0].nonzero()[0]:
            margins[run] -= used[run].take(labels[run])
        rows = (margins <= 0).any(axis=0).nonzero()[0]
        found, margins[:, rows] = nearest(points, centroids, rows)
        return rows, found

    return first_labels, reassign


def elkan(points: Points, start: Array) -> tuple[Labels, Reassign]:
    """Keep an upper bound an example and a lower bound a pair, as in lesson 04."""
    lower = np.array([all_distances(points.X, centroids) for centroids in start])
    upper = lower.min(axis=2)

    def reassign(centroids: Array, shifts: Matrix, labels: Labels) -> tuple[Indices, Labels]:
        contested = np.zeros(len(points.X), dtype=bool)
        for run in np.flatnonzero(shifts.any(axis=1)):
            for block in row_blocks(*lower[run].shape):
                cells = run, block
                upper[cells], lower[cells] = update_bounds(
                    upper[cells], lower[cells], labels[cells], shifts[run]
                )
                contested[block] |= _tighten(
                    points.X[block], centroids[run], labels[cells], upper[cells], lower[cells]
                )
        rows = np.flatnonzero(contested)
        return rows, nearest(points, centroids, rows)[0]

    return nearest(points, start)[0], reassign


def _tighten(X: Matrix, centroids: Matrix, labels: Labels, upper: Vector, lower: Matrix) -> Mask:
    """Make exact, in place, the bounds that leave a doubt. Returns who has a rival as near."""
    reach = upper * ROUNDING_ROOM
    open_pairs = elkan_candidates(reach, labels, centroids) & (reach[:, np.newaxis] >= lower)
    rows, rivals = np.divmod(np.flatnonzero(open_pairs), len(centroids))
    doubted = np.flatnonzero(np.bincount(rows))
    upper[doubted] = np.sqrt(own_squared_distances(X, centroids, labels[doubted], doubted))
    lower[rows, rivals] = np.sqrt(own_squared_distances(X, centroids, rivals, rows))
    contested = upper == 0  # the candidates leave out a twin of the example's own centroid
    contested[rows[lower[rows, rivals] <= upper[rows] * ROUNDING_ROOM]] = True
    return contested
