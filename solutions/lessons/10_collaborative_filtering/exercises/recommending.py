"""The entry for recommend."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind
from coursekit.checking.expectations import Ranking
from reference.collaborative import recommend
from reference.notation import Indices, Mask, Matrix, Vector

from ...common.inputs import size

SCORES = np.array([[4.0, 2], [1, 5], [5, 1], [2, 4], [3, 3]])
SEEN = np.array([[1, 0], [0, 1], [0, 0], [0, 0], [1, 0]], dtype=bool)


def best_first(result: Indices, predictions: Matrix, R: Mask, user: int, count: int) -> Ranking:
    scores = predictions[:, user]
    return Ranking(result, (scores[result, None] == scores) & ~R[:, user])


def descending(scores: Vector) -> Indices:
    return np.argsort(-scores, kind="stable")


def one_user(rng: Generator, seen: int) -> Args:
    """The user has rated `seen` films. Among them is film 0, which has their best prediction."""
    movies, users = size(rng, 11, 13), size(rng, 3, 4)
    predictions = rng.choice(np.arange(100, 490), (movies, users), replace=False) / 100
    R, user = rng.random((movies, users)) < 0.4, size(rng, 1, users - 1)
    R[1:, user] = rng.permutation(movies - 1) < seen - 1
    predictions[0, user], R[0, user] = 5, True
    return predictions, R, user


def ordinary(rng: Generator) -> Args:
    while True:
        args: Args = (*one_user(rng, 4), size(rng, 3, 5))
        best = recommend(*args)
        if (np.diff(best) < 0).any() and not np.array_equal(mask_not_reordered(*args), best):
            return args


def negative(rng: Generator) -> Args:
    predictions, R, user = one_user(rng, 1)
    return np.round(predictions - 7, 2), R, user, 4


def too_few(rng: Generator) -> Args:
    predictions, R, user = one_user(rng, 1)
    return predictions, R, user, len(R)


def tied(rng: Generator) -> Args:
    predictions, R, user = one_user(rng, 3)
    return np.round(predictions), R, user, 7


RECOMMEND = Exercise(
    recommend,
    points=2,
    kinds=(
        Kind("a user who has rated some films", ordinary, example=(SCORES, SEEN, 1, 3), count=3),
        Kind(
            "negative predictions", negative, example=(SCORES - 6, SEEN, 1, 2), edge=True, count=1
        ),
        Kind(
            "fewer unrated films than count",
            too_few,
            example=(SCORES, SEEN, 1, 5),
            edge=True,
            count=1,
        ),
        Kind(
            "tied predictions",
            tied,
            example=(np.minimum(SCORES, 3), SEEN, 1, 2),
            edge=True,
            count=1,
        ),
    ),
    expect=best_first,
    hints=(
        "Only one column of predictions and one column of R matter. Sort and filter before you "
        "cut the list.",
        "np.argsort puts the smallest first, so sort the negated scores. Keep working with the "
        "films' own indices: positions in a shortened list are not film numbers.",
        "Order all the films by this user's predictions, highest first. Look up each of those "
        "indices in the user's column of R, and keep the ones that are not rated. Return the "
        "first `count`; a slice does not mind if there are fewer.",
    ),
)


@RECOMMEND.mistake("you recommend films that the user has already rated.")
def includes_rated_films(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return descending(predictions[:, user])[:count]


@RECOMMEND.mistake(
    "you choose among the rated films. R is True for those, and you want the others."
)
def mask_reversed(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return recommend(predictions, ~R, user, count)


@RECOMMEND.mistake(
    "you return the films with the lowest predictions. Sorting puts the smallest first."
)
def worst_first(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return recommend(-predictions, R, user, count)


@RECOMMEND.mistake("you have the right films, but not with the best first.")
def not_in_order(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return recommend(predictions, R, user, count)[::-1]


@RECOMMEND.variant
def in_index_order(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return np.sort(recommend(predictions, R, user, count))


@RECOMMEND.mistake(
    "you cut the list to `count` and then drop the rated films, which leaves too few. Drop them "
    "first."
)
def cuts_before_filtering(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    best = descending(predictions[:, user])[:count]
    return best[~R[best, user]]


@RECOMMEND.mistake(
    "you filter the sorted films with a mask that is still in the table's order, so the wrong "
    "ones go. Put the mask in the same order, or filter before you sort."
)
def mask_not_reordered(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return descending(predictions[:, user])[~R[:, user]][:count]


@RECOMMEND.mistake("you return all the unrated films. Keep only the first `count`.")
def count_ignored(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return recommend(predictions, R, user, len(R))


@RECOMMEND.mistake("you take row `user` of the tables, which is a film. A user is a column.")
def user_as_a_row(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return recommend(predictions.T, R.T, user, count)


@RECOMMEND.mistake(
    "your numbers are positions within the list of unrated films. Turn them back into rows of the "
    "whole table."
)
def positions_among_the_unrated(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return descending(predictions[~R[:, user], user])[:count]


@RECOMMEND.mistake(
    "you return the predicted ratings. The caller needs to know which films they belong to: the "
    "indices."
)
def scores_for_indices(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return predictions[recommend(predictions, R, user, count), user]


@RECOMMEND.mistake(
    "you cross out the rated films in the caller's own `predictions`. A column taken from an "
    "array is a view of it, not a copy."
)
def overwrites_predictions(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    predictions[R[:, user], user] = -np.inf
    return recommend(predictions, R, user, count)


@RECOMMEND.mistake(
    "you give the rated films a score of 0 or −1 to put them last. But a real prediction can be "
    "lower than that, so remove them instead."
)
def rated_films_scored_zero(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return descending(predictions[:, user] * ~R[:, user])[:count]


@RECOMMEND.variant
def scored_zero_and_cut(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return rated_films_scored_zero(predictions, R, user, count)[: np.sum(~R[:, user])]


@RECOMMEND.mistake(
    "when the unrated films run out, you fill the list with rated ones. Return a shorter list."
)
def pads_with_rated_films(predictions: Matrix, R: Mask, user: int, count: int) -> Indices:
    return descending(np.where(R[:, user], -np.inf, predictions[:, user]))[:count]
