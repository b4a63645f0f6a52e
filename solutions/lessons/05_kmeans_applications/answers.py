"""Right answers to lesson 05, and the mutants of its model answers that are right too."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from reference.basics import squared_distances

HARMLESS = {
    "quantize": {
        "pixels = image.reshape(-2, image.shape[-1])": "NumPy works out any negative length",
    }
}


def quantize__loops(image, palette):
    result = np.zeros_like(image)
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            pixel = image[row, column].astype(float)
            result[row, column] = min(palette, key=lambda colour: np.linalg.norm(pixel - colour))
    return result


def quantize__broadcast_integers(image, palette):
    return palette[((image[:, :, None].astype(int) - palette) ** 2).sum(-1).argmin(-1)]


def quantize__tree(image, palette):
    return palette[KDTree(palette).query(image)[1]].tolist()


def quantize__odd(image, palette):
    print("painting", image.shape)
    pixels, colours = image.astype(np.float32) / 255, palette.astype(np.float32) / 255
    return palette.astype(float)[np.argmax(2 * pixels @ colours.T - (colours**2).sum(1), axis=2)]


def representatives__loops(X, centroids):
    return [min(range(len(X)), key=lambda i: np.linalg.norm(X[i] - c)) for c in centroids]


def representatives__sorting(X, centroids):
    return np.argsort(cdist(centroids, X))[:, 0]


def representatives__odd(X, centroids):
    distances = np.matrix(squared_distances(centroids, X), dtype=np.float32)
    return distances.argmin(axis=1).astype(float)


def propagate_labels__loops(X, centroids, centroid_labels):
    labels = np.zeros(len(X))
    for i, x in enumerate(X):
        best = np.inf
        for centroid, label in zip(centroids, centroid_labels):
            if np.linalg.norm(x - centroid) <= best:
                labels[i], best = label, np.linalg.norm(x - centroid)
    return labels


def propagate_labels__masks(X, centroids, centroid_labels):
    clusters, labels = cdist(X, centroids).argmin(1), np.empty(len(X), dtype=int)
    for j, label in enumerate(centroid_labels):
        labels[clusters == j] = label
    return labels.tolist()


def propagate_labels__odd(X, centroids, centroid_labels):
    X, centroids = X.astype(np.float32), centroids.astype(np.float32)
    nearest = np.argmax(2 * X @ centroids.T - (centroids**2).sum(1), axis=1)
    return (np.eye(len(centroids))[nearest] @ centroid_labels)[:, None]
