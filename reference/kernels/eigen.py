"""The largest eigenvalues of a covariance matrix, without paying for all the others."""

from collections.abc import Callable

import numpy as np

from reference.kernels.blocks import BLOCK_CELLS, squared_norms
from reference.notation import Matrix, Vector

# On ‖Sv − λv‖ / λ, by the precision of the products. An eigenvalue's error is about its square.
TOLERANCE = {np.float64: 1e-7, np.float32: 1e-5}
GRAM_PRICE = 0.04  # AᵀA costs as much as this many products Aᵀ(Av) for each column of A


def largest_eigenpairs(S: Matrix, count: int) -> tuple[Vector, Matrix]:
    """The `count` largest eigenvalues of a positive semidefinite S, with vectors in columns."""
    if len(S) >= 3 * _usual_steps(count) and (found := _lanczos(S.dot, S, count, len(S) // 2)):
        return found
    return _largest_first(*np.linalg.eigh(S.astype(float, copy=False)), count)


def too_large_to_form(size: int, count: int) -> bool:
    """Whether AᵀA, of this size, costs more than the products with A that find its eigenpairs."""
    return GRAM_PRICE * size >= _usual_steps(count)


def largest_eigenpairs_of_gram(A: Matrix, count: int) -> tuple[Vector, Matrix]:
    """`largest_eigenpairs` of AᵀA."""
    size = A.shape[1]
    if too_large_to_form(size, count) and (
        found := _lanczos(lambda v: A @ v @ A, A, count, int(1.5 * GRAM_PRICE * size))
    ):
        return found
    return largest_eigenpairs(A.T @ A, count)


def eigenpairs_by_svd(A: Matrix) -> tuple[Vector, Matrix]:
    """All the eigenpairs of AᵀA. Slow, but the small ones survive, as A is never squared."""
    order = np.argsort(-squared_norms(A.T))  # so that large columns do not swamp the small
    rows = max(BLOCK_CELLS // len(order), 8 * len(order))
    # The triangles of the blocks' QR, stacked, have the same AᵀA.
    triangles = [np.linalg.qr(A[top : top + rows, order], "r") for top in range(0, len(A), rows)]
    triangle = np.linalg.qr(np.vstack(triangles), "r")
    _, singular_values, vectors = np.linalg.svd(triangle, full_matrices=False)
    return singular_values**2, vectors.T[np.argsort(order)]


def _usual_steps(count: int) -> int:
    """What Lanczos takes when the variances fall as real data's do."""
    return 24 + 3 * count


def _largest_first(values: Vector, vectors: Matrix, count: int) -> tuple[Vector, Matrix]:
    return np.maximum(values[::-1][:count], 0), vectors[:, ::-1][:, :count]


def _lanczos(
    times_S: Callable[[Vector], Vector], A: Matrix, count: int, steps: int
) -> tuple[Vector, Matrix] | None:
    """Search the span of u, v, Su, Sv, S²u, ..., for an S as wide and as precise as A.

    Returns None if that takes more steps, or if an eigenvalue is repeated: two starting vectors
    show that it is, but cannot tell how often.
    """
    rng, tolerance = np.random.default_rng(0), TOLERANCE[A.dtype.type]
    basis = np.empty((steps + 2, A.shape[1]))  # orthonormal rows
    H = np.zeros((steps, steps + 2))  # S basis[i] = unit · H[i] @ basis
    for row in range(2):
        _extend(basis, row, rng.normal(size=A.shape[1:]), rng)
    unit, next_check = 0.0, 2 * _usual_steps(count) // 3
    for step in range(1, steps + 1):
        image = times_S(basis[step - 1].astype(A.dtype, copy=False))
        unit = unit or float(np.abs(image).max()) or 1.0  # keeps squares within range
        H[step - 1, : step + 2] = _extend(basis, step + 1, image / unit, rng)
        if step in (next_check, steps):
            next_check += 2 + step // 6
            values, mix = _largest_first(*np.linalg.eigh(H[:step, :step]), count)
            errors = np.linalg.norm(mix.T @ H[:step, step : step + 2], axis=1)
            if np.all(errors <= tolerance * values + 1e-14 * values[0]):
                repeated = np.any(values[1:] >= (1 - 10 * tolerance) * values[:-1])
                return None if repeated else (unit * values, basis[:step].T @ mix)
            if errors[-1] > values[-1] * tolerance ** (step / steps / 1.5):  # far behind schedule
                break
    return None


def _extend(basis: Matrix, row: int, vector: Vector, rng: np.random.Generator) -> Vector:
    """Make basis[row] the part of the vector that is new. Returns the vector's coordinates."""
    old, coordinates = basis[:row], np.zeros(row + 1)
    coordinates[:row] = old @ vector
    once = vector - coordinates[:row] @ old
    twice = once - (old @ once) @ old  # once leaves rounding error along the old directions
    if (square := twice @ twice) > once @ once / 4:
        coordinates[row] = square**0.5
        basis[row] = twice / coordinates[row]
    else:  # nothing is new
        _extend(basis, row, rng.standard_normal(len(vector)), rng)
    return coordinates
