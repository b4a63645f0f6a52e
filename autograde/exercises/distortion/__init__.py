"""Lesson 02: the distortion, a test of its history, restarts and k-means++."""

from autograde.exercises.distortion.cost import COST
from autograde.exercises.distortion.increase import INCREASE
from autograde.exercises.distortion.plus_plus import PLUS_PLUS
from autograde.exercises.distortion.restarts import BEST

EXERCISES = (COST, INCREASE, BEST, PLUS_PLUS)
