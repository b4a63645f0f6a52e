"""Lesson 01: the two steps of k-means, its start and its loop."""

from autograde.exercises.kmeans.assign import ASSIGN
from autograde.exercises.kmeans.loop import RUN
from autograde.exercises.kmeans.start import START
from autograde.exercises.kmeans.update import UPDATE

EXERCISES = (ASSIGN, UPDATE, START, RUN)
