"""Lessons 09 and 10, against plain sums, numerical gradients and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.neighbors import NearestNeighbors

import reference as ref
from tests.reference.samples import clumps, frozen, numerical_gradient, ratings_table

Y, R = ratings_table()
LAM = 1.5


@pytest.fixture(params=["float64", "float32", "int64", "uint8"])
def factors(request):
    """X, with ones in column 0, and Theta."""
    rng = np.random.default_rng(0)
    X, Theta = (rng.uniform(0, 20, (count, 3)).astype(request.param) for count in Y.shape)
    X[:, 0] = 1
    return frozen(X), frozen(Theta)


def test_costs_match_a_sum_over_the_rated_cells(factors):
    X, Theta = (matrix.astype(float) for matrix in factors)
    error = sum((X[i] @ Theta[j] - Y[i, j]) ** 2 for i, j in np.argwhere(R))
    norm = np.linalg.norm
    content = (error + LAM * norm(Theta[:, 1:]) ** 2) / 2
    collaborative = (error + LAM * (norm(Theta) ** 2 + norm(X) ** 2)) / 2
    assert ref.content_cost(*factors, Y, R, LAM) == pytest.approx(content, rel=1e-12)
    assert ref.cofi_cost(*factors, Y, R, LAM) == pytest.approx(collaborative, rel=1e-12)


def test_gradients_match_numerical_ones(factors):
    X, Theta = factors
    dX, dTheta = ref.cofi_gradients(X, Theta, Y, R, LAM)
    for found, cost, point in [
        (dX, lambda X: ref.cofi_cost(X, Theta, Y, R, LAM), X),
        (dTheta, lambda Theta: ref.cofi_cost(X, Theta, Y, R, LAM), Theta),
        (
            ref.content_gradient(X, Theta, Y, R, LAM),
            lambda Theta: ref.content_cost(X, Theta, Y, R, LAM),
            Theta,
        ),
    ]:
        assert_allclose(found, numerical_gradient(cost, point, step=0.01), atol=1e-5)


def test_fit_user_matches_ridge_regression(factors):
    X, y, rated = factors[0], Y[:, 2], R[:, 2]
    theirs = Ridge(LAM).fit(X[rated, 1:].astype(float), y[rated])
    assert_allclose(ref.fit_user(X, y, rated, LAM), [theirs.intercept_, *theirs.coef_])


def test_fit_user_with_too_few_ratings(factors):
    X, y = factors[0], np.full(len(Y), 4)
    assert_array_equal(ref.fit_user(X, y, np.zeros(len(y), dtype=bool), LAM), 0)
    assert X[3] @ ref.fit_user(X, y, np.arange(len(y)) == 3, 0) == pytest.approx(4)


@pytest.mark.parametrize("dtype", ["float64", "float32", "uint8"])
def test_normalize_matches_masked_means(dtype):
    centred, means = ref.normalize_ratings(frozen(Y.astype(dtype)), R)
    assert_allclose(means, np.ma.array(Y, mask=~R).mean(axis=1).filled(Y[R].mean()))
    assert_allclose((centred + means[:, np.newaxis])[R], Y[R], atol=1e-12)


def test_alices_published_prediction():
    X, Theta = frozen([[1, 0.99, 0]]), frozen([[0, 5, 0], [0, 0, 0]])
    assert_allclose(ref.predict_ratings(X, Theta, frozen([0])), [[4.95, 0]])
    assert_allclose(ref.predict_ratings(X, Theta, frozen([2.5])), [[7.45, 2.5]])


def test_similar_movies_match_scikit_learn():
    X = clumps()
    expected = NearestNeighbors(n_neighbors=6).fit(X).kneighbors(return_distance=False)[5]
    assert_array_equal(ref.similar_movies(X, 5, 6), expected)


def test_a_film_is_not_similar_to_itself_even_beside_a_twin():
    assert ref.similar_movies(frozen([[1], [1], [9], [2]]), 1, 2).tolist() == [0, 3]


@pytest.mark.parametrize(("count", "expected"), [(2, [3, 0]), (9, [3, 0, 2])])
def test_recommend_skips_rated_films(count, expected):
    predictions = frozen([[0, -1], [0, 5], [0, -3], [0, 2]])
    rated = frozen([[True, False], [False, True], [False, False], [False, False]])
    assert ref.recommend(predictions, rated, 1, count).tolist() == expected
