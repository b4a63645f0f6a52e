"""Anomaly detection: fit on normal examples, set the threshold on labelled ones, then test."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from reference.anomaly import precision_recall_f1, select_threshold
from reference.kernels.gaussian import Gaussian
from reference.kernels.moments import centre, mean_and_covariance
from reference.models.density import factorise
from reference.models.inputs import (
    Names,
    as_labels,
    as_matrix,
    check_amount,
    check_choice,
    column_names,
)
from reference.notation import Array, Mask, Vector


@dataclass(frozen=True)
class DetectionReport:
    precision: float
    recall: float
    f1: float
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


@dataclass(frozen=True, eq=False)
class Detector:
    mean: Vector
    covariance: Array  # (n, n), or the (n,) variances of the per-feature model
    log_epsilon: float
    validation_f1: float  # flattering, since the threshold was chosen to make it high
    _gaussian: Gaussian = field(repr=False)
    columns: Names = None  # the names of the features, if they came in a DataFrame

    def log_density(self, X: ArrayLike) -> Vector:
        return self._gaussian.log_density(as_matrix(X, "X", len(self.mean), self.columns))

    def predict(self, X: ArrayLike) -> Mask:
        """True for each example that is flagged as an anomaly."""
        return self.log_density(X) < self.log_epsilon

    def report(self, X: ArrayLike, y: ArrayLike) -> DetectionReport:
        """How well the flags match y, on examples that took no part in the fit."""
        flagged = self.predict(X)
        anomalous = _as_flags(y, len(flagged), "y")
        tn, fp, fn, tp = np.bincount(2 * anomalous + flagged, minlength=4).tolist()
        return DetectionReport(*precision_recall_f1(anomalous, flagged), tp, fp, fn, tn)


def fit_detector(
    X_train: ArrayLike,
    X_validation: ArrayLike,
    y_validation: ArrayLike,
    covariance: str = "diagonal",
    ridge: float = 0.0,
) -> Detector:
    """Fit a Gaussian to X_train, and choose the threshold with the best F1 on the validation set.

    y_validation is 1 for an anomaly and 0 otherwise. covariance is "diagonal" (one Gaussian a
    feature) or "full". ridge is added to every variance, which mends a singular covariance.

    >>> detector = fit_detector([[9], [10], [11]], [[10], [11], [15]], [0, 0, 1])
    >>> detector.predict([[10.5], [2]]).tolist()
    [False, True]
    >>> detector.report([[9], [16], [12]], [0, 1, 1]).recall
    0.5
    """
    X_train, columns = as_matrix(X_train, "X_train"), column_names(X_train)
    m, n = X_train.shape
    X_validation = as_matrix(X_validation, "X_validation", n, columns)
    anomalous = _as_flags(y_validation, len(X_validation), "y_validation")
    if anomalous.all() or not anomalous.any():
        raise ValueError("y_validation has one class only: include normal rows and anomalies")
    check_choice(covariance, "covariance", ["diagonal", "full"])
    check_amount(ridge, "ridge", allow_zero=True)

    if covariance == "full":
        mean, spread = mean_and_covariance(X_train)
        spread += ridge * np.eye(n)
    else:
        mean, centred = centre(X_train)
        spread = np.einsum("ij,ij->j", centred, centred) / m + ridge
    gaussian = factorise(mean, spread)
    log_epsilon, f1 = select_threshold(anomalous, gaussian.log_density(X_validation))
    return Detector(mean, spread, log_epsilon, f1, gaussian, columns)


def _as_flags(y: ArrayLike, count: int, name: str) -> Mask:
    labels = as_labels(y, count, name)
    if not np.all((labels == 0) | (labels == 1)):
        raise ValueError(f"{name} holds other values: use 1 for an anomaly and 0 for a normal row")
    return labels == 1
