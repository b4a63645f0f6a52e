"""Lesson 11: the two steps of EM."""

from autograde.exercises.gaussian_mixtures.shares import SHARES
from autograde.exercises.gaussian_mixtures.update import UPDATE

EXERCISES = (SHARES, UPDATE)
