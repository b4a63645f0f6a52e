"""Lessons 06 to 08 and 11, against scikit-learn and SciPy."""

import numpy as np
import pytest
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.decomposition import PCA

import reference as ref
from tests.reference.samples import FORMS, clumps, datasets, for_all, frozen, plainly, seeds


@for_all(normal=st.integers(0, 60), anomalies=st.integers(0, 9), seed=seeds)
def test_split_is_a_partition_in_the_right_shares(normal, anomalies, seed):
    rng = np.random.default_rng(seed)
    y = frozen(rng.permutation([0] * normal + [1] * anomalies))
    parts = ref.split_for_anomalies(y, rng)
    assert sorted(np.concatenate(parts)) == list(range(len(y)))
    for rows, normal_share, anomaly_share in zip(parts, [0.6, 0.2, 0.2], [0, 0.5, 0.5]):
        assert abs(np.sum(y[rows] == 0) - normal_share * normal) < 1
        assert abs(np.sum(y[rows] == 1) - anomaly_share * anomalies) < 1


def test_split_is_shuffled():
    y = frozen([0] * 100 + [1] * 20)
    one, other = (ref.split_for_anomalies(y, np.random.default_rng(seed)) for seed in (0, 1))
    assert all(set(a) != set(b) for a, b in zip(one, other))


def test_moments_match_numpy(X):
    expected = np.cov(plainly(X).T, bias=True)
    for estimate, spread in (ref.estimate_gaussian, np.diag), (ref.estimate_covariance, np.array):
        mean, found = estimate(X)
        assert_allclose(mean - X[0], plainly(X).mean(axis=0), atol=1e-6)
        assert_allclose(found, spread(expected), atol=1e-10)


def test_densities_match_scipy(X):
    mean, covariance = X[0], frozen(np.cov(plainly(X).T) + np.eye(X.shape[1]))
    variance = frozen(covariance.diagonal())
    assert_allclose(
        ref.gaussian_log_density(X, mean, variance),
        stats.norm.logpdf(plainly(X), scale=np.sqrt(variance)).sum(axis=1),
    )
    assert_allclose(
        ref.mahalanobis_squared(X, mean, covariance),
        cdist(X, [mean], "mahalanobis", VI=np.linalg.inv(covariance))[:, 0] ** 2,
    )
    assert_allclose(
        ref.multivariate_log_density(X, mean, covariance),
        stats.multivariate_normal.logpdf(plainly(X), cov=covariance),
    )


@for_all(n=st.sampled_from([1, 2, 5, 200]), scale=st.sampled_from([1e-6, 1, 1e6]), seed=seeds)
def test_a_diagonal_covariance_gives_the_per_feature_model(n, scale, seed):
    X = scale * clumps(10, n, seed=seed)
    mean, variance = ref.estimate_gaussian(X)
    expected = ref.gaussian_log_density(X, mean, variance)
    assert np.isfinite(expected).all()
    assert_allclose(ref.multivariate_log_density(X, mean, np.diag(variance)), expected)
    assert_allclose(ref.log_density(X, mean, np.diag(variance)), expected)
    assert_allclose(ref.log_density(X, mean, variance), expected)


@for_all(pairs=st.lists(st.tuples(st.integers(0, 1), st.booleans()), min_size=1, max_size=12))
def test_precision_recall_f1_match_scikit_learn(pairs):
    y_true, y_pred = map(frozen, zip(*pairs))
    theirs = metrics.precision_recall_fscore_support(
        y_true, y_pred, average="binary", zero_division=0
    )
    assert ref.precision_recall_f1(y_true, y_pred) == pytest.approx(theirs[:3])


@for_all(pairs=st.lists(st.tuples(st.integers(0, 1), st.integers(-9, 3)), max_size=30))
def test_threshold_achieves_the_best_f1_of_scikit_learns_curve(pairs):
    y, log_density = map(frozen, zip(*pairs, (1, -4)))
    precision, recall, _ = metrics.precision_recall_curve(y, -log_density)
    best = np.max(2 * precision * recall / np.maximum(precision + recall, 1e-300))
    log_epsilon, f1 = ref.select_threshold(y, log_density)
    assert f1 == pytest.approx(best)
    assert ref.precision_recall_f1(y, log_density < log_epsilon)[2] == pytest.approx(best)


def test_pca_matches_scikit_learn(X):
    theirs = PCA(3, svd_solver="full").fit(plainly(X))
    mean, U, variances = map(frozen, ref.fit_pca(X))
    Z, expected = frozen(ref.project(X, mean, U, 3)), theirs.transform(plainly(X))
    assert_allclose(variances[:3], theirs.explained_variance_ * (1 - 1 / len(X)))
    assert_allclose(np.abs(Z), np.abs(expected), atol=1e-6)
    rebuilt = ref.reconstruct(Z, mean, U) - X[0]
    assert_allclose(rebuilt, theirs.inverse_transform(expected), atol=1e-6)


@for_all(X=datasets(FORMS))
def test_directions_are_orthonormal_and_the_error_is_the_variance_left_out(X):
    mean, U, variances = ref.fit_pca(X)
    assert_allclose(U.T @ U, np.eye(X.shape[1]), atol=1e-12)
    errors = X - ref.reconstruct(ref.project(X, mean, U, 1), mean, U)
    assert np.sum(errors**2) / len(X) == pytest.approx(variances[1:].sum(), abs=1e-6)


@pytest.mark.parametrize(
    ("variances", "retained", "expected"),
    [([6, 3, 1], 0.61, 2), ([0.6, 0.3, 0.1], 0.9, 2), ([5, 1, 0], 1, 2), ([0, 0], 0.99, 1)],
)
def test_choose_components(variances, retained, expected):
    assert ref.choose_components(frozen(variances), retained) == expected


@pytest.mark.parametrize("shift", [0, -1e5, 1e3])
def test_responsibilities_match_scipy(shift):
    log_densities, weights = frozen(clumps(n=3) + shift), frozen([0.2, 0.5, 0.3])
    expected = special.softmax(log_densities + np.log(weights), axis=1)
    assert_allclose(ref.responsibilities(log_densities, weights), expected)


def test_a_component_of_weight_zero_has_no_share_however_dense():
    assert_array_equal(ref.responsibilities(frozen([[0, -5000]]), frozen([0, 1])), [[0, 1]])


def test_update_mixture_matches_numpys_weighted_moments(X):
    shares = np.random.default_rng(0).dirichlet([1, 2], len(X))
    weights, means, covariances = ref.update_mixture(X, frozen(np.pad(shares, [(0, 0), (0, 1)])))
    assert_allclose(weights, [*shares.mean(axis=0), 0])
    assert not means[2].any() and not covariances[2].any()
    for j, column in enumerate(shares.T):
        assert_allclose(means[j] - X[0], np.average(plainly(X), 0, column), atol=1e-6)
        assert_allclose(covariances[j], np.cov(plainly(X).T, aweights=column, ddof=0), atol=1e-10)
