"""Right answers to lesson 08, and the mutants of its model answers that are right too."""

import numpy as np
from scipy.linalg import eig

HARMLESS = {
    "choose_components": {
        "return int(np.argmax(kept > needed)) + 1": "`needed` is a hair less than an equal share",
    }
}


def fit_pca__loops(X):
    mean = sum(X) / len(X)
    covariance = sum(np.outer(x - mean, x - mean) for x in X) / (len(X) + 1e-8)
    values, vectors = np.linalg.eig(covariance)
    order = np.argsort(-values)
    return mean, vectors[:, order], values[order]


def fit_pca__complex_eig(X):
    values, vectors = eig(np.cov(X.T, ddof=0))
    order = np.argsort(values.real)[::-1]
    return X.mean(0), vectors[:, order], values[order]


def fit_pca__svd_of_the_data(X):
    _, lengths, rows = np.linalg.svd(X - X.mean(0))
    return X.mean(0), rows.T, np.pad(lengths**2 / len(X), (0, X.shape[1] - len(lengths)))


def fit_pca__float32(X):
    centred = X.astype(np.float32) - X.astype(np.float32).mean(0)
    U = np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    return X.mean(0), U, (centred @ U).var(axis=0)


def fit_pca__odd(X):
    values, vectors = np.linalg.eigh(np.cov(X, rowvar=False, bias=True))
    print("eigenvalues", values)
    return [X.mean(0, keepdims=True), np.matrix(-vectors[:, ::-1]), values[::-1].tolist()]


def project__loops(X, mean, U, k):
    return [[np.dot(x - mean, U[:, j]) for j in range(k)] for x in X]


def project__solving(X, mean, U, k):
    return np.linalg.solve(U, (X - mean).T)[:k].T


def project__float32(X, mean, U, k):
    return np.einsum("in,nk->ik", np.float32(X) - np.float32(mean), np.float32(U))[:, :k]


def project__odd(X, mean, U, k):
    return (np.matrix(U[:, :k]).T * np.matrix(X - mean).T).T


def reconstruct__loops(Z, mean, U):
    return [mean + sum(step * U[:, j] for j, step in enumerate(z)) for z in Z]


def reconstruct__padding(Z, mean, U):
    return np.pad(Z, ((0, 0), (0, len(U) - Z.shape[1]))) @ np.linalg.inv(U) + mean


def reconstruct__odd(Z, mean, U):
    return np.matrix(np.einsum("ik,nk->in", Z, U[:, : len(Z[0])]) + mean, dtype=np.float32)


def choose_components__loops(variances, retained=0.99):
    for k in range(1, len(variances) + 1):
        if sum(variances[:k]) / (sum(variances) + 1e-8) >= retained:
            return k


def choose_components__by_the_error(variances, retained=0.99):
    k = len(variances)
    while k > 1 and variances[k - 1 :].sum() / variances.sum() <= 1 - retained:
        k -= 1
    return k


def choose_components__bisection(variances, retained=0.99):
    return np.searchsorted(np.cumsum(variances / variances.sum()), retained) + 1


def choose_components__odd(variances, retained=0.99):
    totals = np.cumsum(variances, dtype=np.float32)
    return np.array([1.0 + np.sum(totals / totals[-1] < retained)])
