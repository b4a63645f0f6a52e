import numpy as np
import pytest
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.mixture import GaussianMixture

import reference as ref
from tests.reference.samples import clumps, datasets, five_blobs, for_all, seeds


def test_the_fit_matches_scikit_learn():
    X = clumps(400, 3, seed=1)
    ours = ref.fit_mixture(X, 3, rng=0, tol=1e-13, max_iter=2000)
    theirs = GaussianMixture(
        3, reg_covar=0, tol=1e-13, max_iter=2000, means_init=ours.means, random_state=0
    )
    theirs.fit(X)
    assert ours.converged
    assert_allclose(ours.weights, theirs.weights_, atol=1e-5)
    assert_allclose(ours.means, theirs.means_, atol=1e-5)
    assert_allclose(ours.covariances, theirs.covariances_, atol=1e-4)
    assert_allclose(ours.responsibilities(X), theirs.predict_proba(X), atol=1e-4)
    assert_allclose(ours.log_density(X), theirs.score_samples(X), atol=1e-4)
    assert_array_equal(ours.predict(X), theirs.predict(X))
    assert ours.bic(X) == pytest.approx(theirs.bic(X))
    assert ours.history[-1] == pytest.approx(theirs.score(X))


@for_all(150, X=datasets(), k=st.integers(1, 5), seed=seeds)
def test_the_likelihood_never_falls(X, k, seed):
    model = ref.fit_mixture(X, min(k, len(X)), n_init=1, rng=seed, max_iter=15, tol=0)
    assert np.isfinite(model.history).all()
    assert np.all(np.diff(model.history) >= -1e-6)
    assert model.weights.sum() == pytest.approx(1)
    assert_allclose(model.responsibilities(X).sum(axis=1), 1)


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e8), (1e-9, 0), (1e9, 0)])
def test_units_and_offsets_change_nothing(scale, offset):
    plain, moved = (ref.fit_mixture(X, 3, 1, rng=0) for X in (clumps(), clumps() * scale + offset))
    assert_allclose((moved.means - offset) / scale, plain.means, atol=1e-5)
    assert_allclose(moved.covariances / scale**2, plain.covariances, atol=1e-5)


def test_the_floor_does_not_widen_clusters_that_are_far_apart():
    near = clumps(k=1)
    model = ref.fit_mixture(np.vstack([near, near + 1e8]), 2, rng=0)
    assert_allclose(model.covariances, [np.cov(near.T, bias=True)] * 2, atol=1e-6)


def test_a_run_cut_short_says_so_and_still_describes_its_own_density():
    X = clumps(k=1)
    model = ref.fit_mixture(X, 2, rng=0, max_iter=2)
    parts = zip(model.weights, model.means, model.covariances)
    density = sum(w * stats.multivariate_normal.pdf(X, mean, cov) for w, mean, cov in parts)
    assert not model.converged and len(model.history) == 2
    assert_allclose(model.log_density(X), np.log(density))


def test_bic_finds_the_five_blobs():
    X = five_blobs()
    assert min([4, 5, 6], key=lambda k: ref.fit_mixture(X, k, rng=0).bic(X)) == 5
