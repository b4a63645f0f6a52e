"""The entry for update_bounds."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind, close_parts
from reference.faster_kmeans import update_bounds
from reference.notation import Labels, Matrix, Vector

from ...common.inputs import size

Bounds = tuple[Vector, Matrix]


def after_a_move(rng: Generator, m: int, k: int) -> Args:
    """Every cluster is used, no two shifts are alike, and no bound comes near 0."""
    labels = rng.permutation(np.arange(m) % k)
    shifts = rng.permutation(np.linspace(0.3, 2, k)) + rng.uniform(0, 0.1, k)
    upper, lower = rng.uniform(4, 6, m), rng.uniform(7, 12, (m, k))
    lower[np.arange(m), labels] = upper - rng.uniform(0, 1, m)
    return upper.round(2), lower.round(2), labels, shifts.round(2)


def after_a_leap(rng: Generator) -> Args:
    upper, lower, labels, shifts = after_a_move(rng, 6, 3)
    shifts[size(rng, 0, 2)] = 7
    return upper, lower, labels, shifts


BOUNDS = Exercise(
    update_bounds,
    points=2,
    kinds=(
        Kind(
            "centroids that moved by different amounts",
            lambda rng: after_a_move(rng, size(rng, 7, 10), size(rng, 3, 5)),
            example=(
                np.array([4.0, 5]),
                np.array([[9.0, 8, 4], [5, 7, 9]]),
                np.array([2, 0]),
                np.array([1.0, 3, 2]),
            ),
        ),
        Kind(
            "a shift larger than a lower bound",
            after_a_leap,
            example=(np.array([2.0]), np.array([[2.0, 3]]), np.array([0]), np.array([1.0, 5])),
            edge=True,
        ),
    ),
    expect=close_parts("upper", "lower"),
    hints=(
        "Assume the worst of each move. Which centroid does upper[i] speak of, and which does "
        "lower[i, j]?",
        "shifts[labels] has one entry for each example. shifts itself lines up with the columns of "
        "lower, so it broadcasts.",
        "Add each example's own centroid's shift to upper. Subtract each column's shift from "
        "lower, and raise negative cells to 0 with np.maximum. Make new arrays: += would change "
        "the caller's.",
    ),
)


@BOUNDS.mistake(
    "you shrink the upper bound. Its centroid may have moved straight away from the example, so "
    "the bound must grow."
)
def upper_shrinks(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper - shifts[labels], np.maximum(lower - shifts, 0)


@BOUNDS.variant
def both_tighten(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper - shifts[labels], lower + shifts


@BOUNDS.mistake(
    "you raise the lower bounds. A centroid may have moved straight towards the example, so they "
    "must fall."
)
def lower_grows(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper + shifts[labels], lower + shifts


@BOUNDS.mistake(
    "you lower a whole row by the shift of the example's own centroid. Column j is about centroid "
    "j, and falls by that centroid's shift."
)
def own_shift_for_all(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper + shifts[labels], np.maximum(lower - shifts[labels, None], 0)


@BOUNDS.mistake(
    "you loosen bounds by the largest shift of all. That is safe, but wasteful: each bound needs "
    "only the shift of the centroid that it is about."
)
def largest_shift(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper + shifts.max(), np.maximum(lower - shifts, 0)


@BOUNDS.variant
def largest_shift_for_both(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper + shifts.max(), np.maximum(lower - shifts.max(), 0)


@BOUNDS.mistake(
    "your `lower` has lost its rows. np.max(array, 0) finds the largest along axis 0, whereas "
    "np.maximum compares each cell with 0."
)
def max_for_maximum(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper + shifts[labels], np.max(lower - shifts, 0)


@BOUNDS.mistake(
    "you keep the smaller of each lower bound and 0. To stop a bound at 0, keep the larger."
)
def minimum_for_maximum(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper + shifts[labels], np.minimum(lower - shifts, 0)


@BOUNDS.mistake("you return the bounds as they came. Return the new arrays.")
def returns_the_old_bounds(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper, lower


@BOUNDS.mistake("a lower bound goes negative. No distance is below 0, so stop it there.")
def negative_bound(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper + shifts[labels], lower - shifts


@BOUNDS.mistake(
    "you flip a negative bound to positive. After so long a move, the centroid could be right on "
    "top of the example, and the only safe bound is 0."
)
def absolute_bound(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    return upper + shifts[labels], np.abs(lower - shifts)


@BOUNDS.mistake(
    "you write into the bounds that you were given. On an array, += and -= change the caller's "
    "copy too, so make new arrays."
)
def overwrites_the_bounds(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    upper[:], lower[:] = update_bounds(upper, lower, labels, shifts)
    return upper, lower


@BOUNDS.variant
def overwrites_upper(upper: Vector, lower: Matrix, labels: Labels, shifts: Vector) -> Bounds:
    upper += shifts[labels]
    return upper, np.maximum(lower - shifts, 0)
