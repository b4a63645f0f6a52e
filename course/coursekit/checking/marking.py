"""Turns an attempt into a verdict: the share of the points, and what to tell the student."""

from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Literal

import numpy as np

from coursekit.checking.diagnosis import is_right, recognise
from coursekit.checking.inspection import GIVEN
from coursekit.checking.notation import written_input
from coursekit.checking.running import Attempt, Failure, Outcome, ran_out_of_time
from coursekit.checking.sheet import Case, Sheet
from coursekit.checking.stopwatch import OutOfTime

NOT_REACHED = Outcome(Failure(OutOfTime.__name__, "", "", ""))


@dataclass(frozen=True)
class Verdict:
    """`message`, `example` and `printed` quote the sheet: never show those of a hidden one."""

    status: Literal["right", "edge_case", "wrong", "not_attempted"]
    message: str = ""
    mistake: str = ""  # the name of the known mistake, if one was recognised
    example: str = ""  # a small failing input, with what was expected and what came
    kind: str = ""  # the kind of that input
    printed: str = ""  # what the function printed on it

    @property
    def share(self) -> float:
        return {"right": 1.0, "edge_case": 0.5}.get(self.status, 0.0)


def mark(sheet: Sheet, attempt: Attempt) -> Verdict:
    # Wrong results hold NaN and infinity, and comparing those is no cause for a warning.
    with np.errstate(all="ignore"):
        return _mark(sheet, attempt)


def _mark(sheet: Sheet, attempt: Attempt) -> Verdict:
    outcomes = attempt.outcomes[: len(sheet.cases)]
    if outcomes and all(map(_is_stub, outcomes)):
        return Verdict("not_attempted", "not attempted yet.")
    for library in attempt.borrowed:
        if not library.startswith(GIVEN) or library == f"{GIVEN}.{sheet.name}":
            return borrowed_verdict(library)

    pairs = zip(sheet.cases, chain(outcomes, repeat(NOT_REACHED)))
    failed = [(case, outcome) for case, outcome in pairs if not is_right(case, outcome)]
    if not failed:
        return Verdict("right", "right.")
    case, outcome = min(failed, key=lambda pair: _awkwardness(*pair))
    mistake, message = "", _describe(sheet, case, outcome)
    if attempt.strays:
        mistake = "notebook_variable"
        message = (
            f"your function reads `{attempt.strays[0]}` from the notebook. It must work from its "
            "own arguments, because the check calls it with other data."
        )
    elif known := recognise(sheet, outcomes):
        mistake, message = known[0].name, known[0].explanation
    status: Literal["edge_case", "wrong"] = "edge_case" if case.edge else "wrong"
    example = _example(sheet, case, outcome)
    return Verdict(status, message, mistake, example, case.kind, outcome.printed)


def borrowed_verdict(library: str) -> Verdict:
    message = (
        f"your answer uses {library}, which does the exercise for you. "
        "This one is to be written from scratch, with NumPy."
    )
    return Verdict("wrong", message, "ready_made")


def _is_stub(outcome: Outcome) -> bool:
    failure = outcome.result
    if not isinstance(failure, Failure):
        return False
    return failure.kind == "NotImplementedError" and not failure.helper


def _awkwardness(case: Case, outcome: Outcome) -> tuple[bool, bool, int]:
    """The best failure to show is an ordinary case that was really run, and short to write."""
    return case.edge, outcome is NOT_REACHED, _size(case.call.args)


def _size(value: Any) -> int:
    if isinstance(value, dict):
        return _size(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(_size, value))
    if isinstance(value, np.ndarray):
        # Whole numbers are easier to work by hand than decimals.
        return value.size + 3 * int(np.count_nonzero(value % 1 != 0))
    return 1


def _describe(sheet: Sheet, case: Case, outcome: Outcome) -> str:
    result = outcome.result
    if ran_out_of_time(outcome):
        return "stopped, because it ran out of time. Look for a loop that never ends."
    if isinstance(result, Failure):
        if result.kind == "NotImplementedError":
            if result.helper:
                return f"it calls `{result.helper}`, which is not written yet."
            return "it reaches `raise NotImplementedError()`. Delete that line."
        return f"your code raised {result.kind}."
    if problem := case.expected.problem(result):
        return problem
    names = [name for place, name in enumerate(sheet.parameters) if place in outcome.changed]
    return (
        f"your result is right, but your function changes its argument `{'`, `'.join(names)}`, "
        "which the caller still needs. Work on a copy."
    )


def _example(sheet: Sheet, case: Case, outcome: Outcome) -> str:
    inputs = [
        f"{name} = {written_input(arg)}" for name, arg in zip(sheet.parameters, case.call.args)
    ]
    lines = ["   ".join(inputs)] if sum(map(len, inputs)) < 80 else inputs
    result = outcome.result
    if isinstance(result, Failure):
        if not ran_out_of_time(outcome):
            lines.append(f"{result.kind}: {result.text}".rstrip(": "))
        if result.line:
            place = f" in {result.helper}" if result.helper else ""
            lines.append(f"at your line{place}: {result.line}")
    elif case.expected.problem(result):
        lines.append(case.expected.contrast(result))
    return "\n".join(lines)
