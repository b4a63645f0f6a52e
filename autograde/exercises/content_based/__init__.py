"""Lesson 09: the cost of one regression a user, its gradient, and its exact minimum."""

from autograde.exercises.content_based.cost import COST
from autograde.exercises.content_based.gradient import GRADIENT
from autograde.exercises.content_based.one_user import FIT

EXERCISES = (COST, GRADIENT, FIT)
