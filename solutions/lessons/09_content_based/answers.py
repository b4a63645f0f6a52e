"""Right answers to lesson 09, and the mutants of its model answers that are right too."""

import numpy as np

from reference.content_based import content_gradient

HARMLESS = {}


def content_cost__loops(X, Theta, Y, R, lam):
    total = 0
    for j, theta in enumerate(Theta):
        for i, x in enumerate(X):
            if R[i, j] == 1:
                total += (sum(a * b for a, b in zip(x, theta)) - Y[i, j]) ** 2
        total += lam * sum(weight**2 for weight in theta[1:])
    return total / 2


def content_cost__rated_cells(X, Theta, Y, R, lam):
    films, users = np.nonzero(R)
    errors = Y[R] - np.einsum("ij,ij->i", X[films], Theta[users])
    return 0.5 * (errors @ errors + lam * np.linalg.norm(Theta[:, 1:]) ** 2)


def content_cost__odd(X, Theta, Y, R, lam):
    errors = ((X @ Theta.T - Y) * R).astype(np.float32).reshape(-1, 1)
    print("errors", errors.shape)
    return (errors.T @ errors + np.float32(lam * np.sum(Theta[:, 1:] ** 2))) / 2


def content_gradient__loops(X, Theta, Y, R, lam):
    gradient = np.zeros(Theta.shape)
    for j, theta in enumerate(Theta):
        for i, x in enumerate(X):
            if R[i, j]:
                gradient[j] += (np.dot(x, theta) - Y[i, j]) * x
        for feature in range(1, len(theta)):
            gradient[j, feature] += lam * theta[feature]
    return gradient


def content_gradient__matrix(X, Theta, Y, R, lam):
    weights = Theta.copy()
    weights[:, 0] = 0
    return np.multiply(np.matrix(Theta) * X.T - Y.T, R.T) * X + lam * weights


def content_gradient__odd(X, Theta, Y, R, lam):
    X, Theta = X.astype(np.float32), Theta.astype(np.float32)
    penalised = np.arange(X.shape[1]) > 0
    return [
        list((X[seen] @ theta - y[seen]) @ X[seen] + lam * theta * penalised)
        for theta, y, seen in zip(Theta, Y.T, R.T)
    ]


def fit_user__loops(X, y, rated, lam):
    n = X.shape[1]
    left, right = np.zeros((n, n)), np.zeros(n)
    for i in range(len(X)):
        if rated[i]:
            left += np.outer(X[i], X[i])
            right += y[i] * X[i]
    for feature in range(1, n):
        left[feature, feature] += lam
    return np.linalg.inv(left) @ right


def fit_user__extra_rows(X, y, rated, lam):
    n = X.shape[1]
    rows = np.vstack([X[rated], np.sqrt(lam) * np.eye(n)[1:]])
    return np.linalg.pinv(rows) @ np.concatenate([y[rated], np.zeros(n - 1)])


def fit_user__descent(X, y, rated, lam):
    Theta, rate = np.zeros((1, X.shape[1])), 1 / (np.linalg.norm(X[rated], 2) ** 2 + lam)
    while True:
        gradient = content_gradient(X, Theta, y[:, None], rated[:, None], lam)
        if np.abs(gradient).max() < 1e-6:
            return Theta
        Theta = Theta - rate * gradient


def fit_user__odd(X, y, rated, lam):
    A, b = X[rated].astype(np.float32), y[rated].astype(np.float32)
    D = np.diag([0] + [lam] * (X.shape[1] - 1)).astype(np.float32)
    return np.linalg.solve(A.T @ A + D, A.T @ b[:, None]).tolist()
