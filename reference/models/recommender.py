"""Content-based and collaborative models of sparse ratings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reference.collaborative import recommend, similar_movies
from reference.kernels.blocks import paired_products
from reference.kernels.descent import descend
from reference.kernels.moments import centre
from reference.kernels.ridge import Batch, make_batches, solve_rows
from reference.models.inputs import (
    Seed,
    as_indices,
    as_matrix,
    check_amount,
    check_choice,
    check_count,
)
from reference.models.ratings import SparseRatings, check_ratings
from reference.notation import Array, Indices, Matrix, Vector

DEFAULT_ITERATIONS = {"als": 15, "gradient": 500}
START_SCALE = 0.1  # of the random start, which breaks the symmetry between features


@dataclass(frozen=True, eq=False)
class Recommender:
    """Predicts X[movie] · Theta[user] + movie_offsets[movie] + user_offsets[user]."""

    X: Matrix  # (movies, features)
    Theta: Matrix  # (users, features)
    movie_offsets: Vector
    user_offsets: Vector
    history: Vector  # the cost as the fit went on
    ratings: SparseRatings  # those it was fitted to

    def predict(self, movies: ArrayLike, users: ArrayLike) -> Array:
        """The predicted rating of each (movie, user) pair. The two arguments broadcast."""
        movies, users = np.broadcast_arrays(
            as_indices(movies, "movies", len(self.X)), as_indices(users, "users", len(self.Theta))
        )
        products = paired_products(self.X, movies.ravel(), self.Theta, users.ravel())
        return (
            products.reshape(movies.shape) + self.movie_offsets[movies] + self.user_offsets[users]
        )

    def rmse(self, ratings: SparseRatings) -> float:
        """The root mean squared error, on ratings that are best held out from the fit."""
        check_ratings(ratings)
        errors = self.predict(ratings.movies, ratings.users) - ratings.values
        return float(np.sqrt(np.mean(errors**2)))

    def recommend(self, user: int, count: int = 10) -> Indices:
        """The films with the highest predictions among those the user has not rated."""
        check_count(count, "count")
        predictions = self.predict(np.arange(len(self.X)), user)
        rated = np.zeros(len(self.X), dtype=bool)
        rated[self.ratings.movies[self.ratings.users == user]] = True
        return recommend(predictions[:, np.newaxis], rated[:, np.newaxis], 0, count)

    def similar(self, movie: int, count: int = 10) -> Indices:
        """The other films whose features are nearest to this one's."""
        check_count(count, "count")
        return similar_movies(self.X, int(as_indices(movie, "movie", len(self.X))), count)


def fit_content_based(
    features: ArrayLike,
    ratings: SparseRatings,
    lam: float = 10.0,
    method: str = "als",
    max_iter: int | None = None,
) -> Recommender:
    """Minimise `content_cost`: one ridge regression a user, on the films' known features.

    features is (movies, n), and needs no column of ones. The model's X is the centred features,
    and its user_offsets are the intercepts. A user with no ratings gets the mean of all ratings.
    method is "gradient" or "als", which is exact in one step, as the features are fixed.

    >>> romance = [[1.0], [0.0], [0.9], [0.1]]
    >>> ratings = SparseRatings.from_triples([0, 1], [0, 0], [5, 1], shape=(4, 1))
    >>> model = fit_content_based(romance, ratings, lam=0.01)
    >>> model.predict(movies=[2, 3], users=0).round(1).tolist()
    [4.6, 1.4]
    """
    max_iter = _check_settings(ratings, lam, method, max_iter)
    X = centre(as_matrix(features, "features"))[1]
    (movie_count, user_count), n = ratings.shape, X.shape[1]
    if len(X) != movie_count:
        raise ValueError(f"features has {len(X)} rows: give one for each of {movie_count} films")
    mean = ratings.values.mean()
    penalties = np.append(0, np.full(n, lam))

    if method == "als":
        batches = _batches(ratings.table.tocsc(), mean, n)
        weights, cost = solve_rows(batches, user_count, X, np.zeros(movie_count), penalties)
        history = np.array([cost])
    else:
        # Descent is slow when features differ in size, so descend in units of each one's size.
        design = np.column_stack([np.ones(movie_count), X])
        units = np.sqrt(np.mean(design**2, axis=0) + penalties * user_count / len(ratings.values))
        design, penalties = design / units, penalties / units**2
        movies, targets = ratings.movies, ratings.values - mean

        def cost_and_gradient(Theta: Matrix) -> tuple[float, Matrix]:
            errors = paired_products(design, movies, Theta, ratings.users) - targets
            cost = (errors @ errors + np.sum(penalties * Theta**2)) / 2
            return cost, ratings.with_values(errors).T @ design + penalties * Theta

        weights, history = descend(cost_and_gradient, np.zeros((user_count, n + 1)), max_iter)
        weights = weights / units
    return Recommender(
        X, weights[:, 1:], np.zeros(movie_count), weights[:, 0] + mean, history, ratings
    )


