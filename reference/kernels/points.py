"""Examples made ready for k-means, whose rounded squared distances are one float32 product."""

from dataclasses import dataclass

import numpy as np

from reference.kernels.blocks import (
    BLOCK_CELLS,
    LONG_ROWS,
    pick,
    row_blocks,
    sample,
    squared_norms,
    thin_product,
    typical_row,
)
from reference.notation import Array, Indices, Matrix, Vector

FLOAT32_TINY = 1e-30  # squares below this may have underflowed
FLOAT32_SAFE = 1e-10, 1e20  # squared sizes that need no change of unit
LIKE_LENGTHS = 100  # the largest squared length, over the median
CACHED_CELLS = 2**20


@dataclass(frozen=True)
class Points:
    """Examples, and their float32 form for the product."""

    X: Matrix
    origin: Vector
    shifted: Matrix  # X − origin: X itself, if that lies around 0
    sum_of_squares: float  # of shifted
    has_outliers: bool  # so large that a sum which they enter loses the other rows' digits
    precision: type[np.floating]  # in which a block of rows is added up
    unit: float
    screen: Matrix  # rows of z = (x − origin) / unit, followed by [1, ‖z‖²] unless they are long
    norms: Vector  # ‖z‖²
    rounding: float
    noise: Vector  # a screened d² is off by less than the example's noise + rounding · d²

    def weights(self, centroids: Array) -> Matrix:
        """Rows of [−2c, ‖c‖², 1], whose product with [z, 1, ‖z‖²] is a squared distance."""
        scaled = (centroids - self.origin).reshape(-1, len(self.origin))
        if self.unit != 1:
            scaled /= self.unit
        weights = np.empty((len(scaled), len(self.origin) + 2), dtype=np.float32)
        weights[:, -2], weights[:, -1] = np.vecdot(scaled, scaled), 1
        np.multiply(scaled, -2, out=weights[:, :-2])
        return weights

    def screened(
        self, weights: Matrix, rows: Indices | None = None, block: slice = slice(None)
    ) -> Matrix:
        """The rounded squared distances: (centroids, examples)."""
        screen = pick(self.screen, rows, block)
        if screen.shape[1] == weights.shape[1]:
            return thin_product(weights, screen.T)
        # For a few centroids, BLAS is up to twice as fast with the examples on the left.
        is_thin, directions = 2 * len(weights) < screen.shape[1], weights[:, :-2]
        products = (screen @ directions.T).T if is_thin else directions @ screen.T
        squared = np.add(products, pick(self.norms, rows, block), order="C")
        squared += weights[:, -2:-1]
        return squared


def prepare(X: Matrix, centroids: Matrix | None = None) -> Points:
    """Bring X into float32's range, leaving room for any centroids that may lie outside it."""
    n = X.shape[1]
    origin, shifted = typical_row(X), X
    if origin @ origin > 4 * _middle(squared_norms(sample(X) - origin)):
        shifted = X - origin
    else:
        origin = np.zeros(n)
    precision, norms = _precision_and_norms(shifted)
    largest = max(norms.max(), 1e-30 * (origin @ origin))  # a mean may be off by a rounding
    if centroids is not None:
        largest = max(largest, squared_norms(centroids - origin).max())
    unit = 1.0 if largest == 0 or FLOAT32_SAFE[0] < largest < FLOAT32_SAFE[1] else largest**0.5
    has_outliers = norms.max() / 1e8 > _middle(sample(norms[norms > 0]))
    total, norms = norms.sum(), (norms / unit**2).astype(np.float32)
    screen = _screen(shifted if unit == 1 else np.divide(shifted, unit, dtype=float), norms)
    rounding = (n**0.5 + 2) * 2.0**-22
    noise = 4 * rounding * norms + FLOAT32_TINY
    return Points(
        X, origin, shifted, total, has_outliers, precision, unit, screen, norms, rounding, noise
    )


def _precision_and_norms(X: Matrix) -> tuple[type[np.floating], Vector]:
    """Wide float32 rows of like lengths are added up as they are. Widening them costs as much."""
    if X.dtype == np.float32 and X.shape[1] >= LONG_ROWS and X.size >= BLOCK_CELLS:
        norms = squared_norms(X).astype(float)
        if norms.max() < LIKE_LENGTHS * _middle(sample(norms)):
            return np.float32, norms
    blocks = (X[block].astype(float, copy=False) for block in row_blocks(*X.shape))
    return np.float64, np.concatenate([squared_norms(block) for block in blocks])


def _screen(Z: Matrix, norms: Vector) -> Matrix:
    m, n = Z.shape
    if n >= LONG_ROWS:  # adding the norms afterwards costs little, and float32 data needs no copy
        return Z.astype(np.float32, copy=False)
    # Storing by columns speeds up the product, but scatters each row: that pays within the cache.
    screen = np.empty((m, n + 2), dtype=np.float32, order="F" if Z.size <= CACHED_CELLS else "C")
    screen[:, :n], screen[:, n], screen[:, n + 1] = Z, 1, norms
    return screen


def _middle(values: Vector) -> float:
    """The median, at a fraction of the cost of np.median. 0 if there are no values."""
    return sorted(values.tolist())[len(values) // 2] if len(values) else 0
