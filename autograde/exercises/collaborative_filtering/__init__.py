"""Lesson 10: learning features and tastes together, and recommending with them."""

from autograde.exercises.collaborative_filtering.centring import NORMALIZE
from autograde.exercises.collaborative_filtering.cost import COST
from autograde.exercises.collaborative_filtering.gradients import GRADIENTS
from autograde.exercises.collaborative_filtering.prediction import PREDICT
from autograde.exercises.collaborative_filtering.recommending import RECOMMEND
from autograde.exercises.collaborative_filtering.similar import SIMILAR

EXERCISES = (COST, GRADIENTS, NORMALIZE, PREDICT, SIMILAR, RECOMMEND)
