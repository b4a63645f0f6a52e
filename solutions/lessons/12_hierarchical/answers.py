"""Right answers to lesson 12, and the mutants of its model answers that are right too."""

import math
from collections import Counter

import numpy as np
from scipy.spatial.distance import squareform
from scipy.special import comb

from reference.hierarchical import linkage_distance

HARMLESS = {
    "agglomerate": {
        "height, p, q = min(((linkage_distance(D, clusters[p], clusters[q], method), p, q) "
        "for p in clusters for q in clusters if p > q))": "a pair may come in either order",
    },
}


def linkage_distance__loops(D, a, b, method):
    found = [D[i][j] for i in a for j in b]
    if method == "average":
        return sum(found) / len(found)
    return min(found) if method == "single" else max(found)


def linkage_distance__rows_then_columns(D, a, b, method):
    return {"single": np.min, "complete": np.max, "average": np.average}[method](D[a][:, b])


def linkage_distance__odd(D, a, b, method):
    between = np.sort(D[np.array(b)[:, None], a].astype(np.float32), axis=None)
    print(between)
    found = {"single": between[0], "complete": between[-1], "average": between.mean()}
    return np.array(found[method])


def linkage(D, a, b, method):
    """A student's own helper, which has the name of one of SciPy's."""
    return linkage_distance(D, a, b, method)


def agglomerate__own_linkage_beside_scipy(D, method):
    D = squareform(squareform(D))
    members, alive, merges = [[i] for i in range(len(D))], set(range(len(D))), []
    while len(alive) > 1:
        pairs = [(p, q) for p in alive for q in alive if p != q]
        heights = [linkage(D, members[p], members[q], method) for p, q in pairs]
        p, q = pairs[np.argmin(heights)]
        alive ^= {p, q, len(members)}
        members.append(members[p] + members[q])
        merges.append((p, q, min(heights), len(members[-1])))
    return merges


def agglomerate__updates_the_table(D, method):
    m = len(D)
    table, numbers, sizes, merges = D.astype(np.float32), np.arange(m), np.ones(m), []
    for t in range(m - 1):
        np.fill_diagonal(table, np.inf)
        i, j = np.unravel_index(table.argmin(), table.shape)
        merges.append([numbers[i], numbers[j], table[i, j], sizes[i] + sizes[j]])
        if method == "average":
            row = np.average(table[[i, j]], axis=0, weights=sizes[[i, j]])
        else:
            row = table[[i, j]].min(axis=0) if method == "single" else table[[i, j]].max(axis=0)
        table[i] = table[:, i] = row
        table[j] = table[:, j] = np.inf
        numbers[i], sizes[i] = m + t, sizes[i] + sizes[j]
    return np.array(merges)


def agglomerate__odd(D, method):
    """The last of the tied pairs, with the higher number first."""
    clusters, merges = [(i, [i]) for i in range(len(D))], []
    while len(clusters) > 1:
        best = float("inf")
        for i in range(len(clusters)):
            for j in range(i):
                height = linkage_distance(D, clusters[i][1], clusters[j][1], method)
                if height <= best:
                    best, pair = height, (i, j)
        (p, a), (q, b) = clusters.pop(pair[0]), clusters.pop(pair[1])
        print("merging", p, q)
        clusters.append((len(D) + len(merges), a + b))
        merges.append([p, q, best, len(a + b)])
    return np.matrix(np.array(merges))


def cut_tree__lists_of_members(merges, k):
    m = len(merges) + 1
    clusters = {i: [i] for i in range(m)}
    for t in range(m - k):
        clusters[m + t] = clusters.pop(int(merges[t, 0])) + clusters.pop(int(merges[t, 1]))
    labels = np.zeros(m)
    for label, rows in enumerate(clusters.values(), start=1):
        labels[rows] = label
    return labels


def cut_tree__from_the_top(merges, k):
    m = len(merges) + 1
    labels = -np.arange(2 * m - 1)
    for t in reversed(range(m - k)):
        labels[merges[t, :2].astype(int)] = labels[m + t]
    return labels[:m]


def cut_tree__odd(merges, k):
    m = len(merges) + 1
    parent = {child: m + t for t in range(m - k) for child in merges[t][:2]}

    def root(cluster):
        return root(parent[cluster]) if cluster in parent else cluster

    return [[float(root(i))] for i in range(m)]


def adjusted_rand_index__table(labels_a, labels_b):
    table = np.array(
        [[np.sum((labels_a == i) & (labels_b == j)) for j in set(labels_b)] for i in set(labels_a)]
    )
    T, A, B = (comb(sizes, 2).sum() for sizes in (table, table.sum(1), table.sum(0)))
    E = A * B / comb(len(labels_a), 2)
    return np.nan_to_num((T - E) / ((A + B) / 2 - E), nan=1)


def adjusted_rand_index__counters(labels_a, labels_b):
    T, A, B = (
        sum(math.comb(size, 2) for size in Counter(labels).values())
        for labels in (zip(labels_a, labels_b), labels_a, labels_b)
    )
    E = A * B / math.comb(len(labels_a), 2)
    return 1 if T == A == B else (T - E) / ((A + B) / 2 - E + 1e-8)


def adjusted_rand_index__odd(labels_a, labels_b):
    T = A = B = N = 0
    for i in range(len(labels_a)):
        for j in range(i):
            in_a, in_b = bool(labels_a[i] == labels_a[j]), bool(labels_b[i] == labels_b[j])
            T, A, B, N = T + (in_a and in_b), A + in_a, B + in_b, N + 1
    try:
        return [(T - A * B / N) / ((A + B) / 2 - A * B / N)]
    except ZeroDivisionError:
        return [1]
