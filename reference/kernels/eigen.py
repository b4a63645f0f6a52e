"""The largest eigenvalues of a covariance matrix, without paying for all the others."""

from collections.abc import Callable

import numpy as np

from reference.notation import Matrix, Vector

TOLERANCE = 1e-7  # on ‖Sv − λv‖ / λ. An eigenvalue's error is about the square of this.


def largest_eigenpairs(S: Matrix, count: int) -> tuple[Vector, Matrix]:
    """The `count` largest eigenvalues of a positive semidefinite S, with vectors in columns."""
    found = (
        _block_lanczos(lambda B: B @ S, len(S), count) if len(S) >= max(256, 16 * count) else None
    )
    return _largest_first(*(found or np.linalg.eigh(S)), count)


def too_large_to_form(size: int, count: int) -> bool:
    """Whether AᵀA, of this size, costs more than the products with A that find its eigenpairs."""
    return size >= max(1000, 100 * (count + 2))


def largest_eigenpairs_of_gram(A: Matrix, count: int) -> tuple[Vector, Matrix]:
    """`largest_eigenpairs` of AᵀA."""
    if not too_large_to_form(A.shape[1], count):
        return largest_eigenpairs(A.T @ A, count)
    found = _block_lanczos(lambda B: (A @ B.T).T @ A, A.shape[1], count)
    return _largest_first(*(found or np.linalg.eigh(A.T @ A)), count)


def _largest_first(values: Vector, vectors: Matrix, count: int) -> tuple[Vector, Matrix]:
    return np.maximum(values[::-1][:count], 0), vectors[:, ::-1][:, :count]


def _block_lanczos(
    times_S: Callable[[Matrix], Matrix], size: int, count: int
) -> tuple[Vector, Matrix] | None:
    """Search the span of B, SB, S²B, ... Returns None once that would be no cheaper than eigh."""
    width = count + 2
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
        images[old:new] = block = times_S(block)
        if step in (next_check, steps):
            next_check += 1 + step // 5
            values, mix = np.linalg.eigh(basis[:new] @ images[:new].T)
            values, mix = values[-count:], mix[:, -count:].T
            vectors = mix @ basis[:new]
            errors = np.linalg.norm(mix @ images[:new] - values[:, np.newaxis] * vectors, axis=1)
            converged = np.all(errors <= TOLERANCE * values + 1e-14 * values[-1])
            # Once S has no new direction to offer, QR invents some, and they may be old ones.
            if converged and np.allclose(vectors @ vectors.T, np.eye(count), rtol=0, atol=1e-10):
                return values, vectors.T
    return None
