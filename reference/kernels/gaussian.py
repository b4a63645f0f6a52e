"""A Gaussian that is factorised once, so that a log density costs one product."""

from dataclasses import dataclass

import numpy as np

from reference.kernels.blocks import centred_blocks, thin_product
from reference.notation import Array, Matrix, Vector

PANEL = 48  # columns of a large triangle that are multiplied together


@dataclass(frozen=True)
class Gaussian:
    mean: Vector
    whitener: Array  # W, with W Wᵀ = Σ⁻¹; for a diagonal Σ, only the diagonal
    log_det: float  # of Σ
    triangular: bool = False  # whether W is 0 below its diagonal

    def log_density(self, X: Matrix) -> Vector:
        m, n = X.shape
        result, halves = np.empty(m), np.full(n, -0.5)
        for block, centred in centred_blocks(X, self.mean):
            white = self._whiten(centred)
            np.matmul(np.square(white, out=white), halves, out=result[block])
        result -= (n * np.log(2 * np.pi) + self.log_det) / 2
        return result

    def _whiten(self, centred: Matrix) -> Matrix:
        W = self.whitener
        if W.ndim == 1:
            return centred * W
        if len(W) < 2 * PANEL or not self.triangular:
            return thin_product(centred, W)
        white = np.empty(centred.shape)
        for first in range(0, len(W), PANEL):  # skips most of the zeros
            last = first + PANEL
            np.matmul(centred[:, :last], W[:last, first:last], out=white[:, first:last])
        return white
