"""The entry for elkan_candidates."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from coursekit.checking.expectations import Exact
from reference.basics import squared_distances
from reference.faster_kmeans import elkan_candidates
from reference.notation import Labels, Mask, Matrix, Vector

from ...common.inputs import cloud, size

CORNERS = np.array([[0.0, 0], [6, 0], [0, 8]])  # 6, 8 and 10 apart
SHARES = np.array([0.3, 0.45, 0.55, 0.65, 0.9, 1.3])


def between(centroids: Matrix) -> Matrix:
    return np.sqrt(squared_distances(centroids, centroids))


def around_the_limit(rng: Generator, k: int, n: int) -> Args:
    """Each bound is a set share of the way to the nearest other centroid, or to the farthest."""
    while True:
        centroids = cloud(rng, k, n) * 3
        labels = rng.integers(k, size=2 * len(SHARES))
        reach = np.sort(between(centroids)[labels], axis=1)
        upper = np.round(np.append(SHARES * reach[:6, 1], SHARES * reach[6:, -1]), 2)
        no_near_tie = np.abs(upper[:, None] - reach / 2).min() > 0.01
        if no_near_tie and reach[:, 1].min() > 4 and reach[2, -1] > 1.2 * reach[2, 1]:
            order = rng.permutation(len(labels))
            return upper[order], labels[order], centroids


def close_together(rng: Generator) -> Args:
    """Below 1, a square is less than its distance, so squaring errs the other way."""
    upper, labels, centroids = around_the_limit(rng, 3, 2)
    return upper / 100, labels, centroids / 100


def exactly_half_way(rng: Generator) -> Args:
    scale, labels = size(rng, 1, 5), rng.permutation(3)
    return np.array([4.0, 3, 5])[labels] * scale, labels, CORNERS * scale + size(rng, -9, 9)


CANDIDATES = Exercise(
    elkan_candidates,
    points=2,
    kinds=(
        Kind(
            "three centroids in the plane",
            lambda rng: around_the_limit(rng, 3, 2),
            example=(np.array([2.0, 3.5]), np.array([0, 1]), CORNERS),
        ),
        Kind(
            "more centroids and features",
            lambda rng: around_the_limit(rng, size(rng, 4, 6), size(rng, 3, 5)),
            example=(
                np.array([1.0, 4]),
                np.array([0, 1]),
                np.array([[0.0, 0, 0], [0, 0, 6], [0, 0, 20]]),
            ),
        ),
        Kind(
            "centroids less than 1 apart",
            close_together,
            example=(np.array([0.2, 0.35]), np.array([0, 0]), CORNERS / 10),
            count=1,
        ),
        Kind(
            "a bound of exactly half the distance",
            exactly_half_way,
            example=(np.array([3.0]), np.array([0]), CORNERS[:2]),
            edge=True,
            count=1,
        ),
    ),
    expect=lambda mask, *args: Exact(mask),
    hints=(
        "Start with the (k, k) table of plain distances between centroids. Which row of it does "
        "example i need?",
        "Indexing that table with labels gives an (m, k) array. To compare each of its rows with "
        "one bound, turn upper into a column.",
        "Take the root of the squared distances between centroids, pick a row for each label, and "
        "halve it. Ask where the bound is strictly greater. Then make each example's own column "
        "False.",
    ),
)


def others(labels: Labels, centroids: Matrix) -> Mask:
    return labels[:, None] != np.arange(len(centroids))


@CANDIDATES.mistake(
    "you compare the bound with a squared distance. The triangle inequality holds for plain "
    "distances, so take the root."
)
def squared_distances_between(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    return (upper[:, None] > between(centroids)[labels] ** 2 / 2) & others(labels, centroids)


@CANDIDATES.mistake(
    "it is as if you compared every bound with one number. You need a distance for each pair of "
    "centroids, and without an axis np.linalg.norm gives the length of a whole array."
)
def one_norm_for_all(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    length = np.linalg.norm(between(centroids)[labels])
    return (upper[:, None] > length / 2) & others(labels, centroids)


@CANDIDATES.mistake(
    "you compare with the whole distance between the centroids. The border between them lies at "
    "half of it."
)
def whole_distance(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    return elkan_candidates(upper / 2, labels, centroids)


@CANDIDATES.mistake(
    "you halve the squared distance. Take the root first: half a distance has a quarter of its "
    "square."
)
def halves_the_square(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    return elkan_candidates(upper / 2**0.5, labels, centroids)


@CANDIDATES.mistake(
    "you list an example's own centroid. It is 0 from itself, so it passes the distance test, and "
    "must be left out separately."
)
def includes_its_own(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    return upper[:, None] > between(centroids)[labels] / 2


@CANDIDATES.mistake(
    "you clear the wrong cells. Row i loses just one, in column labels[i]. Indexing with "
    "[:, labels] clears whole columns, and comparing j with i clears the diagonal."
)
def clears_the_wrong_cells(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    return includes_its_own(upper, labels, centroids) & ~np.isin(range(len(centroids)), labels)


@CANDIDATES.variant
def clears_the_diagonal(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    return includes_its_own(upper, labels, centroids) & others(np.arange(len(upper)), centroids)


@CANDIDATES.mistake(
    "you mark the centroids that are ruled out. True means that a centroid might be nearer, and "
    "still has to be measured."
)
def marks_the_ruled_out(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    return ~elkan_candidates(upper, labels, centroids) & others(labels, centroids)


@CANDIDATES.variant
def negates_everything(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    return ~elkan_candidates(upper, labels, centroids)


@CANDIDATES.mistake(
    "you give one answer for each example. Give one for each example and centroid: a far centroid "
    "can be ruled out when a near one cannot."
)
def one_answer_an_example(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    return np.asarray(elkan_candidates(upper, labels, centroids).any(axis=1))


@CANDIDATES.variant
def all_or_nothing(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    in_doubt = elkan_candidates(upper, labels, centroids).any(axis=1, keepdims=True)
    return in_doubt & others(labels, centroids)


@CANDIDATES.mistake(
    "you keep a centroid when the bound is exactly half the distance. At best it ties, so it is "
    "ruled out: the comparison is strict."
)
def keeps_the_tie(upper: Vector, labels: Labels, centroids: Matrix) -> Mask:
    return (upper[:, None] >= between(centroids)[labels] / 2) & others(labels, centroids)
