"""Score one exercise on the hidden case set, and explain a failure from the visible one.

Of a hidden run, only the share of the points, the name of the kind of input and one of our own
fixed reasons go any further. Everything else in it may hold a hidden input.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograde.authoring.exercise import Exercise
from autograde.judge.runs import Runner
from autograde.judge.supervision import Reason
from autograde.results import Hold, Outcome, Result
from autograde.submission.programs import Answer, Program
from autograde.worker.tasks import Report
from coursekit.checking import CaseSet, Failure, assess, explain, visible_cases
from coursekit.checking.running import ran_out_of_time

MAX_WORDS = 2_000  # characters of a message or an example
GLIMPSE = 0.1  # the share of the time limit spent on finding the line where an answer loops

Earlier = Sequence[tuple[Exercise, Result]]


@dataclass(frozen=True)
class _Trial:
    program: Program
    mended: tuple[Exercise, ...]  # the earlier answers that the reference stands in for
    share: float = 0.0
    kind: str = ""
    reason: Reason | None = None
    raised: bool = False


def score(
    runner: Runner, exercise: Exercise, hidden: CaseSet, answer: Answer, earlier: Earlier
) -> tuple[Result, list[str]]:
    """The result, and the repairs that it took."""
    result = Result(exercise.name, "exercise", 0.0, Outcome.NOT_ATTEMPTED, answer.code)
    if answer.syntax_error:
        message = "your answer has a syntax error, so Python cannot run it."
        return replace(
            result, outcome=Outcome.ERROR, message=message, example=answer.syntax_error
        ), []
    if not answer.readings:
        is_there = f"def {exercise.name}(" in answer.code
        message = "not attempted." if is_there else "the notebook has no function of this name."
        return replace(result, message=message), []

    tried = []
    for trial in _trials(answer, earlier):
        tried.append(_try(runner, trial, hidden))
        if tried[-1].share == 1:
            break
        runner.retire()
    # Of equals, a mended one shows the fault that is this answer's own.
    best = max(tried, key=lambda trial: (trial.share, bool(trial.mended)))
    # A right earlier answer may return a form that the next cannot take, such as a column. That
    # must not cost more than a wrong one would.
    used = tuple(other for other, _ in earlier if other.name in best.program.exercises)
    if best.raised and used != best.mended:
        retried = _try(runner, _Trial(best.program, used), hidden)
        runner.retire()
        best = retried if retried.share > best.share else best
    result = replace(result, share=best.share, outcome=Outcome.PASSED)
    if best.share < 1:
        result = _explained(result, runner, best)
    if re.search(r"ModuleNotFoundError: No module named", result.example):
        result = replace(result, held=Hold.PACKAGE)
    return result, _repairs(result, best, answer)


def _trials(answer: Answer, earlier: Earlier) -> list[_Trial]:
    """The answer as it stands, and with its wrong earlier answers mended, likeliest first."""
    faulty = {exercise: result for exercise, result in earlier if result.outcome != Outcome.PASSED}
    trials: list[_Trial] = []
    for program in answer.readings:
        mended = tuple(exercise for exercise in faulty if exercise.name in program.exercises)
        pair = [_Trial(program, ()), _Trial(program, mended)] if mended else [_Trial(program, ())]
        # One that only misses an edge case seldom harms its callers.
        is_harmed = any(faulty[exercise].outcome != Outcome.PARTIAL for exercise in mended)
        trials += reversed(pair) if is_harmed else pair
    return trials


def _try(runner: Runner, trial: _Trial, hidden: CaseSet) -> _Trial:
    report = runner.attempt(trial.program, hidden, trial.mended, runner.time.cpu, hidden=True)
    if isinstance(report, Reason):
        return replace(trial, reason=report)
    if report.attempt is None:
        return trial
    verdict = assess(hidden, report.attempt)
    reason = Reason.CPU if any(map(ran_out_of_time, report.attempt.responses)) else None
    raised = not reason and any(isinstance(o.result, Failure) for o in report.attempt.responses)
    return replace(trial, share=verdict.share, kind=verdict.kind, reason=reason, raised=raised)


def _explained(result: Result, runner: Runner, trial: _Trial) -> Result:
    result = replace(result, outcome=Outcome.WRONG, message=_hidden_words(trial))
    if trial.reason:
        is_slow = trial.reason in (Reason.CPU, Reason.IDLE)
        result = replace(result, outcome=Outcome.TIMEOUT if is_slow else Outcome.CRASHED)
    # A worker that had to be killed would only be killed again.
    if trial.kind or not trial.reason:
        case_set = visible_cases(result.name)
        cpu = runner.time.cpu * (GLIMPSE if trial.reason else 1)
        report = runner.attempt(trial.program, case_set, trial.mended, cpu, hidden=False)
        if isinstance(report, Report):
            result = _with_visible_words(result, case_set, report, trial)
    return replace(
        result,
        outcome=Outcome.PARTIAL if trial.share else result.outcome,
        message=_storable(result.message),
        example=_storable(result.example),
    )


def _hidden_words(trial: _Trial) -> str:
    if trial.reason:
        return f"your answer was stopped, because {trial.reason}."
    kind = f" of this kind: {trial.kind}" if trial.kind else ""
    return f"your answer is wrong on fresh inputs{kind}."


def _with_visible_words(result: Result, case_set: CaseSet, report: Report, trial: _Trial) -> Result:
    problems = "\n".join(report.problems[:3])
    if report.attempt is None:
        message = f"running your code did not define a function called {result.name}."
        return replace(result, outcome=Outcome.ERROR, message=message, example=problems)
    verdict = explain(case_set, report.attempt)
    if verdict.status == "right":
        return replace(result, message=f"{result.message} It passes the check at home.")
    if verdict.status == "not_attempted":
        return replace(result, outcome=Outcome.NOT_ATTEMPTED, message="not attempted.")
    if trial.reason:
        return replace(result, example=verdict.example)

    message, example, outcome = verdict.message, verdict.example, Outcome.WRONG
    results = [each.result for each in report.attempt.responses]
    raised = {failure.kind for failure in results if isinstance(failure, Failure)}
    if not verdict.kind:  # refused before any case was looked at
        outcome = Outcome.FORBIDDEN
    elif any(f"\n{kind}" in example for kind in raised):
        outcome = Outcome.ERROR
    if "NameError" in raised and problems:
        example += f"\nbefore that, {problems}"
    if "MemoryError" in raised:
        message = f"your answer was stopped, because {Reason.MEMORY}."
    if verdict.share > trial.share:
        message = f"{result.message} Also, {message}"
    return replace(
        result, outcome=outcome, diagnosis=verdict.mistake, message=message, example=example
    )


def _repairs(result: Result, best: _Trial, answer: Answer) -> list[str]:
    repairs = []
    if best.mended and best.share:
        names = ", ".join(exercise.name for exercise in best.mended)
        repairs.append(
            f"{result.name} was graded with the course's {names} in place of the one given."
        )
    if best.program is not answer.readings[0] and best.share:
        repairs.append(f"{result.name} was graded with helpers as they are redefined below it.")
    return repairs


def _storable(text: str) -> str:
    return text[:MAX_WORDS].replace("\0", "").encode(errors="replace").decode()
