"""The entry for detect_faults."""

from functools import partial

import numpy as np

from autograde.authoring import Kind
from autograde.authoring.scored import ScoredExercise
from reference.basics import standardize
from reference.models.detector import fit_detector
from reference.models.mixture import fit_mixture
from reference.notation import Labels, Matrix, Vector

from . import LIBRARIES
from .plants import plant


def detect_faults(X_train: Matrix, X_val: Matrix, y_val: Labels, X_test: Matrix) -> Vector:
    """A score for each row of X_test: the higher, the likelier a fault.

    The three tables come from one plant, and have the same columns.
    X_train has no labels, and a few of its rows are faults. y_val is 1
    for each fault in X_val, and 0 for each normal row.

    Only the order of the scores matters. They are judged by average
    precision. Leave the arguments unchanged.
    """
    from scipy.stats import skew
    from sklearn.mixture import GaussianMixture

    m, varies = len(X_train), np.ptp(X_train, axis=0) > 0
    X = np.vstack([X_train, X_test])[:, varies]
    skewed = (skew(X[:m]) > 1.2) & (X.min(axis=0) > 0)
    X[:, skewed] = np.log(X[:, skewed])
    Z = (X - X[:m].mean(axis=0)) / X[:m].std(axis=0)

    # reg_covar is a ridge: two columns say the same, so Σ is singular.
    mixtures = [GaussianMixture(k, reg_covar=1e-3, random_state=0).fit(Z[:m]) for k in range(2, 7)]
    best = min(mixtures, key=lambda mixture: mixture.bic(Z[:m]))
    return -best.score_samples(Z[m:])


def one_gaussian(
    X_train: Matrix, X_val: Matrix, y_val: Labels, X_test: Matrix, covariance: str
) -> Vector:
    Z, mean, scale = standardize(X_train)
    detector = fit_detector(Z, (X_val - mean) / scale, y_val, covariance, ridge=1e-3)
    return -detector.log_density((X_test - mean) / scale)


def four_gaussians(X_train: Matrix, X_val: Matrix, y_val: Labels, X_test: Matrix) -> Vector:
    Z, mean, scale = standardize(X_train)
    mixture = fit_mixture(Z, 4, n_init=1, rng=0, tol=1e-2)
    return -mixture.log_density((X_test - mean) / scale)


FAULTS = ScoredExercise(
    detect_faults,
    points=10,
    kinds=[
        Kind(f"a {size} plant", partial(plant, modes=modes), count=8)
        for size, modes in (("simple", 3), ("middling", 4), ("complicated", 5))
    ],
    metric="average precision",
    baselines={
        "a Gaussian for each feature": partial(one_gaussian, covariance="diagonal"),
        "one multivariate Gaussian": partial(one_gaussian, covariance="full"),
        "a mixture of four Gaussians": four_gaussians,
    },
    time_limit=24,
    allowed=LIBRARIES,
    hints=(
        "Look at the histograms again. Which columns could a Gaussian, or a few, describe as they "
        "are? What did lesson 06 do about the others?",
        "Normal rows form several clouds, each a thin ellipse. Many faults lie well inside the "
        "range of every sensor, so your model must know the clouds' shapes.",
        "Your function must find out for itself which columns need a transform, which say nothing, "
        "and how many clouds there are. Skewness, spread and BIC are numbers that it can compute.",
    ),
)


@FAULTS.mistake(
    "all your scores are NaN. One column never changes, so dividing by its spread gives 0 / 0. "
    "The log of a column with negative values does the same harm. Choose the columns first."
)
def nan_from_a_column(X_train: Matrix, X_val: Matrix, y_val: Labels, X_test: Matrix) -> Vector:
    return np.full(len(X_test), np.nan)


@FAULTS.mistake(
    "your covariance matrix has no inverse, because one column never changes and another repeats "
    "a third. Lesson 07 gave two remedies: drop such columns, or add a ridge."
)
def singular_covariance(X_train: Matrix, X_val: Matrix, y_val: Labels, X_test: Matrix) -> Vector:
    return np.linalg.inv(np.zeros((2, 2)))


@FAULTS.mistake("you score the wrong table. Learn from the others, and score the rows of X_test.")
def scores_another_table(X_train: Matrix, X_val: Matrix, y_val: Labels, X_test: Matrix) -> Vector:
    return np.zeros(len(X_val))


@FAULTS.variant
def scores_x_train(X_train: Matrix, X_val: Matrix, y_val: Labels, X_test: Matrix) -> Vector:
    return np.zeros(len(X_train))
