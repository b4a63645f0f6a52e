"""Right answers to lesson 01, and the mutants of its model answers that are right too."""

import random

import numpy as np
from scipy.spatial.distance import cdist

from reference.kmeans import assign_clusters, update_centroids

HARMLESS = {}


def assign_clusters__loops(X, centroids):
    labels = np.zeros(len(X))
    for i, x in enumerate(X):
        best = float("inf")
        for j, centroid in enumerate(centroids):
            if np.linalg.norm(x - centroid) <= best:
                labels[i], best = j, np.linalg.norm(x - centroid)
    return labels


def assign_clusters__scipy(X, centroids):
    return cdist(X, centroids).argmin(1).tolist()


def assign_clusters__odd(X, centroids):
    X, centroids = X.astype(np.float32), centroids.astype(np.float32)
    return np.argmax(2 * X @ centroids.T - (centroids**2).sum(1), axis=1)


def update_centroids__loops(X, labels, centroids):
    groups = [[x for x, label in zip(X, labels) if label == j] for j in range(len(centroids))]
    return [sum(group) / len(group) if group else old for group, old in zip(groups, centroids)]


def update_centroids__one_hot(X, labels, centroids):
    member = np.eye(len(centroids))[labels]
    counts = member.sum(0)[:, None]
    return np.where(counts > 0, member.T @ X / (counts + 1e-8), centroids)


def update_centroids__odd(X, labels, centroids):
    means = np.array([X[labels == j].mean(axis=0) for j in range(len(centroids))])
    return np.where(np.isnan(means), centroids, means).astype(np.float32)


def init_centroids__global_generator(X, k, rng):
    return X[np.random.permutation(len(X))[:k]]


def init_centroids__random_keys(X, k, rng):
    return X[np.sort(np.argsort(rng.random(len(X)))[:k])].astype(np.float32)


def init_centroids__odd(X, k, rng):
    return random.sample(X.tolist(), k)


def run_kmeans__no_early_stop(X, centroids, max_iter=100):
    for _ in range(max_iter):
        centroids = update_centroids(X, assign_clusters(X, centroids), centroids)
    return centroids, assign_clusters(X, centroids)


def run_kmeans__until_labels_settle(X, centroids, max_iter=100):
    labels, previous, done = assign_clusters(X, centroids), None, 0
    while done < max_iter and not np.array_equal(labels, previous):
        centroids = update_centroids(X, labels, centroids)
        previous, labels, done = labels, assign_clusters(X, centroids), done + 1
    return centroids, labels


def run_kmeans__odd(X, centroids, max_iter=100):
    for step in range(max_iter):
        print("iteration", step)
        old = np.array(centroids, dtype=float)
        centroids = update_centroids(X, assign_clusters(X, old), old)
        if np.allclose(old, centroids, atol=1e-4):
            break
    return [centroids.tolist(), assign_clusters(X, centroids).astype(float).reshape(-1, 1)]
