"""What the lessons import: checks, hints, pictures and sliders. `coursekit.data` has the data."""

from coursekit.carrying import carry_over
from coursekit.pictures import show
from coursekit.sliders import Choice, Player, Slider, explore
from coursekit.tutor import check, hint, my, progress, ready

__all__ = [
    "Choice",
    "Player",
    "Slider",
    "carry_over",
    "check",
    "explore",
    "hint",
    "my",
    "progress",
    "ready",
    "show",
]
