"""The entry for assign_clusters."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.basics import squared_distances
from reference.kmeans import assign_clusters
from reference.notation import Labels, Matrix, Vector

from ...common.inputs import cloud, least, size


def scattered(rng: Generator, k: int, n: int, unit: float = 1) -> Args:
    points = cloud(rng, k + size(rng, 30, 40), n) * unit
    return points[k:], points[:k]


def mirrored(rng: Generator) -> Args:
    """Every point lies equally far from its own centroid."""
    centroids = rng.permutation(40)[:4, None] * np.array([10.0, 20.0])
    return rng.permutation(centroids + rng.integers(1, 4, 2)), centroids


def diagonal_rivals(rng: Generator) -> Args:
    """The nearer centroid lies on a diagonal, so walking along the axes favours the other."""
    point, step = cloud(rng, 1, 2), size(rng, 1, 5)
    rivals = rng.permutation(np.array([[3.0, 3.0], [-5.0, 0.0]]))
    return point + np.array([[0, 0], [0.1, 0], [0, 0.1]]), point + step * rivals


ASSIGN = Exercise(
    assign_clusters,
    points=2,
    kinds=(
        Kind(
            "points in the plane",
            lambda rng: scattered(rng, 3, 2),
            example=(np.array([[0.0, 0], [3, 4], [9, 1]]), np.array([[7.0, 0], [1, 2]])),
        ),
        Kind(
            "centroids in different directions",
            diagonal_rivals,
            example=(np.array([[0.0, 0], [5, 1]]), np.array([[5.0, 0], [3, -3]])),
            count=1,
        ),
        Kind(
            "more than two features",
            lambda rng: scattered(rng, 3, size(rng, 4, 6)),
            example=(np.array([[0.0, 0, 9], [0, 0, 1]]), np.array([[0.0, 0, 0], [1, 0, 9]])),
        ),
        Kind(
            "many centroids",
            lambda rng: scattered(rng, size(rng, 7, 9), 2),
            example=(np.array([[1.0, 0], [19, 0]]), np.array([[4.0 * j, 0] for j in range(6)])),
        ),
        Kind(
            "data in very large units",
            lambda rng: scattered(rng, 3, 2, unit=1e11),
            example=(np.array([[9e11, 0], [1e11, 0]]), np.array([[0, 0], [5e11, 0]])),
            count=1,
        ),
        Kind(
            "a distance that occurs twice",
            mirrored,
            example=(np.array([[0.0, 0], [10, 0]]), np.array([[1.0, 0], [9, 0]])),
            count=1,
        ),
    ),
    expect=lambda labels, X, centroids: least(labels, squared_distances(X, centroids)),
    hints=(
        "Which table did the worked example fill in, and what did you look for in each row?",
        "squared_distances is ready to use. Its result has a row for each example and a column "
        "for each centroid.",
        "You want the position of each row's smallest entry, not the entry itself. Look up "
        "np.argmin and its axis argument.",
    ),
)


@ASSIGN.mistake("you pick the farthest centroid. Each example belongs to its nearest.")
def picks_the_farthest(X: Matrix, centroids: Matrix) -> Labels:
    return squared_distances(X, centroids).argmax(axis=1)


@ASSIGN.mistake(
    "you find the nearest example for each centroid. It is the other way round: one label for "
    "each example."
)
def nearest_example(X: Matrix, centroids: Matrix) -> Labels:
    return squared_distances(X, centroids).argmin(axis=0)


@ASSIGN.mistake("you return how far the nearest centroid is. A label says which one it is.")
def returns_distances(X: Matrix, centroids: Matrix) -> Vector:
    return squared_distances(X, centroids).min(axis=1)


@ASSIGN.variant
def returns_plain_distances(X: Matrix, centroids: Matrix) -> Vector:
    return np.sqrt(squared_distances(X, centroids).min(axis=1))


@ASSIGN.mistake("you find one smallest distance in the whole table. Each example needs its own.")
def one_overall_minimum(X: Matrix, centroids: Matrix) -> Labels:
    return np.array(squared_distances(X, centroids).argmin())


@ASSIGN.mistake("your labels count from 1. They index the centroids, so they count from 0.")
def counts_from_1(X: Matrix, centroids: Matrix) -> Labels:
    return squared_distances(X, centroids).argmin(axis=1) + 1


@ASSIGN.mistake("only the first two features count in your distances. There may be any number.")
def two_features_only(X: Matrix, centroids: Matrix) -> Labels:
    return squared_distances(X[:, :2], centroids[:, :2]).argmin(axis=1)


@ASSIGN.mistake("you assume a fixed number of centroids. k is however many rows `centroids` has.")
def fixed_k(X: Matrix, centroids: Matrix) -> Labels:
    return squared_distances(X, centroids[[0, 1, 2]]).argmin(axis=1)


@ASSIGN.variant
def at_most_three(X: Matrix, centroids: Matrix) -> Labels:
    return squared_distances(X, centroids[:3]).argmin(axis=1)


@ASSIGN.variant
def exactly_two(X: Matrix, centroids: Matrix) -> Labels:
    return squared_distances(X, centroids[:2]).argmin(axis=1)


@ASSIGN.mistake(
    "you add the absolute differences, which measures a walk along the axes. k-means uses the "
    "straight-line distance, whose differences are squared."
)
def absolute_differences(X: Matrix, centroids: Matrix) -> Labels:
    return np.abs(X[:, None] - centroids).sum(axis=2).argmin(axis=1)


@ASSIGN.mistake(
    "you add the differences before squaring them, so a positive one can cancel a negative one."
)
def squares_the_sum(X: Matrix, centroids: Matrix) -> Labels:
    return ((X[:, None] - centroids).sum(axis=2) ** 2).argmin(axis=1)


@ASSIGN.mistake(
    "your search starts from a 'large' distance, and real distances can be larger still, so no "
    "centroid ever beats it. Only infinity is safe."
)
def large_starting_minimum(X: Matrix, centroids: Matrix) -> Labels:
    distances = squared_distances(X, centroids)
    return np.where(distances.min(axis=1) < 1e6, distances.argmin(axis=1), 0)


@ASSIGN.variant
def large_starting_minimum_and_no_label(X: Matrix, centroids: Matrix) -> Labels:
    distances = squared_distances(X, centroids)
    return np.where(distances.min(axis=1) < 1e6, distances.argmin(axis=1), -1)


@ASSIGN.mistake(
    "you look for an example's smallest distance in the whole table, where another example may "
    "have the same one. Search only that example's row."
)
def searches_the_whole_table(X: Matrix, centroids: Matrix) -> Labels:
    distances = squared_distances(X, centroids)
    return np.array([np.where(distances == row.min())[1][0] for row in distances])


@ASSIGN.mistake("you return the nearest centroid itself. A label is its row number in `centroids`.")
def returns_centroids(X: Matrix, centroids: Matrix) -> Matrix:
    return centroids[squared_distances(X, centroids).argmin(axis=1)]


@ASSIGN.mistake(
    "your smallest distance so far carries over from one example to the next. Start the search "
    "afresh for each example."
)
def minimum_never_reset(X: Matrix, centroids: Matrix) -> Labels:
    distances = squared_distances(X, centroids)
    return np.array([distances[: i + 1].argmin() % len(centroids) for i in range(len(X))])


@ASSIGN.mistake(
    "when you find a nearer centroid, you keep its number but not its distance. Later centroids "
    "must be compared with the best so far."
)
def minimum_never_updated(X: Matrix, centroids: Matrix) -> Labels:
    distances = squared_distances(X, centroids)
    return np.array([max(np.flatnonzero(row < row[0]), default=0) for row in distances])
