"""The entry for content_cost."""

import numpy as np

from autograde.authoring import Exercise
from reference.content_based import content_cost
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
    content_cost,
    points=2,
    kinds=model_kinds(intercept=True, scalar=True),
    hints=(
        "There are two parts, the errors and the penalty. Work each out by itself, then add them.",
        "One matrix product gives every prediction, in the shape of Y. Subtract Y first, and only "
        "then set the unrated cells to 0.",
        "Square the masked errors, add them all up and halve the total. For the penalty, take "
        "every row of Theta but leave out its first column, add up the squares, and multiply by "
        "half of lam.",
    ),
)


@COST.mistake(COUNTS_UNRATED)
def counts_unrated_cells(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, np.ones_like(R), lam)


@COST.mistake("the ½ in front of the squared errors is missing.")
def error_not_halved(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, lam) + content_cost(X, Theta, Y, R, 0)


@COST.mistake("your result is twice the cost. The squared errors and the penalty each have a ½.")
def nothing_halved(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return 2 * content_cost(X, Theta, Y, R, lam)


@COST.mistake("your penalty is twice too large. It is multiplied by λ/2, not by λ.")
def penalty_not_halved(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, 2 * lam)


@COST.mistake("your penalty is halved twice. The first ½ belongs to the squared errors alone.")
def penalty_halved_twice(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, lam / 2)


@COST.mistake("you divide by the number of ratings or of films. This cost is a sum, with no 1/m.")
def mean_for_sum(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, lam) / R.sum()


@COST.variant
def only_the_error_averaged(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, lam * R.sum()) / R.sum()


@COST.variant
def divided_by_the_films(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, lam) / len(X)


@COST.mistake("the penalty is missing: your cost is the same whatever lam is.")
def penalty_missing(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, 0)


@COST.mistake(
    "you add the penalty again and again. It is added once, so it belongs outside the loops that "
    "add up the errors."
)
def penalty_inside_a_loop(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, lam * len(Theta))


@COST.variant
def penalty_for_each_film(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, lam * len(X))


@COST.variant
def penalty_for_each_rating(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, lam * R.sum())


@COST.variant
def own_penalty_for_each_rating(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, 0) + lam * half_squares(Theta[np.nonzero(R)[1], 1:])


@COST.mistake(
    "you add the errors up before you square them, so errors of opposite sign cancel. Square each "
    "one first."
)
def squares_the_sum(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return half_squares(errors_of(X, Theta, Y, R).sum()) + lam * half_squares(Theta[:, 1:])


@COST.mistake(
    "your penalty adds the weights up as they are, so opposite signs cancel. Square each one first."
)
def weights_not_squared(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, 0) + lam / 2 * Theta[:, 1:].sum()


@COST.variant
def squares_the_sum_of_weights(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, 0) + lam * half_squares(Theta[:, 1:].sum())


@COST.mistake(
    "you leave the intercept out of the predictions. Only the penalty spares it: a prediction "
    "uses every column."
)
def intercept_not_predicted(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return half_squares(errors_of(X[:, 1:], Theta[:, 1:], Y, R)) + lam * half_squares(Theta[:, 1:])


@COST.mistake(
    "you multiply by Theta as it stands. Its users are rows, and a matrix product needs them as "
    "columns."
)
def theta_not_transposed(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return half_squares((X @ Theta - Y) * R) + lam * half_squares(Theta[:, 1:])


@COST.mistake(
    "you penalise the intercepts too. Column 0 of Theta says how generous each user is, and is "
    "left out of the penalty."
)
def intercept_penalised(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, 0) + lam * half_squares(Theta)


@COST.mistake(
    "your penalty leaves out the first row of Theta, which is a user. The intercepts are its "
    "first column."
)
def first_user_not_penalised(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, 0) + lam * half_squares(Theta[1:])


@COST.mistake(MASKS_PREDICTION)
def masks_the_prediction(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, lam) + half_squares(Y[~R])


@COST.mistake(RATED_FROM_Y)
def rated_from_the_numbers(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, Y != 0, lam)


@COST.variant
def zero_ratings_dropped(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R & (Y > 0), lam)
