"""The races: the same job done by `reference` and by the usual library."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import surprise
from scipy.stats import multivariate_normal
from sklearn import cluster, decomposition, metrics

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


def size(X: Matrix) -> str:
    return f"{len(X):,} × {X.shape[1]:,}"


def kmeans_race(name: str, X: Matrix, k: int, ours: dict, theirs: Any, tolerance: float) -> Race:
    return Race(
        f"{name}, {size(X)}, k = {k}",
        Entrant(lambda: reference.fit_kmeans(X, k, rng=0, **ours).inertia),
        Entrant(lambda: theirs.fit(X).inertia_),
        "inertia",
        tolerance,
        better=-1,
    )


def kmeans() -> Iterator[Race]:
    pixels = data.photo().image.reshape(-1, 3).astype(float)
    for X, k in [(blobs(100_000, 32, 16)[0], 16), (pixels, 16), (blobs(10_000, 256, 50)[0], 50)]:
        start = cluster.kmeans_plusplus(X, k, random_state=0)[0]
        theirs = cluster.KMeans(k, init=start, tol=0)
        yield kmeans_race("k-means from one start", X, k, {"init": start}, theirs, 1e-3)
    for X, k in [
        (blobs(300, 4, 3)[0], 3),
        (data.five_blobs().X, 5),
        (data.digits().X, 10),
        (blobs(50_000, 8, 12)[0], 12),
    ]:
        theirs = cluster.KMeans(k, n_init=10, random_state=0)
        yield kmeans_race("k-means, 10 starts", X, k, {}, theirs, 0.01)
    theirs = cluster.MiniBatchKMeans(16, n_init=1, random_state=0)
    ours = {"algorithm": "minibatch", "n_init": 1}
    yield kmeans_race("mini-batch k-means", blobs(200_000, 16, 16)[0], 16, ours, theirs, 0.03)


def silhouette_race(m: int, n: int, k: int) -> Race:
    X, labels = blobs(m, n, k)
    return Race(
        f"silhouette, {size(X)}, k = {k}",
        Entrant(lambda: reference.silhouette_score(X, labels)),
        Entrant(lambda: metrics.silhouette_score(X, labels)),
        "score",
    )


def silhouette() -> Iterator[Race]:
    for shape in [(500, 2, 4), (2_000, 256, 10), (12_000, 8, 20)]:
        yield silhouette_race(*shape)


def pca_race(m: int, n: int, k: int) -> Race:
    X = correlated(m, n)
    theirs = decomposition.PCA(k, random_state=0)
    return Race(
        f"PCA, {size(X)}, {k} components",
        Entrant(lambda: reference.fit_pca_model(X, k).retained),
        Entrant(lambda: theirs.fit(X).explained_variance_ratio_.sum()),
        "variance kept",
        better=1,
    )


def pca() -> Iterator[Race]:
    for shape in [
        (200, 14, 2),
        (200_000, 32, 8),
        (20_000, 784, 20),
        (3_000, 1_500, 10),
        (400, 4_096, 50),
    ]:
        yield pca_race(*shape)


def density_race(m: int, n: int) -> Race:
    X = correlated(m, n)
    mean, covariance = reference.estimate_covariance(X)
    return Race(
        f"log density, {size(X)}",
        Entrant(lambda: reference.log_density(X, mean, covariance), np.mean),
        Entrant(lambda: multivariate_normal.logpdf(X, mean, covariance), np.mean),
        "mean",
    )


def density() -> Iterator[Race]:
    for shape in [(300, 2), (1_000_000, 4), (100_000, 32), (5_000, 400)]:
        yield density_race(*shape)


def threshold_race(m: int) -> Race:
    rng = np.random.default_rng(m)
    y = (rng.random(m) < 0.02).astype(int)
    log_density = rng.normal(size=m) - 3 * y

    def best_f1() -> float:
        precision, recall, _ = metrics.precision_recall_curve(y, -log_density)
        return np.max(2 * precision * recall / np.maximum(precision + recall, 1e-300))

    ours = Entrant(lambda: reference.select_threshold(y, log_density)[1])
    return Race(f"threshold search, {m:,}", ours, Entrant(best_f1), "F1")


def threshold() -> Iterator[Race]:
    for m in [2_000, 1_000_000]:
        yield threshold_race(m)


def als_race(name: str, triples: Triples, factors: int) -> Race:
    """Surprise runs its default 20 epochs. We run the fewest rounds that match its test error."""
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


def als() -> Iterator[Race]:
    films = data.movielens()
    movielens = (*films.R.nonzero(), films.Y[films.R])
    yield als_race("MovieLens", movielens, 100)
    yield als_race("MovieLens", movielens, 10)
    yield als_race("1,000,000 ratings", simulated_ratings(1_000_000, 4_000, 20_000), 10)


FAMILIES = {f.__name__: f for f in [kmeans, silhouette, pca, density, threshold, als]}
