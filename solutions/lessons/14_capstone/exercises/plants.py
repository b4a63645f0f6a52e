"""Simulated plants. Students never get this file.

What makes a plant hard is fixed, and only its orientation is drawn, so that one class's plants
are as hard as another's.
"""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args
from reference.notation import Array, Labels, Matrix

from .recording import recorded

SENSORS, SKEWED = 8, 4
ROWS = (800, 200, 1000)  # training, validation and test
FAULTY = (0.02, 0.09, 0.09)
SPREADS = np.array([1.6, 1.2, 0.8, 0.3, 0.25, 0.2, 0.15, 0.15])  # along a mode's own axes
MODE_RADIUS = 4.0
DRIFT = 1.8
SKEW = 1.5  # the standard deviation of a skewed sensor's log


def plant(rng: Generator, modes: int) -> Args:
    """X_train, X_val, y_val and X_test, and then the test rows' truth."""
    centres = MODE_RADIUS * _rotation(rng)[:modes]
    shapes = np.array([SPREADS[:, np.newaxis] * _rotation(rng) for _ in range(modes)])
    sets = [_states(rng, centres, shapes, rows, share) for rows, share in zip(ROWS, FAULTY)]
    readings = recorded(rng, _readings(rng, np.vstack([states for states, _ in sets])))
    X_train, X_val, X_test = np.split(readings, np.cumsum(ROWS)[:-1])
    return X_train, X_val, sets[1][1], X_test, sets[2][1]


def _rotation(rng: Generator) -> Matrix:
    return np.linalg.qr(rng.normal(size=(SENSORS, SENSORS)))[0]


def _states(
    rng: Generator, centres: Matrix, shapes: Array, rows: int, share: float
) -> tuple[Matrix, Labels]:
    mode = rng.integers(len(centres), size=rows)
    wobble = np.einsum("ij,ijk->ik", rng.normal(size=(rows, SENSORS)), shapes[mode])
    states = centres[mode] + wobble
    faults = rng.permutation(rows)[: round(share * rows)]
    drifting, uncoupled, between = np.array_split(faults, 3)

    sensor = rng.integers(SENSORS, size=len(drifting))
    states[drifting, sensor] += DRIFT * rng.choice([-1, 1], len(drifting))
    # Each sensor keeps its usual spread, but half of them move against the others.
    signs = rng.permuted(np.resize([1, -1], (len(uncoupled), SENSORS)), axis=1)
    states[uncoupled] = centres[mode[uncoupled]] + signs * wobble[uncoupled]
    other = (mode[between] + rng.integers(1, len(centres), len(between))) % len(centres)
    states[between] += 0.5 * (centres[other] - centres[mode[between]])
    return states, np.isin(np.arange(rows), faults).astype(int)


def _readings(rng: Generator, states: Matrix) -> Matrix:
    """Skewed and plain sensors, one of the plain ones again on another scale, and a dead one."""
    Z = (states - states.mean(axis=0)) / states.std(axis=0)
    skewed = np.exp(SKEW * Z[:, :SKEWED])
    plain = Z[:, SKEWED:] + rng.uniform(0, 6, SENSORS - SKEWED)
    return np.column_stack([skewed, plain, 1.8 * plain[:, 0] + 3.2, np.ones(len(Z))])
