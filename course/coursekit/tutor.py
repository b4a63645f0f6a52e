"""What a student calls in a notebook: check, hint, progress, ready and my."""

import os
import sys
from collections import Counter
from typing import Any

from coursekit.checking import visible_cases
from coursekit.checking.cases import recorded_lessons
from coursekit.checking.running import arguments, quietly
from coursekit.notebook import (
    Function,
    Notebook,
    check_afresh,
    checked,
    exercise_names,
    syntax_error,
)
from coursekit.notices import say
from coursekit.reports import SIGNS, report, unread
from coursekit.waiting import BusySign

STANDINGS = {
    "right": "right",
    "edge_case": "right but for an edge case",
    "scored": "earns part of the points",
    "wrong": "not right yet",
    "not_attempted": "not attempted",
}

_hints_taken: Counter[str] = Counter()
_busy = BusySign()
_busy.watch()


def check(answer: Function | str) -> None:
    """Say whether your answer is right and, if it is not, what is wrong with it."""
    notebook = sys._getframe(1).f_globals
    name = _exercise_name(answer, notebook)
    if name is None:
        return
    function = notebook.get(name) if isinstance(answer, str) else answer
    if error := syntax_error(name, notebook):
        notice = unread(name, error)
    elif callable(function):
        notice = report(name, function, check_afresh(name, function))
    else:
        notice = [f"○ {name} is not defined yet. Run its cell first."]
    say(*notice)
    # `nbgrader validate` counts a cell as failed only if it raises.
    is_validating = os.environ.get("NBGRADER_EXECUTION") == "validate"
    if is_validating and _status(name, function, notebook) not in ("right", "scored"):
        raise AssertionError(notice[0])


def _input(exercise: str, case: int, parameter: str) -> Any:
    """An argument of a failed check's example that is too large to write out."""
    case_set = visible_cases(exercise)
    return arguments(case_set.calls[case])[case_set.parameters.index(parameter)]


# Reached through `check`, which every notebook has imported.
check.input = _input  # type: ignore[attr-defined]


def hint(exercise: str | Function) -> None:
    """Show the next of an exercise's hints, under those that you have already had."""
    name = _exercise_name(exercise, sys._getframe(1).f_globals)
    if name is None:
        return
    hints = visible_cases(name).hints
    taken = _hints_taken[name] = min(_hints_taken[name] + 1, len(hints))
    lines = [f"Hint {i} of {len(hints)}: {text}" for i, text in enumerate(hints[:taken], start=1)]
    if taken < len(hints):
        lines.append("Run this again for the next one.")
    say(*lines or [f"There are no hints for {name}."])


def progress() -> None:
    """Show where each exercise of this lesson stands."""
    notebook = sys._getframe(1).f_globals
    # The last lesson that has begun, because a lesson may be given the functions of the first.
    begun = [each for each in recorded_lessons().values() if notebook.keys() & each.exercises]
    if not begun:
        say("No exercise is defined yet. Run the lesson's cells first.")
        return
    statuses = {name: _status(name, notebook.get(name), notebook) for name in begun[-1].exercises}
    lines = [f"{SIGNS[status]} {name}: {STANDINGS[status]}" for name, status in statuses.items()]
    lines.append(f"{list(statuses.values()).count('right')} of {len(statuses)} right.")
    if count := len(begun[-1].questions):
        which, it = (
            ("the written question", "it") if count == 1 else (f"{count} written questions", "them")
        )
        lines.append(f"That leaves {which}, which no check can read. Have you answered {it}?")
    say(*lines)


def ready(*functions: Function) -> bool:
    """Whether these answers work well enough for a cell to use them. If not, say which."""
    notebook = sys._getframe(1).f_globals
    waiting, shaky = [], []
    for function in functions:
        name = _exercise_name(function, notebook)
        if name is None:
            return False
        status = _status(name, function, notebook)
        if status in ("wrong", "not_attempted"):
            waiting.append(f"{name} ({STANDINGS[status]})")
        elif status == "edge_case":
            shaky.append(name)
    if waiting:
        say(f"○ This cell is waiting for {', '.join(waiting)}. Then run it again.")
    elif shaky:
        say(f"Your {', '.join(shaky)} misses an edge case, which may show below.")
    return not waiting


def _status(name: str, function: Function | None, notebook: Notebook) -> str:
    if syntax_error(name, notebook):
        return "wrong"
    return checked(name, function).verdict.status if callable(function) else "not_attempted"


class _MyAnswers:
    """`my.assign_clusters(...)` calls your function, silences it, and tidies its result.

    The checks accept labels as floats or as a column, lists for arrays and so on. Going through
    `my` lets the lesson's own cells work with whichever form you chose.
    """

    def __getattr__(self, name: str) -> Function:
        notebook = sys._getframe(1).f_globals
        if name not in exercise_names() or name not in notebook:
            raise AttributeError(f"This notebook has no answer called {name}.")
        expected = visible_cases(name).cases[0].expected

        def call(*args: Any, **keywords: Any) -> Any:
            with _busy.running(name), quietly():
                return expected.tidy(notebook[name](*args, **keywords))

        return call


my = _MyAnswers()


def _exercise_name(exercise: str | Function, notebook: Notebook) -> str | None:
    """The exercise that is meant, or None after saying why there is none."""
    if not (isinstance(exercise, str) or callable(exercise)):
        say("Give the function itself, without calling it: check(name), not check(name(...)).")
        return None
    # An answer may be a lambda or an alias, so the name that it is bound to comes first.
    bound = next((name for name in exercise_names() if notebook.get(name) is exercise), None)
    name = exercise if isinstance(exercise, str) else bound or getattr(exercise, "__name__", "")
    try:
        return visible_cases(name).name
    except LookupError as error:
        say(str(error))
        return None
