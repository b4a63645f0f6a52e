"""Right answers to lesson 07, and the mutants of its model answers that are right too."""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.spatial.distance import cdist

from reference.multivariate import mahalanobis_squared

HARMLESS = {}


def estimate_covariance__loops(X):
    mean = sum(X) / len(X)
    return mean, sum(np.outer(x - mean, x - mean) for x in X) / len(X)


def estimate_covariance__numpy(X):
    return X.mean(0), np.cov(X, rowvar=False, bias=True)


def estimate_covariance__mean_of_products(X):
    return X.mean(0), np.einsum("ij,il->jl", X, X) / len(X) - np.outer(X.mean(0), X.mean(0))


def estimate_covariance__odd(X):
    X = np.matrix(X, dtype=np.float32)
    return [X.mean(0).T, (X - X.mean(0)).T * (X - X.mean(0)) / len(X)]


def mahalanobis_squared__loops(X, mean, covariance):
    return [(x - mean) @ np.linalg.inv(covariance) @ (x - mean) for x in X]


def mahalanobis_squared__scipy(X, mean, covariance):
    return cdist(X, [mean], "mahalanobis", VI=np.linalg.pinv(covariance)) ** 2


def mahalanobis_squared__diagonal_of_all_pairs(X, mean, covariance):
    return np.diag((X - mean) @ np.linalg.inv(covariance) @ (X - mean).T)


def mahalanobis_squared__odd(X, mean, covariance):
    variances, axes = np.linalg.eigh(covariance)
    return (((X - mean) @ axes) ** 2 / variances).sum(1, keepdims=True).astype(np.float32)


def multivariate_log_density__loops(X, mean, covariance):
    log_det = sum(np.log(np.linalg.eig(2 * np.pi * covariance)[0]))
    return [-(log_det + (x - mean) @ np.linalg.solve(covariance, x - mean)) / 2 for x in X]


def multivariate_log_density__cholesky(X, mean, covariance):
    root = np.linalg.cholesky(covariance)
    z = solve_triangular(root, (X - mean).T, lower=True)
    return -(z**2).sum(0) / 2 - np.log(np.diag(root) * np.sqrt(2 * np.pi)).sum()


def multivariate_log_density__odd(X, mean, covariance):
    log_det = np.log(2 * np.pi * np.linalg.svd(covariance)[1]).sum()
    return np.float32(-0.5 * (log_det + mahalanobis_squared(X, mean, covariance))).reshape(-1, 1)
