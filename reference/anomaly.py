"""Lesson 06: anomaly detection with one Gaussian a feature."""

import numpy as np

from reference.notation import Indices, Labels, Matrix, Vector


def split_for_anomalies(y: Labels, rng: np.random.Generator) -> tuple[Indices, Indices, Indices]:
    """Split the rows at random into a training, a validation and a test set.

    The normal rows (y = 0) go 60%, 20% and 20%. The anomalies (y = 1) go half to validation and
    half to test, and none to training. A share that is not whole may be rounded either way, with
    one set taking whatever is left.

    y is (m,), with the anomalies anywhere in it. Returns (train, validation, test): arrays of row
    indices, each in any order, that between them hold each of 0..m-1 once. Use rng to decide
    which rows go where, the anomalies included. Leave y unchanged.
    """
    normal = rng.permutation(np.flatnonzero(y == 0))
    anomalies = rng.permutation(np.flatnonzero(y == 1))
    train_end = round(0.6 * len(normal))
    validation_end = (train_end + len(normal)) // 2
    half = len(anomalies) // 2
    validation = np.concatenate([normal[train_end:validation_end], anomalies[:half]])
    test = np.concatenate([normal[validation_end:], anomalies[half:]])
    return normal[:train_end], rng.permutation(validation), rng.permutation(test)


def estimate_gaussian(X: Matrix) -> tuple[Vector, Vector]:
    """The mean and the variance of each feature.

    μⱼ = (1/m) Σᵢ X[i, j]        σⱼ² = (1/m) Σᵢ (X[i, j] − μⱼ)²

    X is (m, n). Returns (mean, variance), both (n,). A constant feature has variance 0.
    Leave X unchanged.
    """
    mean = np.mean(X, axis=0, dtype=float)
    variance = np.mean((X - mean) ** 2, axis=0)
    return mean, variance


def gaussian_log_density(X: Matrix, mean: Vector, variance: Vector) -> Vector:
    """The natural log of each example's density, with one independent Gaussian a feature.

    log p(x) = −½ Σⱼ [log(2π σⱼ²) + (xⱼ − μⱼ)² / σⱼ²]

    X is (m, n), mean and variance are (n,), and the result is (m,). Every variance is positive.
    The result stays finite where p(x) itself would round to 0: far from the mean, or with
    hundreds of features. Leave the arguments unchanged.
    """
    X, variance = np.asarray(X, dtype=float), np.asarray(variance, dtype=float)
    terms = np.log(2 * np.pi * variance) + (X - mean) ** 2 / variance
    return -0.5 * terms.sum(axis=1)


def precision_recall_f1(y_true: Labels, y_pred: Labels) -> tuple[float, float, float]:
    """How well the flags y_pred find the anomalies y_true.

    precision = TP / (TP + FP)        recall = TP / (TP + FN)
    F1 = 2 · precision · recall / (precision + recall)

    Both are (m,), with 1 or True for an anomaly and 0 or False otherwise. Returns (precision,
    recall, f1). Each is 0 where its denominator is 0: when nothing is flagged, when there is no
    anomaly, or when no flag is right.
    """
    caught = np.count_nonzero((y_true == 1) & (y_pred == 1))
    if caught == 0:  # every denominator that can be 0 is a case of this
        return 0.0, 0.0, 0.0
    precision = float(caught / np.count_nonzero(y_pred))
    recall = float(caught / np.count_nonzero(y_true))
    return precision, recall, 2 * precision * recall / (precision + recall)


def select_threshold(y_true: Labels, log_density: Vector) -> tuple[float, float]:
    """The threshold with the best F1, when examples with log_density < log_epsilon are flagged.

    y_true is (m,), with 1 for an anomaly and 0 otherwise. log_density is (m,) and finite, and
    its values may repeat. Returns (log_epsilon, f1), where f1 is what log_epsilon achieves.
    Any threshold that achieves the best F1 is right. In the checks, one is always among 1,000
    even steps from the lowest log density to the highest. Leave the arguments unchanged.
    """
    # F1 changes only at a value in the data: try a cut in each gap, and one that flags everything.
    values = np.unique(log_density).astype(float)
    cuts = np.append((values[:-1] + values[1:]) / 2, np.inf)
    # In a sorted array, a cut's position is the number of values below it.
    flagged = np.searchsorted(np.sort(log_density), cuts)
    caught = np.searchsorted(np.sort(log_density[y_true == 1]), cuts)
    f1 = 2 * caught / (flagged + np.count_nonzero(y_true))  # F1 = 2 TP / (TP + FP + TP + FN)
    best = np.argmax(f1)
    return float(cuts[best]), float(f1[best])
