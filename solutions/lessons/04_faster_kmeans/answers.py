"""Right answers to lesson 04, and the mutants of its model answers that are right too."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from reference.basics import squared_distances

HARMLESS = {}


def elkan_candidates__loops(upper, labels, centroids):
    return [
        [j != own and 2 * bound > math.dist(centroids[own], c) for j, c in enumerate(centroids)]
        for bound, own in zip(upper, labels)
    ]


def elkan_candidates__squares(upper, labels, centroids):
    between = squared_distances(centroids, centroids)
    np.fill_diagonal(between, np.inf)
    return upper[:, None] ** 2 > between[labels] / 4


def elkan_candidates__odd(upper, labels, centroids):
    found = (upper > cdist(centroids[labels], centroids).T * 0.5).T.astype(np.float32)
    found[np.arange(len(labels)), labels] = 0
    return np.matrix(found)


def update_bounds__loops(upper, lower, labels, shifts):
    new_upper = [bound + shifts[own] for bound, own in zip(upper, labels)]
    return new_upper, [[max(0, bound - by) for bound, by in zip(row, shifts)] for row in lower]


def update_bounds__by_centroid(upper, lower, labels, shifts):
    upper, lower = upper.copy(), lower.copy()
    for j, shift in enumerate(shifts):
        upper[labels == j] += shift
        lower[:, j] -= shift
    lower[lower < 0] = 0
    return upper, lower


def update_bounds__odd(upper, lower, labels, shifts):
    column = upper[:, None] + np.eye(len(shifts))[labels] @ shifts[:, None]
    return [column, np.matrix((lower - shifts).clip(min=0), dtype=np.float32)]


def minibatch_step__learning_rate(batch, centroids, counts):
    nearest = [min(range(len(counts)), key=lambda j: math.dist(x, centroids[j])) for x in batch]
    centroids, counts = centroids.astype(float), list(counts)
    for x, j in zip(batch, nearest):
        counts[j] += 1
        centroids[j] += (x - centroids[j]) / counts[j]
    return centroids, counts


def minibatch_step__one_hot(batch, centroids, counts):
    member = np.eye(len(centroids))[cdist(batch, centroids).argmin(1)]
    new = member.sum(0)
    pull = member.T @ batch - new[:, None] * centroids
    return centroids + pull / (counts + new + 1e-8)[:, None], counts + new


def minibatch_step__odd(batch, centroids, counts):
    labels = squared_distances(batch, centroids).argmin(1)
    sums, totals = centroids * counts[:, None].astype(float), counts[:, None].astype(float)
    np.add.at(sums, labels, batch)
    np.add.at(totals, labels, 1)
    print("counts", totals)
    return [np.where(totals > 0, sums / totals, centroids).astype(np.float32).tolist(), totals]
