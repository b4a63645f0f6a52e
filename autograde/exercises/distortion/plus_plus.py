"""The entry for kmeans_plus_plus.

Draws are tallied by value, so crowds of equal rows change the chances without adding outcomes.
"""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from autograde.exercises.entry import Args, Exercise, Kind
from autograde.exercises.inputs import size
from coursekit.checking import RNG
from coursekit.checking.expectations import Draws
from coursekit.checking.expectations.draws import Rows, unordered
from reference import kmeans_plus_plus, squared_distances
from reference.notation import Indices, Matrix, Vector

LINE = np.array([[0.0], [1], [9]])
TRIANGLE = np.array([[0.0, 0], [10, 0], [4, 9]])


def crowds(rng: Generator, places: Matrix, sizes: int | list[int], k: int) -> Args:
    """Shuffled copies of the places, moved by whole numbers so that float32 holds them exactly."""
    moved = places * size(rng, 1, 3) + rng.integers(-9, 10, places.shape[1])
    return rng.permutation(np.repeat(moved, sizes, axis=0)), k, RNG


def crowds_and_an_outlier(rng: Generator) -> Args:
    """The outlier is drawn in 69% of calls with weights D², 30% with D, and 99% with D⁴.

    A remote place takes one of the first two draws, so it is the third that is measured.
    """
    places = np.array([[0.0, 0, 0, 0], [1, 1, 1, 1], [0, 0, 0, 12], [300, 0, 0, 0]])
    return crowds(rng, places, [15, 15, 1, 2], k=3)


def by_squared_distance(drawn: Matrix, X: Matrix, k: int, rng: object) -> Draws:
    """The exact chance of each set, from following every order of drawing."""
    places, sizes = np.unique(X, axis=0, return_counts=True)
    between = squared_distances(places, places)
    chances: dict[Rows, float] = defaultdict(float)

    def follow(chosen: list[int], chance: float) -> None:
        if len(chosen) == k:
            chances[unordered(places[chosen])] += chance
            return
        weights = sizes * between[chosen].min(axis=0) if chosen else sizes
        weights = weights if weights.any() else sizes
        for place in np.flatnonzero(weights).tolist():
            follow([*chosen, place], chance * float(weights[place] / weights.sum()))

    follow([], 1.0)
    return Draws(drawn, dict(chances))


PLUS_PLUS = Exercise(
    kmeans_plus_plus,
    points=2,
    kinds=(
        Kind(
            "two crowds and an outlier",
            crowds_and_an_outlier,
            example=(np.repeat([[0.0], [1], [5]], [10, 10, 1], axis=0), 2, RNG),
            count=1,
            repeats=250,
        ),
        Kind(
            "three examples about equally far apart",
            lambda rng: crowds(rng, TRIANGLE, 1, k=2),
            example=(TRIANGLE, 2, RNG),
            count=1,
            repeats=60,
        ),
        Kind(
            "a single centroid",
            lambda rng: crowds(rng, TRIANGLE, 1, k=1),
            example=(LINE, 1, RNG),
            count=1,
            repeats=60,
        ),
        Kind(
            "more than two centroids",
            lambda rng: crowds(rng, np.array([[0.0], [1], [3], [9], [40]]), 2, k=5),
            example=(LINE, 3, RNG),
            count=1,
            repeats=12,
        ),
        Kind(
            "fewer different rows than centroids",
            lambda rng: crowds(rng, TRIANGLE[:2], 3, k=3),
            example=(np.array([[4.0], [4]]), 2, RNG),
            edge=True,
            count=1,
            repeats=3,
        ),
    ),
    expect=by_squared_distance,
    hints=(
        "Keep a list of the row numbers drawn so far. Each round fills in one table like the "
        "worked example's, and adds one number to the list.",
        "squared_distances from X to the rows drawn so far has a column for each of them. Its "
        "entries are squared already, and each example needs only its smallest.",
        "Draw one row number uniformly. Until you have k: take each example's least squared "
        "distance as its weight, divide by the total, and pass that to rng.choice as p. If the "
        "total is 0, leave p out. Return those rows of X.",
    ),
)


def drawn_by(
    X: Matrix, k: int, rng: Generator, weigh: Callable[[Matrix], Vector], first: int | None = None
) -> Matrix:
    """`weigh` turns the squared distances to the rows so far into each example's weight."""
    rows = [int(rng.random() * len(X)) if first is None else first]
    while len(rows) < k:
        totals = weigh(squared_distances(X, X[rows])).cumsum()
        rows.append(totals.searchsorted(rng.random() * totals[-1]))
    return X[rows]


@PLUS_PLUS.mistake(
    "your chances are in proportion to the distance D, so far examples come up too rarely. The "
    "weight is D²."
)
def weights_not_squared(X: Matrix, k: int, rng: Generator) -> Matrix:
    return drawn_by(X, k, rng, lambda table: table.min(axis=1) ** 0.5)


@PLUS_PLUS.mistake(
    "far examples come up too often, as if the weight were D⁴. squared_distances already gives D²."
)
def weights_squared_twice(X: Matrix, k: int, rng: Generator) -> Matrix:
    return drawn_by(X, k, rng, lambda table: table.min(axis=1) ** 2)


@PLUS_PLUS.mistake(
    "you always take the farthest example. k-means++ draws at random, and a far example is only "
    "more likely."
)
def always_the_farthest(X: Matrix, k: int, rng: Generator) -> Matrix:
    rows = [int(rng.random() * len(X))]
    while len(rows) < k:
        rows.append(squared_distances(X, X[rows]).min(axis=1).argmax())
    return X[rows]


@PLUS_PLUS.mistake("your first centroid is always the same row. Draw it at random too.")
def first_centroid_fixed(X: Matrix, k: int, rng: Generator) -> Matrix:
    return drawn_by(X, k, rng, lambda table: table.min(axis=1), first=0)


@PLUS_PLUS.mistake(
    "distance plays no part in your draws, so two centroids can start on the same spot. Give "
    "rng.choice the chances, as its argument p."
)
def uniform_draws(X: Matrix, k: int, rng: Generator) -> Matrix:
    return X[rng.integers(len(X), size=k)]


@PLUS_PLUS.variant
def uniform_without_replacement(X: Matrix, k: int, rng: Generator) -> Matrix:
    return X[rng.permutation(len(X))[:k]]


@PLUS_PLUS.mistake(
    "from the third centroid on, you can draw a spot that already has one. D is the distance to "
    "the nearest of all the centroids so far: not to the latest or the first, and not a total."
)
def not_the_nearest_centroid(X: Matrix, k: int, rng: Generator) -> Matrix:
    return drawn_by(X, k, rng, lambda table: table[:, -1])


@PLUS_PLUS.mistake("you return row numbers. The centroids are the rows themselves.")
def returns_row_numbers(X: Matrix, k: int, rng: Generator) -> Indices:
    return rng.permutation(len(X))[:k]


@PLUS_PLUS.mistake(
    "when every example already sits on a centroid, the weights add up to 0 and you divide by "
    "that. Draw uniformly then."
)
def divides_by_zero(X: Matrix, k: int, rng: Generator) -> Matrix:
    rows = [int(rng.random() * len(X))]
    while len(rows) < k:
        weights = squared_distances(X, X[rows]).min(axis=1)
        rows.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[rows]
