"""The entry for distortion."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.basics import squared_distances
from reference.kmeans import assign_clusters, update_centroids
from reference.notation import Labels, Matrix, Vector
from reference.objective import distortion

from ...common.inputs import cloud, size, uneven_labels


def clustered(rng: Generator, k: int, n: int) -> Args:
    """Each example lies by its own centroid, and the larger clusters are the wider."""
    labels = uneven_labels(rng, k)
    centroids = cloud(rng, k, n) + 90 * rng.permutation(k)[:, None]
    offsets = rng.uniform(0.7, 1, (len(labels), n)) * rng.choice([-1, 1], (len(labels), n))
    widths = np.bincount(labels)[labels, None]
    return np.round(centroids[labels] + widths * offsets, 2), centroids, labels


def just_moved(rng: Generator) -> Args:
    X, centroids, labels = clustered(rng, 3, 2)
    labels[0] = (labels[0] + 1) % 3
    return X, centroids, labels


def with_an_empty_cluster(rng: Generator) -> Args:
    X, centroids, labels = clustered(rng, 3, 2)
    gap = size(rng, 0, 2)
    return X, np.insert(centroids, gap, -70, axis=0), labels + (labels >= gap)


COST = Exercise(
    distortion,
    points=2,
    kinds=(
        Kind(
            "clusters of different sizes",
            lambda rng: clustered(rng, size(rng, 3, 5), size(rng, 3, 5)),
            example=(
                np.array([[1.0, 0], [4, 4], [20, 2]]),
                np.array([[1.0, 0], [20, 0]]),
                np.array([0, 0, 1]),
            ),
        ),
        Kind(
            "a single feature",
            lambda rng: clustered(rng, 2, 1),
            example=(np.array([[0.0], [5]]), np.array([[2.0]]), np.array([0, 0])),
            count=1,
        ),
        Kind(
            "an example whose own centroid is not its nearest",
            just_moved,
            example=(np.array([[0.0], [1], [9]]), np.array([[0.0], [5]]), np.array([0, 1, 1])),
            edge=True,
        ),
        Kind(
            "an empty cluster",
            with_an_empty_cluster,
            example=(np.array([[0.0], [4]]), np.array([[9.0], [2]]), np.array([1, 1])),
            edge=True,
            count=1,
        ),
    ),
    hints=(
        "Each example gives one number: its squared distance to the centroid that its label names. "
        "J is the mean of those m numbers.",
        "centroids[labels] is an (m, n) array whose row i is the centroid of example i, so it "
        "lines up with X.",
        "Subtract each example's own centroid and square the differences. Add along the features "
        "to get one number an example, and only then take the mean.",
    ),
)


def squares(X: Matrix, centroids: Matrix, labels: Labels) -> Vector:
    return ((X - centroids[labels]) ** 2).sum(axis=1)


@COST.mistake("your result is the sum of the squared distances (the inertia). J is their mean.")
def sum_for_mean(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return squares(X, centroids, labels).sum()


@COST.mistake("you average plain distances. J averages squared ones, so it needs no square root.")
def not_squared(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return np.sqrt(squares(X, centroids, labels)).mean()


@COST.mistake("you add up first and square afterwards. Square each difference, and only then add.")
def squares_too_late(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return ((X - centroids[labels]).sum(axis=1) ** 2).mean()


@COST.variant
def squares_the_mean_distance(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return not_squared(X, centroids, labels) ** 2


@COST.mistake(
    "you divide the root of the inertia by m. np.linalg.norm takes a square root, and J has none."
)
def root_of_the_inertia(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return squares(X, centroids, labels).sum() ** 0.5 / len(X)


@COST.mistake("you square distances that were already squared.")
def squared_twice(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return (squares(X, centroids, labels) ** 2).mean()


@COST.mistake(
    "you average within each cluster and then combine the clusters, so an example in a small "
    "cluster counts for more. In J, every example counts the same."
)
def mean_of_cluster_means(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    each = squares(X, centroids, labels)
    return float(np.mean([each[labels == j].mean() for j in np.unique(labels)]))


@COST.variant
def sum_of_cluster_means(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    each = squares(X, centroids, labels)
    return sum(each[labels == j].mean() for j in np.unique(labels))


@COST.mistake(
    "you average over the features as well as the examples. A squared distance adds its features "
    "up, and J divides only by m."
)
def averages_the_features(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return ((X - centroids[labels]) ** 2).mean()


@COST.mistake(
    "you add over the examples and average over the features. It is the other way round: add "
    "each example's features, and average over the m examples."
)
def axes_swapped(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return ((X - centroids[labels]) ** 2).sum(axis=0).mean()


@COST.mistake(
    "you return several numbers, one for each example or for each feature. J is one number: add "
    "over both axes, and divide by m."
)
def several_numbers(X: Matrix, centroids: Matrix, labels: Labels) -> Vector:
    return squares(X, centroids, labels)


@COST.variant
def one_number_a_feature(X: Matrix, centroids: Matrix, labels: Labels) -> Vector:
    return np.asarray(((X - centroids[labels]) ** 2).mean(axis=0))


@COST.mistake("you divide by the number of clusters. J divides by the number of examples, m.")
def divides_by_k(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return squares(X, centroids, labels).sum() / len(centroids)


@COST.mistake(
    "you average the squared distances to every centroid. Only an example's own centroid counts."
)
def every_centroid(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return squared_distances(X, centroids).mean()


@COST.variant
def every_own_centroid(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return squared_distances(X, centroids[labels]).mean()


@COST.mistake(
    "you measure to each cluster's mean. Measure to the `centroids` that you are given, which are "
    "not always the means."
)
def recomputes_centroids(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return distortion(X, update_centroids(X, labels, centroids), labels)


@COST.mistake(
    "you measure to the nearest centroid, whatever `labels` says. Straight after a move step, an "
    "example's own centroid may be another one."
)
def ignores_labels(X: Matrix, centroids: Matrix, labels: Labels) -> float:
    return distortion(X, centroids, assign_clusters(X, centroids))
