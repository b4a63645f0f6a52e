"""The entry for update_mixture."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind, close_parts
from reference.mixtures import update_mixture
from reference.notation import Array, Matrix, Vector

from ...common.inputs import cloud, size

Mixture = tuple[Vector, Matrix, Array]
POINTS = np.array([[0.0, 2], [4, 2], [4, 8]])


def shared(rng: Generator, k: int, n: int) -> Args:
    """Each component has the largest share of two or more examples, and their totals differ."""
    favourites = rng.permutation(np.repeat(np.arange(k), np.arange(2, k + 2)))
    shares = rng.uniform(0.1, 1, (len(favourites), k)) + 2 * np.eye(k)[favourites]
    return cloud(rng, len(shares), n), shares / shares.sum(axis=1, keepdims=True)


def with_a_faint_component(rng: Generator) -> Args:
    """Its shares add up to less than 1."""
    X, shares = shared(rng, 2, 2)
    faint = rng.uniform(0.05, 0.15, (len(X), 1))
    return X, np.hstack([shares * (1 - faint), faint])


def with_an_idle_component(rng: Generator) -> Args:
    """It is never the last, so a loop must carry on past it."""
    X, shares = shared(rng, 2, 2)
    return X, np.insert(shares, size(rng, 0, 1), 0, axis=1)


UPDATE = Exercise(
    update_mixture,
    points=2,
    kinds=(
        Kind(
            "examples shared between components",
            lambda rng: shared(rng, *rng.choice([2, 3, 4], 2, replace=False)),
            example=(POINTS, np.array([[1.0, 0], [0.75, 0.25], [0.25, 0.75]])),
            count=3,
        ),
        Kind(
            "a component with less than one example's worth of shares",
            with_a_faint_component,
            example=(POINTS[:2], np.array([[0.75, 0.25], [0.75, 0.25]])),
            edge=True,
            count=1,
        ),
        Kind(
            "a component with no share of any example",
            with_an_idle_component,
            example=(POINTS[:2], np.array([[0.0, 1], [0, 1]])),
            edge=True,
        ),
    ),
    expect=close_parts("weights", "means", "covariances"),
    hints=(
        "Take one component at a time. Column j of the responsibilities says how much each example "
        "counts, and its sum, Nⱼ, takes the place of the number of examples.",
        "A column of shape (m, 1) times an (m, n) table scales each row. In the covariance, scale "
        "only one of the two copies of the deviations, or each share is squared.",
        "Start from arrays of zeros, and skip any j whose Nⱼ is 0. The mean is the sum of the "
        "scaled examples, over Nⱼ. Take deviations from that mean, multiply the transposed scaled "
        "deviations by the plain ones, and divide by Nⱼ. The weights are the Nⱼ over m.",
    ),
)


def scatter(X: Matrix, centres: Matrix, counts: Matrix) -> Array:
    """For each component, the sum of counted outer products of deviations from its centre."""
    deviations = X[:, None] - centres
    return np.einsum("ij,ija,ijb->jab", counts, deviations, deviations)


@UPDATE.mistake(
    "your weights are the totals Nⱼ, which add up to m. A weight is a share of all the examples, "
    "so the weights add up to 1."
)
def weights_are_counts(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, covariances = update_mixture(X, responsibilities)
    return weights * len(X), means, covariances


@UPDATE.mistake(
    "you give each example wholly to its likeliest component, as k-means would. Every example "
    "counts towards every component, in proportion to its share."
)
def hard_assignment(X: Matrix, responsibilities: Matrix) -> Mixture:
    return update_mixture(X, np.eye(responsibilities.shape[1])[responsibilities.argmax(axis=1)])


@UPDATE.mistake(
    "you divide a component's weighted sum by m. It has only Nⱼ examples' worth of shares, so "
    "both its mean and its covariance divide by Nⱼ."
)
def divides_by_m(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, covariances = update_mixture(X, responsibilities)
    return weights, means, covariances * weights[:, None, None]


@UPDATE.variant
def divides_both_by_m(X: Matrix, responsibilities: Matrix) -> Mixture:
    means = responsibilities.T @ X / len(X)
    return responsibilities.mean(axis=0), means, scatter(X, means, responsibilities) / len(X)


@UPDATE.variant
def divides_the_means_by_m(X: Matrix, responsibilities: Matrix) -> Mixture:
    means, counts = responsibilities.T @ X / len(X), responsibilities / responsibilities.sum(axis=0)
    return responsibilities.mean(axis=0), means, scatter(X, means, counts)


@UPDATE.mistake(
    "each of your means has one value for all its features, because a sum runs over the whole "
    "table. Add up down the rows only."
)
def mean_pools_the_features(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, _ = update_mixture(X, responsibilities)
    means[:] = means.sum(axis=1, keepdims=True)
    return weights, means, scatter(X, means, responsibilities / responsibilities.sum(axis=0))


@UPDATE.mistake(
    "one example's deviations, multiplied by themselves, gave you a single number: .T does nothing "
    "to a flat array. You need the (n, n) table of all their products, the outer product."
)
def inner_for_outer_product(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, covariances = update_mixture(X, responsibilities)
    covariances[:] = np.einsum("jaa->j", covariances)[:, None, None]
    return weights, means, covariances


@UPDATE.mistake("your covariances are weighted sums, not yet divided by Nⱼ.")
def covariance_not_divided(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, _ = update_mixture(X, responsibilities)
    return weights, means, scatter(X, means, responsibilities)


@UPDATE.mistake(
    "every example counts fully in your covariances, even those that belong elsewhere. Weight each "
    "example's products by its share."
)
def covariance_unweighted(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, _ = update_mixture(X, responsibilities)
    return weights, means, scatter(X, means, 1 + 0 * responsibilities) / len(X)


@UPDATE.variant
def unweighted_over_the_total(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, covariances = covariance_unweighted(X, responsibilities)
    return weights, means, covariances / weights[:, None, None]


@UPDATE.mistake(
    "you scale both copies of the deviations by the shares, so each share is squared. Scale only "
    "one of them."
)
def shares_squared(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, _ = update_mixture(X, responsibilities)
    return weights, means, scatter(X, means, responsibilities**2 / responsibilities.sum(axis=0))


@UPDATE.mistake(
    "your deviations are not taken from the component's own new mean, which is what its "
    "covariance is measured around."
)
def wrong_centre(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, _ = update_mixture(X, responsibilities)
    return weights, means, scatter(X, 0 * means, responsibilities / responsibilities.sum(axis=0))


@UPDATE.variant
def centred_on_all_the_data(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, _ = update_mixture(X, responsibilities)
    return weights, means, wrong_centre(X - X.mean(axis=0), responsibilities)[2]


@UPDATE.mistake(
    "your covariances are a little too large, as from np.cov, which makes an m − 1 correction "
    "unless told otherwise. Divide by Nⱼ itself."
)
def bias_corrected(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, means, _ = update_mixture(X, responsibilities)
    return weights, means, np.array([np.cov(X.T, aweights=r) for r in responsibilities.T])


@UPDATE.mistake(
    "a component with no share has Nⱼ = 0, and you divide by it. Skip that component, so that it "
    "keeps zeros."
)
def idle_component_is_nan(X: Matrix, responsibilities: Matrix) -> Mixture:
    counts = responsibilities / responsibilities.sum(axis=0)
    return responsibilities.mean(axis=0), counts.T @ X, scatter(X, counts.T @ X, counts)


@UPDATE.variant
def idle_component_raises(X: Matrix, responsibilities: Matrix) -> Mixture:
    weights, _, covariances = update_mixture(X, responsibilities)
    return weights, np.array([np.average(X, 0, r) for r in responsibilities.T]), covariances


@UPDATE.mistake(
    "you stop at a component with no share, so those after it are never fitted. Skip only that one."
)
def stops_at_an_idle_component(X: Matrix, responsibilities: Matrix) -> Mixture:
    return update_mixture(X, responsibilities * np.cumprod(responsibilities.any(axis=0)))


@UPDATE.mistake(
    "you treat an Nⱼ below 1 as a special case. Unlike a count, a sum of shares can lie between 0 "
    "and 1, and the formulas still hold. Only Nⱼ = 0 is special."
)
def total_raised_to_one(X: Matrix, responsibilities: Matrix) -> Mixture:
    counts = responsibilities / np.maximum(responsibilities.sum(axis=0), 1)
    return responsibilities.mean(axis=0), counts.T @ X, scatter(X, counts.T @ X, counts)


@UPDATE.variant
def faint_component_skipped(X: Matrix, responsibilities: Matrix) -> Mixture:
    return update_mixture(X, responsibilities * (responsibilities.sum(axis=0) >= 1))
