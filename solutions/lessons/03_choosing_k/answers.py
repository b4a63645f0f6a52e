"""Right answers to lesson 03, and the mutants of its model answers that are right too."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from reference.choosing_k import silhouette_samples

HARMLESS = {
    "silhouette_samples": {
        "distances = np.sqrt(squared_distances(X[[i]], X)[-1])": "the table has only one row",
        "if companions == -1:": "a lone example's a is then NaN, so its score is left at 0",
    },
    "best_k_by_silhouette": {
        "scores = {k: silhouette_samples(X, labels).sum() for k, labels in labelings.items()}": (
            "every sum is m times its mean"
        ),
    },
}


def elbow__loops(ks, distortions):
    slope = (distortions[-1] - distortions[0]) / (ks[-1] - ks[0])
    best, widest = None, -math.inf
    for k, distortion in zip(ks, distortions):
        gap = distortions[0] + slope * (k - ks[0]) - distortion
        if gap >= widest:
            best, widest = k, gap
    return best


def elbow__perpendicular(ks, distortions):
    across, up = ks - ks[0], distortions - distortions[0]
    return ks[np.argmax((across * up[-1] - up * across[-1]) / math.hypot(across[-1], up[-1]))]


def elbow__odd(ks, distortions):
    x = (ks - ks[0]) / (ks[-1] - ks[0] + 1e-8)
    y = (distortions - distortions[-1]) / (distortions[0] - distortions[-1] + 1e-8)
    return ks[[np.argmin(x + y)]].astype(np.float32)


def silhouette_samples__loops(X, labels):
    scores = []
    for i, x in enumerate(X):
        distances = {}
        for j, other in enumerate(X):
            if i != j:
                distances.setdefault(labels[j], []).append(math.dist(x, other))
        means = {label: sum(found) / len(found) for label, found in distances.items()}
        a = means.pop(labels[i], None)
        b = min(means.values())
        scores.append(0 if a is None or a == b else 1 - a / b if a < b else b / a - 1)
    return scores


def silhouette_samples__one_hot(X, labels):
    member = labels[:, None] == np.unique(labels)
    sums, sizes = cdist(X, X) @ member, member @ member.sum(0)
    a = sums[member] / np.maximum(sizes - 1, 1)
    b = np.where(member, np.inf, sums / member.sum(0)).min(1)
    return (b - a) / (np.maximum(a, b) + 1e-8) * (sizes > 1)


def silhouette_samples__odd(X, labels):
    distances = cdist(X, X).astype(np.float32)
    np.fill_diagonal(distances, np.nan)
    means = np.array([np.nanmean(distances[:, labels == j], 1) for j in range(labels.max() + 1)])
    own = labels, np.arange(len(X))
    a = means[own]
    means[own] = np.nan
    b = np.nanmin(means, axis=0)
    return np.nan_to_num((b - a) / np.maximum(a, b)).reshape(-1, 1)


def best_k_by_silhouette__loops(X, labelings):
    best, highest = None, -1
    for k in sorted(labelings):
        mean = sum(silhouette_samples(X, labelings[k])) / len(X)
        if mean > highest:
            best, highest = k, mean
    return best


def best_k_by_silhouette__sorted_sums(X, labelings):
    return sorted((silhouette_samples(X, labels).sum(), k) for k, labels in labelings.items())[-1][
        1
    ]


def best_k_by_silhouette__odd(X, labelings):
    means = [np.mean(silhouette_samples(X, labels)) for labels in labelings.values()]
    print(means)
    return np.array(list(labelings), dtype=float)[[np.argmax(means)]]
