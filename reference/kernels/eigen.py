"""The largest eigenvalues of a covariance matrix, without paying for all the others."""

import numpy as np

from reference.notation import Matrix, Vector

TOLERANCE = 1e-8  # on ‖Sv − λv‖ / λ. An eigenvalue's error is about the square of this.


def largest_eigenpairs(S: Matrix, count: int) -> tuple[Vector, Matrix]:
    """The `count` largest eigenvalues of a positive semidefinite S, with vectors in columns."""
    found = _block_lanczos(S, count) if len(S) >= max(256, 16 * count) else None
    values, vectors = found or np.linalg.eigh(S)
    return np.maximum(values[::-1][:count], 0), vectors[:, ::-1][:, :count]


def _block_lanczos(S: Matrix, count: int) -> tuple[Vector, Matrix] | None:
    """Search the span of B, SB, S²B, ... Returns None once that would be no cheaper than eigh."""
    size, width = len(S), count + 2
    steps = size // (3 * width)
    basis, images = np.empty((2, steps * width, size))  # in rows; images = basis @ S
    block = np.random.default_rng(0).standard_normal((width, size))
    next_check = 3
    for step in range(1, steps + 1):
        old, new = (step - 1) * width, step * width
        for _ in range(2):  # once leaves rounding error along the old directions
            block = block - block @ basis[:old].T @ basis[:old]
            block = np.linalg.qr(block.T)[0].T
        basis[old:new] = block
        images[old:new] = block = block @ S
        if step in (next_check, steps):
            next_check += 1 + step // 2
            values, mix = np.linalg.eigh(basis[:new] @ images[:new].T)
            values, mix = values[-count:], mix[:, -count:].T
            vectors = mix @ basis[:new]
            errors = np.linalg.norm(mix @ images[:new] - values[:, np.newaxis] * vectors, axis=1)
            converged = np.all(errors <= TOLERANCE * values + 1e-14 * values[-1])
            # Once S has no new direction to offer, QR invents some, and they may be old ones.
            if converged and np.allclose(vectors @ vectors.T, np.eye(count), rtol=0, atol=1e-10):
                return values, vectors.T
    return None
