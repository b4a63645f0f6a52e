"""Lesson 05: a palette, the examples that stand for clusters, and spreading their labels."""

from autograde.exercises.kmeans_applications.colours import QUANTIZE
from autograde.exercises.kmeans_applications.propagation import PROPAGATE
from autograde.exercises.kmeans_applications.typical import REPRESENTATIVES

EXERCISES = (QUANTIZE, REPRESENTATIVES, PROPAGATE)
