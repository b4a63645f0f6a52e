"""Lesson 12: building a tree of clusters, cutting it, and comparing two clusterings."""

import numpy as np

from reference.notation import Labels, Matrix


def linkage_distance(D: Matrix, a: list[int], b: list[int], method: str) -> float:
    """The distance between two clusters, given as lists of row numbers.

    Of the distances D[i, j], for every i in a and every j in b,
    "single" takes the least, "complete" the greatest, and "average"
    the mean.

    D is an (m, m) table of distances, in any unit. a and b share no
    row, and may differ in length. Either may hold just one row. Two
    different rows may be 0 apart.
    """
    between = D[np.ix_(a, b)]  # (len(a), len(b))
    if method == "single":
        return float(between.min())
    if method == "complete":
        return float(between.max())
    return float(between.mean())


def agglomerate(D: Matrix, method: str) -> Matrix:
    """Merge the two closest clusters, again and again, until one is left.

    D is an (m, m) table of distances, m ≥ 2, and method is as in
    linkage_distance. Example i starts alone, as cluster i.

    Returns (m − 1, 4). Row t records merge t, which makes cluster m + t.
    It holds the numbers of the two clusters that merge, their distance,
    and the size of the new cluster.

    The two clusters may come in either order. If several pairs tie for
    closest, merge any one of them. Two different examples may be 0
    apart. Leave D unchanged.
    """
    m = len(D)
    clusters = {i: [i] for i in range(m)}
    merges = []
    for new in range(m, 2 * m - 1):
        height, p, q = min(
            (linkage_distance(D, clusters[p], clusters[q], method), p, q)
            for p in clusters
            for q in clusters
            if p < q
        )
        clusters[new] = clusters.pop(p) + clusters.pop(q)
        merges.append([p, q, height, len(clusters[new])])
    return np.array(merges)


def cut_tree(merges: Matrix, k: int) -> Labels:
    """Each example's label at the moment when k clusters are left.

    merges is (m − 1, 4), as agglomerate makes it, and holds floats.
    k is from 1 to m, both included. Merges happen in the order of
    their rows, even where their heights are equal.

    Returns (m,). Any k different numbers will do as the labels.
    """
    m = len(merges) + 1
    labels = np.arange(m)
    for t, (p, q, _, _) in enumerate(merges[: m - k]):
        labels[(labels == p) | (labels == q)] = m + t
    return np.unique(labels, return_inverse=True)[1]


def adjusted_rand_index(labels_a: Labels, labels_b: Labels) -> float:
    """How well two clusterings agree: 1 if fully, about 0 by chance.

    ARI = (T − E) / ((A + B) / 2 − E),   where E = A · B / N

    Of the N pairs of different examples, A are together in labels_a,
    B are together in labels_b, and T are together in both.

    Both are (m,), m ≥ 2, and may have different numbers of clusters.
    A label is any whole number, even a negative one. The result may
    be negative. It is 1 where the formula gives 0 / 0, as it does when
    both have a single cluster, or both leave every example alone.
    """

    def pairs_together(*labelings: Labels) -> int:
        _, sizes = np.unique(np.column_stack(labelings), axis=0, return_counts=True)
        return int(np.sum(sizes * (sizes - 1) // 2))

    m = len(labels_a)
    in_a, in_b = pairs_together(labels_a), pairs_together(labels_b)
    by_chance = in_a * in_b / (m * (m - 1) // 2)
    at_best = (in_a + in_b) / 2
    if at_best == by_chance:
        return 1.0
    return (pairs_together(labels_a, labels_b) - by_chance) / (at_best - by_chance)
