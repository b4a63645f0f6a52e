"""The figures and marks that lessons 09 and 10 share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from coursekit.figures.canvas import BLUE, GREY, INK, ORANGE, canvas, label
from coursekit.pictures import Picture
from coursekit.recommenders import FILMS, USERS


def draw_table(
    axes: Axes, Y: np.ndarray, R: np.ndarray, predictions: np.ndarray | None, title: str
) -> None:
    """The made-up table. A gap holds its prediction in a white box, or else a question mark."""
    shown = np.where(R, Y, np.nan if predictions is None else predictions)
    axes.imshow(shown, cmap="Blues", vmin=-0.7, vmax=6, aspect="auto", interpolation="nearest")
    box = {"facecolor": "white", "edgecolor": ORANGE, "linewidth": 1.5}
    style: dict[str, Any]
    for (i, j), stars in np.ndenumerate(shown):
        if R[i, j]:
            text, style = f"{stars:g}", {"color": "white" if stars > 3 else INK}
        elif predictions is None:
            text, style = "?", {"color": INK}
        else:
            text, style = f"{round(stars, 1) + 0:.1f}", {"color": INK, "bbox": box}
        axes.text(j, i, text, style, ha="center", va="center", size=11, in_layout=False)
    axes.set_xticks(range(Y.shape[1]), USERS[: Y.shape[1]])
    axes.set_yticks(range(len(Y)), FILMS)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.set_title(title)


def table(Y: np.ndarray, R: np.ndarray, predictions: np.ndarray | None = None) -> Picture:
    figure, (axes,) = canvas(size=(6, 3.2))
    if predictions is None:
        draw_table(axes, Y, R, None, "Made-up ratings, from 0 to 5 stars")
        return Picture(figure, "Six films by four users. Most cells hold stars, and some are gaps.")
    draw_table(axes, Y, R, predictions, "Ratings, and predictions in boxes (stars)")
    return Picture(figure, "The table of ratings, with a predicted rating in every gap.")


def draw_curves(axes: Axes, errors: Mapping[Any, Sequence[float]]) -> None:
    """`errors` holds the training error and the validation error at each place on the axis."""
    training, validation = np.array(list(errors.values())).T
    axes.plot(list(errors), training, "s--", color=BLUE, label="training ratings")
    axes.plot(list(errors), validation, "o-", color=ORANGE, label="validation ratings")


def draw_errors(axes: Axes, errors: Mapping[float, Sequence[float]], title: str) -> None:
    """Validation curves over λ."""
    draw_curves(axes, errors)
    axes.set_xscale("log")
    axes.set_xticks(list(errors), [f"{lam:g}" for lam in errors])
    axes.minorticks_off()
    label(axes, ("penalty λ", "RMSE (stars)"), title)


def scoreboard(errors: Mapping[str, float], baselines: int) -> Picture:
    """Test errors by method. The first `baselines` of them are drawn in grey."""
    figure, (axes,) = canvas(size=(7.5, 0.9 + 0.36 * len(errors)))
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    for row, error in enumerate(errors.values()):
        axes.plot(error, row, "o", color=GREY if row < baselines else BLUE, markersize=10)
        axes.annotate(
            f"{error:.3f}", (error, row), (10, -3), textcoords="offset points", bbox=backing
        )
    axes.set_yticks(range(len(errors)), list(errors))
    axes.grid(axis="y", color="#E4E4E4")
    axes.axvline(errors["offsets"], color=GREY, linestyle="--", linewidth=1)
    axes.set(xlim=(0.83, 0.96), ylim=(len(errors) - 0.5, -0.7), title="MovieLens test ratings")
    axes.set_xlabel("RMSE (stars): further left is better")
    listed = "; ".join(f"{name}: {error:.2f}" for name, error in errors.items())
    return Picture(figure, f"Test error in stars. {listed}.")
