"""An exercise with no right result, whose points rise with the quality of the one given."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from autograde.authoring.exercise import Args, Exercise, Function, Kind
from coursekit.checking import Call, Case, CaseSet
from coursekit.checking.expectations.quality import METRICS, Quality, mean_score, measure


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredExercise(Exercise):
    """Each kind draws the arguments and then, as one more item, the truth to score against."""

    metric: str
    baselines: Mapping[str, Function] = field(default_factory=dict)  # called as the answer is
    practice: int = 1  # how many sets of each kind students get, with their truth

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.metric not in METRICS:
            raise ValueError(f"the metric of {self.name} must be one of: {', '.join(METRICS)}")
        if self.practice < 1:
            raise ValueError(f"{self.name} needs at least one practice set of each kind")

    def _cases(self, secret: str, examples: bool) -> CaseSet:
        kinds = self.input_kinds
        if examples:
            kinds = [replace(kind, count=self.practice) for kind in kinds]
        case_set = Exercise._cases(replace(self, kinds=kinds), secret, examples)
        expected = case_set.qualities
        score = mean_score(expected, [None] * len(expected))
        if not score.target > score.chance:
            raise ValueError(f"the model answer of {self.name} does no better than chance")
        # The same time for each set, so that an answer in time at home is in time when graded.
        part = len(expected) / sum(kind.count for kind in self.input_kinds)
        return replace(case_set, time_limit=self.time_limit * part)

    def _case(self, kind: Kind, drawn: Args, rng: np.random.Generator) -> Case:
        args, truth = drawn[:-1], np.asarray(drawn[-1])

        def score(function: Function) -> float:
            return measure(self.metric, truth, function(*copy.deepcopy(args)))

        baselines = {name: score(function) for name, function in self.baselines.items()}
        expected = Quality(truth, self.metric, score(self.function), baselines)
        return Case(kind.name, False, Call(args, int(rng.integers(2**32))), expected)
