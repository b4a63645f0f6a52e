"""Turns an attempt into a verdict: the share of the points, and what to tell the student."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Literal

import numpy as np

from coursekit.checking.cases import Case, CaseSet
from coursekit.checking.diagnosis import recognise
from coursekit.checking.expectations.quality import Score, mean_score
from coursekit.checking.inspection import uses
from coursekit.checking.notation import written_input
from coursekit.checking.running import Attempt, Failure, Response, ran_out_of_time
from coursekit.checking.stopwatch import OutOfTime

NOT_REACHED = Response(Failure(OutOfTime.__name__, "", "", ""))


# Errors whose own text does not tell a beginner what to do, by a phrase of that text.
ADVICE = {
    "bitwise_xor": "In Python a power is written **, not ^.",
    "for ^:": "In Python a power is written **, not ^.",
    "truth value of an array": (
        "`if`, `and` and `or` need one True or False, but comparing arrays gives one for each cell."
    ),
    "could not be broadcast": "Two shapes do not line up from the right. Try printing both.",
    "mismatch in its core dimension": "In A @ B, A needs as many columns as B has rows.",
    "must be of integer (or boolean) type": "An index must hold integers, and this one does not.",
    "is not defined": "Check the spelling, and that the cell which defines it has been run.",
}


@dataclass(frozen=True)
class Verdict:
    status: Literal["right", "edge_case", "scored", "wrong", "not_attempted"]
    kind: str = ""  # the kind of input on which it fails
    message: str = ""
    mistake: str = ""  # the name of the known mistake, if one was recognised
    example: str = ""  # a small failing input, with what was expected and what came
    printed: str = ""  # what the function printed on it
    score: Score | None = None  # of a scored exercise; "scored" means that it is below the target

    @property
    def share(self) -> float:
        if self.score:
            return self.score.share
        return {"right": 1.0, "edge_case": 0.5}.get(self.status, 0.0)


@np.errstate(all="ignore")  # wrong results hold NaN and infinity
def assess(case_set: CaseSet, attempt: Attempt) -> Verdict:
    """The verdict without words that quote a case, as a hidden case set needs."""
    if attempt.responses and all(map(_is_stub, attempt.responses)):
        return Verdict("not_attempted", message="not attempted yet.")
    for entry, library in case_set.ready_made.items():
        if uses(entry, attempt.origins, attempt.names):
            return _borrowed(library)
    if case_set.qualities:
        return _scored(case_set, attempt)
    for case, _ in _failures(case_set, attempt):  # the first decides, as ordinary cases come first
        return Verdict("edge_case" if case.edge else "wrong", case.kind)
    return Verdict("right", message="right.")


@np.errstate(all="ignore")
def explain(case_set: CaseSet, attempt: Attempt) -> Verdict:
    """The verdict with its explanation and a failing example, for a visible case set."""
    verdict = assess(case_set, attempt)
    if not verdict.kind:
        return verdict
    case, response = min(_failures(case_set, attempt), key=lambda pair: _awkwardness(*pair))
    mistake, message = "", _describe(case_set, case, response)
    if attempt.strays:
        mistake = "notebook_variable"
        message = (
            f"your function reads `{attempt.strays[0]}` from the notebook. It must work from its "
            "own arguments, because the check calls it with other data."
        )
    elif known := recognise(case_set, attempt.responses):
        mistake, message = known[0].name, known[0].explanation
    example = _example(case_set, case, response)
    status, printed = verdict.status, response.printed
    return Verdict(status, case.kind, message, mistake, example, printed, verdict.score)


def _scored(case_set: CaseSet, attempt: Attempt) -> Verdict:
    """A case on which the answer fails costs its own part of the points, and no more."""
    pairs = _pairs(case_set, attempt)
    results: list[Any] = [got.result if case.accepts(got) else None for case, got in pairs]
    score = mean_score(case_set.qualities, results)
    if failed := [case.kind for case, got in zip(case_set.cases, results) if got is None]:
        lost = f"It gave no usable result on {len(failed)} of the {len(results)} sets."
        return Verdict("wrong", failed[0], f"{score.summary} {lost}", score=score)
    if score.value < score.chance:
        negated = mean_score(case_set.qualities, [-got.astype(float) for got in results])
        if negated.share >= 0.25:
            advice = f"Its order is backwards: with the sign changed it scores {negated.value:.3f}."
            return Verdict("scored", "", f"{score.summary} {advice}", "wrong_sign", score=score)
    return Verdict("right" if score.share == 1 else "scored", message=score.summary, score=score)


def _pairs(case_set: CaseSet, attempt: Attempt) -> Iterator[tuple[Case, Response]]:
    return zip(case_set.cases, chain(attempt.responses, repeat(NOT_REACHED)))


def _failures(case_set: CaseSet, attempt: Attempt) -> Iterator[tuple[Case, Response]]:
    return ((case, got) for case, got in _pairs(case_set, attempt) if not case.accepts(got))


def _borrowed(library: str) -> Verdict:
    message = (
        f"your answer uses {library}, which does the exercise for you. "
        "This one is to be written from scratch, with NumPy."
    )
    return Verdict("wrong", message=message)


def _is_stub(response: Response) -> bool:
    failure = response.result
    if not isinstance(failure, Failure):
        return False
    return failure.kind == "NotImplementedError" and not failure.helper


def _awkwardness(case: Case, response: Response) -> tuple[bool, bool, int]:
    """The best failure to show is an ordinary case that was really run, and short to write."""
    return case.edge, response is NOT_REACHED, _size(case.call.args)


def _size(value: Any) -> int:
    if isinstance(value, dict):
        return _size(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(_size, value))
    if isinstance(value, np.ndarray):
        # Whole numbers are easier to work by hand than decimals.
        return value.size + 3 * int(np.count_nonzero(value % 1 != 0))
    return 1


def _describe(case_set: CaseSet, case: Case, response: Response) -> str:
    result = response.result
    if ran_out_of_time(response):
        if case_set.qualities:
            each = case_set.time_limit / len(case_set.cases)
            return f"stopped, because it ran out of time. It has {each:.2g} s of CPU for each set."
        return "stopped, because it ran out of time. Look for a loop that never ends."
    if isinstance(result, Failure):
        if result.kind == "NotImplementedError":
            if result.helper:
                return f"it calls `{result.helper}`, which is not written yet."
            return "it reaches `raise NotImplementedError()`. Delete that line."
        advice = [words for phrase, words in ADVICE.items() if phrase in result.text]
        if result.helper:
            advice.append(f"Check the order, shapes and types of what `{result.helper}` is given.")
        return " ".join([f"your code raised {result.kind}.", *advice[:1]])
    if problem := case.expected.problem(result):
        if isinstance(result, str) and result == "None":
            return "your function returned None. Does every path through it reach a `return`?"
        return problem
    names = [name for place, name in enumerate(case_set.parameters) if place in response.changed]
    granted = "" if case_set.qualities else "your result is right, but "
    return (
        f"{granted}your function changes its argument `{'`, `'.join(names)}`, "
        "which the caller still needs. Work on a copy."
    )


def _example(case_set: CaseSet, case: Case, response: Response) -> str:
    inputs = [
        f"{name} = {written_input(arg)}" for name, arg in zip(case_set.parameters, case.call.args)
    ]
    lines = ["   ".join(inputs)] if sum(map(len, inputs)) < 80 else inputs
    result = response.result
    if isinstance(result, Failure):
        if not ran_out_of_time(response):
            lines.append(f"{result.kind}: {result.text}".rstrip(": "))
        if result.line:
            place = f" in {result.helper}" if result.helper else ""
            lines.append(f"at your line{place}: {result.line}")
    elif case.expected.problem(result):
        lines.append(case.expected.contrast(result))
    return "\n".join(lines)
