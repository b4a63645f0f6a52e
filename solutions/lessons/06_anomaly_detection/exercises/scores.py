"""The entry for precision_recall_f1."""

import numpy as np
from numpy.random import Generator

from autograde.authoring import Args, Exercise, Kind, close_parts
from reference.anomaly import precision_recall_f1
from reference.notation import Labels

from ...common.inputs import size

Scores = tuple[float, ...]


def outcomes(rng: Generator, caught: int, false_alarms: int, missed: int) -> Args:
    counts = [caught, false_alarms, missed, size(rng, 11, 15)]
    pairs = rng.permutation(np.repeat([[1, 1], [0, 1], [1, 0], [0, 0]], counts, axis=0))
    return pairs[:, 0].copy(), pairs[:, 1].copy()


def flags_from_a_comparison(rng: Generator) -> Args:
    y_true, y_pred = outcomes(rng, size(rng, 3, 4), size(rng, 1, 2), size(rng, 5, 7))
    return y_true, y_pred == 1


SCORES = Exercise(
    precision_recall_f1,
    points=2,
    kinds=(
        Kind(
            "some alarms right and some wrong",
            lambda rng: outcomes(rng, size(rng, 3, 4), size(rng, 5, 7), size(rng, 1, 2)),
            example=(np.array([1, 1, 0, 0, 0, 0, 0, 0]), np.array([1, 0, 1, 1, 1, 0, 0, 0])),
        ),
        Kind("flags given as True and False", flags_from_a_comparison),
        Kind(
            "a single anomaly caught",
            lambda rng: outcomes(rng, 1, size(rng, 2, 4), size(rng, 5, 7)),
            count=1,
        ),
        Kind(
            "no alarm at all",
            lambda rng: outcomes(rng, 0, 0, size(rng, 2, 4)),
            example=(np.array([1, 0, 0]), np.array([0, 0, 0])),
            edge=True,
            count=1,
        ),
        Kind(
            "no anomaly at all",
            lambda rng: outcomes(rng, 0, size(rng, 2, 4), 0),
            example=(np.array([0, 0, 0]), np.array([0, 1, 0])),
            edge=True,
            count=1,
        ),
        Kind(
            "only false alarms",
            lambda rng: outcomes(rng, 0, size(rng, 2, 4), size(rng, 2, 4)),
            example=(np.array([1, 0, 0]), np.array([0, 1, 0])),
            edge=True,
            count=1,
        ),
    ),
    expect=close_parts("precision", "recall", "f1"),
    hints=(
        "Everything comes from three counts: TP (flagged and an anomaly), FP (flagged but normal) "
        "and FN (an anomaly but not flagged).",
        "Join two masks with &, each in its own brackets, and sum the result to count. Comparing "
        "with 1 or 0 works for True and False too.",
        "Count TP first. If it is 0, all three results are 0. Otherwise no denominator can be 0: "
        "divide TP by the number flagged, and by the number of anomalies, then combine the two.",
    ),
)


def from_counts(tp: int, fp: int, fn: int) -> Scores:
    precision, recall = np.divide(tp, tp + fp), np.divide(tp, tp + fn)
    return precision, recall, 2 * precision * recall / (precision + recall)


def counted(y_true: Labels, y_pred: Labels) -> tuple[int, int, int]:
    tp = int(np.sum(y_true * y_pred))
    return tp, int(y_pred.sum()) - tp, int(y_true.sum()) - tp


@SCORES.mistake(
    "precision and recall have changed places. Precision divides by the number of alarms, and "
    "recall by the number of anomalies. A false positive is a normal example that was flagged."
)
def precision_and_recall_swapped(y_true: Labels, y_pred: Labels) -> Scores:
    return precision_recall_f1(y_pred, y_true)


@SCORES.mistake(
    "you count every agreement as a true positive. A normal example that is left alone is a true "
    "negative, and plays no part in these scores."
)
def counts_true_negatives(y_true: Labels, y_pred: Labels) -> Scores:
    _, fp, fn = counted(y_true, y_pred)
    return from_counts(np.sum(y_true == y_pred), fp, fn)


@SCORES.variant
def agreements_over_the_totals(y_true: Labels, y_pred: Labels) -> Scores:
    agree = np.sum(y_true == y_pred)
    return from_counts(agree, y_pred.sum() - agree, y_true.sum() - agree)


@SCORES.mistake("you score how well the normal examples are found. 'Positive' means an anomaly: 1.")
def normal_is_positive(y_true: Labels, y_pred: Labels) -> Scores:
    return precision_recall_f1(y_true == 0, y_pred == 0)


@SCORES.mistake(
    "your F1 is the ordinary average of precision and recall. F1 is their harmonic mean, which "
    "stays near the smaller of the two."
)
def arithmetic_mean(y_true: Labels, y_pred: Labels) -> Scores:
    precision, recall, _ = precision_recall_f1(y_true, y_pred)
    return precision, recall, (precision + recall) / 2


@SCORES.mistake("your F1 lacks its factor 2, so a perfect detector would score only ½.")
def f1_halved(y_true: Labels, y_pred: Labels) -> Scores:
    precision, recall, f1 = precision_recall_f1(y_true, y_pred)
    return precision, recall, f1 / 2


@SCORES.mistake("your F1 divides by precision alone. Its denominator needs brackets.")
def denominator_unbracketed(y_true: Labels, y_pred: Labels) -> Scores:
    precision, recall, _ = precision_recall_f1(y_true, y_pred)
    return precision, recall, 3 * recall


@SCORES.mistake(
    "with no true positive, one of your fractions is 0 divided by 0. Precision, recall and F1 "
    "each have a denominator that can be 0, and each is then 0."
)
def zero_over_zero(y_true: Labels, y_pred: Labels) -> Scores:
    return from_counts(*counted(y_true, y_pred))


@SCORES.variant
def only_f1_unguarded(y_true: Labels, y_pred: Labels) -> Scores:
    precision, recall, f1 = precision_recall_f1(y_true, y_pred)
    return precision, recall, f1 or np.nan


@SCORES.variant
def raises_on_zero(y_true: Labels, y_pred: Labels) -> Scores:
    precision, recall, _ = precision_recall_f1(y_true, y_pred)
    return precision, recall, 2 * precision * recall / (precision + recall)
