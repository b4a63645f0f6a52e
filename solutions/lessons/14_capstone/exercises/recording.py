"""What both simulators do last: hide the tidy numbers behind units and a column order."""

import numpy as np
from numpy.random import Generator

from reference.notation import Matrix

BITS = 11  # about three and a half digits, which also keeps the practice sets small when zipped


def recorded(rng: Generator, X: Matrix) -> Matrix:
    """The columns shuffled, each in a unit of its own, to an instrument's precision."""
    units = 10 ** rng.uniform(-1, 2, X.shape[1])
    fractions, exponents = np.frexp(rng.permutation(X * units, axis=1))
    return np.ldexp(np.round(fractions * 2**BITS), exponents - BITS)
