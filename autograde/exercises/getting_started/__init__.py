"""Lesson 00: distances and scaling."""

from autograde.exercises.getting_started.distances import DISTANCES
from autograde.exercises.getting_started.scaling import STANDARDIZE

EXERCISES = (DISTANCES, STANDARDIZE)
