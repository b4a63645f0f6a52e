"""A Gaussian that is factorised once, so that a log density costs one product."""

from dataclasses import dataclass

import numpy as np

from reference.kernels.blocks import row_blocks, squared_norms
from reference.notation import Array, Matrix, Vector


@dataclass(frozen=True)
class Gaussian:
    mean: Vector
    whitener: Array  # W, with W Wᵀ = Σ⁻¹; for a diagonal Σ, only the diagonal
    log_det: float  # of Σ

    def log_density(self, X: Matrix) -> Vector:
        m, n = X.shape
        whiten = np.matmul if self.whitener.ndim == 2 else np.multiply
        result = np.empty(m)
        for block in row_blocks(m, n):
            result[block] = squared_norms(whiten(X[block] - self.mean, self.whitener))
        result += n * np.log(2 * np.pi) + self.log_det
        result *= -0.5
        return result
