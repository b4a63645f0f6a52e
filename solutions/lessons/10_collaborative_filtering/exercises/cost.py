"""The entry for cofi_cost."""

import numpy as np

from autograde.authoring import Exercise
from reference.collaborative import cofi_cost
from reference.notation import Mask, Matrix

from ...common.ratings import (
    COUNTS_UNRATED,
    MASKS_PREDICTION,
    RATED_FROM_Y,
    errors_of,
    half_squares,
    model_kinds,
)

COST = Exercise(
    cofi_cost,
    points=2,
    kinds=model_kinds(intercept=False, scalar=True),
    hints=(
        "The errors are those of lesson 09. Only the penalty has changed.",
        "One matrix product gives every prediction, in the shape of Y. Subtract Y, then set the "
        "unrated cells to 0. Both X and Theta are learnt now, so both are penalised.",
        "Square the masked errors, add them up and halve the total. Add up the squares of all of "
        "X and of all of Theta, first columns included, multiply by half of lam, and add that on.",
    ),
)


@COST.mistake(COUNTS_UNRATED)
def counts_unrated_cells(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, np.ones_like(R), lam)


@COST.mistake("the ½ in front of the squared errors is missing.")
def error_not_halved(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, lam) + cofi_cost(X, Theta, Y, R, 0)


@COST.mistake("your result is twice the cost. The squared errors and the penalty each have a ½.")
def nothing_halved(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return 2 * cofi_cost(X, Theta, Y, R, lam)


@COST.mistake("your penalty is twice too large. It is multiplied by λ/2, not by λ.")
def penalty_not_halved(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, 2 * lam)


@COST.mistake("λ/2 multiplies only one of your two sums of squares. Is a bracket missing?")
def penalty_bracket_missing(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, lam) + (2 - lam) * half_squares(Theta)


@COST.mistake("you divide by the number of ratings or of films. This cost is a sum, with no 1/m.")
def mean_for_sum(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, lam) / R.sum()


@COST.variant
def only_the_error_averaged(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, lam * R.sum()) / R.sum()


@COST.variant
def divided_by_the_films(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, lam) / len(X)


@COST.mistake("the penalty is missing: your cost is the same whatever lam is.")
def penalty_missing(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, 0)


@COST.mistake(
    "you add the penalty again and again. It is added once, so it belongs outside the loops that "
    "add up the errors."
)
def penalty_inside_a_loop(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, lam * len(Theta))


@COST.variant
def penalty_for_each_film(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, lam * len(X))


@COST.variant
def penalty_for_each_rating(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, lam * R.sum())


@COST.variant
def own_penalty_for_each_rating(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    films, users = np.nonzero(R)
    penalty = half_squares(X[films]) + half_squares(Theta[users])
    return cofi_cost(X, Theta, Y, R, 0) + lam * penalty


@COST.mistake(
    "you add the errors up before you square them, so errors of opposite sign cancel. Square each "
    "one first."
)
def squares_the_sum(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return half_squares(errors_of(X, Theta, Y, R).sum()) + lam * (
        half_squares(X) + half_squares(Theta)
    )


@COST.mistake(
    "you penalise only one of the two matrices. Both are learnt, and the other could grow for "
    "free while this one shrinks."
)
def one_matrix_penalised(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, 0) + lam * half_squares(Theta)


@COST.variant
def only_features_penalised(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, 0) + lam * half_squares(X)


@COST.mistake(
    "you leave column 0 out of the penalty, as in lesson 09. Here there is no intercept: it is a "
    "feature like any other."
)
def first_column_spared(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, lam) - lam * half_squares(Theta[:, 0])


@COST.variant
def both_first_columns_spared(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    spared = half_squares(X[:, 0]) + half_squares(Theta[:, 0])
    return cofi_cost(X, Theta, Y, R, lam) - lam * spared


@COST.mistake(
    "this is the cost of lesson 09. Now X is learnt too, and there is no intercept, so every entry "
    "of both matrices is penalised."
)
def content_based_penalty(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, 0) + lam * half_squares(Theta[:, 1:])


@COST.mistake(
    "your penalty uses the norms themselves. It needs their squares: the sum of the squared "
    "entries, with no root."
)
def norms_not_squared(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    norms = float(np.linalg.norm(X) + np.linalg.norm(Theta))
    return cofi_cost(X, Theta, Y, R, 0) + lam / 2 * norms


@COST.mistake(MASKS_PREDICTION)
def masks_the_prediction(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R, lam) + half_squares(Y[~R])


@COST.mistake(RATED_FROM_Y)
def rated_from_the_numbers(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, Y != 0, lam)


@COST.variant
def zero_ratings_dropped(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return cofi_cost(X, Theta, Y, R & (Y > 0), lam)
