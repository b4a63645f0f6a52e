"""The mistakes that lessons 09 and 10 share. Each is written in terms of the model answer."""

from typing import Any

import numpy as np

from autograde.authoring import Exercise
from reference.notation import Mask, Matrix

from .ratings import COUNTS_UNRATED, MASKS_PREDICTION, RATED_FROM_Y, half_squares


def add_cost_mistakes(exercise: Exercise) -> None:
    """The last is the penalty inside a loop, to which a lesson may add variants."""
    _add_mask_mistakes(exercise)
    model = exercise.function

    @exercise.mistake("the ½ in front of the squared errors is missing.")
    def error_not_halved(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, lam) + model(X, Theta, Y, R, 0)

    @exercise.mistake(
        "your result is twice the cost. The squared errors and the penalty each have a ½."
    )
    def nothing_halved(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return 2 * model(X, Theta, Y, R, lam)

    @exercise.mistake("your penalty is twice too large. It is multiplied by λ/2, not by λ.")
    def penalty_not_halved(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, 2 * lam)

    @exercise.mistake(
        "you divide by the number of ratings or of films. This cost is a sum, with no 1/m."
    )
    def mean_for_sum(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, lam) / R.sum()

    @exercise.variant
    def only_the_error_averaged(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, lam * R.sum()) / R.sum()

    @exercise.variant
    def divided_by_the_films(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, lam) / len(X)

    @exercise.mistake("the penalty is missing: your cost is the same whatever lam is.")
    def penalty_missing(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, 0)

    @exercise.mistake(MASKS_PREDICTION)
    def masks_the_prediction(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, lam) + half_squares(Y[~R])

    @exercise.mistake(
        "you add the penalty again and again. It is added once, so it belongs outside the loops "
        "that add up the errors."
    )
    def penalty_inside_a_loop(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, lam * len(Theta))

    @exercise.variant
    def penalty_for_each_film(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, lam * len(X))

    @exercise.variant
    def penalty_for_each_rating(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, lam * R.sum())


def add_gradient_mistakes(exercise: Exercise) -> None:
    _add_mask_mistakes(exercise)
    model = exercise.function

    @exercise.mistake(
        "the penalty's share of the gradient is missing: your result is the same whatever lam is."
    )
    def penalty_missing(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, 0)

    @exercise.mistake(
        "the penalty's share has the wrong size. Differentiating the square brings down a 2, which "
        "cancels the ½ and leaves plain λ."
    )
    def penalty_misscaled(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, lam / 2)

    @exercise.variant
    def penalty_doubled(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R, lam * 2)


def _add_mask_mistakes(exercise: Exercise) -> None:
    model = exercise.function

    @exercise.mistake(COUNTS_UNRATED)
    def counts_unrated_cells(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, np.ones_like(R), lam)

    @exercise.mistake(RATED_FROM_Y)
    def rated_from_the_numbers(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, Y != 0, lam)

    @exercise.variant
    def zero_ratings_dropped(X: Matrix, Theta: Matrix, Y: Matrix, R: Mask, lam: float) -> Any:
        return model(X, Theta, Y, R & (Y > 0), lam)
