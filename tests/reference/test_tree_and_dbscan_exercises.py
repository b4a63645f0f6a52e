"""The model answers of lessons 12 and 13, against SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from reference import (
    adjusted_rand_index,
    agglomerate,
    attach_borders,
    connect_cores,
    core_points,
    cut_tree,
)

seeds = pytest.mark.parametrize("seed", range(5))


def together(labels):
    return labels[:, None] == labels


@seeds
@pytest.mark.parametrize("method", ["single", "complete", "average"])
def test_the_tree_and_every_cut_are_scipys(method, seed):
    distances = pdist(np.random.default_rng(seed).normal(size=(2 + 4 * seed, 3)))
    merges, theirs = (
        agglomerate(squareform(distances), method),
        hierarchy.linkage(distances, method),
    )
    np.testing.assert_allclose(merges, theirs)
    for k in range(1, len(merges) + 2):
        cut = hierarchy.cut_tree(theirs, k).ravel()
        assert np.array_equal(together(cut_tree(merges, k)), together(cut))


def test_equal_heights_are_cut_in_the_order_of_merging():
    merges = np.array([[2.0, 3, 1, 2], [0, 1, 1, 2], [4, 5, 1, 4]])
    assert [cut_tree(merges, k).tolist() for k in (3, 2)] == [[0, 1, 2, 2], [1, 1, 0, 0]]


def test_the_adjusted_rand_index_is_scikit_learns():
    rng = np.random.default_rng(0)
    trivial = [np.zeros(4, int), np.arange(4)]
    pairs = [(a, b) for a in trivial for b in trivial]
    pairs += [rng.integers(-1, [[3], [2]], (2, m)) for m in [*range(2, 30), 100_000]]
    for a, b in pairs:
        assert adjusted_rand_index(a, b) == pytest.approx(adjusted_rand_score(a, b), abs=1e-12)


@seeds
@pytest.mark.parametrize(("eps", "min_samples"), [(0.5, 1), (1, 3), (2, 6), (5, 35), (1, 99)])
def test_dbscan_is_scikit_learns_up_to_contested_borders(eps, min_samples, seed):
    """On a grid, so that rows repeat and many distances are exactly eps."""
    X = np.random.default_rng(seed).integers(0, 14, (80, 2)).astype(float)
    theirs = DBSCAN(eps, min_samples=min_samples).fit(X)
    core = core_points(X, eps, min_samples)
    assert np.array_equal(np.flatnonzero(core), theirs.core_sample_indices_)
    core_labels = connect_cores(X, core, eps)
    assert np.array_equal(core_labels, np.where(core, theirs.labels_, -1))
    labels = attach_borders(X, core_labels, eps)
    assert np.array_equal(labels == -1, theirs.labels_ == -1)
    for i in np.flatnonzero(labels >= 0):
        assert labels[i] in core_labels[cdist(X[[i]], X)[0] <= eps]
