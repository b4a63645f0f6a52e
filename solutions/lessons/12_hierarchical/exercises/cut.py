"""The entry for cut_tree."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind, partition
from reference.hierarchical import cut_tree
from reference.notation import Labels, Matrix

from ...common.inputs import size

TREE = np.array([[0.0, 2, 1, 2], [3, 5, 2, 3], [1, 4, 4, 2], [6, 7, 9, 5]])


def tree(rng: Generator) -> Matrix:
    """Its first merges make two pairs, join them, and add a fifth example. The rest is random."""
    m = size(rng, 13, 16)
    a, b, c, d, e = rng.permutation(m)[:5]
    opening = [(a, b), (c, d), (m, m + 1), (e, m + 2)]
    sizes, rows = dict.fromkeys(range(m), 1), []
    for t, height in enumerate(np.cumsum(rng.integers(11, 40, m - 1)) / 10):
        p, q = opening[t] if t < len(opening) else rng.choice(list(sizes), 2, replace=False)
        sizes[m + t] = sizes.pop(p) + sizes.pop(q)
        rows.append([p, q, height, sizes[m + t]])
    return np.array(rows)


def with_equal_heights(rng: Generator) -> Args:
    merges = tree(rng)
    merges[3:, 2] = merges[3, 2]
    return merges, size(rng, 3, 5)


def uncut(rng: Generator) -> Args:
    merges = tree(rng)
    return merges, len(merges) + 1


CUT = Exercise(
    cut_tree,
    points=2,
    kinds=(
        Kind("a few clusters", lambda rng: (tree(rng), size(rng, 3, 5)), example=(TREE, 3)),
        Kind("two clusters", lambda rng: (tree(rng), 2), example=(TREE, 2), count=1),
        Kind("k = 1", lambda rng: (tree(rng), 1), example=(TREE, 1), edge=True, count=1),
        Kind("k = m", uncut, example=(TREE, 5), edge=True, count=1),
        Kind(
            "merges of equal height",
            with_equal_heights,
            example=(np.array([[0.0, 1, 1, 2], [2, 3, 1, 2], [4, 5, 3, 4]]), 3),
            edge=True,
            count=1,
        ),
    ),
    expect=partition,
    hints=(
        "You start with m clusters, and each merge leaves one fewer. How many merges leave k? And "
        "what is m, if the table has len(merges) rows?",
        "Replay just those merges. Give each example the number of the cluster that it is in, "
        "which at first is its own row number.",
        "At merge t, every example whose label is either of the row's two numbers gets the label "
        "m + t. The labels that are left at the end will do as they are.",
    ),
)


def by_dictionary(merges: Matrix, m: int, k: int, renumber: bool = True) -> Labels:
    clusters, labels = {i: [i] for i in range(m)}, np.zeros(m)
    for t, (p, q, _, _) in enumerate(merges[: max(m - k, 0)]):
        clusters[m + t if renumber else p] = clusters.pop(p) + clusters.pop(q)
    for number, rows in clusters.items():
        labels[rows] = number
    return labels


@CUT.mistake(
    "you make k merges. k is how many clusters should be left, and each merge removes one."
)
def makes_k_merges(merges: Matrix, k: int) -> Labels:
    return cut_tree(merges, max(len(merges) + 1 - k, 1))


@CUT.mistake(
    "you make one merge too few, and leave k + 1 clusters. The table has m − 1 rows, not m."
)
def one_merge_too_few(merges: Matrix, k: int) -> Labels:
    return cut_tree(merges, min(k + 1, len(merges) + 1))


@CUT.mistake("you make one merge too many, and leave k − 1 clusters.")
def one_merge_too_many(merges: Matrix, k: int) -> Labels:
    return cut_tree(merges, max(k - 1, 1))


@CUT.mistake(
    "a merged cluster does not get its new number, m + t, so later rows that name it find nobody."
)
def keeps_an_old_number(merges: Matrix, k: int) -> Labels:
    labels = np.arange(len(merges) + 1)
    for p, q, _, _ in merges[: len(labels) - k]:
        labels[labels == q] = p
    return labels


@CUT.variant
def keeps_an_old_key(merges: Matrix, k: int) -> Labels:
    return by_dictionary(merges, len(merges) + 1, k, renumber=False)


@CUT.variant
def keeps_an_old_whole_key(merges: Matrix, k: int) -> Labels:
    return by_dictionary(merges.astype(int).tolist(), len(merges) + 1, k, renumber=False)


@CUT.variant
def moves_only_single_examples(merges: Matrix, k: int) -> Labels:
    labels = np.arange(len(merges) + 1)
    for t, (p, q, _, _) in enumerate(merges[: len(labels) - k]):
        labels[[int(c) for c in (p, q) if c < len(labels)]] = len(labels) + t
    return labels


@CUT.mistake("you take len(merges) for the number of examples. m examples need only m − 1 merges.")
def m_is_one_short(merges: Matrix, k: int) -> Labels:
    labels = np.arange(len(merges))
    for t, (p, q, _, _) in enumerate(merges[: len(labels) - k]):
        labels[(labels == p) | (labels == q)] = len(labels) + t
    return labels


@CUT.variant
def one_key_short(merges: Matrix, k: int) -> Labels:
    return by_dictionary(merges, len(merges), k)


@CUT.mistake(
    "the table holds floats, even for the clusters' numbers, and a float cannot be an index. "
    "Convert those two with int()."
)
def float_as_index(merges: Matrix, k: int) -> Labels:
    return np.array([[0][p] for p in merges[:, 0]])


@CUT.variant
def float_as_array_index(merges: Matrix, k: int) -> Labels:
    return np.array([np.arange(len(merges))[p] for p in merges[:, 0]])


@CUT.mistake(
    "you cut at a height, so merges of equal height happen all together or not at all. Count the "
    "merges instead."
)
def cuts_at_a_height(merges: Matrix, k: int) -> Labels:
    m, heights = len(merges) + 1, np.append(merges[:, 2], np.inf)
    return cut_tree(merges, m - int(np.sum(heights < heights[m - k])))


@CUT.variant
def cuts_just_above_a_height(merges: Matrix, k: int) -> Labels:
    m, heights = len(merges) + 1, np.append(-1, merges[:, 2])
    return cut_tree(merges, m - int(np.sum(heights[1:] <= heights[m - k])))


@CUT.mistake(
    "for k = 1 you make no merge at all. A slice that ends at −(k − 1) then ends at 0, and is "
    "empty. Count from the front."
)
def slices_to_minus_zero(merges: Matrix, k: int) -> Labels:
    return cut_tree(merges, len(merges) + 1 - len(merges[: -(k - 1)]))
