"""Where centroids begin, and where they begin again when their cluster is empty."""

import numpy as np

from reference.kernels.nearest import nearest, own_squared_distances
from reference.kernels.points import Points
from reference.notation import Array, Indices, Labels, Matrix

CHUNK = 64  # weights summed together in the first stage of a draw
SHARED_CELLS = 2**18  # starts are drawn in step while their weights together are fewer than this


def greedy_kmeans_plus_plus(points: Points, k: int, runs: int, rng: np.random.Generator) -> Array:
    """A start for each run: (runs, k, n).

    Each step draws a few candidates with weight D², and keeps the one that helps most.
    """
    together = max(1, SHARED_CELLS // len(points.X))
    groups = [min(together, runs - first) for first in range(0, runs, together)]
    rows = np.vstack([_choose_rows(points, k, group, rng) for group in groups])
    return points.X[rows].astype(float)


def new_seeds(X: Matrix, centroids: Matrix, labels: Labels) -> tuple[Labels, Indices]:
    """Empty clusters, and a row for each: those that lie farthest from their own centroids.

    A cluster of equal rows gives none up, so with under k distinct rows some clusters stay empty.
    """
    k, members = len(centroids), np.zeros(len(centroids), dtype=np.intp)
    empty = np.flatnonzero(np.bincount(labels, minlength=k) == 0)
    members[labels] = np.arange(len(X))
    varied = np.bincount(labels, own_squared_distances(X, X[members], labels), k) > 0
    rows = np.flatnonzero(varied[labels])
    distances = own_squared_distances(X, centroids, labels[rows], rows)
    count = min(len(empty), int(np.count_nonzero(distances)))
    farthest = np.argpartition(-distances, np.arange(count))[:count]
    return empty[:count], rows[farthest]


def fill_empty(points: Points, centroids: Matrix) -> tuple[Matrix, Labels]:
    """The centroids, with those that no example is nearest to moved onto one, and the labels."""
    centroids = centroids.copy()
    while True:
        (labels,) = nearest(points, centroids[np.newaxis])
        if np.bincount(labels, minlength=len(centroids)).all():
            return centroids, labels
        empty, seeds = new_seeds(points.X, centroids, labels)
        if len(empty) == 0:
            return centroids, labels
        centroids[empty] = points.X[seeds]


def _choose_rows(points: Points, k: int, runs: int, rng: np.random.Generator) -> Indices:
    X, m, each_run = points.X, len(points.X), np.arange(runs)
    trials = 2 + int(np.log(k))
    blurred = 16 * points.noise  # a D² below this is mostly rounding error
    padded = np.zeros((runs, -(-m // CHUNK) * CHUNK), dtype=np.float32)
    closest = padded[:, :m]  # D², in the units of the screen
    closest[:] = np.inf
    candidates, chosen = rng.integers(m, size=(runs, 1)), []
    while True:
        weights = points.weights(X[candidates.ravel()])
        distances = points.screened(weights).reshape(runs, -1, m)
        np.minimum(distances, closest[:, np.newaxis], out=distances)
        best = np.einsum("rtm->rt", distances).argmin(axis=1)
        chosen.append(candidates[each_run, best])
        if len(chosen) == k:
            return np.transpose(chosen)
        updated = distances[each_run, best]
        run, rows = np.divmod(np.flatnonzero(updated < blurred), m)
        exact = own_squared_distances(X, X[chosen[-1]], run, rows) / points.unit**2
        updated[run, rows] = np.minimum(exact, closest[run, rows])
        closest[:] = updated
        candidates = _draw(padded, trials, rng)


def _draw(weights: Matrix, count: int, rng: np.random.Generator) -> Indices:
    """`count` indices a row, in proportion to its weights; 0 if they are all zero.

    A cumulative sum of a whole row is slow, so draw a chunk first, and then within it.
    """
    runs = len(weights)
    chunks = weights.reshape(runs, -1, CHUNK)
    outer, inner = 1 - rng.random((2, runs, count, 1))
    across = np.einsum("rcw->rc", chunks).cumsum(axis=1, dtype=float)[:, np.newaxis]
    picked = (across >= outer * across[:, :, -1:]).argmax(axis=2)
    within = chunks[np.arange(runs)[:, np.newaxis], picked].cumsum(axis=2, dtype=float)
    return picked * CHUNK + (within >= inner * within[:, :, -1:]).argmax(axis=2)
