"""What the lessons import: checks, hints, pictures and sliders. `coursekit.data` has the data."""

from coursekit.pictures import show
from coursekit.sliders import Choice, Player, Slider, explore
from coursekit.tutor import check, hint, my, progress, ready

__all__ = [
    "Choice",
    "Player",
    "Slider",
    "check",
    "explore",
    "hint",
    "my",
    "progress",
    "ready",
    "show",
]
