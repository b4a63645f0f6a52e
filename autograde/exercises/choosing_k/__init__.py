"""Lesson 03: the elbow, the silhouette, and choosing k by it."""

from autograde.exercises.choosing_k.best_k import BEST_K
from autograde.exercises.choosing_k.elbow import ELBOW
from autograde.exercises.choosing_k.silhouette import SILHOUETTE

EXERCISES = (ELBOW, SILHOUETTE, BEST_K)
