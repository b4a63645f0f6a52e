"""The expectation of a result that is better or worse, and not right or wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from coursekit.checking.expectations.base import Expectation, shape_problem
from coursekit.checking.notation import places, written
from coursekit.checking.plain import record

FULL_POINTS_AT = 0.95  # of the model answer's score
HUGE = 1e100  # stands for infinity, which is a fair way to rank a row first


@dataclass(frozen=True)
class Metric:
    function: str  # in sklearn.metrics; higher is better
    chance: Callable[[np.ndarray], Any]  # from the truth: what the best constant result scores
    takes_labels: bool = False


METRICS = {
    "average precision": Metric("average_precision_score", np.mean),
    "ROC AUC": Metric("roc_auc_score", lambda truth: 0.5),
    "R²": Metric("r2_score", lambda truth: 0),
    "adjusted Rand index": Metric("adjusted_rand_score", lambda truth: 0, takes_labels=True),
    "accuracy": Metric(
        "accuracy_score",
        lambda truth: np.unique_counts(truth).counts.max() / len(truth),
        takes_labels=True,
    ),
}


def measure(metric: str, truth: np.ndarray, result: Any) -> float:
    from sklearn import metrics  # which takes a second, and only scored exercises need

    numbers = np.ravel(result).astype(float).clip(-HUGE, HUGE)
    return float(getattr(metrics, METRICS[metric].function)(truth, numbers))


@record
@dataclass(frozen=True)
class Quality(Expectation):
    """One number a row, which `metric` compares with the truth. Any such result is accepted."""

    value: np.ndarray  # the truth
    metric: str  # a key of METRICS
    model: float  # the model answer's score on this case
    baselines: dict[str, float]

    @property
    def chance(self) -> float:
        return float(METRICS[self.metric].chance(self.value))

    def problem(self, got: Any, subject: str = "your result") -> str | None:
        if misshapen := shape_problem(got, self.value, subject):
            return misshapen
        numbers = got.ravel().astype(float)
        if np.isnan(numbers).any():
            return f"{subject} has NaN {places(np.isnan(numbers))}. Every row needs a number."
        are_labels = np.all((numbers % 1 == 0) & (np.abs(numbers) < 2**53))
        if METRICS[self.metric].takes_labels and not are_labels:
            return f"{subject} should hold labels, which are whole numbers."
        return None

    def alike(self, got: Any, other: Any) -> bool:
        return self.problem(got) == self.problem(other)

    def contrast(self, got: Any) -> str:
        return f"expected one number for each of {len(self.value)} rows, got {written(got)}"

    def tidy(self, got: Any) -> Any:
        return np.ravel(got).astype(int if METRICS[self.metric].takes_labels else float)


@record
@dataclass(frozen=True)
class Score:
    """Means over a case set. They quote no case, so those of a hidden set may be shown."""

    metric: str
    value: float  # the answer's
    chance: float
    target: float  # where the full points begin
    baselines: dict[str, float]

    @property
    def share(self) -> float:
        """Rises in a line from chance to the target, in whole hundredths."""
        return round(min(max((self.value - self.chance) / (self.target - self.chance), 0), 1), 2)

    @property
    def summary(self) -> str:
        return f"{self.metric} {self.value:.3f}, which earns {self.share:.0%} of the points."

    @property
    def table(self) -> str:
        """The answer in its place among the baselines, lowest first."""
        rows = {"chance": self.chance, **self.baselines, "full points": self.target}
        ranked = sorted([*rows.items(), ("← your answer", self.value)], key=lambda row: row[1])
        return "\n".join(f"{value:6.3f}  {name}" for name, value in ranked)


def mean_score(expected: Sequence[Quality], results: Sequence[np.ndarray | None]) -> Score:
    """A case whose result is None, because the answer failed on it, scores as chance does."""
    first = expected[0]
    values = (
        each.chance if result is None else measure(each.metric, each.value, result)
        for each, result in zip(expected, results)
    )
    return Score(
        first.metric,
        fmean(values),
        fmean(each.chance for each in expected),
        FULL_POINTS_AT * fmean(each.model for each in expected),
        {name: fmean(each.baselines[name] for each in expected) for name in first.baselines},
    )
