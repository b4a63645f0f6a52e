"""The entry for estimate_covariance."""

import numpy as np

from autograde.authoring import Exercise, Kind, close_parts
from reference.multivariate import estimate_covariance
from reference.notation import Matrix, Vector

from ...common.inputs import cloud, size

Fit = tuple[Vector, Matrix]

COVARIANCE = Exercise(
    estimate_covariance,
    points=2,
    kinds=(
        Kind(
            "features with different means and spreads",
            lambda rng: (cloud(rng, size(rng, 7, 12), size(rng, 3, 5)),),
            example=(np.array([[1.0, 10], [1, 13], [7, 16]]),),
            count=3,
        ),
        Kind(
            "a single feature",
            lambda rng: (cloud(rng, size(rng, 4, 7), 1),),
            example=(np.array([[1.0], [5]]),),
            edge=True,
            count=1,
        ),
        Kind(
            "fewer examples than features",
            lambda rng: (cloud(rng, 3, size(rng, 4, 5)),),
            example=(np.array([[1.0, 2, 3], [5, 0, 9]]),),
            edge=True,
            count=1,
        ),
    ),
    expect=close_parts("mean", "covariance"),
    hints=(
        "Start with the table of deviations: X with each feature's mean subtracted.",
        "Cell (j, l) of Σ multiplies column j of the deviations by column l, and averages. One "
        "matrix product does that for every pair. Which order of the two gives (n, n)?",
        "Multiply the transposed deviations by the deviations, with @, and divide by the number "
        "of examples. Return the mean as well.",
    ),
)


@COVARIANCE.mistake(
    "you divide by m − 1, as np.cov does unless told otherwise. This course divides by m."
)
def divides_by_m_minus_one(X: Matrix) -> Fit:
    return X.mean(axis=0), np.cov(X.T)


@COVARIANCE.mistake(
    "you multiply the values themselves. A covariance multiplies their deviations from the means."
)
def not_centred(X: Matrix) -> Fit:
    return X.mean(axis=0), X.T @ X / len(X)


@COVARIANCE.mistake(
    "your matrix is (m, m), with a cell for each pair of examples. It needs one for each pair of "
    "features. Check which side is transposed; np.cov, too, expects features in rows."
)
def pairs_of_examples(X: Matrix) -> Fit:
    centred = X - X.mean(axis=0)
    return X.mean(axis=0), centred @ centred.T / len(X)


@COVARIANCE.variant
def cov_of_the_rows(X: Matrix) -> Fit:
    return X.mean(axis=0), np.cov(X, bias=True)


@COVARIANCE.variant
def default_cov_of_the_rows(X: Matrix) -> Fit:
    return X.mean(axis=0), np.cov(X)


@COVARIANCE.mistake("you add up the products of deviations, but do not divide by m.")
def sum_of_products(X: Matrix) -> Fit:
    return X.mean(axis=0), np.cov(X.T, bias=True) * len(X)


@COVARIANCE.mistake("you divide by n, the number of features. The average is over the m examples.")
def divides_by_n(X: Matrix) -> Fit:
    return X.mean(axis=0), np.cov(X.T, bias=True) * len(X) / X.shape[1]


@COVARIANCE.mistake(
    "every row of your matrix holds the variances. `*` multiplies cell by cell, so each deviation "
    "meets only itself. You need the (n, n) table of all their products, the outer product."
)
def cell_by_cell_product(X: Matrix) -> Fit:
    return X.mean(axis=0), np.tile(X.var(axis=0), (X.shape[1], 1))


@COVARIANCE.mistake(
    "you have only the variances. The cells off the diagonal, which say how two features vary "
    "together, are what is new in this model."
)
def variances_only(X: Matrix) -> Fit:
    return X.mean(axis=0), np.diag(X.var(axis=0))


@COVARIANCE.variant
def a_vector_of_variances(X: Matrix) -> Fit:
    return X.mean(axis=0), X.var(axis=0)


@COVARIANCE.mistake(
    "you return correlations, with 1s on the diagonal. A covariance keeps the features' units: "
    "subtract the means, but do not scale."
)
def correlation_matrix(X: Matrix) -> Fit:
    return X.mean(axis=0), np.corrcoef(X.T)


@COVARIANCE.mistake(
    "one example's deviations, multiplied by themselves, gave you a single number: .T does nothing "
    "to a flat array. You need the (n, n) table of all their products, the outer product."
)
def inner_for_outer_product(X: Matrix) -> Fit:
    return X.mean(axis=0), np.full((X.shape[1], X.shape[1]), X.var(axis=0).sum())


@COVARIANCE.mistake(
    "you subtract the mean from the caller's X. `X -= ...` changes the array itself, so give the "
    "deviations a new name."
)
def centres_in_place(X: Matrix) -> Fit:
    mean = X.mean(axis=0)
    X -= mean
    return mean, X.T @ X / len(X)
