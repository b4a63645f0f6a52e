"""The marks that the lessons on Gaussians share: bells, ellipses, contours and anomalies."""

from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.contour import ContourSet

from coursekit.figures.canvas import BLUE, GREY, INK, RED, grid

LogDensity = Callable[[np.ndarray], np.ndarray]
LOAD = ("Traffic (requests a second)", "CPU load (%)")
STEPS = 60  # a grid coarse enough for an answer written with loops


def draw_fitted_bell(axes: Axes, values: np.ndarray, caption: str, title: str = "") -> None:
    """A histogram of area 1, under the Gaussian with the same mean and standard deviation."""
    bell = NormalDist(values.mean(), values.std())
    low, high = min(values.min(), bell.inv_cdf(0.001)), max(values.max(), bell.inv_cdf(0.999))
    axes.hist(values, 35, density=True, histtype="stepfilled", color=GREY, alpha=0.5)
    xs = np.linspace(low, high, 200)
    axes.plot(xs, [bell.pdf(x) for x in xs], color=BLUE, linewidth=2)
    axes.set(xlabel=caption, ylabel="Density", title=title)


def draw_ellipse(
    axes: Axes, mean: np.ndarray, covariance: np.ndarray, radius: float = 2, **style: Any
) -> None:
    """The points that lie `radius` standard deviations from the mean, in the first two features."""
    variances, directions = np.linalg.eigh(covariance[:2, :2])
    angles = np.linspace(0, 2 * np.pi, 100)
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    outline = mean[:2] + (circle * np.sqrt(np.abs(variances))) @ directions.T
    axes.plot(*outline.T, **{"color": BLUE, "linewidth": 1.8, **style})


def draw_contours(
    axes: Axes, log_density: LogDensity, levels: Sequence[float], **style: Any
) -> ContourSet:
    """Lines of equal log density across the panel as it is now framed."""
    points = grid(axes, STEPS)
    xs, ys, heights = (v.reshape(STEPS, STEPS) for v in (*points.T, log_density(points)))
    look = {"colors": BLUE, "linestyles": "solid", "linewidths": 1.8, "zorder": 3, **style}
    return axes.contour(xs, ys, heights, levels=sorted(levels), **look)


def draw_classes(
    axes: Axes, X: np.ndarray, y: np.ndarray, names: Sequence[str] = ("normal", "anomaly")
) -> None:
    """Grey dots for the normal examples, and red crosses for the anomalies."""
    normal, anomalies = X[y == 0], X[y == 1]
    size = 7 if len(anomalies) < 100 else 3.5
    axes.plot(
        *normal.T, "o", color=GREY, markersize=3, markeredgewidth=0, alpha=0.5, label=names[0]
    )
    axes.plot(
        *anomalies.T, "x", color=RED, markersize=size, markeredgewidth=size / 4, label=names[1]
    )


def draw_star(axes: Axes, point: np.ndarray, name: str) -> None:
    axes.scatter(
        point[0], point[1], s=220, marker="*", color=RED, edgecolors=INK, zorder=6, label=name
    )
