"""One ridge regression for each row of a sparse table: the half-step of alternating least squares.

Rows with about as many ratings are padded to one length, so a batch of them is one gather, one
stacked product and one stacked solve.
"""

from dataclasses import dataclass

import numpy as np

from reference.notation import Array, Indices, Matrix, Vector

BATCH_CELLS = 2**17
MAX_PADDING = 1.3  # the longest row of a batch over its shortest
DROWNS = 1e6  # a squared feature over the penalty


@dataclass(frozen=True)
class Batch:
    rows: Indices
    columns: Matrix  # of each row's ratings; −1 is padding
    values: Matrix  # 0 in the padding


def make_batches(starts: Indices, columns: Indices, values: Vector, width: int) -> list[Batch]:
    """Group the non-empty rows of a CSR table, for regressions on `width` features."""
    lengths = np.diff(starts)
    order = np.argsort(lengths)
    ascending = lengths[order]
    batches, first = [], int(ascending.searchsorted(1))
    while first < len(order):
        longest = int(ascending[first] * MAX_PADDING) + 1
        room = max(1, BATCH_CELLS // (width * max(longest, width)))
        last = min(first + room, int(ascending.searchsorted(longest, side="right")))
        rows, slots = order[first:last], np.arange(ascending[last - 1])
        cells = starts[rows, np.newaxis] + slots
        real = slots < lengths[rows, np.newaxis]
        padded_columns = np.where(real, columns.take(cells, mode="clip"), np.intp(-1))
        batches.append(Batch(rows, padded_columns, values.take(cells, mode="clip") * real))
        first = last
    return batches


def solve_rows(
    batches: list[Batch], count: int, features: Matrix, offsets: Vector, penalties: Vector
) -> tuple[Matrix, float]:
    """For each of `count` rows, the w = [offset, weights] that minimises

    ½ Σ over its ratings of (w · [1, features[c]] + offsets[c] − value)²  +  ½ Σₗ penalties[l] wₗ²

    where c is the rating's column. Also returns the sum of those minima. An empty row gets zeros.
    """
    width = len(penalties)
    table = np.zeros((len(features) + 1, width + 1))  # the last row is what padding picks
    table[:-1, 0], table[:-1, 1:-1], table[:-1, -1] = 1, features, -offsets
    weights, cost = np.zeros((count, width)), 0.0
    # In AᵀA, the rounding error of far larger features would drown the penalty.
    drowned = np.abs(features).max() ** 2 > DROWNS * penalties.max()
    for batch in batches:
        system = table.take(batch.columns, axis=0)
        system[:, :, -1] += batch.values  # now [A, b]
        weights[batch.rows], squares = (_by_qr if drowned else _by_products)(system, penalties)
        cost += squares / 2
    return weights, cost


def _by_products(system: Array, penalties: Vector) -> tuple[Matrix, float]:
    products = system.transpose(0, 2, 1) @ system  # AᵀA, Aᵀb and bᵀb
    targets = products[:, :-1, -1:]
    solved = np.linalg.solve(products[:, :-1, :-1] + np.diag(penalties), targets)
    return solved[:, :, 0], products[:, -1, -1].sum() - np.vdot(solved, targets)


def _by_qr(system: Array, penalties: Vector) -> tuple[Matrix, float]:
    ridge = np.diag(np.sqrt(np.append(penalties, 0)))[np.newaxis].repeat(len(system), axis=0)
    R = np.asarray(np.linalg.qr(np.concatenate([system, ridge], axis=1), mode="r"))
    return np.linalg.solve(R[:, :-1, :-1], R[:, :-1, -1:])[:, :, 0], np.sum(R[:, -1, -1] ** 2)
