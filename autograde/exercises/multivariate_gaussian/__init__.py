"""Lesson 07: the covariance matrix, and the distance and density that it defines."""

from autograde.exercises.multivariate_gaussian.covariance import COVARIANCE
from autograde.exercises.multivariate_gaussian.density import DENSITY
from autograde.exercises.multivariate_gaussian.distance import DISTANCE

EXERCISES = (COVARIANCE, DISTANCE, DENSITY)
