"""The entry for adjusted_rand_index."""

from typing import Any

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from reference.hierarchical import adjusted_rand_index
from reference.notation import Labels

from ...common.inputs import size, uneven_labels


def counts(labels_a: Labels, labels_b: Labels, diagonal: int = 1) -> tuple[Any, ...]:
    """T, A, B and N. With `diagonal` 0, each example also makes a pair with itself."""
    pairs = np.triu_indices(len(labels_a), diagonal)
    in_a, in_b = ((labels[:, None] == labels)[pairs] for labels in (labels_a, labels_b))
    return np.sum(in_a & in_b), in_a.sum(), in_b.sum(), np.int64(len(in_a))


def adjusted(T: float, A: float, B: float, N: float) -> float:
    return (T - A * B / N) / ((A + B) / 2 - A * B / N)


def related(rng: Generator, k: int, other_k: int) -> Args:
    """They agree in part, and differ in how many pairs they put together."""
    while True:
        a = uneven_labels(rng, k)
        b = np.where(rng.random(len(a)) < 0.7, a + 1, rng.integers(other_k, size=len(a))) % other_k
        _, A, B, N = counts(a, b)
        if (
            len(set(b)) == other_k
            and A != B
            and A * B % N
            and 0.1 < adjusted_rand_index(a, b) < 0.8
        ):
            return a, b


def crossed(rng: Generator) -> Args:
    """The rows and the columns of a grid, which share no pair."""
    return tuple(np.divmod(rng.permutation(3 * size(rng, 4, 6)), 3))


def oddly_numbered(rng: Generator) -> Args:
    a, b = related(rng, 3, 3)
    return np.array([-1, 0, 40])[a], np.array([7, -1, 2])[b]


def alone(rng: Generator) -> Args:
    m = size(rng, 4, 9)
    return rng.permutation(m), rng.permutation(m)


RAND = Exercise(
    adjusted_rand_index,
    points=2,
    kinds=(
        Kind(
            "clusterings that partly agree",
            lambda rng: related(rng, 4, 4),
            example=(np.array([0, 0, 0, 0, 1, 1]), np.array([1, 1, 1, 0, 0, 0])),
        ),
        Kind(
            "different numbers of clusters",
            lambda rng: related(rng, 3, 5),
            example=(np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 2, 2])),
        ),
        Kind(
            "less agreement than chance",
            crossed,
            example=(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])),
            edge=True,
            count=1,
        ),
        Kind(
            "labels that do not count from 0",
            oddly_numbered,
            example=(np.array([-1, -1, 1, 1]), np.array([0, 0, 1, 1])),
            edge=True,
            count=1,
        ),
        Kind(
            "a single cluster in both",
            lambda rng: tuple(np.tile([[0], [1]], size(rng, 4, 9))),
            example=(np.array([0, 0, 0]), np.array([1, 1, 1])),
            edge=True,
            count=1,
        ),
        Kind(
            "every example alone in both",
            alone,
            example=(np.array([0, 1, 2]), np.array([2, 0, 1])),
            edge=True,
            count=1,
        ),
        Kind(
            "a single cluster in only one",
            lambda rng: (labels := uneven_labels(rng, 3), labels * 0),
            example=(np.array([0, 0, 1]), np.array([0, 0, 0])),
            edge=True,
            count=1,
        ),
    ),
    hints=(
        "Never compare a label of one clustering with a label of the other. Ask each clustering "
        "separately: are examples i and j together?",
        "Go through every pair with i < j, and keep three counts: together in the first, together "
        "in the second, and together in both. There are m (m − 1) / 2 pairs in all.",
        "With A, B, T and N counted, work out E and then the denominator. If that is 0, return 1 "
        "before you divide.",
    ),
)


@RAND.mistake(
    "you count the examples whose two labels are equal. The numbers mean nothing: compare pairs "
    "of examples, within each clustering."
)
def compares_the_labels(labels_a: Labels, labels_b: Labels) -> float:
    return float(np.mean(labels_a == labels_b))


