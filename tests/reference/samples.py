"""Inputs for the tests. All are read-only, so a function that writes to an argument fails."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

PUBLISHED_START = np.array([[-3, 3], [-3, 2], [-3, 1], [-1, 2], [0, 2]])
PUBLISHED_INERTIA = 211.59853725816836
PUBLISHED_SILHOUETTE = 0.655517642572828

seeds = st.integers(0, 2**32)


def for_all(examples=60, **strategies):
    repeatable = settings(max_examples=examples, derandomize=True, deadline=None, database=None)
    return lambda test: repeatable(given(**strategies)(test))


def frozen(values):
    array = np.array(values)
    array.setflags(write=False)
    return array


def five_blobs():
    centres = np.array([[0.2, 2.3], [-1.5, 2.3], [-2.8, 1.8], [-2.8, 2.8], [-2.8, 1.3]])
    X, _ = make_blobs(2000, centers=centres, cluster_std=[0.4, 0.3, 0.1, 0.1, 0.1], random_state=7)
    return frozen(X)


def clumps(m=90, n=4, k=3, seed=0):
    """Off-centre, correlated and loosely clustered."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, n)) + 3 * rng.normal(size=(k, n))[np.arange(m) % k]
    return frozen(X @ (np.eye(n) + 0.3 * rng.normal(size=(n, n))) + rng.normal(size=n))


def _bytes(X):
    return np.round((X - X.min()) / (np.ptp(X) or 1) * 255)


# Ways to make data awkward.
FORMS = {
    "plain": lambda X: X,
    "integer": lambda X: np.round(X).astype(int),
    "uint8": lambda X: _bytes(X).astype(np.uint8),
    "float32": lambda X: (X + 1000).astype(np.float32),
    "offset": lambda X: X + 1e8,
    "duplicates": lambda X: X[np.arange(len(X)) // 3],
    "constant": lambda X: np.column_stack([X, np.full(len(X), 0.1)]),
    "wide": lambda X: np.sin(X @ np.random.default_rng(0).normal(size=(X.shape[1], len(X) + 5))),
    "fortran": np.asfortranarray,
}
EXTREME_FORMS = {
    "far apart": lambda X: X + 1e8 * (np.arange(len(X)) % 2)[:, np.newaxis],
    "huge": lambda X: X * 1e40,
    "tiny": lambda X: X * 1e-40,
    "few values": lambda X: np.sign(X).astype(int),
    "all equal": np.ones_like,
}


@st.composite
def datasets(draw, forms=FORMS | EXTREME_FORMS, least=1):
    X = clumps(draw(st.integers(least, 60)), draw(st.integers(1, 5)), seed=draw(seeds))
    return frozen(forms[draw(st.sampled_from(list(forms)))](X))


def plainly(X):
    """The same points in float64 and near the origin, where any library is accurate."""
    X = X.astype(float)
    return X - X[0]


def ratings_table(movies=12, users=9, seed=0):
    """Y and R, with junk where unrated. Film 0 and user 0 have no ratings."""
    rng = np.random.default_rng(seed)
    R = rng.random((movies, users)) < 0.6
    R[0], R[:, 0], R[1, 1] = False, False, True
    return frozen(np.where(R, rng.integers(0, 6, R.shape), 99)), frozen(R)


def numerical_gradient(cost, point, step=1e-5):
    gradient = np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        nudge = np.zeros(point.shape)
        nudge[index] = step
        gradient[index] = (cost(point + nudge) - cost(point - nudge)) / (2 * step)
    return gradient
