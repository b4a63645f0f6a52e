"""Lesson 04: Elkan's test, its bounds, and a mini-batch step."""

from autograde.exercises.faster_kmeans.bounds import BOUNDS
from autograde.exercises.faster_kmeans.candidates import CANDIDATES
from autograde.exercises.faster_kmeans.minibatch import MINIBATCH

EXERCISES = (CANDIDATES, BOUNDS, MINIBATCH)
