"""The races: the same job done by `reference` and by the usual library.

A family yields one race of each kind, with each size drawn from a range.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.stats import multivariate_normal
from sklearn import cluster, decomposition, metrics, mixture
from sklearn.exceptions import ConvergenceWarning

import reference
from benchmarks.algorithms_inputs import Triples, blobs, correlated, simulated_ratings
from coursekit import data
from reference.notation import Matrix


@dataclass(frozen=True)
class Entrant:
    run: Callable[[], Any]  # what is timed
    quality: Callable[[Any], float] = float  # of what run returned


@dataclass(frozen=True)
class Race:
    name: str
    ours: Entrant
    theirs: Entrant
    measure: str
    tolerance: float = 1e-6  # the share by which our quality may be worse
    better: int = 0  # 1 if higher is better, −1 if lower is, 0 if the two must agree


def draw(rng: Generator, *ranges: tuple[int, int]) -> list[int]:
    """A whole number from each range, uniform in its logarithm."""
    return [round(np.exp(rng.uniform(*np.log(limits)))) for limits in ranges]


def size(X: Matrix) -> str:
    return f"{len(X):,} × {X.shape[1]:,}" + (" float32" if X.dtype == np.float32 else "")


def kmeans_race(name: str, X: Matrix, k: int, ours: dict, theirs: Any, tolerance: float) -> Race:
    return Race(
        f"{name}, {size(X)}, k = {k}",
        Entrant(lambda: reference.fit_kmeans(X, k, rng=0, **ours).inertia),
        Entrant(lambda: theirs.fit(X).inertia_),
        "inertia",
        tolerance,
        better=-1,
    )


def kmeans(rng: Generator) -> Iterator[Race]:
    def drawn(*ranges: tuple[int, int], dtype: type = float) -> tuple[Matrix, int]:
        m, n, k = draw(rng, *ranges)
        return blobs(m, n, k)[0].astype(dtype), k

    for X, k in [
        drawn((60, 300), (2, 20), (2, 8)),
        drawn((1_500, 8_000), (2, 50), (3, 20)),
        drawn((20_000, 150_000), (2, 32), (4, 32)),
        drawn((2_000, 10_000), (100, 500), (5, 50)),
        drawn((2_000, 10_000), (200, 1_000), (5, 50), dtype=np.float32),
    ]:
        start = cluster.kmeans_plusplus(X, k, random_state=0)[0]
        theirs = cluster.KMeans(k, init=start, tol=0)
        yield kmeans_race("k-means from a given start", X, k, {"init": start}, theirs, 1e-3)
    # From here on each side draws its own starts, so its result and its time hold some luck.
    X, k = drawn((1_500, 8_000), (2, 50), (3, 20))
    yield kmeans_race(
        "k-means, 1 start", X, k, {"n_init": 1}, cluster.KMeans(k, random_state=0), 0.2
    )
    for X, k in [drawn((200, 3_000), (2, 64), (3, 12)), drawn((5_000, 30_000), (2, 32), (4, 16))]:
        theirs = cluster.KMeans(k, n_init=10, random_state=0)
        yield kmeans_race("k-means, 10 starts", X, k, {}, theirs, 0.05)
    X, k = drawn((20_000, 100_000), (4, 32), (4, 32))
    theirs = cluster.MiniBatchKMeans(k, n_init=1, random_state=0)
    ours = {"algorithm": "minibatch", "n_init": 1}
    yield kmeans_race("mini-batch k-means", X, k, ours, theirs, 0.2)


def silhouette_race(m: int, n: int, k: int, dtype: type = float) -> Race:
    X, labels = blobs(m, n, k)
    X = X.astype(dtype)
    return Race(
        f"silhouette, {size(X)}, k = {k}",
        Entrant(lambda: reference.silhouette_score(X, labels)),
        Entrant(lambda: metrics.silhouette_score(X, labels)),
        "score",
        1e-4,
    )


def silhouette(rng: Generator) -> Iterator[Race]:
    yield silhouette_race(*draw(rng, (300, 7_000), (2, 64), (2, 20)))
    yield silhouette_race(*draw(rng, (1_000, 3_000), (200, 1_000), (2, 20)), np.float32)
    m, n, members = draw(rng, (500, 3_000), (2, 32), (2, 8))
    yield silhouette_race(m, n, m // members)


def pca_race(m: int, n: int, k: int, dtype: type = float, flat: bool = False) -> Race:
    X = (blobs(m, n, 1)[0] if flat else correlated(m, n)).astype(dtype)
    theirs = decomposition.PCA(k, random_state=0)
    return Race(
        f"PCA{' of noise' if flat else ''}, {size(X)}, {k} components",
        Entrant(lambda: reference.fit_pca_model(X, k).retained),
        Entrant(lambda: theirs.fit(X).explained_variance_ratio_.sum()),
        "variance kept",
        1e-6 if dtype is float else 1e-3,
        better=1,
    )


def pca(rng: Generator) -> Iterator[Race]:
    tall, wide = [(10_000, 50_000), (16, 300), (2, 16)], [(200, 1_200), (2_000, 6_000), (2, 10)]
    yield pca_race(*draw(rng, (100, 2_000), (8, 64), (2, 8)))
    for ranges in tall, wide:
        yield pca_race(*draw(rng, *ranges))
        yield pca_race(*draw(rng, *ranges), np.float32)
    yield pca_race(*draw(rng, (1_000, 3_000), (500, 1_200), (30, 150)))
    yield pca_race(*draw(rng, (1_000, 3_000), (500, 1_500), (2, 20)), flat=True)


def density_race(m: int, n: int) -> Race:
    X = correlated(m, n)
    mean, covariance = reference.estimate_covariance(X)
    return Race(
        f"log density, {size(X)}",
        Entrant(lambda: reference.log_density(X, mean, covariance), np.mean),
        Entrant(lambda: multivariate_normal.logpdf(X, mean, covariance), np.mean),
        "mean",
    )


def density(rng: Generator) -> Iterator[Race]:
    yield density_race(*draw(rng, (100, 3_000), (2, 20)))
    yield density_race(*draw(rng, (30_000, 300_000), (2, 40)))
    yield density_race(*draw(rng, (2_000, 10_000), (100, 500)))


def mixtures(rng: Generator) -> Iterator[Race]:
    m, n, k = draw(rng, (500, 20_000), (2, 20), (3, 8))
    X = blobs(m, n, k)[0]

    def ours() -> reference.Mixture:
        return reference.fit_mixture(X, k, n_init=1, rng=0, max_iter=20, tol=0)

    steps = len(ours().history)
    theirs = mixture.GaussianMixture(k, max_iter=steps, tol=0, random_state=0)
    warnings.simplefilter("ignore", ConvergenceWarning)
    yield Race(
        f"mixture, {size(X)}, k = {k}, {steps} iterations",
        Entrant(ours, lambda model: model.history[-1]),
        Entrant(lambda: theirs.fit(X), lambda model: model.score(X)),
        "log likelihood",
        0.02,
        better=1,
    )


def threshold(rng: Generator) -> Iterator[Race]:
    (m,) = draw(rng, (2_000, 500_000))
    y = (rng.random(m) < 0.02).astype(int)
    log_density = rng.normal(size=m) - 3 * y

    def best_f1() -> float:
        precision, recall, _ = metrics.precision_recall_curve(y, -log_density)
        return np.max(2 * precision * recall / np.maximum(precision + recall, 1e-300))

    ours = Entrant(lambda: reference.select_threshold(y, log_density)[1])
    yield Race(f"threshold search, {m:,}", ours, Entrant(best_f1), "F1")


def als_race(name: str, triples: Triples, factors: int) -> Race:
    """Surprise runs its default 20 epochs. We run the fewest rounds that match its test error."""
    import surprise  # here, so that the other families run without it

    held_out = np.random.default_rng(0).random(len(triples[0])) < 0.1
    shape = (triples[0].max() + 1, triples[1].max() + 1)
    train, test = (
        reference.SparseRatings.from_triples(*(part[rows] for part in triples), shape)
        for rows in (~held_out, held_out)
    )
    rows = zip(train.users.tolist(), train.movies.tolist(), train.values.tolist())
    dataset = surprise.Dataset(surprise.Reader(rating_scale=(0.5, 5)))
    trainset = dataset.construct_trainset([(*row, None) for row in rows])

    def their_error(model: surprise.SVD) -> float:
        rows = zip(test.users.tolist(), test.movies.tolist(), test.values.tolist())
        return surprise.accuracy.rmse(model.test(list(rows)), verbose=False)

    def fit(rounds: int) -> reference.Recommender:
        return reference.fit_collaborative(train, max_iter=rounds, rng=0)

    theirs = Entrant(lambda: surprise.SVD(factors, random_state=0).fit(trainset), their_error)
    target = their_error(theirs.run())
    rounds = next((r for r in range(1, 15) if fit(r).rmse(test) <= target), 15)
    return Race(
        f"ALS (rounds: {rounds}), {name}, against {factors} factors",
        Entrant(lambda: fit(rounds), lambda model: model.rmse(test)),
        theirs,
        "held-out RMSE",
        better=-1,
    )


def als(rng: Generator) -> Iterator[Race]:
    films = data.movielens()
    yield als_race("MovieLens", (*films.R.nonzero(), films.Y[films.R]), 100)
    count, movies, users = draw(rng, (100_000, 250_000), (1_000, 3_000), (2_000, 5_000))
    yield als_race(f"{count:,} ratings", simulated_ratings(count, movies, users), 10)


FAMILIES = {f.__name__: f for f in [kmeans, silhouette, pca, density, mixtures, threshold, als]}
