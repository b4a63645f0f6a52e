"""A Gaussian that is factorised once, so that a log density costs one product."""

from dataclasses import dataclass

import numpy as np

from reference.kernels.blocks import centred_blocks, thin_product
from reference.notation import Array, Matrix, Vector


@dataclass(frozen=True)
class Gaussian:
    mean: Vector
    whitener: Array  # W, with W Wᵀ = Σ⁻¹; for a diagonal Σ, only the diagonal
    log_det: float  # of Σ

    def log_density(self, X: Matrix) -> Vector:
        m, n = X.shape
        whiten = thin_product if self.whitener.ndim == 2 else np.multiply
        result, halves = np.empty(m), np.full(n, -0.5)
        for block, centred in centred_blocks(X, self.mean):
            white = whiten(centred, self.whitener)
            np.matmul(np.square(white, out=white), halves, out=result[block])
        result -= (n * np.log(2 * np.pi) + self.log_det) / 2
        return result
