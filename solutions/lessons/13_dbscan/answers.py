"""Right answers to lesson 13, and the mutants of its model answers that are right too."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from reference.basics import squared_distances

HARMLESS = {
    "core_points": {
        "return np.asarray(within.sum(axis=0) >= min_samples)": "the table is symmetric",
    },
    "connect_cores": {"labels[start] = labels.max() + 2": "any numbering will do"},
}


def core_points__scipy(X, eps, min_samples):
    return np.count_nonzero(cdist(X, X) <= eps, axis=0) > min_samples - 1


def core_points__kth_distance(X, eps, min_samples):
    D = np.sqrt(squared_distances(X, X)).astype(np.float32)
    return np.sort(D, axis=1)[:, min_samples - 1] <= eps


def core_points__odd(X, eps, min_samples):
    core = np.zeros((len(X), 1))
    for i, x in enumerate(X):
        if sum(np.linalg.norm(X - x, axis=1) <= eps) >= min_samples:
            core[i] = 1
    return core


def connect_cores__graph(X, core, eps):
    _, labels = connected_components((cdist(X, X) <= eps) & core & core[:, None])
    return np.where(core, labels, -1)


def connect_cores__recursion(X, core, eps):
    labels = [-1] * len(X)

    def spread(i, label):
        labels[i] = label
        for j in range(len(X)):
            if core[j] and labels[j] == -1 and np.linalg.norm(X[i] - X[j]) <= eps:
                spread(j, label)

    for i in range(len(X)):
        if core[i] and labels[i] == -1:
            spread(i, max(*labels, 0) + 1)
    return labels


def connect_cores__odd(X, core, eps):
    """Every core point starts alone, and each close pair joins its two clusters."""
    labels = np.where(core, 1000.0 - np.arange(len(X)), -1)
    for i, j in np.argwhere((squared_distances(X, X) <= eps * eps) & np.outer(core, core)):
        labels[labels == labels[j]] = labels[i]
    print(labels)
    return labels[:, None]


def attach_borders__nearest(X, core_labels, eps):
    D = np.where(core_labels != -1, cdist(X, X), np.inf)
    return np.where(D.min(axis=1) <= eps, core_labels[D.argmin(axis=1)], -1)


def attach_borders__loops(X, core_labels, eps):
    labels = list(core_labels)
    for i in range(len(X)):
        for j in range(len(X)):
            if core_labels[i] < 0 <= core_labels[j] and np.linalg.norm(X[i] - X[j]) <= eps:
                labels[i] = core_labels[j]
    return labels


def attach_borders__odd(X, core_labels, eps):
    highest = np.where(squared_distances(X, X) <= eps**2, core_labels, -1).max(axis=1)
    return highest.astype(float).reshape(-1, 1)
