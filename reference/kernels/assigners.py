"""Three ways to do the assignment step. They give the same labels, and differ in what they skip.

Each is a function of the examples and the first centroids. It returns the first labels, and a
`Reassign` to call after every move. All of these have one leading axis for the runs, but only
`lloyd` takes more than one run.
"""

from collections.abc import Callable

import numpy as np

from reference.kernels.blocks import row_blocks, squared_norms
from reference.kernels.nearest import nearest
from reference.kernels.points import Points
from reference.notation import Array, Indices, Labels, Vector

# (centroids, where they just were, labels) -> (rows looked at or None for all, their new labels)
Reassign = Callable[[Array, Array, Labels], tuple[Indices | None, Labels]]
Assigner = Callable[[Points, Array], tuple[Labels, Reassign]]

MOST = 0.35  # past this share of the examples, gathering them costs more than taking all


def lloyd(points: Points, start: Array) -> tuple[Labels, Reassign]:
    """Look at every example every time."""

    def reassign(centroids: Array, previous: Array, labels: Labels) -> tuple[None, Labels]:
        return None, nearest(points, centroids)

    return nearest(points, start), reassign


def hamerly(points: Points, start: Array) -> tuple[Labels, Reassign]:
    """Keep one bound an example: the margin by which its centroid beats the second nearest.

    A move uses up at most its own centroid's shift plus the largest shift. Until the margin is
    used up, the label cannot change. This is Hamerly's pair of bounds, kept as their difference.
    """
    margins = np.empty(len(points.X))

    def reassign(
        centroids: Array, previous: Array, labels: Labels
    ) -> tuple[Indices | None, Labels]:
        shifts = _shifts(points, centroids, previous)
        np.subtract(margins, (shifts + shifts.max()).take(labels[0]), out=margins)
        rows = (margins <= 0).nonzero()[0]
        if len(rows) > MOST * len(margins):
            return None, nearest(points, centroids, margins=margins)
        renewed = np.empty(len(rows))
        found = nearest(points, centroids, rows, renewed)
        margins[rows] = renewed
        return rows, found

    return nearest(points, start, margins=margins), reassign


def elkan(points: Points, start: Array) -> tuple[Labels, Reassign]:
    """Keep an upper bound on the distance to the own centroid, and a lower bound on each other.

    They loosen as in `update_bounds`. An example whose bounds overlap gets all k distances anew:
    in NumPy, one product costs less than picking out the few pairs in doubt.
    """
    m, k = len(points.X), start.shape[1]
    upper, lower = np.empty(m), np.empty((k, m))

    def refresh(centroids: Array, rows: Indices) -> Labels:
        labels, weights = nearest(points, centroids, rows), points.weights(centroids)
        for block in row_blocks(len(rows), max(weights.shape)):
            these = rows[block]
            squared = points.screened(weights, rows, block)
            own, noise = (labels[0, block], np.arange(len(these))), points.noise[these]
            upper[these] = np.sqrt(squared[own] * (1 + points.rounding) + noise)
            squared[own] = np.inf
            lower[:, these] = np.sqrt(np.maximum(squared * (1 - points.rounding) - noise, 0))
        return labels

    def reassign(centroids: Array, previous: Array, labels: Labels) -> tuple[Indices, Labels]:
        shifts = _shifts(points, centroids, previous)
        np.add(upper, shifts.take(labels[0]), out=upper)
        np.subtract(lower, shifts[:, np.newaxis], out=lower)
        rows = np.flatnonzero(upper >= lower.min(axis=0))
        return rows, refresh(centroids, rows)

    return refresh(start, np.arange(m)), reassign


def _shifts(points: Points, centroids: Array, previous: Array) -> Vector:
    """How far each centroid moved, in the units of the screen, as all the bounds are."""
    return np.sqrt(squared_norms(centroids[0] - previous[0])) / points.unit
