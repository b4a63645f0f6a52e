"""Lessons 00 to 05, against scikit-learn, SciPy and published values."""

from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

import reference as ref
from tests.reference import samples
from tests.reference.samples import clumps, datasets, for_all, frozen, plainly, seeds


def test_squared_distances_match_scipy(X):
    assert_allclose(ref.squared_distances(X, X[:7]), cdist(X, X[:7], "sqeuclidean"))


def test_standardize_matches_scikit_learn(X):
    Z, mean, scale = ref.standardize(X)
    scaler = StandardScaler().fit(plainly(X))
    assert_allclose(Z, scaler.transform(plainly(X)), atol=1e-6)
    assert_allclose(scale, scaler.scale_)
    assert_allclose(mean, scaler.mean_ + X[0])


def test_a_small_spread_is_not_mistaken_for_a_constant():
    assert_allclose(ref.standardize(np.array([[1e-30], [3e-30]]))[0], [[-1], [1]])


def test_assignment_and_distortion_match_scipy(X):
    centroids = X[[0, 4, 8]]
    distances = cdist(X, centroids)
    labels = ref.assign_clusters(X, centroids)
    assert_array_equal(labels, distances.argmin(axis=1))
    assert ref.distortion(X, centroids, labels) == pytest.approx(np.mean(distances.min(1) ** 2))


def test_update_takes_means_and_keeps_an_empty_cluster():
    X, centroids = frozen([[1, 0], [4, 0], [7, 7]]), frozen([[0, 0], [9, 9], [5, 5]])
    moved = ref.update_centroids(X, frozen([0, 0, 2]), centroids)
    assert_array_equal(moved, [[2.5, 0], [9, 9], [7, 7]])


def test_init_draws_every_row_equally_and_none_twice():
    X, rng = frozen(np.arange(5)[:, np.newaxis]), np.random.default_rng(0)
    draws = np.array([ref.init_centroids(X, 2, rng)[:, 0] for _ in range(2000)])
    assert np.all(draws[:, 0] != draws[:, 1])
    assert_allclose(np.bincount(draws.ravel()) / 4000, 0.2, atol=0.025)


@pytest.mark.parametrize("max_iter", [1, 2, 100])
def test_run_kmeans_matches_scikit_learn(X, max_iter):
    rows = [0, 4, 8]
    theirs = KMeans(3, init=plainly(X)[rows], max_iter=max_iter, tol=0).fit(plainly(X))
    centroids, labels = ref.run_kmeans(X, frozen(X[rows]), max_iter)
    assert_array_equal(labels, theirs.labels_)
    assert_allclose(centroids - X[0], theirs.cluster_centers_, atol=1e-6)


def test_published_values_of_the_five_blobs():
    X = samples.five_blobs()
    centroids, labels = ref.run_kmeans(X, samples.PUBLISHED_START)
    assert ref.distortion(X, centroids, labels) * 2000 == pytest.approx(samples.PUBLISHED_INERTIA)
    assert ref.silhouette_samples(X, labels).mean() == pytest.approx(samples.PUBLISHED_SILHOUETTE)


@for_all(X=datasets(least=3), seed=seeds)
def test_neither_step_raises_the_distortion(X, seed):
    centroids, history = ref.init_centroids(X, 3, np.random.default_rng(seed)), []
    for _ in range(5):
        labels = ref.assign_clusters(X, centroids)
        history.append(ref.distortion(X, centroids, labels))
        centroids = ref.update_centroids(X, labels, centroids)
        history.append(ref.distortion(X, centroids, labels))
    rounding = (1e-15 * np.abs(X).max()) ** 2 * X.shape[1]  # of a mean of equal rows
    assert np.all(np.diff(history) <= 1e-9 * history[0] + rounding)


@pytest.mark.parametrize(
    ("history", "expected"),
    [([3], None), ([3, 3, 2], None), ([1, 1 + 1e-10], None), ([1, 2], 1), ([5, 2, 3, 1, 4], 2)],
)
def test_first_increase(history, expected):
    assert ref.first_increase(history) == expected


def test_best_run_has_the_least_inertia():
    X = clumps(k=8)
    fits = [KMeans(6, init=X[i : i + 6], max_iter=1).fit(X) for i in range(5)]
    runs = [(fit.cluster_centers_, fit.labels_) for fit in fits]
    assert ref.best_run(X, runs) == np.argmin([fit.inertia_ for fit in fits])


def test_kmeans_plus_plus_weighs_by_squared_distance():
    X, rng = frozen([[0], [1], [3]]), np.random.default_rng(0)
    tally = Counter(tuple(ref.kmeans_plus_plus(X, 2, rng)[:, 0]) for _ in range(3000))
    after = {(0, 1): 0.1, (0, 3): 0.9, (1, 0): 0.2, (1, 3): 0.8, (3, 0): 9 / 13, (3, 1): 4 / 13}
    assert {pair: n / 3000 for pair, n in tally.items()} == pytest.approx(
        {pair: share / 3 for pair, share in after.items()}, abs=0.025
    )


