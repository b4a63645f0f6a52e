"""Greedy k-means++: draw a few candidates with weight D², and keep the one that helps most."""

import numpy as np

from reference.kernels.blocks import thin_product
from reference.kernels.nearest import Points, own_squared_distances
from reference.notation import Array, Indices, Matrix

CHUNK = 64  # weights summed together in the first stage of a draw
SHARED_CELLS = 2**18  # starts are drawn in step while their weights together are fewer than this


def greedy_kmeans_plus_plus(points: Points, k: int, runs: int, rng: np.random.Generator) -> Array:
    """A start for each run: (runs, k, n)."""
    together = max(1, SHARED_CELLS // len(points.X))
    groups = [min(together, runs - first) for first in range(0, runs, together)]
    return points.X[np.vstack([_choose_rows(points, k, group, rng) for group in groups])]


def _choose_rows(points: Points, k: int, runs: int, rng: np.random.Generator) -> Indices:
    X, m, each_run = points.X, len(points.X), np.arange(runs)
    trials = 2 + int(np.log(k))
    blurred = 16 * points.noise(points.screen)  # a D² below this is mostly rounding error
    padded = np.zeros((runs, -(-m // CHUNK) * CHUNK), dtype=np.float32)
    closest = padded[:, :m]  # D², in the units of the screen
    closest[:] = np.inf
    candidates, chosen = rng.integers(m, size=(runs, 1)), []
    while True:
        weights = points.weights(X[candidates.ravel()])
        distances = thin_product(weights, points.screen.T).reshape(runs, -1, m)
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
