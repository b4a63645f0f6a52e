"""Lesson 06: a Gaussian a feature, and choosing and judging its threshold."""

from autograde.exercises.anomaly_detection.density import DENSITY
from autograde.exercises.anomaly_detection.estimate import ESTIMATE
from autograde.exercises.anomaly_detection.scores import SCORES
from autograde.exercises.anomaly_detection.split import SPLIT
from autograde.exercises.anomaly_detection.threshold import THRESHOLD

EXERCISES = (ESTIMATE, DENSITY, SPLIT, SCORES, THRESHOLD)
