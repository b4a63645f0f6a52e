"""The entry for content_gradient."""

import numpy as np

from autograde.authoring import Exercise
from reference.content_based import content_gradient
from reference.notation import Mask, Matrix

from ...common.rating_mistakes import add_gradient_mistakes
from ...common.ratings import (
    MASKS_PREDICTION,
    errors_of,
    model_kinds,
)

GRADIENT = Exercise(
    content_gradient,
    points=2,
    kinds=model_kinds(intercept=True, scalar=False),
    hints=(
        "Start from the same table of errors as in the cost, with 0 in the unrated cells. This "
        "time nothing is squared.",
        "Row j of the result adds up the rows of X, each multiplied by user j's error on that "
        "film. The errors are (movies, users) and X is (movies, n): which product sums over the "
        "films and leaves (users, n)?",
        "Transpose the masked errors and matrix-multiply them by X. Then, in every column but the "
        "first, add lam times the same column of Theta. Do not write into Theta itself.",
    ),
)


add_gradient_mistakes(GRADIENT)


@GRADIENT.mistake(
    "your errors have the wrong sign, so descent would climb. An error is the prediction minus "
    "the rating."
)
def error_sign_reversed(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return -content_gradient(X, Theta, Y, R, -lam)


@GRADIENT.variant
def downhill_for_uphill(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return -content_gradient(X, Theta, Y, R, lam)


@GRADIENT.mistake(
    "you divide by the number of ratings or of films. The cost is a sum with no 1/m, and so is "
    "its gradient."
)
def mean_for_sum(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return content_gradient(X, Theta, Y, R, lam) / len(X)


@GRADIENT.variant
def divided_by_the_ratings(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return content_gradient(X, Theta, Y, R, lam) / R.sum()


@GRADIENT.variant
def divided_by_own_ratings(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return content_gradient(X, Theta, Y, R, lam) / np.maximum(R.sum(axis=0), 1)[:, None]


@GRADIENT.mistake(
    "the errors' share has the wrong size. Differentiating the square brings down a 2, which "
    "cancels the ½: neither is left."
)
def half_kept(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return content_gradient(X, Theta, Y, R, 2 * lam) / 2


@GRADIENT.variant
def both_halves_kept(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return content_gradient(X, Theta, Y, R, lam) / 2


@GRADIENT.variant
def two_kept(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return 2 * content_gradient(X, Theta, Y, R, lam / 2)


@GRADIENT.mistake("you add the penalty's share to column 0 too. The intercepts are not penalised.")
def intercept_penalised(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return errors_of(X, Theta, Y, R).T @ X + lam * Theta


@GRADIENT.mistake(
    "your column 0 is all zeros, so the intercepts would never learn. They are spared only the "
    "penalty's share, not the errors'."
)
def intercept_slope_dropped(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    gradient = content_gradient(X, Theta, Y, R, lam)
    gradient[:, 0] = 0
    return gradient


@GRADIENT.mistake(
    "the penalty's share is one column narrower than the gradient. Add it to the weights' columns "
    "alone, and not to the whole result."
)
def penalty_misaligned(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return content_gradient(X, Theta, Y, R, 0) + lam * Theta[:, 1:]


@GRADIENT.mistake(
    "you square the errors, as in the cost. Differentiating removes the square, and an error's "
    "sign says which way to move."
)
def errors_squared(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    errors = errors_of(X, Theta, Y, R)
    return content_gradient(X, Theta, Y, R, lam) + (errors**2 - errors).T @ X


@GRADIENT.mistake(
    "you spare the first row of Theta, which is a user, from the penalty. The intercepts are its "
    "first column."
)
def first_user_not_penalised(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    gradient = content_gradient(X, Theta, Y, R, 0)
    gradient[1:] += lam * Theta[1:]
    return gradient


@GRADIENT.mistake(
    "you add the penalty's share once for every rating. It is added just once, after the sum."
)
def penalty_inside_a_loop(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    share = content_gradient(X, Theta, Y, np.zeros_like(R), lam)
    return content_gradient(X, Theta, Y, R, 0) + R.sum(axis=0)[:, None] * share


@GRADIENT.mistake(
    "you set the intercepts to 0 in the caller's own Theta, which would wreck gradient descent. "
    "`weights = Theta` makes a second name, not a copy."
)
def overwrites_the_intercepts(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    gradient = content_gradient(X, Theta, Y, R, lam)
    Theta[:, 0] = 0
    return gradient


@GRADIENT.mistake("your result has a column for each user. Like Theta, it needs a row for each.")
def transposed(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return content_gradient(X, Theta, Y, R, lam).T


@GRADIENT.mistake(MASKS_PREDICTION)
def masks_the_prediction(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Matrix:
    return content_gradient(X, Theta, Y, R, lam) - (Y * ~R).T @ X