def test_kmeans_plus_plus_takes_every_distinct_row_before_a_repeat():
    start = ref.kmeans_plus_plus(frozen([[1], [1], [1], [5]]), 4, np.random.default_rng(0))
    assert start.shape == (4, 1)
    assert set(start[:2, 0]) == {1, 5}


@pytest.mark.parametrize(
    ("ks", "distortions", "expected"),
    [
        ([1, 2, 3, 4, 5], [100, 60, 20, 15, 10], 3),
        ([2, 3, 10, 20], [100, 50, 30, 10], 3),
        ([1, 2, 3, 4], [30, 40, 8, 0], 3),
    ],
)
def test_elbow(ks, distortions, expected):
    assert ref.elbow(ks, distortions) == expected


def test_silhouette_matches_scikit_learn(X):
    labels = frozen([7, *(np.arange(1, len(X)) % 3)])  # a lone point, and unused labels
    expected = metrics.silhouette_samples(cdist(X, X), labels, metric="precomputed")
    assert_allclose(ref.silhouette_samples(X, labels), expected, atol=1e-12)


def test_silhouette_of_identical_points_is_zero():
    assert_array_equal(ref.silhouette_samples(np.ones((4, 2)), np.array([0, 0, 1, 1])), 0)


def test_best_k_matches_scikit_learn():
    X = clumps()
    labelings = {k: KMeans(k, random_state=0).fit_predict(X) for k in (5, 2, 3, 4)}
    best = max(labelings, key=lambda k: metrics.silhouette_score(X, labelings[k]))
    assert ref.best_k_by_silhouette(X, labelings) == best


def test_elkan_candidates_by_hand():
    found = ref.elkan_candidates(frozen([2, 2.5, 9]), frozen([0, 0, 2]), frozen([[0], [4], [20]]))
    assert found.tolist() == [[False, False, False], [False, True, False], [False, True, False]]


@for_all(seed=seeds)
def test_moved_bounds_hold_and_rule_out_no_nearer_centroid(seed):
    X, old = clumps(seed=seed), clumps(seed=seed)[:5]
    labels, rows = frozen(cdist(X, old).argmin(axis=1)), np.arange(len(X))
    new = ref.update_centroids(X, labels, old)
    before, after = frozen(cdist(X, old)), cdist(X, new)
    shifts = np.linalg.norm(new - old, axis=1)
    upper, lower = ref.update_bounds(frozen(before[rows, labels]), before, labels, shifts)
    assert np.all(upper >= after[rows, labels] - 1e-12)
    assert np.all((lower >= 0) & (lower <= after + 1e-12))
    nearer = after < after[rows, labels, np.newaxis]
    assert ref.elkan_candidates(upper, labels, new)[nearer].all()


def test_update_bounds_by_hand():
    upper, lower = ref.update_bounds(frozen([1]), frozen([[4, 1]]), frozen([1]), frozen([1, 2]))
    assert (upper.tolist(), lower.tolist()) == ([3], [[3, 0]])


def test_minibatch_step_matches_sculleys_updates_one_at_a_time(X):
    start, start_counts = frozen(X[[0, 4, 8, 0]]), frozen([0, 5, 2, 0])  # the last gets nothing
    centroids, counts = start.astype(float), start_counts.copy()
    for x, j in zip(X, cdist(X, start).argmin(axis=1)):
        counts[j] += 1
        centroids[j] += (x - centroids[j]) / counts[j]
    moved, totals = ref.minibatch_step(X, start, start_counts)
    assert_allclose(moved, centroids, rtol=1e-13, atol=1e-12)
    assert_array_equal(totals, counts)


def test_quantize_matches_scipy():
    rng = np.random.default_rng(0)
    image, palette = (frozen(rng.integers(256, size=s, dtype="uint8")) for s in [(6, 9, 3), (5, 3)])
    codes, _ = vq(image.reshape(-1, 3).astype(float), palette.astype(float))
    assert_array_equal(ref.quantize(image, palette), palette[codes].reshape(6, 9, 3), strict=True)


def test_representatives_and_propagation_match_scikit_learn(X):
    centroids, classes = frozen(X[[0, 4, 8]] + 0.25), frozen([7, 2, 7])
    assert_array_equal(ref.representatives(X, centroids), cdist(centroids, X).argmin(axis=1))
    theirs = KNeighborsClassifier(1, algorithm="kd_tree").fit(centroids, classes).predict(X)
    assert_array_equal(ref.propagate_labels(X, centroids, classes), theirs)