def fit_collaborative(
    ratings: SparseRatings,
    features: int = 10,
    lam: float = 10.0,
    method: str = "als",
    max_iter: int | None = None,
    rng: Seed = None,
) -> Recommender:
    """Learn `features` numbers for every film and every user, from the ratings alone.

    "gradient" is lesson 10: subtract each film's mean, then descend on `cofi_cost`. "als" also
    learns an offset for each film and each user, penalised like the features, and solves exactly
    for the users and the films in turn. max_iter defaults to 500 steps or 15 rounds.

    >>> import numpy as np
    >>> Y = np.array([[5, 5, 1], [1, 1, 5], [0, 1, 5], [0, 5, 1]])  # user 0 is like user 1
    >>> model = fit_collaborative(SparseRatings.from_table(Y, Y > 0), features=1, lam=0.1, rng=0)
    >>> model.recommend(user=0).tolist(), model.similar(movie=0, count=1).tolist()
    ([3, 2], [3])
    """
    max_iter = _check_settings(ratings, lam, method, max_iter)
    check_count(features, "features")
    start = START_SCALE * np.random.default_rng(rng).standard_normal((sum(ratings.shape), features))
    fit = _alternate if method == "als" else _descend_jointly
    return fit(ratings, start, lam, max_iter)


def _alternate(ratings: SparseRatings, start: Matrix, lam: float, rounds: int) -> Recommender:
    (movie_count, user_count), n = ratings.shape, start.shape[1]
    mean, penalties = ratings.values.mean(), np.full(n + 1, float(lam))
    by_movie, by_user = _batches(ratings.table, mean, n), _batches(ratings.table.tocsc(), mean, n)
    users = np.column_stack([np.zeros(user_count), start[movie_count:]])  # rows of [offset, θ]
    history = []
    for _ in range(rounds):
        films, _cost = solve_rows(by_movie, movie_count, users[:, 1:], users[:, 0], penalties)
        users, cost = solve_rows(by_user, user_count, films[:, 1:], films[:, 0], penalties)
        history.append(cost + lam / 2 * np.vdot(films, films))
    return Recommender(
        films[:, 1:], users[:, 1:], films[:, 0] + mean, users[:, 0], np.array(history), ratings
    )


def _descend_jointly(
    ratings: SparseRatings, start: Matrix, lam: float, max_iter: int
) -> Recommender:
    (movie_count, user_count), movies = ratings.shape, ratings.movies
    counts, sums = np.diff(ratings.table.indptr), ratings.table.sum(axis=1)
    means = np.where(counts > 0, sums / np.maximum(counts, 1), ratings.values.mean())
    targets = ratings.values - means[movies]

    def cost_and_gradient(both: Matrix) -> tuple[float, Matrix]:
        X, Theta = both[:movie_count], both[movie_count:]
        errors = paired_products(X, movies, Theta, ratings.users) - targets
        table = ratings.with_values(errors)
        cost = (errors @ errors + lam * np.vdot(both, both)) / 2
        return cost, np.vstack([table @ Theta, table.T @ X]) + lam * both

    both, history = descend(cost_and_gradient, start, max_iter)
    X, Theta = both[:movie_count], both[movie_count:]
    return Recommender(X, Theta, means, np.zeros(user_count), history, ratings)


def _batches(table: Any, mean: float, features: int) -> list[Batch]:
    return make_batches(table.indptr, table.indices, table.data - mean, features + 1)


def _check_settings(ratings: SparseRatings, lam: float, method: str, max_iter: int | None) -> int:
    """Check what the two fits share, and return the number of iterations."""
    check_ratings(ratings)
    check_choice(method, "method", DEFAULT_ITERATIONS)
    # Without a penalty, a user with fewer ratings than features has no single exact solution.
    check_amount(lam, "lam", allow_zero=method == "gradient")
    max_iter = DEFAULT_ITERATIONS[method] if max_iter is None else max_iter
    check_count(max_iter, "max_iter")
    return max_iter
