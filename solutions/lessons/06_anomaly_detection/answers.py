"""Right answers to lesson 06, and the mutants of its model answers that are right too."""

import math
import random

import numpy as np

from reference.anomaly import precision_recall_f1

HARMLESS = {
    "split_for_anomalies": {
        "validation_end = (train_end - len(normal)) // 2": "the same cut, counted from the end",
    },
}


def estimate_gaussian__loops(X):
    means, variances = [], []
    for column in X.T:
        means.append(sum(column) / len(column))
        variances.append(sum((value - means[-1]) ** 2 for value in column) / len(column))
    return means, variances


def estimate_gaussian__mean_of_squares(X):
    return X.mean(0), (X**2).mean(0) - X.mean(0) ** 2 + 1e-8


def estimate_gaussian__odd(X):
    X = np.matrix(X, dtype=np.float32)
    return [X.mean(0), X.var(0).T]


def gaussian_log_density__loops(X, mean, variance):
    result = [0.0] * len(X)
    for i, x in enumerate(X):
        for value, mu, var in zip(x, mean, variance):
            result[i] -= math.log(math.sqrt(2 * math.pi * var)) + (value - mu) ** 2 / (2 * var)
    return result


def gaussian_log_density__z_scores(X, mean, variance):
    sigma = np.sqrt(variance)
    z = (X - mean) / (sigma + 1e-8)
    return (
        -np.einsum("ij,ij->i", z, z) / 2 - np.log(sigma).sum() - len(mean) * np.log(2 * np.pi) / 2
    )


def gaussian_log_density__odd(X, mean, variance):
    squares = ((X - mean) ** 2).astype(np.float32) @ (1 / variance[:, None]).astype(np.float32)
    return -(squares + np.log(2 * np.pi * variance).sum()) / 2


def split_for_anomalies__rounds_down(y, rng):
    normal, anomalies = np.where(y == 0)[0], np.where(y == 1)[0]
    rng.shuffle(normal)
    np.random.shuffle(anomalies)
    a, b, half = int(0.6 * len(normal)), int(0.2 * len(normal)), len(anomalies) // 2
    validation = np.append(normal[a : a + b], anomalies[:half])
    return normal[:a], validation, np.append(normal[a + b :], anomalies[half:])


def split_for_anomalies__sorted_and_rounded_up(y, rng):
    n = int((y == 0).sum())
    fifth = math.ceil(n / 5)
    home = np.zeros(len(y), int)
    home[y == 0] = rng.permutation([0] * (n - 2 * fifth) + [1, 2] * fifth)
    home[y == 1] = 1 + (rng.permutation(len(y) - n) + rng.integers(2)) % 2
    return [np.flatnonzero(home == s).astype(np.uint16) for s in range(3)]


def split_for_anomalies__odd(y, rng):
    rows = random.sample(range(len(y)), len(y))
    normal, anomalies = [i for i in rows if not y[i]], [i for i in rows if y[i]]
    a, b = len(normal) * 3 // 5, len(normal) * 4 // 5
    test = np.array(normal[b:] + anomalies[1::2], dtype=float)[:, None]
    return [normal[:a], normal[a:b] + anomalies[::2], test]


def precision_recall_f1__loops(y_true, y_pred):
    tp = fp = fn = 0
    for truth, flag in zip(y_true, y_pred):
        if flag and truth:
            tp += 1
        elif flag:
            fp += 1
        elif truth:
            fn += 1
    if not tp:
        return 0, 0, 0
    return tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn)


def precision_recall_f1__small_constant(y_true, y_pred):
    tp = y_true @ y_pred
    precision, recall = tp / (y_pred.sum() + 1e-8), tp / (y_true.sum() + 1e-8)
    return precision, recall, 2 * precision * recall / (precision + recall + 1e-8)


def precision_recall_f1__odd(y_true, y_pred):
    precision, recall = y_true[y_pred == 1].mean(), y_pred[y_true == 1].mean()
    return np.nan_to_num(np.float32([precision, recall, 2 / (1 / precision + 1 / recall)]))


def select_threshold__grid(y_true, log_density):
    best, best_f1 = 0, 0
    step = (max(log_density) - min(log_density)) / 1000
    for candidate in np.arange(min(log_density), max(log_density), step):
        f1 = precision_recall_f1(y_true, log_density < candidate)[2]
        if f1 > best_f1:
            best, best_f1 = candidate, f1
    return best, best_f1


def select_threshold__every_value(y_true, log_density):
    f1, cut = max((precision_recall_f1(y_true, log_density < cut)[2], cut) for cut in log_density)
    return np.float32(cut), f1


def select_threshold__just_above_each_anomaly(y_true, log_density):
    cuts = log_density[y_true == 1] + 1e-9
    f1 = [precision_recall_f1(y_true, (log_density < cut).astype(int))[2] for cut in cuts]
    return cuts[np.argmax(f1)], max(f1)


def select_threshold__odd(y_true, log_density):
    cuts = np.linspace(log_density.min(), log_density.max(), 1000)
    flags = log_density <= cuts[:, None]
    precision, recall = flags @ y_true / flags.sum(1), flags @ y_true / y_true.sum()
    f1 = 2 * precision * recall / (precision + recall)
    print("best F1", np.nanmax(f1))
    return np.array([[cuts[np.nanargmax(f1)]], [np.nanmax(f1)]])
