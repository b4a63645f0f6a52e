"""Three ways to do the assignment step. They give the same labels, and differ in what they skip.

Each is a function of the examples and the first centroids. It returns the first labels, and a
`Reassign` to call after every move.
"""

from collections.abc import Callable

import numpy as np

from reference.faster_kmeans import elkan_candidates, update_bounds
from reference.kernels.blocks import row_blocks
from reference.kernels.nearest import Points, all_distances, nearest, own_squared_distances
from reference.notation import Indices, Labels, Matrix, Vector

# (centroids, how far each just moved, current labels) -> (rows looked at, their new labels)
Reassign = Callable[[Matrix, Vector, Labels], tuple[Indices, Labels]]
Assigner = Callable[[Points, Matrix], tuple[Labels, Reassign]]

ROUNDING_ROOM = 1 + 1e-9  # on an upper bound, so that rounding never hides a tie


def lloyd(points: Points, start: Matrix) -> tuple[Labels, Reassign]:
    """Look at every example every time."""
    every_row = np.arange(len(points.X))

    def reassign(centroids: Matrix, shifts: Vector, labels: Labels) -> tuple[Indices, Labels]:
        return every_row, nearest(points, centroids)[0]

    return nearest(points, start)[0], reassign


def hamerly(points: Points, start: Matrix) -> tuple[Labels, Reassign]:
    """Keep one bound an example: the margin by which its centroid beats the second nearest.

    A move uses up at most its own centroid's shift plus the largest shift. Until the margin is
    used up, the label cannot change. This is Hamerly's pair of bounds, kept as their difference.
    """
    first_labels, margins = nearest(points, start)

    def reassign(centroids: Matrix, shifts: Vector, labels: Labels) -> tuple[Indices, Labels]:
        np.subtract(margins, (shifts + shifts.max()).take(labels), out=margins)
        rows = (margins <= 0).nonzero()[0]
        found, margins[rows] = nearest(points, centroids, rows)
        return rows, found

    return first_labels, reassign


def elkan(points: Points, start: Matrix) -> tuple[Labels, Reassign]:
    """Keep an upper bound an example and a lower bound a pair, as in lesson 04."""
    X = points.X
    lower = all_distances(X, start)
    upper = lower.min(axis=1)

    def reassign(centroids: Matrix, shifts: Vector, labels: Labels) -> tuple[Indices, Labels]:
        contested = np.zeros(len(X), dtype=bool)
        for block in row_blocks(*lower.shape):
            upper[block], lower[block] = update_bounds(
                upper[block], lower[block], labels[block], shifts
            )
            reach = upper[block] * ROUNDING_ROOM
            open_pairs = elkan_candidates(reach, labels[block], centroids)
            open_pairs &= reach[:, np.newaxis] >= lower[block]
            rows, rivals = open_pairs.nonzero()
            rows += block.start
            doubted = block.start + np.flatnonzero(open_pairs.any(axis=1))
            upper[doubted] = np.sqrt(own_squared_distances(X, centroids, labels[doubted], doubted))
            lower[rows, rivals] = np.sqrt(own_squared_distances(X, centroids, rivals, rows))
            contested[rows[lower[rows, rivals] <= upper[rows] * ROUNDING_ROOM]] = True
        rows = np.flatnonzero(contested | (upper == 0))  # at 0, a twin centroid may tie
        return rows, nearest(points, centroids, rows)[0]

    return nearest(points, start)[0], reassign
