"""The entry for predict_ratings."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.collaborative import predict_ratings
from reference.notation import Matrix, Vector

from ...common.inputs import size
from ...common.ratings import signed


def model(rng: Generator, movies: int, users: int) -> Args:
    """The films' means all differ, and predictions leave the rating scale at both ends."""
    while True:
        n = size(rng, 2, 3)
        means = rng.choice(np.arange(11, 50), movies, replace=False) / 10
        args = signed(rng, movies, n), signed(rng, users, n), means
        predictions = predict_ratings(*args)
        if predictions.min() < -0.5 and predictions.max() > 5.5:
            return args


PREDICT = Exercise(
    predict_ratings,
    points=2,
    kinds=(
        Kind(
            "more films than users",
            lambda rng: model(rng, size(rng, 6, 7), size(rng, 4, 5)),
            example=(
                np.array([[1.0, 0], [0, 2], [1, 1]]),
                np.array([[1.0, 1], [0, -1]]),
                np.array([3.0, 4, 2]),
            ),
        ),
        Kind(
            "as many films as users",
            lambda rng: model(rng, 4, 4),
            example=(
                np.array([[1.0, 0], [0, 2]]),
                np.array([[1.0, 1], [0, -1]]),
                np.array([3.0, 4]),
            ),
            count=1,
        ),
    ),
    hints=(
        "The model predicts how far a rating lies from its film's mean. Undo the centring.",
        "The product that you used in the cost is (movies, users). Shapes broadcast from the "
        "right, so a flat vector of means would be lined up with the users.",
        "Matrix-multiply X by Theta transposed. Give means a second axis of length 1, so that it "
        "is a column, and add it.",
    ),
)


@PREDICT.mistake(
    "you leave the means out, so these are distances from each film's mean, and not stars."
)
def means_not_restored(X: Matrix, Theta: Matrix, means: Vector) -> Matrix:
    return X @ Theta.T


@PREDICT.mistake(
    "you subtract the means a second time. Centring took them away, so predicting puts them back."
)
def means_subtracted(X: Matrix, Theta: Matrix, means: Vector) -> Matrix:
    return predict_ratings(X, Theta, -means)


@PREDICT.mistake(
    "your means run along the users. A flat vector is broadcast as a row, but each film's mean "
    "belongs to that film's whole row, so they must stand as a column."
)
def means_along_the_users(X: Matrix, Theta: Matrix, means: Vector) -> Matrix:
    return X @ Theta.T + means


@PREDICT.mistake("you add one overall mean to every film. Each film gets its own back.")
def one_mean_for_all(X: Matrix, Theta: Matrix, means: Vector) -> Matrix:
    return X @ Theta.T + means.mean()


@PREDICT.mistake("your table has a row for each user. Like Y, it should have a row for each film.")
def transposed(X: Matrix, Theta: Matrix, means: Vector) -> Matrix:
    return predict_ratings(X, Theta, means).T


@PREDICT.mistake(
    "you clip the predictions to the rating scale. That would turn a user's best films into a "
    "tie, so leave them as they are."
)
def clipped(X: Matrix, Theta: Matrix, means: Vector) -> Matrix:
    return np.clip(predict_ratings(X, Theta, means), 0, 5)


@PREDICT.variant
def clipped_to_half_a_star(X: Matrix, Theta: Matrix, means: Vector) -> Matrix:
    return np.clip(predict_ratings(X, Theta, means), 0.5, 5)


@PREDICT.variant
def clipped_to_one_star(X: Matrix, Theta: Matrix, means: Vector) -> Matrix:
    return np.clip(predict_ratings(X, Theta, means), 1, 5)
