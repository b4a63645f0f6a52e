"""Ways of measuring nearness, right and wrong, that all three entries use."""

import numpy as np

from reference.notation import Matrix


def clear_winners(distances: Matrix) -> bool:
    """Whether each row's least entry is well below its next, so that rounding decides nothing."""
    nearest, second = np.sort(distances, axis=1)[:, :2].T
    return bool((second > 1.01 * nearest + 0.01).all())


def walks(A: Matrix, B: Matrix) -> Matrix:
    """The distances along the axes, which are not the straight-line ones."""
    return np.abs(A[:, None].astype(float) - B).sum(axis=2)
