"""Work on a few rows at a time, so that temporaries stay in the cache and memory stays linear."""

from collections.abc import Iterator

import numpy as np

from reference.notation import Indices, Matrix, Vector

BLOCK_CELLS = 2**16
MIN_BLOCK_ROWS = 128  # fewer rows make a matrix product inefficient


def row_blocks(rows: int, width: int) -> list[slice]:
    """Slices that cover range(rows), for temporaries of `width` numbers a row."""
    size = max(MIN_BLOCK_ROWS, BLOCK_CELLS // width)
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def centred_blocks(X: Matrix, origin: Vector) -> Iterator[tuple[slice, Matrix]]:
    """Each block of rows, and X[block] − origin in a buffer that the next block overwrites."""
    blocks = row_blocks(len(X), min(4 * X.shape[1], 128))
    # Broadcasting over short rows is several times slower than subtracting equal shapes.
    origins = origin[np.newaxis].repeat(blocks[0].stop, axis=0)
    buffer = np.empty_like(origins)
    for block in blocks:
        rows = block.stop - block.start
        yield block, np.subtract(X[block], origins[:rows], out=buffer[:rows])


def pick(X: Matrix, rows: Indices | None, block: slice) -> Matrix:
    """One block of the given rows of X. None means every row, and saves the copy."""
    return X[block] if rows is None else X.take(rows[block], axis=0)


def squared_norms(X: Matrix) -> Vector:
    return np.einsum("ij,ij->i", X, X)


def typical_row(X: Matrix) -> Vector:
    """Each column's median in a sample: an origin inside the data, which no outlier drags away.

    Its entries are values of X, so subtracting it keeps whole numbers whole, and turns a constant
    column into exact zeros.
    """
    sample = np.sort(X[:: 1 + len(X) // 32], axis=0)
    return sample[len(sample) // 2]


def paired_products(A: Matrix, a_rows: Indices, B: Matrix, b_rows: Indices) -> Vector:
    """A[a_rows[i]] · B[b_rows[i]] for each i: chosen cells of A Bᵀ, without the rest."""
    products = np.empty(len(a_rows))
    for block in row_blocks(len(a_rows), A.shape[1]):
        products[block] = np.einsum("ij,ij->i", pick(A, a_rows, block), pick(B, b_rows, block))
    return products
