"""Each cluster's sum and count, from which its mean and the inertia follow without the data.

Sums are (runs, k, n), taken from the points' origin, and counts are (runs, k).
"""

import numpy as np

from reference.kernels.blocks import pick, row_blocks
from reference.kernels.points import Points
from reference.notation import Array, Indices, Labels, Matrix, Vector

DENSE_PRODUCT = 1_000_000  # up to this many multiplications, a sparse matrix is not worth making
LEAVE_AND_JOIN = np.array([-1.0, 1.0])


def cluster_totals(
    points: Points, k: int, labels: Labels, rows: Indices | None = None
) -> tuple[Array, Matrix]:
    """The sums and the counts of all the examples, or of the given rows."""
    runs = len(labels)
    clusters = labels.T + k * np.arange(runs)
    sums, counts = _signed_totals(points, rows, clusters, np.ones(runs), runs * k)
    return sums.reshape(runs, k, -1).astype(float), counts.reshape(runs, k).astype(float)


def transfer(points: Points, sums: Array, counts: Matrix, rows: Indices, moves: Matrix) -> None:
    """Move X[rows[i]] from cluster moves[i, 0] to moves[i, 1], counted as run · k + label."""
    more_sums, more_counts = _signed_totals(points, rows, moves, LEAVE_AND_JOIN, counts.size)
    sums += more_sums.reshape(sums.shape)
    counts += more_counts.reshape(counts.shape)


def means(points: Points, sums: Array, counts: Matrix, centroids: Array) -> Array:
    """Each cluster's mean, or its old centroid if it is empty."""
    counts = counts[:, :, np.newaxis]
    if points.shifted is not points.X:
        # Dividing last makes the mean of whole numbers exact, so ties break as in `run_kmeans`.
        sums = sums + counts * points.origin
    if np.count_nonzero(counts) == counts.size:
        return sums / counts
    return np.divide(sums, counts, out=centroids.copy(), where=counts > 0)


def inertias(points: Points, sums: Array, counts: Matrix, centroids: Array) -> Vector:
    """Σ ‖x − c‖² = Σ ‖x‖² − Σⱼ cⱼ · (2 sumⱼ − countⱼ cⱼ), for each run. The terms may cancel."""
    shifted = centroids - points.origin
    pulls = 2 * np.vecdot(shifted, sums) - counts * np.vecdot(shifted, shifted)
    return points.sum_of_squares - pulls.sum(axis=1)


def _signed_totals(
    points: Points, rows: Indices | None, clusters: Matrix, signs: Vector, size: int
) -> tuple[Matrix, Vector]:
    """Add each example i, times signs[j], to cluster clusters[i, j], as one product a block."""
    count, n = len(clusters), points.X.shape[1]
    if count * size * (n + 16) <= DENSE_PRODUCT:
        members = np.zeros((size, count), points.precision)
        members[clusters, np.arange(count)[:, np.newaxis]] = signs
        return members @ pick(points.shifted, rows, slice(None)), members.sum(axis=1)

    from scipy import sparse  # here, because it takes longer to import than all the rest

    sums, counts = np.zeros((size, n)), np.zeros(size)
    for block in row_blocks(count, 1 + n // 4):
        cells, examples = clusters[block].ravel(), pick(points.shifted, rows, block)
        values = signs[np.newaxis].astype(points.precision).repeat(len(examples), axis=0).ravel()
        starts = np.arange(0, len(cells) + 1, len(signs))
        sums += sparse.csc_array((values, cells, starts), (size, len(examples))) @ examples
        counts += np.bincount(cells, values, size)
    return sums, counts
