"""Lesson 08: finding the principal directions, going down and back, and how many to keep."""

from autograde.exercises.pca.choose import CHOOSE
from autograde.exercises.pca.fit import FIT
from autograde.exercises.pca.projection import PROJECT
from autograde.exercises.pca.reconstruction import RECONSTRUCT

EXERCISES = (FIT, PROJECT, RECONSTRUCT, CHOOSE)
