"""Right answers to lesson 10, and the mutants of its model answers that are right too."""

import heapq

import numpy as np
from scipy.spatial.distance import cdist

HARMLESS = {
    "normalize_ratings": {
        f"return (np.where(R, Y - means[:, np.newaxis], {filler}), means)": "gaps are not judged"
        for filler in (1, -1)
    },
    "similar_movies": {
        "nearest_first = np.argsort(squared_distances(X[[movie]], X)[-1], kind='stable')": (
            "the only row is the last one too"
        )
    },
}


def cofi_cost__loops(X, Theta, Y, R, lam):
    total = 0
    for i in range(len(X)):
        for j in range(len(Theta)):
            if R[i][j]:
                total += (np.dot(X[i], Theta[j]) - Y[i][j]) ** 2 / 2
    return total + lam / 2 * sum(value**2 for row in [*X, *Theta] for value in row)


def cofi_cost__norms(X, Theta, Y, R, lam):
    errors = (Y - X @ Theta.T)[R]
    return 0.5 * (np.linalg.norm(errors) ** 2 + lam * np.linalg.norm(np.vstack([X, Theta])) ** 2)


def cofi_cost__odd(X, Theta, Y, R, lam):
    print("lam is", lam)
    cost = (R * (X @ Theta.T - Y) ** 2).sum() + lam * np.trace(X.T @ X + Theta.T @ Theta)
    return np.array([cost / 2], dtype=np.float32)


def cofi_gradients__loops(X, Theta, Y, R, lam):
    dX, dTheta = lam * X, lam * Theta
    for i in range(len(X)):
        for j in range(len(Theta)):
            if R[i, j]:
                error = sum(X[i, f] * Theta[j, f] for f in range(X.shape[1])) - Y[i, j]
                for f in range(X.shape[1]):
                    dX[i, f] += error * Theta[j, f]
                    dTheta[j, f] += error * X[i, f]
    return dX, dTheta


def cofi_gradients__row_by_row(X, Theta, Y, R, lam):
    def one_side(own, other, Y, R):
        rows = [(other[r] @ v - y[r]) @ other[r] + lam * v for v, y, r in zip(own, Y, R)]
        return np.matrix(rows)

    return one_side(X, Theta, Y, R), one_side(Theta, X, Y.T, R.T)


def cofi_gradients__odd(X, Theta, Y, R, lam):
    errors = ((np.einsum("if,jf->ij", X, Theta) - Y) * R).astype(np.float32)
    dX = np.einsum("ij,jf->if", errors, Theta) + lam * X
    return [dX.tolist(), (np.einsum("ij,if->jf", errors, X) + lam * Theta).astype(np.float32)]


def normalize_ratings__loops(Y, R):
    rows = [[y for y, rated in zip(Y[i], R[i]) if rated] for i in range(len(Y))]
    everything = [y for row in rows for y in row]
    means = [sum(row or everything) / len(row or everything) for row in rows]
    return [[y - mean for y in row] for row, mean in zip(Y, means)], means


def normalize_ratings__small_denominator(Y, R):
    means = (Y * R).sum(axis=1) / (R.sum(axis=1) + 1e-8)
    means[~R.any(axis=1)] = Y[R].mean()
    return (Y - means.reshape(-1, 1)) * R, means


def normalize_ratings__odd(Y, R):
    ratings = np.where(R, Y, np.nan)
    means = np.nan_to_num(np.nanmean(ratings, axis=1, keepdims=True), nan=np.nanmean(ratings))
    return [(ratings - means).astype(np.float32), means]


def predict_ratings__loops(X, Theta, means):
    return [[np.dot(x, theta) + mean for theta in Theta] for x, mean in zip(X, means)]


def predict_ratings__mean_as_a_feature(X, Theta, means):
    return np.column_stack([X, means]) @ np.column_stack([Theta, np.ones(len(Theta))]).T


def predict_ratings__odd(X, Theta, means):
    return np.matrix(Theta @ X.T + means, dtype=np.float32).T


def similar_movies__loops(X, movie, count):
    pairs = [(np.linalg.norm(x - X[movie]), -i) for i, x in enumerate(X) if i != movie]
    return [-i for _, i in sorted(pairs)[:count]]


def similar_movies__scipy(X, movie, count):
    distances = cdist(X, X)[movie]
    distances[movie] = np.inf
    return distances.argsort()[:count]


def similar_movies__odd(X, movie, count):
    distances = ((X - X[movie]).astype(np.float32) ** 2).sum(axis=1)
    others = set(range(len(X))) - {movie}
    return np.array(heapq.nsmallest(count, others, key=distances.item), float)[:, None]


def recommend__loops(predictions, R, user, count):
    left, chosen = [i for i in range(len(R)) if not R[i, user]], []
    while left and len(chosen) < count:
        chosen.append(max(left, key=lambda i: predictions[i, user]))
        left.remove(chosen[-1])
    return chosen


def recommend__minus_infinity(predictions, R, user, count):
    scores = np.where(R[:, user], -np.inf, predictions[:, user])
    return np.argsort(scores)[::-1][: min(count, np.sum(~R[:, user]))]


def recommend__odd(predictions, R, user, count):
    order = np.argsort(-predictions[:, user].astype(np.float32))
    print("order", order[:3])
    return tuple(float(i) for i in order if not R[i, user])[:count]