@RAND.mistake(
    "you return the share of pairs on which the two agree, which is the plain Rand index. It is "
    "not yet adjusted for chance."
)
def not_adjusted(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, N = counts(labels_a, labels_b)
    return (N - A - B + 2 * T) / N


@RAND.mistake(
    "you pair each example with itself as well. Count each pair of different examples, once."
)
def pairs_with_itself(labels_a: Labels, labels_b: Labels) -> float:
    return adjusted(*counts(labels_a, labels_b, diagonal=0))


@RAND.variant
def inner_loop_starts_at_i(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, N = counts(labels_a, labels_b, diagonal=0)
    return adjusted(T, A, B, N - len(labels_a))


@RAND.variant
def inner_loop_starts_at_0(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, N = counts(labels_a, labels_b)
    m = len(labels_a)
    return adjusted(2 * T + m, 2 * A + m, 2 * B + m, N)


@RAND.variant
def counts_the_whole_table(labels_a: Labels, labels_b: Labels) -> float:
    return adjusted(*(2 * count + len(labels_a) for count in counts(labels_a, labels_b)))


@RAND.mistake(
    "your N does not match your other counts. If each pair counts once, there are m (m − 1) / 2."
)
def wrong_number_of_pairs(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, N = counts(labels_a, labels_b)
    return adjusted(T, A, B, 2 * N)


@RAND.variant
def m_for_the_number_of_pairs(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, _ = counts(labels_a, labels_b)
    return adjusted(T, A, B, len(labels_a))


@RAND.variant
def counts_both_ways_round(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, N = counts(labels_a, labels_b)
    return adjusted(2 * T, 2 * A, 2 * B, N)


@RAND.mistake(
    "you count as T every pair on which the two agree. T is only those that are together in both, "
    "not those that are apart in both."
)
def counts_pairs_apart(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, N = counts(labels_a, labels_b)
    return adjusted(N - A - B + 2 * T, A, B, N)


@RAND.mistake(
    "a pair that is together in both is missing from your A and B. It counts towards all three, "
    "so the tests must not exclude each other, as `elif` makes them do."
)
def counts_each_pair_in_one_place(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, N = counts(labels_a, labels_b)
    return adjusted(T, A - T, B - T, N)


@RAND.mistake("you subtract E above the line, but not below it. Equal clusterings must score 1.")
def chance_only_above(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, N = counts(labels_a, labels_b)
    return (T - A * B / N) / ((A + B) / 2)


@RAND.mistake("you round E down, as // does. It is an average, and need not be a whole number.")
def rounds_e_down(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, N = counts(labels_a, labels_b)
    return (T - A * B // N) / ((A + B) / 2 - A * B // N)


@RAND.mistake("you never go below 0. Clusterings that agree less than chance score below it.")
def never_negative(labels_a: Labels, labels_b: Labels) -> float:
    return max(adjusted_rand_index(labels_a, labels_b), 0)


@RAND.mistake(
    "you use the labels as indices, and −1 then means the last place. Labels can be any whole "
    "numbers: np.unique lists them, and can renumber them from 0."
)
def labels_as_indices(labels_a: Labels, labels_b: Labels) -> float:
    return adjusted_rand_index(labels_a % (labels_a.max() + 1), labels_b % (labels_b.max() + 1))


@RAND.mistake(
    "the formula gives 0 / 0 when both clusterings have one cluster, or both leave every example "
    "alone. They are then the same, and should score 1."
)
def zero_over_zero(labels_a: Labels, labels_b: Labels) -> float:
    return adjusted(*counts(labels_a, labels_b))


@RAND.variant
def divides_by_zero(labels_a: Labels, labels_b: Labels) -> float:
    return adjusted(*map(int, counts(labels_a, labels_b)))


@RAND.variant
def zero_for_trivial(labels_a: Labels, labels_b: Labels) -> float:
    return float(np.nan_to_num(adjusted(*counts(labels_a, labels_b))))


@RAND.mistake(
    "you return 1 too readily. The formula gives 0 / 0 only when its denominator is 0. If just "
    "one clustering has a single cluster, the agreement is all luck, and the index is 0."
)
def one_for_a_zero_numerator(labels_a: Labels, labels_b: Labels) -> float:
    T, A, B, N = counts(labels_a, labels_b)
    return 1.0 if T * N == A * B else adjusted(T, A, B, N)
