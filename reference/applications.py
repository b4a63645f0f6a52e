"""Lesson 05: what a set of centroids is good for."""

import numpy as np

from reference.basics import squared_distances
from reference.notation import Array, Indices, Labels, Matrix


def quantize(image: Array, palette: Matrix) -> Array:
    """Replace each pixel by the nearest colour of the palette, by Euclidean distance.

    image is (height, width, 3), palette is (k, 3), and the result is shaped as image. All three
    are uint8, whose arithmetic wraps around: 1 − 2 is 255. A tie may go either way.
    Leave the arguments unchanged.
    """
    pixels = image.reshape(-1, image.shape[-1])
    nearest = np.argmin(squared_distances(pixels, palette), axis=1)
    return palette[nearest].reshape(image.shape)


def representatives(X: Matrix, centroids: Matrix) -> Indices:
    """The index of the nearest example, for each centroid.

    result[j] = the i that minimises ‖X[i] − centroids[j]‖²

    X is (m, n), centroids is (k, n), and the result is (k,). Every example counts, whichever
    cluster it is in, so two centroids may share one. A tie may go either way.
    """
    return np.argmin(squared_distances(X, centroids), axis=0)


def propagate_labels(X: Matrix, centroids: Matrix, centroid_labels: Labels) -> Labels:
    """Give each example the class label of its nearest centroid.

    X is (m, n), centroids is (k, n), centroid_labels is (k,), and the result is (m,). Class
    labels are any whole numbers, even large or negative, and several centroids may have the same
    one. A tie may go either way.
    """
    nearest = np.argmin(squared_distances(X, centroids), axis=1)
    return centroid_labels[nearest]
