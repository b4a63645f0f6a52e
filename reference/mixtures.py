"""Lesson 11: the two steps of EM for a Gaussian mixture."""

import numpy as np

from reference.notation import Array, Matrix, Vector


def responsibilities(log_densities: Matrix, weights: Vector) -> Matrix:
    """The E step: each component's share of each example.

    r[i, j] = wⱼ pⱼ(xᵢ) / Σₗ wₗ pₗ(xᵢ),
    where log_densities[i, j] = log pⱼ(xᵢ)

    log_densities and the result are (m, k), and weights is (k,) and sums to 1. Each row of the
    result sums to 1, even where every density in it would round to 0. A component of weight 0
    has no share. Leave the arguments unchanged.
    """
    with np.errstate(divide="ignore"):  # log 0 is −∞, which exp turns back into 0
        log_joint = log_densities + np.log(weights, dtype=float)
    # Dividing a row by its largest term changes no share, and leaves a term that is exactly 1.
    joint = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
    return joint / joint.sum(axis=1, keepdims=True)


def update_mixture(X: Matrix, responsibilities: Matrix) -> tuple[Vector, Matrix, Array]:
    """The M step: fit each component to the examples, weighted by its shares of them.

    With r = responsibilities, Nⱼ = Σᵢ r[i, j] and the new mean μⱼ:

    wⱼ = Nⱼ / m
    μⱼ = (1/Nⱼ) Σᵢ r[i, j] xᵢ
    Σⱼ = (1/Nⱼ) Σᵢ r[i, j] (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ

    X is (m, n) and responsibilities is (m, k). Returns (weights, means, covariances), shaped
    (k,), (k, n) and (k, n, n). Nⱼ may be less than 1. A component with Nⱼ = 0 gets zeros in all
    three. Leave the arguments unchanged.
    """
    (m, n), k = X.shape, responsibilities.shape[1]
    totals = responsibilities.sum(axis=0, dtype=float)
    means, covariances = np.zeros((k, n)), np.zeros((k, n, n))
    for j in np.flatnonzero(totals):
        shares = responsibilities[:, j] / totals[j]
        means[j] = shares @ X
        centred = X - means[j]
        covariances[j] = (shares * centred.T) @ centred
    return totals / m, means, covariances
