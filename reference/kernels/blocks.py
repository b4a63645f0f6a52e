"""Work on a few rows at a time, so that temporaries stay in the cache and memory stays linear."""

from collections.abc import Iterator

import numpy as np

from reference.notation import Indices, Matrix, Vector

BLOCK_CELLS = 2**16
MIN_BLOCK_ROWS = 128  # fewer rows make a matrix product inefficient
SERIAL_PRODUCT = 500_000  # OpenBLAS does fewer multiplications than this on one thread
MIN_PIECE = 48
LONG_ROWS = 96  # from this length, a row is best left to BLAS as it is


def row_blocks(rows: int, width: int) -> list[slice]:
    """Slices that cover range(rows), for temporaries of `width` numbers a row."""
    size = max(MIN_BLOCK_ROWS, BLOCK_CELLS // width)
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def centred_blocks(X: Matrix, origin: Vector, rows: int = 0) -> Iterator[tuple[slice, Matrix]]:
    """Each block of rows, and X[block] − origin, to be read only, and only until the next block."""
    rows = min(len(X), rows or BLOCK_CELLS // min(4 * X.shape[1], 128))
    blocks = [slice(start, start + rows) for start in range(0, len(X), rows)]
    if not origin.any():
        yield from ((block, X[block]) for block in blocks)
        return
    # Broadcasting over short rows is several times slower than subtracting equal shapes.
    origins = origin[np.newaxis].repeat(rows if X.shape[1] < LONG_ROWS else 1, axis=0)
    buffer = np.empty((rows, X.shape[1]), origin.dtype)
    for block in blocks:
        size = len(X[block])
        yield block, np.subtract(X[block], origins[:size], out=buffer[:size])


def pick(X: Matrix, rows: Indices | None, block: slice) -> Matrix:
    """One block of the given rows of X. None means every row, and saves the copy."""
    if rows is None:
        return X[block]
    # Left to itself, `take` first copies the whole of an array that is stored by columns.
    return X.T.take(rows[block], axis=1).T if X.flags.fnc else X.take(rows[block], axis=0)


def thin_product(A: Matrix, B: Matrix) -> Matrix:
    """A @ B, cut along its longer side into pieces too small for BLAS to share between threads.

    A thin product gains little from threads, and on a busy machine each one waits milliseconds
    for a free core. A product that would not cut into efficient pieces is left whole.
    """
    (rows, inner), columns = A.shape, B.shape[1]
    if rows * inner * columns <= SERIAL_PRODUCT or inner >= LONG_ROWS:
        return A @ B
    longest = max(rows, columns)
    size = SERIAL_PRODUCT * longest // (rows * inner * columns)
    if size < MIN_PIECE:
        return A @ B
    pieces = [slice(start, start + size) for start in range(0, longest, size)]
    product = np.empty((rows, columns), dtype=A.dtype)
    for piece in pieces:
        if longest == columns:
            np.matmul(A, B[:, piece], out=product[:, piece])
        else:
            np.matmul(A[piece], B, out=product[piece])
    return product


def squared_norms(X: Matrix) -> Vector:
    long_rows = X.shape[1] >= LONG_ROWS and X.strides[1] == X.itemsize
    return np.vecdot(X, X) if long_rows else np.einsum("ij,ij->i", X, X)


def sample(X: Matrix) -> Matrix:
    """At most 32 evenly spaced rows."""
    return X[:: 1 + len(X) // 32]


def typical_row(X: Matrix) -> Vector:
    """Each column's median in a sample: an origin inside the data, which no outlier drags away.

    Its entries are values of X, so subtracting it keeps whole numbers whole, and turns a constant
    column into exact zeros.
    """
    ordered = np.sort(sample(X), axis=0)
    return ordered[len(ordered) // 2].astype(float)


def paired_products(A: Matrix, a_rows: Indices, B: Matrix, b_rows: Indices) -> Vector:
    """A[a_rows[i]] · B[b_rows[i]] for each i: chosen cells of A Bᵀ, without the rest."""
    products = np.empty(len(a_rows))
    for block in row_blocks(len(a_rows), A.shape[1]):
        products[block] = np.einsum("ij,ij->i", pick(A, a_rows, block), pick(B, b_rows, block))
    return products
