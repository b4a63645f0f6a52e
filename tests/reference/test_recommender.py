import tracemalloc

import numpy as np
import pytest
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.linear_model import Ridge

import reference as ref
from reference import SparseRatings
from tests.reference.samples import (
    clumps,
    for_all,
    frozen,
    numerical_gradient,
    ratings_table,
    seeds,
)

Y, R = ratings_table()
RATINGS = SparseRatings.from_table(Y, R)
METHODS = ["als", "gradient"]


def table_of(model):
    return model.predict(np.arange(len(model.X))[:, np.newaxis], np.arange(len(model.Theta)))


def test_every_source_gives_the_same_ratings_and_zero_is_one():
    movies, users = (frozen(axis[::-1]) for axis in R.nonzero())
    values = frozen(Y[movies, users])
    assert 0 in values
    for ratings in [
        SparseRatings.from_table(np.where(R, Y, np.nan), R.astype(int)),
        SparseRatings.from_triples(movies, users, values, Y.shape),
        SparseRatings.from_sparse(sparse.csc_matrix((values, (movies, users)), Y.shape)),
    ]:
        assert ratings.shape == Y.shape
        assert_array_equal([ratings.movies, ratings.users, ratings.values], [*R.nonzero(), Y[R]])


@pytest.mark.parametrize("method", METHODS)
def test_content_based_is_a_ridge_regression_a_user(X, method):
    Y, R = ratings_table(len(X), 5)
    model = ref.fit_content_based(X, SparseRatings.from_table(Y, R), 2, method, max_iter=5000)
    predictions, features = table_of(model), X.astype(float) - X[0]
    assert_allclose(predictions[:, 0], Y[R].mean())  # rated nothing
    for user in range(1, 5):
        theirs = Ridge(2).fit(features[R[:, user]], Y[R[:, user], user])
        assert_allclose(predictions[:, user], theirs.predict(features), atol=1e-4)
    with_ones = np.column_stack([np.ones(len(X)), model.X])
    Theta = np.column_stack([model.user_offsets, model.Theta])
    assert model.history[-1] == pytest.approx(ref.content_cost(with_ones, Theta, Y, R, 2))


def test_gradient_descent_ends_where_the_lessons_gradients_vanish():
    model = ref.fit_collaborative(RATINGS, 3, lam=1, method="gradient", rng=0)
    centred, means = ref.normalize_ratings(Y, R)
    assert_allclose(
        np.vstack(ref.cofi_gradients(model.X, model.Theta, centred, R, 1)), 0, atol=1e-4
    )
    assert model.history[-1] == pytest.approx(ref.cofi_cost(model.X, model.Theta, centred, R, 1))
    assert_allclose(table_of(model), ref.predict_ratings(model.X, model.Theta, means))
    assert_allclose(table_of(model)[:, 0], means, atol=1e-4)


def test_als_ends_where_the_numerical_gradient_vanishes():
    def cost(both):
        films, users = both[: len(Y)], both[len(Y) :]
        table = Y[R].mean() + films[:, :1] + users[:, 0] + films[:, 1:] @ users[:, 1:].T
        return (np.sum((table - Y)[R] ** 2) + 2 * np.sum(both**2)) / 2

    model = ref.fit_collaborative(RATINGS, 2, lam=2, max_iter=300, rng=0)
    offsets = np.append(model.movie_offsets - Y[R].mean(), model.user_offsets)
    both = np.column_stack([offsets, np.vstack([model.X, model.Theta])])
    assert model.history[-1] == pytest.approx(cost(both))
    assert_allclose(numerical_gradient(cost, both), 0, atol=1e-5)


@for_all(
    movies=st.integers(2, 30), users=st.integers(2, 30), method=st.sampled_from(METHODS), seed=seeds
)
def test_the_cost_never_rises(movies, users, method, seed):
    ratings = SparseRatings.from_table(*ratings_table(movies, users, seed))
    model = ref.fit_collaborative(ratings, 3, 0.5, method, max_iter=10, rng=seed)
    assert np.all(np.diff(model.history) <= 1e-9)
    assert np.isfinite(table_of(model)).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_low_rank_table_is_recovered_where_it_was_hidden(method):
    rng = np.random.default_rng(0)
    Y = 3 + rng.normal(size=(150, 2)) @ rng.normal(size=(2, 120))
    seen = rng.random(Y.shape) < 0.5
    model = ref.fit_collaborative(SparseRatings.from_table(Y, seen), 3, 0.5, method, rng=0)
    error = model.rmse(SparseRatings.from_table(Y, ~seen))
    assert error == pytest.approx(np.sqrt(np.mean((table_of(model) - Y)[~seen] ** 2)))
    assert error < 0.1


def test_recommendations_and_neighbours_are_the_lessons():
    model = ref.fit_content_based(clumps(len(Y)), RATINGS)
    assert_array_equal(model.recommend(2, 3), ref.recommend(table_of(model), R, 2, 3))
    assert_array_equal(model.similar(4, 3), ref.similar_movies(clumps(len(Y)), 4, 3))
    assert model.predict(4, 2) == table_of(model)[4, 2]


@pytest.mark.parametrize("method", METHODS)
def test_no_dense_table_is_built(method):
    size, rng = 20_000, np.random.default_rng(0)
    ratings = SparseRatings.from_triples(np.arange(size), rng.permutation(size), rng.random(size))
    tracemalloc.start()
    try:
        model = ref.fit_collaborative(ratings, 2, method=method, max_iter=2, rng=0)
        ref.fit_content_based(model.X, ratings, method=method, max_iter=2).recommend(0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size * size / 10  # a dense mask alone would take a byte a cell


def test_huge_features_do_not_drown_the_penalty():
    features = np.random.default_rng(0).normal(size=(6, 4)) * 1e9
    ratings = ref.SparseRatings.from_triples([0, 1], [0, 0], [5, 1], shape=(6, 1))
    model = ref.fit_content_based(features, ratings)
    step = features[0] - features[1]  # the least weights that fit both ratings lie along this
    expected = 1 + 4 * (features - features[1]) @ step / (step @ step)
    assert_allclose(model.predict(np.arange(6), 0), expected, rtol=1e-5)
