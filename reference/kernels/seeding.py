"""Greedy k-means++: draw a few candidates with weight D², and keep the one that helps most."""

import numpy as np

from reference.kernels.nearest import Points, own_squared_distances
from reference.notation import Indices, Matrix, Vector

CHUNK = 64  # weights summed together in the first stage of a draw


def greedy_kmeans_plus_plus(points: Points, k: int, rng: np.random.Generator) -> Matrix:
    X, m = points.X, len(points.X)
    trials = 2 + int(np.log(k))
    blurred = 16 * points.noise(points.screen)  # a D² below this is mostly rounding error
    padded = np.zeros(-(-m // CHUNK) * CHUNK, dtype=np.float32)
    closest = padded[:m]  # D², in the units of the screen
    closest[:] = np.inf
    candidates, chosen = rng.integers(m, size=1), []
    while True:
        distances = points.weights(X[candidates]) @ points.screen.T
        np.minimum(distances, closest, out=distances)
        best = np.einsum("ij->i", distances).argmin()
        chosen.append(candidates[best])
        if len(chosen) == k:
            return X[chosen]
        rows = ((distances[best] < blurred) & (distances[best] < closest)).nonzero()[0]
        exact = own_squared_distances(X, X[chosen[-1:]], np.zeros_like(rows), rows)
        distances[best, rows] = np.minimum(exact / points.unit**2, closest[rows])
        closest[:] = distances[best]
        candidates = np.minimum(_draw(padded, trials, rng), m - 1)


def _draw(weights: Vector, count: int, rng: np.random.Generator) -> Indices:
    """Indices in proportion to the weights: first a chunk, then within it, as cumsum is slow."""
    chunks = weights.reshape(-1, CHUNK)
    first, second = rng.random((2, count))
    across = np.einsum("ij->i", chunks).cumsum(dtype=float)
    picked = across.searchsorted(first * across[-1])
    within = chunks[picked].cumsum(axis=1, dtype=float)
    return picked * CHUNK + (within < second[:, np.newaxis] * within[:, -1:]).sum(axis=1)
