"""Margins set by hand, for figures that automatic layout clips or makes slow."""

from matplotlib.figure import Figure


def set_margins(figure: Figure, **margins: float) -> None:
    """Takes the arguments of `subplots_adjust`. It saves a slider one of its two drawings."""
    figure.set_layout_engine(None)
    figure.subplots_adjust(**margins)
