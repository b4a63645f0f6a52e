"""The entry for project."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.notation import Matrix, Vector
from reference.pca import project

from ...common.inputs import cloud, size
from .directions import SHUFFLED_AXES, TILTED, rotation


def new_data(rng: Generator, n: int, k: int) -> Args:
    return cloud(rng, size(rng, 8, 12), n), cloud(rng, 1, n)[0], rotation(rng, n), k


PROJECT = Exercise(
    project,
    points=2,
    kinds=(
        Kind(
            "some of the directions",
            lambda rng: new_data(rng, size(rng, 5, 7), size(rng, 2, 4)),
            example=(np.array([[3.0, 5, 9], [1, 2, 4]]), np.array([1.0, 2, 3]), SHUFFLED_AXES, 2),
        ),
        Kind(
            "a single direction",
            lambda rng: new_data(rng, 3, 1),
            example=(np.array([[25.0, 40], [31, 32], [15, 20]]), np.array([20.0, 30]), TILTED, 1),
            count=1,
        ),
        Kind(
            "all of the directions",
            lambda rng: new_data(rng, 4, 4),
            example=(np.array([[25.0, 40], [31, 32], [15, 20]]), np.array([20.0, 30]), TILTED, 2),
            edge=True,
            count=1,
        ),
    ),
    hints=(
        "In the worked example, what two things did you do to point A to get its coordinate 10?",
        "Centre with the mean that you are given. Each coordinate is then the dot product of a "
        "centred row with one column of U.",
        "Slice out the first k columns of U, which is (n, k). The centred table is (m, n), and "
        "only one order of matrix product turns those two into (m, k).",
    ),
)


@PROJECT.mistake("you do not subtract the mean. Coordinates are measured from it, not from 0.")
def not_centred(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return X @ U[:, :k]


@PROJECT.mistake(
    "you centre X on its own mean. New data is measured from the training mean, which you are "
    "given: otherwise a single new example would always land on 0."
)
def centres_on_its_own_mean(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return project(X, X.mean(axis=0), U, k)


@PROJECT.mistake("you use the first k rows of U. The directions are its columns.")
def rows_for_columns(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return project(X, mean, U.T, k)


@PROJECT.mistake(
    "the shapes in your product do not fit. The centred table is (m, n), with examples in rows, "
    "so it goes on the left of an (n, k) matrix whose columns are the directions."
)
def shapes_do_not_fit(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return (X - mean) @ U[:k]


@PROJECT.variant
def column_formula_on_rows(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return U[:, :k].T @ (X - mean)


@PROJECT.mistake("you return all n coordinates. Only the first k are wanted.")
def ignores_k(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return (X - mean) @ U


@PROJECT.mistake("you use one direction alone. The first k directions are a slice of U's columns.")
def one_direction_only(X: Matrix, mean: Vector, U: Matrix, k: int) -> Vector:
    return (X - mean) @ U[:, k]


@PROJECT.variant
def last_wanted_direction_only(X: Matrix, mean: Vector, U: Matrix, k: int) -> Vector:
    return (X - mean) @ U[:, k - 1]


@PROJECT.mistake(
    "you keep one direction too many or too few. A slice leaves out its end, so one that ends at "
    "k holds exactly k columns."
)
def k_off_by_one(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return project(X, mean, U, k + 1)


@PROJECT.variant
def one_direction_short(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return project(X, mean, U, k - 1)


@PROJECT.mistake(
    "you return the projected points, with all n features. Return their k coordinates along the "
    "directions: going back is the next exercise."
)
def goes_back_again(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return project(X, mean, U, k) @ U[:, :k].T


@PROJECT.variant
def goes_back_with_the_mean(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return project(X, mean, U, k) @ U[:, :k].T + mean


@PROJECT.mistake(
    "your result has an example in each column, as the formula for one example suggests. Tables "
    "have an example in each row."
)
def examples_in_columns(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    return project(X, mean, U, k).T


@PROJECT.mistake(
    "`X -= mean` centres the caller's own array. Make a new array for the centred data."
)
def centres_in_place(X: Matrix, mean: Vector, U: Matrix, k: int) -> Matrix:
    X -= mean
    return X @ U[:, :k]
