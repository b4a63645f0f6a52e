"""The entry for reconstruct."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.notation import Matrix, Vector
from reference.pca import reconstruct

from ...common.inputs import cloud, size
from .directions import SHUFFLED_AXES, TILTED, rotation


def coordinates(rng: Generator, n: int, k: int) -> Args:
    return cloud(rng, size(rng, 8, 12), k), cloud(rng, 1, n)[0], rotation(rng, n)


RECONSTRUCT = Exercise(
    reconstruct,
    points=2,
    kinds=(
        Kind(
            "fewer coordinates than features",
            lambda rng: coordinates(rng, size(rng, 5, 7), size(rng, 2, 4)),
            example=(np.array([[6.0, 2]]), np.array([10.0, 20, 30]), SHUFFLED_AXES),
        ),
        Kind(
            "a single coordinate",
            lambda rng: coordinates(rng, 3, 1),
            example=(np.array([[10.0], [-10], [5]]), np.array([20.0, 30]), TILTED),
            count=1,
        ),
        Kind(
            "as many coordinates as features",
            lambda rng: coordinates(rng, 4, 4),
            example=(np.array([[10.0, 5]]), np.array([20.0, 30]), TILTED),
            edge=True,
            count=1,
        ),
    ),
    hints=(
        "Start at the mean, and walk along each direction as far as its coordinate says. How can "
        "you tell from Z how many directions there are?",
        "k is the number of columns of Z. You need the same k columns of U that made Z.",
        "Z is (m, k) and those columns are (n, k), so transpose them before the matrix product. "
        "Add the mean last.",
    ),
)


@RECONSTRUCT.mistake(
    "you do not add the mean back, so your points lie around the origin and not around the data."
)
def mean_not_restored(Z: Matrix, mean: Vector, U: Matrix) -> Matrix:
    return reconstruct(Z, mean, U) - mean


@RECONSTRUCT.mistake("you subtract the mean again. Projecting took it away, so going back adds it.")
def mean_subtracted(Z: Matrix, mean: Vector, U: Matrix) -> Matrix:
    return reconstruct(Z, -mean, U)


@RECONSTRUCT.mistake(
    "you walk along the rows of U. The directions are its columns: take the first k, and only "
    "then transpose."
)
def rows_for_columns(Z: Matrix, mean: Vector, U: Matrix) -> Matrix:
    return reconstruct(Z, mean, U.T)


@RECONSTRUCT.mistake(
    "the shapes in your product do not fit. Z is (m, k), so it must meet a (k, n) matrix: only the "
    "first k directions, each laid out as a row."
)
def shapes_do_not_fit(Z: Matrix, mean: Vector, U: Matrix) -> Matrix:
    return Z @ U.T + mean


@RECONSTRUCT.mistake(
    "you use the last k directions. The coordinates belong to the first k, which vary most."
)
def last_directions(Z: Matrix, mean: Vector, U: Matrix) -> Matrix:
    return Z @ U[:, -Z.shape[1] :].T + mean


@RECONSTRUCT.mistake(
    "you use only the first coordinate. Each of the k adds its own step along its own direction."
)
def first_coordinate_only(Z: Matrix, mean: Vector, U: Matrix) -> Matrix:
    return reconstruct(Z[:, :1], mean, U)


@RECONSTRUCT.mistake(
    "you add the mean once for each direction. Add up the k steps first, and the mean only once."
)
def mean_added_k_times(Z: Matrix, mean: Vector, U: Matrix) -> Matrix:
    return reconstruct(Z, Z.shape[1] * mean, U)
