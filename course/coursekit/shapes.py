"""The names by which the exercises' signatures tell one kind of array from another."""

from typing import Any

from numpy.typing import NDArray

Matrix = NDArray[Any]  # two axes of numbers
Vector = NDArray[Any]  # one axis of numbers
Labels = NDArray[Any]  # one whole number an example, counted from 0
Indices = NDArray[Any]  # positions along an axis, counted from 0
Mask = NDArray[Any]  # True or False in each cell
Array = NDArray[Any]  # any other shape: the docstring gives it
