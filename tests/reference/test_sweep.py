import numpy as np
import pytest
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn import metrics

import reference as ref
from tests.reference.samples import clumps, datasets, five_blobs, for_all, plainly, seeds


@for_all(100, X=datasets(least=3), k=st.integers(2, 30), seed=seeds)
def test_silhouette_score_is_the_mean_of_the_lessons(X, k, seed):
    labels = np.random.default_rng(seed).permutation(len(X)) % k
    expected = ref.silhouette_samples(X, labels).mean()
    assert ref.silhouette_score(X, labels) == pytest.approx(expected, abs=1e-7)


def test_silhouette_over_many_tiles_matches_scikit_learn():
    X = clumps(1500)
    labels = np.random.default_rng(0).choice(["a", "b", "c"], 1500, p=[0.55, 0.01, 0.44])
    assert ref.silhouette_score(X, labels) == pytest.approx(metrics.silhouette_score(X, labels))


def test_silhouette_of_near_clusters_far_from_the_rest():
    labels = np.arange(90) % 6
    X = clumps() + 1e8 * (labels % 2)[:, np.newaxis]
    expected = metrics.silhouette_score(cdist(X, X), labels, metric="precomputed")
    assert ref.silhouette_score(X, labels) == pytest.approx(expected, abs=1e-9)


def test_sweep_on_the_five_blobs():
    X = five_blobs()
    sweep = ref.sweep_k(X, [8, *range(1, 8)], rng=0)
    assert sweep.ks.tolist() == list(sweep.models) == list(range(1, 9))
    assert sweep.distortions[0] == pytest.approx(plainly(X).var(axis=0).sum())
    assert np.isnan(sweep.silhouettes[0])
    assert sweep.silhouette_k == 4
    assert sweep.elbow_k == ref.elbow(sweep.ks, sweep.distortions)


@pytest.mark.parametrize("k", [40, 400])
def test_silhouette_of_small_and_large_clusters_some_tight_and_far(k):
    labels = (k * np.random.default_rng(0).random(900) ** 4).astype(int)
    X = clumps(900) + 1e8 * (labels % 3 == 1)[:, np.newaxis]
    expected = metrics.silhouette_score(cdist(X, X), labels, metric="precomputed")
    assert ref.silhouette_score(X, labels) == pytest.approx(expected, abs=1e-9)
