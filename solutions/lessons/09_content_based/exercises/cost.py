"""The entry for content_cost."""

import numpy as np

from autograde.authoring import Exercise
from reference.content_based import content_cost
from reference.notation import Mask, Matrix

from ...common.rating_mistakes import add_cost_mistakes
from ...common.ratings import (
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


add_cost_mistakes(COST)


@COST.variant
def own_penalty_for_each_rating(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, 0) + lam * half_squares(Theta[np.nonzero(R)[1], 1:])


@COST.mistake("your penalty is halved twice. The first ½ belongs to the squared errors alone.")
def penalty_halved_twice(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> float:
    return content_cost(X, Theta, Y, R, lam / 2)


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
