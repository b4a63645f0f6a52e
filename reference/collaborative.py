"""Lesson 10: learning the films' features and the users' tastes together."""

import numpy as np

from reference.basics import squared_distances
from reference.notation import Indices, Mask, Matrix, Vector


def cofi_cost(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    """Half the squared error over the rated cells, plus the penalty on both matrices.

    J = ½ Σ over rated (i, j) of (X[i] · Theta[j] − Y[i, j])²
        + (λ/2) (‖X‖² + ‖Theta‖²)

    ‖·‖² sums the squares of every entry: there is no intercept. X is (movies, n), Theta is
    (users, n), and Y and R are (movies, users). Where R is False, Y may hold any finite number.
    A rating may be 0, and a film or a user may have none. Leave the arguments unchanged.
    """
    X, Theta = np.asarray(X, dtype=float), np.asarray(Theta, dtype=float)
    errors = np.where(R, X @ Theta.T - Y, 0)
    return float(np.sum(errors**2) / 2 + lam / 2 * (np.sum(X**2) + np.sum(Theta**2)))


def cofi_gradients(
    X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float
) -> tuple[Matrix, Matrix]:
    """The gradients of cofi_cost with respect to X and to Theta.

    ∂J/∂X[i] = Σ over j who rated i of
        (X[i] · Theta[j] − Y[i, j]) Theta[j]  +  λ X[i]
    ∂J/∂Theta[j] = Σ over i rated by j of
        (X[i] · Theta[j] − Y[i, j]) X[i]  +  λ Theta[j]

    X is (movies, n), Theta is (users, n), and Y and R are (movies, users). Returns (dX, dTheta),
    shaped as X and Theta. Where R is False, Y may hold any finite number. A rating may be 0,
    and a film or a user may have none. Leave the arguments unchanged.
    """
    X, Theta = np.asarray(X, dtype=float), np.asarray(Theta, dtype=float)
    errors = np.where(R, X @ Theta.T - Y, 0)
    return errors @ Theta + lam * X, errors.T @ X + lam * Theta


def normalize_ratings(Y: Matrix, R: Mask) -> tuple[Matrix, Vector]:
    """Subtract from each film's ratings their mean.

    means[i] = the mean of Y[i, j] over the users j who
               rated film i

    Y and R are (movies, users), with at least one rating. Returns (Y_centred, means), shaped
    (movies, users) and (movies,). A film that nobody rated takes the mean of all the ratings.
    Where R is False, Y and Y_centred may hold any finite number. Y may hold integers, and a
    rating may be 0. Leave the arguments unchanged.
    """
    sums = np.where(R, Y, 0).sum(axis=1, dtype=float)
    counts = np.count_nonzero(R, axis=1)
    means = np.full(len(Y), sums.sum() / counts.sum())
    seen = counts > 0
    means[seen] = sums[seen] / counts[seen]
    return np.where(R, Y - means[:, np.newaxis], 0), means


def predict_ratings(X: Matrix, Theta: Matrix, means: Vector) -> Matrix:
    """Every user's predicted rating of every film, with the film's mean put back.

    P[i, j] = X[i] · Theta[j] + means[i]

    X is (movies, n), Theta is (users, n), means is (movies,), and the result is (movies, users).
    Predictions are not clipped to the rating scale.
    """
    return np.asarray(X, dtype=float) @ Theta.T + means[:, np.newaxis]


def similar_movies(X: Matrix, movie: int, count: int) -> Indices:
    """The films whose features are nearest to one film's, by Euclidean distance.

    X is (movies, n), and 1 ≤ count < movies. Returns count indices, nearest first. The film
    itself is never among them, even when another has the same features. A tie may go either
    way. Leave X unchanged.
    """
    nearest_first = np.argsort(squared_distances(X[[movie]], X)[0], kind="stable")
    return nearest_first[nearest_first != movie][:count]


def recommend(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    """The films with the highest predictions, among those that a user has not rated.

    predictions and R are (movies, users), and a prediction may be negative. Returns count
    indices of films, best first, or all the unrated films if there are fewer. A tie may go
    either way. Leave the arguments unchanged.
    """
    unrated = np.flatnonzero(np.logical_not(R[:, user]))
    scores = predictions[unrated, user].astype(float)
    return unrated[np.argsort(-scores, kind="stable")][:count]
