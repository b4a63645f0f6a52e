"""The look that all figures share, and the marks that several lessons draw."""

from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, which colour-blind readers can tell apart, and two of Paul Tol's.
BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, WINE, INDIGO, GREY = COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#F0E442",
    "#882255",
    "#332288",
    "#8C8C8C",
)
INK = "#222222"
MARKERS = "os^Dv<>pPh"
FEATURES = ("feature 0", "feature 1")

matplotlib.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 11,
        "legend.fontsize": 9,
        "legend.framealpha": 0.9,
    }
)


def canvas(
    columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, list[Axes]]:
    """A figure and its panels, row by row. `size` is in inches, of which 9 fill a notebook."""
    size = size or (6.4 if columns == 1 else 9, (4 if columns < 3 else 3.2) * rows)
    figure = Figure(size, dpi=100, layout="constrained", facecolor="white")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def set_margins(figure: Figure, **margins: float) -> None:
    """Fixed margins, as for `subplots_adjust`. They hold a slider's panels still, and save the
    trial drawing that automatic layout needs."""
    figure.set_layout_engine(None)
    figure.subplots_adjust(**margins)


def slider_canvas(size: tuple[float, float], ratio: float = 1) -> tuple[Figure, list[Axes]]:
    """Two panels with fixed margins, and widths in `ratio` to 1."""
    figure, panels = canvas(2, size=size, width_ratios=(ratio, 1))
    set_margins(figure, left=0.07, right=0.98, bottom=0.15, top=0.91, wspace=0.24)
    return figure, panels


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def label(axes: Axes, captions: Sequence[str] = FEATURES, title: str = "") -> None:
    axes.set(xlabel=captions[0], ylabel=captions[1], title=title)


def standardised(captions: Sequence[str]) -> list[str]:
    """The captions of features whose units have been scaled away."""
    return [caption.partition(" (")[0] + " (standard deviations)" for caption in captions]


def draw_points(
    axes: Axes,
    X: np.ndarray,
    labels: np.ndarray | None = None,
    names: Sequence[str] | None = None,
    size: float | None = None,
) -> None:
    """The first two columns of X: grey, or with a colour and a shape for each label."""
    size = size or float(np.clip(45 / np.sqrt(len(X)) + 1.5, 2.5, 9))
    style: dict[str, Any] = {"linestyle": "", "markersize": size, "markeredgewidth": 0}
    if labels is None:
        axes.plot(X[:, 0], X[:, 1], marker="o", color=GREY, alpha=0.8, **style)
        return
    for j in np.unique(labels).astype(int):
        members = X[labels == j]
        shape, name = MARKERS[j % len(MARKERS)], names[j] if names else None
        axes.plot(*members[:, :2].T, marker=shape, color=colour(j), label=name, **style)


def draw_centroids(axes: Axes, centroids: np.ndarray) -> None:
    """A cross for each centroid, in its cluster's colour, on a disc that hides the crowd."""
    across, up = centroids[:, :2].T
    axes.scatter(across, up, s=210, c="white", edgecolors=INK, linewidths=0.8, zorder=4)
    colours = [colour(j) for j in range(len(centroids))]
    axes.scatter(across, up, s=100, c=colours, marker="X", edgecolors=INK, zorder=5)


def draw_run(
    axes: Axes, X: np.ndarray, run: tuple[np.ndarray, np.ndarray | None], title: str
) -> None:
    """A clustering, given as (centroids, labels), on equal axes."""
    centroids, labels = run
    draw_points(axes, X, labels)
    draw_centroids(axes, centroids)
    axes.set_aspect("equal")
    label(axes, title=title)


def grid(axes: Axes, steps: int = 200) -> np.ndarray:
    """Points that cover a panel, as a (steps * steps, 2) array to pass to `draw_regions`."""
    xs, ys = np.meshgrid(np.linspace(*axes.get_xlim(), steps), np.linspace(*axes.get_ylim(), steps))
    return np.column_stack([xs.ravel(), ys.ravel()])


def draw_regions(axes: Axes, grid_labels: np.ndarray) -> None:
    """Tint the panel by the label of each point of its `grid`."""
    steps = round(len(grid_labels) ** 0.5)
    axes.imshow(
        grid_labels.reshape(steps, steps) % len(COLOURS),
        extent=(*axes.get_xlim(), *axes.get_ylim()),
        origin="lower",
        aspect=axes.get_aspect(),
        cmap=ListedColormap(COLOURS),
        vmin=-0.5,
        vmax=len(COLOURS) - 0.5,
        alpha=0.16,
        interpolation="nearest",
    )
