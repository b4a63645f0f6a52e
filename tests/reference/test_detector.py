import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import metrics

import reference as ref
from tests.reference.samples import clumps, frozen, plainly


@pytest.mark.parametrize("covariance", ["diagonal", "full"])
def test_the_fit_and_the_report_match_scipy_and_scikit_learn(X, covariance):
    y, plain = frozen(np.arange(len(X)) % 3 == 0), plainly(X)
    detector = ref.fit_detector(X[:30], X[30:60], y[30:60], covariance, ridge=0.01)
    spread = np.cov(plain[:30].T, bias=True) + 0.01 * np.eye(X.shape[1])
    spread = spread if covariance == "full" else spread.diagonal()
    expected = stats.multivariate_normal.logpdf(plain, plain[:30].mean(axis=0), spread)
    assert_allclose(detector.covariance, spread, atol=1e-9)
    assert_allclose(detector.log_density(X), expected, rtol=1e-6)
    assert detector.validation_f1 == pytest.approx(
        ref.select_threshold(y[30:60], expected[30:60])[1]
    )

    flagged, report = expected[60:] < detector.log_epsilon, detector.report(X[60:], y[60:])
    assert_array_equal(detector.predict(X[60:]), flagged)
    scores = metrics.precision_recall_fscore_support(
        y[60:], flagged, average="binary", zero_division=0
    )
    assert (report.precision, report.recall, report.f1) == pytest.approx(scores[:3])
    assert metrics.confusion_matrix(y[60:], flagged).tolist() == [
        [report.true_negatives, report.false_positives],
        [report.false_negatives, report.true_positives],
    ]


def test_only_a_full_covariance_sees_a_broken_correlation():
    rng = np.random.default_rng(0)
    y = (np.arange(1000) < 40).astype(int)
    X = rng.normal(size=(1000, 1)) + 0.05 * rng.normal(size=(1000, 2))
    X[:40] = rng.uniform(0.5, 1, (40, 1)) * [1, -1]
    train, validation, test = ref.split_for_anomalies(y, rng)
    diagonal, full = (
        ref.fit_detector(X[train], X[validation], y[validation], kind).report(X[test], y[test]).f1
        for kind in ("diagonal", "full")
    )
    assert diagonal < 0.5 and full > 0.95


@pytest.mark.parametrize(("m", "n"), [(1, 1), (40_000, 2), (1_200, 150)])
def test_log_density_matches_scipy(m, n):
    X, covariance = clumps(m, n), frozen(np.eye(n) + 0.5)
    expected = stats.multivariate_normal.logpdf(X, X[0], covariance)
    assert_allclose(ref.log_density(X, X[0], covariance), expected)


def test_features_in_very_different_units_are_not_singular():
    X, units = clumps(), np.array([1e-9, 1, 1, 1e9])
    expected = ref.multivariate_log_density(X, *ref.estimate_covariance(X))
    assert_allclose(ref.log_density(X * units, *ref.estimate_covariance(X * units)), expected)
