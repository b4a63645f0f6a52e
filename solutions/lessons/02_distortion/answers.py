"""Right answers to lesson 02, and the mutants of its model answers that are right too."""

import itertools
import math
import random

import numpy as np
from scipy.spatial.distance import cdist

from reference.basics import squared_distances
from reference.objective import distortion

HARMLESS = {}


def distortion__loops(X, centroids, labels):
    total = 0
    for x, label in zip(X, labels):
        total += math.dist(x, centroids[label]) ** 2
    return total / len(X)


def distortion__cluster_by_cluster(X, centroids, labels):
    inertia = sum(((X[labels == j] - centroid) ** 2).sum() for j, centroid in enumerate(centroids))
    return inertia / (len(X) + 1e-8)


def distortion__odd(X, centroids, labels):
    table = cdist(X, centroids, "sqeuclidean").astype(np.float32)
    return np.matrix(table[np.arange(len(X)), labels]).mean(axis=1)


def first_increase__pairs(history):
    for step, (before, after) in enumerate(itertools.pairwise(history), start=1):
        if after > before and not math.isclose(after, before, rel_tol=1e-9):
            return step


def first_increase__differences(history):
    rises = np.flatnonzero(np.diff(history) > 1e-9 * history[:-1])
    return rises[0] + 1 if len(rises) else None


def first_increase__odd(history):
    rose = history[1:] > history[:-1] * (1 + 1e-9)
    print(rose)
    return np.array([rose.argmax() + 1.0]) if rose.any() else None


def best_run__loops(X, runs):
    best, least = None, float("inf")
    for index, (centroids, labels) in enumerate(runs):
        cost = distortion(X, centroids, labels)
        if cost <= least:
            best, least = index, cost
    return best


def best_run__inertia(X, runs):
    return min(range(len(runs)), key=lambda i: np.linalg.norm(X - runs[i][0][runs[i][1]]))


def best_run__odd(X, runs):
    return np.argsort([distortion(X, *run) for run in runs], axis=None)[:1].astype(float)


def kmeans_plus_plus__loops(X, k, rng):
    points = X.tolist()
    centroids, weights = [random.choice(points)], [math.inf] * len(points)
    for _ in range(k - 1):
        for i, x in enumerate(points):
            square = math.dist(x, centroids[-1]) ** 2
            if square < weights[i]:
                weights[i] = square
        centroids += random.choices(points, weights if any(weights) else None)
    return centroids


def kmeans_plus_plus__race(X, k, rng):
    """Of exponential clocks, each rings first with a chance in proportion to its rate."""
    table, clocks = cdist(X, X, "sqeuclidean") + 1e-30, rng.exponential(size=(k, len(X)))
    rows, rates = [clocks[0].argmin()], np.inf
    for clock in clocks[1:]:
        rates = np.minimum(rates, table[rows[-1]])
        rows.append((clock / rates).argmin())
    return X[rows]


def kmeans_plus_plus__odd(X, k, rng):
    centroids = [X[np.random.randint(len(X))]]
    nearest = np.inf
    while len(centroids) < k:
        nearest = np.minimum(nearest, squared_distances(X, centroids[-1][None])[:, 0])
        totals = np.cumsum(nearest if nearest.any() else np.ones(len(X)))
        centroids.append(X[np.searchsorted(totals, np.random.rand() * totals[-1])])
    return np.matrix(centroids, dtype=np.float32)
