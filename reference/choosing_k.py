"""Lesson 03: the elbow and the silhouette."""

import numpy as np

from reference.basics import squared_distances
from reference.notation import Labels, Matrix, Vector


def elbow(ks: Vector, distortions: Vector) -> int:
    """The k whose distortion lies farthest below the line between the curve's two ends.

    gap(k) = (the line's height at k) − (the distortion at k)

    ks holds three or more increasing whole numbers, which need not start at 1 or be evenly
    spaced, and distortions holds one value for each. A point above the line has a negative gap.
    Returns a value of ks, not its position. A tie may go either way.
    """
    line = np.interp(ks, [ks[0], ks[-1]], [distortions[0], distortions[-1]])  # its height at each k
    return int(ks[np.argmax(line - distortions)])


def silhouette_samples(X: Matrix, labels: Labels) -> Vector:
    """The silhouette coefficient of each example, between −1 and 1.

    s = (b − a) / max(a, b)

    a is the example's mean distance to the other examples of its cluster. b is its mean distance
    to the examples of another cluster, for the cluster that makes this least. Distances are
    Euclidean, not squared.

    X is (m, n), and labels and the result are (m,). There are two clusters or more, a label may
    be unused, and rows may repeat. An example alone in its cluster scores 0, and so does one with
    a = b = 0.
    """
    clusters = {label: labels == label for label in np.unique(labels)}
    scores = np.zeros(len(X))
    for i, own in enumerate(labels):
        companions = clusters[own].sum() - 1
        if companions == 0:
            continue
        distances = np.sqrt(squared_distances(X[[i]], X)[0])
        a = distances[clusters[own]].sum() / companions  # its distance to itself adds 0
        b = min(distances[members].mean() for label, members in clusters.items() if label != own)
        if max(a, b) > 0:
            scores[i] = (b - a) / max(a, b)
    return scores


def best_k_by_silhouette(X: Matrix, labelings: dict[int, Labels]) -> int:
    """The k whose clustering has the highest mean silhouette coefficient.

    X is (m, n), and labelings maps each k, in any order, to labels shaped (m,). The mean is over
    all m examples, and may be negative. Returns a key of labelings. A tie may go either way.
    """
    scores = {k: silhouette_samples(X, labels).mean() for k, labels in labelings.items()}
    return max(scores, key=lambda k: scores[k])
