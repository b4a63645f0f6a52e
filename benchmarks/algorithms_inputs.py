"""Simulated data of any size, for the benchmark of the algorithms."""

import numpy as np

from reference.notation import Indices, Labels, Matrix, Vector

Triples = tuple[Indices, Indices, Vector]  # movies, users, ratings


def blobs(m: int, n: int, k: int) -> tuple[Matrix, Labels]:
    """Round clusters that overlap about as much whatever n is, so k-means has work to do."""
    rng = np.random.default_rng([m, n, k])
    centres = rng.normal(size=(k, n)) * 5 / np.sqrt(n)
    labels = rng.integers(k, size=m)
    X = rng.standard_normal((m, n))
    for column, offsets in zip(X.T, centres.T):  # in place, to stay out of the memory figures
        column += offsets[labels]
    return X, labels


def correlated(m: int, n: int) -> Matrix:
    """Off-centre features whose principal variances fall as 1/rank, as real data's often do."""
    rng = np.random.default_rng([m, n])
    rank = min(m, n)
    directions = np.linalg.qr(rng.normal(size=(n, rank)))[0]
    return rng.normal(size=(m, rank)) * np.sqrt(n / np.arange(1, rank + 1)) @ directions.T + 5


def simulated_ratings(count: int, movies: int, users: int) -> Triples:
    """Stars from offsets, five hidden tastes and noise. Some films and users are far busier."""
    rng = np.random.default_rng([count, movies, users])
    drawn = (rng.random((2, 2 * count)) ** 2 * [[movies], [users]]).astype(int)
    cells = rng.permutation(np.unique(drawn[0] * users + drawn[1]))[:count]
    movie, user = np.divmod(cells, users)
    stars = 3.5 + rng.normal(0, 0.4, movies)[movie] + rng.normal(0, 0.4, users)[user]
    for _ in range(5):
        stars += rng.normal(0, 0.5, movies)[movie] * rng.normal(0, 0.5, users)[user]
    return movie, user, np.clip(np.round(stars + rng.normal(0, 0.6, count)), 1, 5)
