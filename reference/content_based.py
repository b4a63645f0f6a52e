"""Lesson 09: one linear regression a user, on known features of the films."""

import numpy as np

from reference.notation import Mask, Matrix, Vector


def content_cost(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    """Half the squared error over the rated cells, plus the penalty on the weights.

    J = ½ Σ over rated (i, j) of (X[i] · Theta[j] − Y[i, j])²
        + (λ/2) Σⱼ Σ_{l ≥ 1} Theta[j, l]²

    X is (movies, n) with ones in column 0, Theta is (users, n), and Y and R are (movies, users).
    Column 0 of Theta, the intercept, is not penalised. Where R is False, Y may hold any finite
    number. A rating may be 0, and a user may have rated nothing. Leave the arguments unchanged.
    """
    Theta = np.asarray(Theta, dtype=float)
    errors = np.where(R, X @ Theta.T - Y, 0)
    return float(np.sum(errors**2) / 2 + lam / 2 * np.sum(Theta[:, 1:] ** 2))


def content_gradient(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    """The gradient of content_cost with respect to Theta.

    ∂J/∂Theta[j, l] = Σ over i rated by j of
        (X[i] · Theta[j] − Y[i, j]) X[i, l]  +  λ Theta[j, l]

    The last term is left out for l = 0, the intercept. X is (movies, n), Y and R are (movies,
    users), and Theta and the result are (users, n). Where R is False, Y may hold any finite
    number. A rating may be 0, and a user may have rated nothing. Leave the arguments unchanged.
    """
    Theta = np.asarray(Theta, dtype=float)
    errors = np.where(R, X @ Theta.T - Y, 0)
    gradient = errors.T @ X
    gradient[:, 1:] += lam * Theta[:, 1:]
    return gradient


def fit_user(X: Matrix, y: Vector, rated: Mask, lam: float) -> Vector:
    """The θ that minimises one user's cost.

    The gradient is zero where (AᵀA + λD) θ = Aᵀb. A and b are the rated rows of X and y, and D
    is the identity with its first entry set to 0, as the intercept is not penalised.

    X is (movies, n) with ones in column 0, y and rated are (movies,), and the result is (n,).
    Where rated is False, y may hold any finite number. A rating may be 0. The user may have
    rated fewer than n films, but you may assume that the equations have exactly one solution.
    Leave the arguments unchanged.
    """
    rows = np.flatnonzero(rated)
    A, b = X[rows].astype(float), y[rows]
    D = np.eye(X.shape[1])
    D[0, 0] = 0
    # Unlike solve, lstsq also copes with a singular matrix: no ratings, or too few for λ = 0.
    return np.linalg.lstsq(A.T @ A + lam * D, A.T @ b)[0]
