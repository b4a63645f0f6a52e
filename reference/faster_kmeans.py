"""Lesson 04: Elkan's bounds and mini-batches."""

import numpy as np

from reference.basics import squared_distances
from reference.notation import Labels, Mask, Matrix, Vector


def elkan_candidates(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    """Which centroids the triangle inequality cannot rule out, for each example.

    Cell [i, j] is True when j ≠ labels[i] and
    upper[i] > ½ ‖centroids[labels[i]] − centroids[j]‖

    upper[i] is at least the distance, not squared, from example i to its own centroid. upper and
    labels are (m,), centroids is (k, n), and the result is (m, k). A bound of exactly half the
    distance rules the centroid out.
    """
    between = np.sqrt(squared_distances(centroids, centroids))  # (k, k)
    within_reach = upper[:, np.newaxis] > between[labels] / 2
    is_other = labels[:, np.newaxis] != np.arange(len(centroids))
    return within_reach & is_other


def update_bounds(
    upper: Vector, lower: Matrix, labels: Labels, shifts: Vector
) -> tuple[Vector, Matrix]:
    """Loosen the bounds so that they still hold after each centroid j has moved by shifts[j].

    new upper[i]    = upper[i] + shifts[labels[i]]
    new lower[i, j] = max(lower[i, j] − shifts[j], 0)

    upper and labels are (m,), lower is (m, k), and shifts is (k,). Returns (upper, lower).
    A lower bound is never negative. Leave the arguments unchanged.
    """
    shifts = np.asarray(shifts, dtype=float)
    return upper + shifts[labels], np.maximum(lower - shifts, 0)


def minibatch_step(batch: Matrix, centroids: Matrix, counts: Vector) -> tuple[Matrix, Vector]:
    """Assign a whole batch, then make each centroid the mean of all the examples it has had.

    If centroid j has had counts[j] examples, and is the nearest to b more whose sum is s:

    new counts[j]    = counts[j] + b
    new centroids[j] = (counts[j] · centroids[j] + s)
                       / (counts[j] + b)

    batch is (m, n), centroids is (k, n), and counts is (k,). Returns (centroids, counts).
    A centroid that gets no example stays where it is, even if its count is 0. An example may be
    all zeros. The centroids may hold integers, but a mean is rarely whole. Leave the arguments
    unchanged.
    """
    labels = np.argmin(squared_distances(batch, centroids), axis=1)
    moved = np.array(centroids, dtype=float)
    totals = counts + np.bincount(labels, minlength=len(centroids))
    for j in np.unique(labels):
        batch_sum = batch[labels == j].sum(axis=0, dtype=float)
        moved[j] = (counts[j] * moved[j] + batch_sum) / totals[j]
    return moved, totals
