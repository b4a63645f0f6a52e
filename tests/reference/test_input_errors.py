"""Bad input at an entry point raises a one-line ValueError that says what to do."""

import numpy as np
import pytest
from scipy import sparse

import reference as ref
from reference import SparseRatings
from tests.reference.samples import clumps, ratings_table

X, y = clumps(12, 3), np.arange(12) % 2
Y, R = ratings_table()
RATINGS = SparseRatings.from_table(Y, R)

FITS = {
    "fit_kmeans": lambda data: ref.fit_kmeans(data, 2),
    "silhouette_score": lambda data: ref.silhouette_score(data, y),
    "sweep_k": lambda data: ref.sweep_k(data, [2]),
    "fit_detector": lambda data: ref.fit_detector(data, X, y),
    "fit_pca_model": ref.fit_pca_model,
    "fit_content_based": lambda data: ref.fit_content_based(data, RATINGS),
    "fit_mixture": lambda data: ref.fit_mixture(data, 2),
    "log_density": lambda data: ref.log_density(data, np.zeros(3), np.ones(3)),
}
USES = {
    "init": lambda data: ref.fit_kmeans(X, 12, init=data),
    "kmeans.predict": lambda data: ref.fit_kmeans(X, 2).predict(data),
    "kmeans.transform": lambda data: ref.fit_kmeans(X, 2).transform(data),
    "validation set": lambda data: ref.fit_detector(X, data, y),
    "detector.report": lambda data: ref.fit_detector(X, X, y).report(data, y),
    "pca.transform": lambda data: ref.fit_pca_model(X).transform(data),
    "pca.inverse_transform": lambda data: ref.fit_pca_model(X).inverse_transform(data),
    "mixture.predict": lambda data: ref.fit_mixture(X, 1).predict(data),
}


def with_cell(value):
    spoiled = X.copy()
    spoiled[4, 1] = value
    return spoiled


def assert_refused(call, advice):
    with pytest.raises(ValueError, match=advice) as caught:
        call()
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("entry", FITS | USES)
def test_bad_data(entry):
    for data, advice in [
        (with_cell(np.nan), r"NaN or infinity, first at \[4, 1\]: drop"),
        (with_cell(-np.inf), "NaN or infinity"),
        (with_cell(1e200), "rescale"),
        (np.ma.masked_invalid(with_cell(np.nan)), "masked"),
        (X[:, 0], r"reshape\(-1, 1\)"),
        (X[np.newaxis], "one example a row"),
        (X[:0], "at least one row"),
        ([[1, 2], [3]], "equal length"),
        ([["tall", "short"]], "text"),
        (X + 1j, "real numbers"),
        (sparse.csr_array(X), "toarray"),
    ]:
        assert_refused(lambda data=data: (FITS | USES)[entry](data), advice)


@pytest.mark.parametrize("entry", USES)
def test_new_data_with_other_features(entry):
    assert_refused(lambda: USES[entry](X[:, :2]), "2 columns, but 3 are expected")


@pytest.mark.parametrize("entry", FITS)
def test_data_whose_squares_underflow(entry):
    assert_refused(lambda: FITS[entry](X * 1e-170), "too small to square: rescale")


class Frame:
    """What NumPy and `reference` see of a pandas DataFrame, or without columns, of a Series."""

    def __init__(self, values, columns=None, index=None):
        self.values, self.index = values, index or range(len(values))
        if columns:
            self.columns = columns

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.values, dtype)


NAMED, MEAN, COVARIANCE = Frame(X, "abc"), *ref.estimate_covariance(X)
NAMED_USES = {
    "init": lambda data: ref.fit_kmeans(NAMED, 12, init=data).centroids,
    "kmeans.predict": lambda data: ref.fit_kmeans(NAMED, 2, rng=0).predict(data),
    "kmeans.transform": lambda data: ref.fit_kmeans(NAMED, 2, rng=0).transform(data),
    "sweep": lambda data: ref.sweep_k(NAMED, [2], rng=0).models[2].predict(data),
    "validation set": lambda data: ref.fit_detector(NAMED, data, y).log_epsilon,
    "detector.predict": lambda data: ref.fit_detector(NAMED, X, y).predict(data),
    "detector.report": lambda data: ref.fit_detector(NAMED, X, y).report(data, y).f1,
    "pca.transform": lambda data: ref.fit_pca_model(NAMED).transform(data),
    "mixture.predict": lambda data: ref.fit_mixture(NAMED, 1).predict(data),
    "mixture.bic": lambda data: ref.fit_mixture(NAMED, 1).bic(data),
    "mean": lambda data: ref.log_density(data, Frame(MEAN, index="abc"), COVARIANCE),
    "covariance": lambda data: ref.log_density(data, MEAN, Frame(COVARIANCE, "abc", "abc")),
    "variances": lambda data: ref.log_density(data, MEAN, Frame(np.ones(3), index="abc")),
}


@pytest.mark.parametrize("entry", NAMED_USES)
def test_columns_in_another_order_or_under_other_names(entry):
    use = NAMED_USES[entry]
    assert np.array_equal(use(NAMED), use(X))
    assert_refused(lambda: use(Frame(X[:, [0, 2, 1]], "acb")), "position 1.*same order")
    assert_refused(lambda: use(Frame(X, "abd")), "position 2.*same names")


