"""Three ways to do the assignment step. They give the same labels, and differ in what they skip.

Each is a function of the examples and the first centroids. It returns the first labels, and a
`Reassign` to call after every move. All of these have one leading axis for the runs.
"""

from collections.abc import Callable

import numpy as np

from reference.kernels.blocks import row_blocks, thin_product
from reference.kernels.nearest import Points, nearest
from reference.notation import Array, Indices, Labels, Matrix

# (centroids, how far each just moved, current labels) -> (rows looked at, their new labels)
Reassign = Callable[[Array, Matrix, Labels], tuple[Indices, Labels]]
Assigner = Callable[[Points, Array], tuple[Labels, Reassign]]

MOST = 0.7  # past this share of the examples, gathering them costs more than taking all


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
        for run in used[:, 0].nonzero()[0]:  # the runs that have not converged
            margins[run] -= used[run].take(labels[run])
        rows = np.flatnonzero((margins <= 0).any(axis=0))
        if len(rows) > MOST * len(points.X):
            found, margins[:] = nearest(points, centroids)
            return np.arange(len(points.X)), found
        found, margins[:, rows] = nearest(points, centroids, rows)
        return rows, found

    return first_labels, reassign


def elkan(points: Points, start: Array) -> tuple[Labels, Reassign]:
    """Keep an upper bound on the distance to the own centroid, and a lower bound on each other.

    They loosen as in `update_bounds`. An example whose bounds overlap gets all k distances anew:
    in NumPy, one product costs less than picking out the few pairs in doubt.
    """
    (runs, k, n), m = start.shape, len(points.X)
    upper, lower = np.empty((runs, m)), np.empty((runs, k, m))  # in the units of the screen
    each_run = np.arange(runs)[:, np.newaxis]

    def refresh(centroids: Array, rows: Indices) -> Labels:
        labels, weights = (
            nearest(points, centroids, rows)[0],
            points.weights(centroids.reshape(-1, n)),
        )
        for block in row_blocks(len(rows), max(weights.shape)):
            screen = points.screen.take(rows[block], axis=0)
            squared, noise = (
                thin_product(weights, screen.T).reshape(runs, k, -1),
                points.noise(screen),
            )
            own = each_run, labels[:, block], np.arange(len(screen))
            upper[:, rows[block]] = np.sqrt(squared[own] * (1 + points.rounding) + noise)
            squared[own] = np.inf
            lower[:, :, rows[block]] = np.sqrt(
                np.maximum(squared * (1 - points.rounding) - noise, 0)
            )
        return labels

    def reassign(centroids: Array, shifts: Matrix, labels: Labels) -> tuple[Indices, Labels]:
        shifts = shifts / points.unit
        np.add(upper, shifts.take(labels + k * each_run), out=upper)
        np.subtract(lower, shifts[:, :, np.newaxis], out=lower)
        rows = np.flatnonzero((upper >= lower.min(axis=1)).any(axis=0))
        return rows, refresh(centroids, rows)

    return refresh(start, np.arange(m)), reassign
