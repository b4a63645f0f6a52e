"""The entry for propagate_labels."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from coursekit.checking.expectations import Exact
from reference.applications import propagate_labels, representatives
from reference.basics import squared_distances
from reference.notation import Labels, Matrix

from ...common.inputs import cloud, size
from .nearness import clear_winners, walks


def labelled(rng: Generator, classes: list[int], n: int) -> Args:
    """One centroid for each entry of `classes`, in a shuffled order, and none unused."""
    k = len(classes)
    while True:
        X, centroids = np.split(cloud(rng, size(rng, 30, 36) + k, n), [-k])
        distances = squared_distances(X, centroids)
        if clear_winners(distances) and len(set(distances.argmin(axis=1))) == k:
            return X, centroids, rng.permutation(classes)


def swapping_labels(rng: Generator) -> Args:
    """Each class label is also the number of another cluster."""
    X, centroids, _ = labelled(rng, [0, 1, 2, 3], 2)
    return X, centroids, np.roll(np.arange(4), size(rng, 1, 3))


def rivals(rng: Generator) -> Args:
    """The nearer centroid lies on a diagonal, so walking along the axes favours the other."""
    point, offsets = cloud(rng, 1, 2), rng.permutation(np.array([[3.0, 3], [-5, 0]]))
    X = point + np.array([[0, 0], [0.1, 0], [0, 0.1]])
    return X, point + size(rng, 1, 5) * offsets, rng.permutation(10)[:2]


PROPAGATE = Exercise(
    propagate_labels,
    points=2,
    kinds=(
        Kind(
            "several centroids of one class",
            lambda rng: labelled(rng, [7, 7, 9, 9, size(rng, 10, 30)], size(rng, 3, 5)),
            example=(
                np.array([[9.0, 0], [1, 1], [4, 3], [0, 2]]),
                np.array([[0.0, 0], [4, 7], [8, 0]]),
                np.array([7, 4, 7]),
            ),
        ),
        Kind(
            "class labels that are also cluster numbers",
            swapping_labels,
            example=(
                np.array([[1.0, 0], [9, 0], [2, 0]]),
                np.array([[0.0, 0], [8, 0]]),
                np.array([1, 0]),
            ),
        ),
        Kind(
            "centroids in different directions",
            rivals,
            example=(np.array([[0.0, 0], [6, 0]]), np.array([[5.0, 0], [3, 3]]), np.array([4, 7])),
            count=1,
        ),
        Kind(
            "negative and large class labels",
            lambda rng: labelled(rng, [-1, 0, size(rng, 300, 999)], 2),
            example=(np.array([[0.0], [9]]), np.array([[1.0], [8]]), np.array([-1, 500])),
            edge=True,
            count=1,
        ),
    ),
    expect=lambda labels, *args: Exact(labels),
    hints=(
        "There are two steps: which cluster is the example in, and what is that cluster called?",
        "The first step is k-means' assignment step. It gives each example a cluster number from "
        "0 to k − 1, which is not yet a class.",
        "centroid_labels is a look-up table from cluster numbers to classes. Index it with the "
        "whole array of cluster numbers, as you indexed the palette.",
    ),
)


@PROPAGATE.mistake(
    "you return cluster numbers. Each cluster's class is in `centroid_labels`: cluster 0 need not "
    "hold the zeros."
)
def returns_cluster_numbers(X: Matrix, centroids: Matrix, centroid_labels: Labels) -> Labels:
    return squared_distances(X, centroids).argmin(axis=1)


@PROPAGATE.mistake(
    "you look for the nearest example to each centroid. Here every example needs a label, from "
    "its nearest centroid."
)
def searches_the_wrong_way(X: Matrix, centroids: Matrix, centroid_labels: Labels) -> Labels:
    return centroid_labels[representatives(X, centroids)]


@PROPAGATE.mistake(
    "you turn cluster numbers into classes in the same array, one cluster at a time. A class that "
    "you have just written is then taken for a later cluster's number, and changed again."
)
def relabels_in_place(X: Matrix, centroids: Matrix, centroid_labels: Labels) -> Labels:
    labels = squared_distances(X, centroids).argmin(axis=1)
    for j, label in enumerate(centroid_labels):
        labels[labels == j] = label
    return labels


@PROPAGATE.mistake(
    "your labels come out cluster by cluster. Label i must belong to row i of X, wherever its "
    "cluster is."
)
def grouped_by_cluster(X: Matrix, centroids: Matrix, centroid_labels: Labels) -> Labels:
    return centroid_labels[np.sort(squared_distances(X, centroids).argmin(axis=1))]


@PROPAGATE.mistake("each example takes the farthest centroid's label. It should be the nearest's.")
def picks_the_farthest(X: Matrix, centroids: Matrix, centroid_labels: Labels) -> Labels:
    return centroid_labels[squared_distances(X, centroids).argmax(axis=1)]


@PROPAGATE.mistake(
    "you merge the centroids of one class into their mean. Keep them apart: each stands for its "
    "own way of writing that class."
)
def merges_centroids(X: Matrix, centroids: Matrix, centroid_labels: Labels) -> Labels:
    classes = np.unique(centroid_labels)
    merged = np.array([centroids[centroid_labels == label].mean(axis=0) for label in classes])
    return propagate_labels(X, merged, classes)


@PROPAGATE.mistake(
    "you add the absolute differences. The straight-line distance adds their squares."
)
def absolute_differences(X: Matrix, centroids: Matrix, centroid_labels: Labels) -> Labels:
    return centroid_labels[walks(X, centroids).argmin(axis=1)]


@PROPAGATE.mistake(
    "you keep the labels as uint8, which holds only 0 to 255. A class may be any whole number."
)
def labels_in_bytes(X: Matrix, centroids: Matrix, centroid_labels: Labels) -> Labels:
    return propagate_labels(X, centroids, centroid_labels).astype(np.uint8)


@PROPAGATE.mistake(
    "you return each example's nearest centroid itself. Return that centroid's class, which is in "
    "`centroid_labels`."
)
def returns_centroids(X: Matrix, centroids: Matrix, centroid_labels: Labels) -> Matrix:
    return centroids[squared_distances(X, centroids).argmin(axis=1)]
