"""Ingredients of the inputs that several lessons draw."""

import numpy as np
from numpy.random import Generator

from coursekit.checking.expectations import OneOf


def size(rng: Generator, low: int, high: int) -> int:
    """A whole number from low to high, both included."""
    return int(rng.integers(low, high + 1))


def cloud(rng: Generator, m: int, n: int) -> np.ndarray:
    """Points off the origin, whose features differ in both mean and spread."""
    means = rng.permutation(np.linspace(2, 9, n)) * rng.choice([-1, 1], n)
    spreads = rng.permutation(np.linspace(1.5, 4, n))
    return np.round(means + spreads * rng.standard_normal((m, n)), 2)


def uneven_labels(rng: Generator, k: int) -> np.ndarray:
    """Shuffled labels for k clusters, each with two or more members and no two the same size."""
    sizes = rng.choice(np.arange(2, k + 5), k, replace=False)
    return rng.permutation(np.repeat(np.arange(k), sizes))


def least(result: np.ndarray, costs: np.ndarray) -> OneOf:
    """Expect the index of the least cost along the last axis, with ties going either way."""
    return OneOf(result, costs <= costs.min(axis=-1, keepdims=True) * (1 + 1e-4) + 1e-9)