def test_a_mask_of_ratings_in_another_order():
    films, users = range(12), range(9)
    for mask in Frame(R, users[::-1], films), Frame(R, users, films[::-1]):
        assert_refused(lambda R=mask: SparseRatings.from_table(Frame(Y, users), R), "same order")


@pytest.mark.parametrize("offset", [0, 1e8])
@pytest.mark.parametrize(
    ("train", "covariance", "advice"),
    [
        (np.column_stack([X, np.full(12, 0.1)]), "diagonal", "feature 3 has no variance: drop"),
        (np.column_stack([X, np.full(12, 0.1)]), "full", "feature 3 has no variance: drop"),
        (np.column_stack([X, X[:, 0] - 0.3 * X[:, 2]]), "full", "linear in the others"),
        (X[:3], "full", "more examples than features"),
    ],
)
def test_a_singular_covariance_is_refused_and_a_ridge_mends_it(train, covariance, advice, offset):
    arguments = train + offset, train + offset, y[: len(train)], covariance
    assert_refused(lambda: ref.fit_detector(*arguments), advice)
    assert np.isfinite(ref.fit_detector(*arguments, ridge=1e-3).log_epsilon)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: ref.fit_kmeans(X, 13), "k is 13, but X has 12 rows: lower k"),
        (lambda: ref.fit_kmeans(X, 0), "k is 0"),
        (lambda: ref.fit_kmeans(X, 2.5), "whole number"),
        (lambda: ref.fit_kmeans(X, 2, n_init=0), "n_init is 0"),
        (lambda: ref.fit_kmeans(X, 2, max_iter=0), "max_iter is 0"),
        (lambda: ref.fit_kmeans(X, 2, batch_size=0), "batch_size is 0"),
        (lambda: ref.fit_kmeans(X, 2, init="best"), "choose from"),
        (lambda: ref.fit_kmeans(X, 2, init=X[:3]), "one row a cluster"),
        (lambda: ref.fit_kmeans(X, 2, algorithm="fast"), "choose from"),
        (lambda: ref.silhouette_score(X, np.zeros(12)), "two or more"),
        (lambda: ref.silhouette_score(X, y[:5]), "each of 12 rows"),
        (lambda: ref.silhouette_score(X, np.where(y, np.nan, 0)), "NaN"),
        (lambda: ref.sweep_k(X, []), "ks is empty"),
        (lambda: ref.sweep_k(X, [2, 13]), "lower k"),
        (lambda: ref.sweep_k(X, [2, 3]).elbow_k, "more values of k"),
        (lambda: ref.sweep_k(X, [1]).silhouette_k, "larger k"),
        (lambda: ref.fit_detector(X, X, 0 * y), "include normal rows and anomalies"),
        (lambda: ref.fit_detector(X, X, 2 * y - 1), "1 for an anomaly"),
        (lambda: ref.fit_detector(X, X, y, "tied"), "choose from"),
        (lambda: ref.fit_detector(X, X, y, ridge=-1), "0 or more"),
        (lambda: ref.log_density(X, np.zeros(2), np.ones(3)), r"mean of shape \(3,\)"),
        (lambda: ref.log_density(X, np.zeros(3), np.tri(3)), "not symmetric"),
        (lambda: ref.log_density(X, np.zeros(3), 2 - np.eye(3)), "not positive definite"),
        (lambda: ref.fit_pca_model(X, 4), "from 1 to 3"),
        (lambda: ref.fit_pca_model(X, 1.5), "such as 0.99"),
        (lambda: ref.fit_mixture(X, 13), "lower k"),
        (lambda: ref.fit_mixture(X, 2, tol=np.nan), "finite number"),
        (lambda: SparseRatings.from_table(Y, R.T), "make both"),
        (lambda: SparseRatings.from_table(Y * np.nan, R), r"Y holds NaN"),
        (lambda: SparseRatings.from_table(Y, R & False), "no ratings"),
        (lambda: SparseRatings.from_sparse(Y), "from_table"),
        (lambda: SparseRatings.from_triples([0, 0], [1, 1], [3, 4]), "same film twice"),
        (lambda: SparseRatings.from_triples([0, 1], [1], [3, 4]), "differ in shape"),
        (lambda: SparseRatings.from_triples([-1], [0], [3]), "counted from 0"),
        (lambda: SparseRatings.from_triples([0], [5], [3], (2, 5)), "below 5"),
        (lambda: SparseRatings.from_triples([0], [10**12], [3]), "renumber"),
        (lambda: ref.fit_collaborative(Y), "SparseRatings.from_table"),
        (lambda: ref.fit_collaborative(RATINGS, lam=0), "above 0"),
        (lambda: ref.fit_collaborative(RATINGS, features=0), "features is 0"),
        (lambda: ref.fit_collaborative(RATINGS, method="sgd"), "choose from"),
        (lambda: ref.fit_content_based(X[:5], RATINGS), "each of 12 films"),
        (lambda: ref.fit_collaborative(RATINGS).predict(0.5, 0), "whole numbers"),
        (lambda: ref.fit_collaborative(RATINGS).recommend(9), "below 9"),
        (lambda: ref.fit_collaborative(RATINGS).similar(-1), "counted from 0"),
    ],
)
def test_bad_settings(call, advice):
    assert_refused(call, advice)
