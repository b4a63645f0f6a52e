"""Simulated shops. Students never get this file.

Segments are laid out in a plane, which three of the columns measure from three directions. The
layouts are fixed but for their orientation, so that one class's shops are as hard as another's.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args
from reference.notation import Labels, Matrix

from .recording import recorded

CUSTOMERS, OUTLIERS = 480, 12
MISSING = 0.02  # of the cells
MEASURING_ERROR = 0.03  # as a share of the plane's spread

Layout = Callable[[Generator, Labels, int], Matrix]


def round_groups(rng: Generator, segment: Labels, k: int) -> Matrix:
    """On a ring, so near that neighbours touch: a method that follows density joins them."""
    angles, radius = 2 * np.pi * segment / k, 2.0 / np.sin(np.pi / k)
    return radius * _direction(angles) + rng.normal(size=(len(segment), 2))


def long_groups(rng: Generator, segment: Labels, k: int) -> Matrix:
    """Side by side, so that k-means cuts across them."""
    centres = np.column_stack([2.0 * (segment % 2), 4.8 * segment])
    return centres + rng.normal(size=(len(segment), 2)) * [1.5 * k, 1]


def curved_groups(rng: Generator, segment: Labels, k: int) -> Matrix:
    """Arms that wind round each other, and that no ellipse fits."""
    along = rng.uniform(size=len(segment)) ** 0.75
    angles = 2 * np.pi * segment / k + along * 2.6 * np.pi / k
    radii = 0.7 + 1.9 * along
    return radii[:, np.newaxis] * _direction(angles) + rng.normal(0, 0.09, (len(segment), 2))


def shop(rng: Generator, layout: Layout, k: int) -> Args:
    """X, and then each customer's segment, which is -1 for an outlier."""
    weights = rng.permutation(np.linspace(1, 1.8, k))
    segment = np.searchsorted(weights.cumsum() / weights.sum(), np.arange(CUSTOMERS) / CUSTOMERS)
    plane = layout(rng, segment, k)
    plane = (plane - plane.mean(axis=0)) / np.sqrt(plane.var(axis=0).mean())
    strays = rng.permutation(CUSTOMERS)[:OUTLIERS]
    segment[strays] = -1
    plane[strays] = rng.uniform(3, 6, (OUTLIERS, 1)) * _direction(rng.uniform(0, 7, OUTLIERS))

    views = _direction(rng.uniform(0, np.pi) + np.arange(3) * np.pi / 3)
    telling = plane @ views.T + rng.normal(0, MEASURING_ERROR, (CUSTOMERS, 3))
    useless = [draw(size=CUSTOMERS) for draw in (rng.normal, rng.uniform, rng.exponential)]
    X = np.column_stack([telling, *useless])
    X += rng.uniform(0, 8, X.shape[1])
    X[rng.uniform(size=X.shape) < MISSING] = np.nan
    order = rng.permutation(CUSTOMERS)
    return recorded(rng, X)[order], segment[order]


def _direction(angles: np.ndarray) -> Matrix:
    return np.column_stack([np.cos(angles), np.sin(angles)])
