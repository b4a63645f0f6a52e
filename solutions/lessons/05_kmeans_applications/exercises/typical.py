"""The entry for representatives."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.applications import representatives
from reference.basics import squared_distances
from reference.notation import Indices, Matrix, Vector

from ...common.inputs import cloud, least, size
from .nearness import clear_winners, walks


def among_the_data(rng: Generator, k: int, n: int) -> Args:
    """Each centroid's nearest example is in its own cluster, and well down the rows."""
    while True:
        X, centroids = np.split(cloud(rng, size(rng, 30, 36) + k, n), [-k])
        distances = squared_distances(X, centroids)
        nearest = distances.argmin(axis=0)
        at_home = (distances[nearest].argmin(axis=1) == np.arange(k)).all()
        clear = clear_winners(distances.T) and clear_winners(distances[nearest])
        if at_home and clear and nearest.max() > 20 and (np.diff(nearest) < 0).any():
            return X, centroids


def rivals(rng: Generator, offsets: list[list[float]]) -> Args:
    """Two examples at these offsets from each of two distant centroids."""
    centroids = cloud(rng, 2, len(offsets[0])) + np.array([[0], [200]])
    X = np.vstack([centroid + size(rng, 1, 5) * np.array(offsets) for centroid in centroids])
    return rng.permutation(X), centroids


def with_a_shared_example(rng: Generator) -> Args:
    """The second centroid has a member, but the first one's example is nearer to it."""
    X = np.array([[0.0, 0], [9, 1], [-8, 2]])
    centroids = np.array([[-1.0, 0], [3, 0]])
    shift, unit = cloud(rng, 1, 2), size(rng, 1, 5)
    return shift + unit * rng.permutation(X), shift + unit * rng.permutation(centroids)


REPRESENTATIVES = Exercise(
    representatives,
    points=2,
    kinds=(
        Kind(
            "centroids among the examples",
            lambda rng: among_the_data(rng, size(rng, 3, 5), size(rng, 2, 5)),
            example=(np.array([[0.0, 0], [2, 3], [6, 5], [9, 4]]), np.array([[8.0, 4], [2, 2]])),
        ),
        Kind(
            "examples in different directions",
            lambda rng: rivals(rng, [[3, 3], [-5, 0]]),
            example=(np.array([[5.0, 0], [3, 3], [20, 0]]), np.array([[0.0, 0], [21, 0]])),
            count=1,
        ),
        Kind(
            "more than two features",
            lambda rng: rivals(rng, [[0, 0, 5], [1, 1, 0]]),
            example=(np.array([[0.0, 0, 9], [1, 0, 0]]), np.array([[0.0, 0, 0]])),
            count=1,
        ),
        Kind(
            "two centroids with the same nearest example",
            with_a_shared_example,
            example=(np.array([[9.0, 0], [0, 0]]), np.array([[-1.0, 0], [3, 0]])),
            edge=True,
        ),
    ),
    expect=lambda indices, X, centroids: least(indices, squared_distances(centroids, X)),
    hints=(
        "The result has one entry for each centroid. In the table of section 1, is a centroid a "
        "row or a column?",
        "You need no cluster labels. The table of squared distances from every example to every "
        "centroid holds all that is asked for.",
        "For each centroid's column, find the position of the smallest entry. The axis that you "
        "name disappears, and here it is the examples that must go.",
    ),
)


@REPRESENTATIVES.mistake(
    "you find the nearest centroid for each example, which is the assignment step. Here it is the "
    "other way round: one example for each centroid."
)
def nearest_centroid(X: Matrix, centroids: Matrix) -> Indices:
    return squared_distances(X, centroids).argmin(axis=1)


@REPRESENTATIVES.mistake(
    "you return the examples themselves. Return their row numbers, with which the caller can look "
    "up a name or a label too."
)
def returns_rows(X: Matrix, centroids: Matrix) -> Matrix:
    return X[representatives(X, centroids)]


@REPRESENTATIVES.mistake("you return how far the nearest example is, and not which one it is.")
def returns_distances(X: Matrix, centroids: Matrix) -> Vector:
    return squared_distances(X, centroids).min(axis=0)


@REPRESENTATIVES.variant
def returns_plain_distances(X: Matrix, centroids: Matrix) -> Vector:
    return np.sqrt(squared_distances(X, centroids).min(axis=0))


@REPRESENTATIVES.mistake("you pick the farthest example. The nearest is the typical one.")
def picks_the_farthest(X: Matrix, centroids: Matrix) -> Indices:
    return squared_distances(X, centroids).argmax(axis=0)


@REPRESENTATIVES.mistake(
    "your indices count within one cluster's members. Masking renumbers the rows, and the result "
    "must index the whole of X."
)
def position_within_the_cluster(X: Matrix, centroids: Matrix) -> Indices:
    distances = squared_distances(X, centroids)
    labels = distances.argmin(axis=1)
    return np.array([distances[labels == j, j].argmin() for j in range(len(centroids))])


@REPRESENTATIVES.mistake(
    "you let an example serve only one centroid, or search only a centroid's own cluster. Every "
    "example counts for every centroid, so two may share one."
)
def no_sharing(X: Matrix, centroids: Matrix) -> Indices:
    distances = squared_distances(X, centroids)
    is_member = distances == distances.min(axis=1, keepdims=True)
    return np.where(is_member, distances, np.inf).argmin(axis=0)


@REPRESENTATIVES.variant
def first_come_first_served(X: Matrix, centroids: Matrix) -> Indices:
    taken: list[int] = []
    for distances in squared_distances(centroids, X):
        taken.append(next(i for i in np.argsort(distances) if i not in taken))
    return np.array(taken)


@REPRESENTATIVES.mistake(
    "you find the right examples, but sort them. Entry j must belong to centroid j."
)
def sorted_indices(X: Matrix, centroids: Matrix) -> Indices:
    return np.sort(representatives(X, centroids))


@REPRESENTATIVES.mistake(
    "you add the absolute differences. The straight-line distance adds their squares."
)
def absolute_differences(X: Matrix, centroids: Matrix) -> Indices:
    return walks(X, centroids).argmin(axis=0)


@REPRESENTATIVES.mistake("only the first two features count in your distances. A digit has 64.")
def two_features_only(X: Matrix, centroids: Matrix) -> Indices:
    return representatives(X[:, :2], centroids[:, :2])
