"""What a student calls in a notebook: check, hint, progress, ready and my."""

import os
import sys
import textwrap
from collections import Counter
from collections.abc import Callable
from typing import Any

from coursekit.checking import Verdict, attempt, explain, visible_cases
from coursekit.checking.cases import recorded_lessons
from coursekit.checking.inspection import survey
from coursekit.checking.running import quietly

Function = Callable[..., Any]
SIGNS = {"right": "✓", "edge_case": "✗", "scored": "◐", "wrong": "✗", "not_attempted": "○"}
STANDINGS = {
    "right": "right",
    "edge_case": "right but for an edge case",
    "scored": "earns part of the points",
    "wrong": "not right yet",
    "not_attempted": "not attempted",
}
WIDTH = 88

_latest: dict[str, tuple[object, Verdict]] = {}
_hints_taken: Counter[str] = Counter()


def check(answer: Function | str) -> None:
    """Say whether your answer is right and, if it is not, what is wrong with it."""
    notebook = sys._getframe(1).f_globals
    name = _exercise_name(answer, notebook)
    if name is None:
        return
    function = notebook.get(name) if isinstance(answer, str) else answer
    if not callable(function):
        print(f"○ {name} is not defined yet. Run its cell first.")
        return
    verdict = _verdict(name, function, afresh=True)
    print(_report(name, verdict, _faulty_helpers(name, verdict, function, notebook)))
    # `nbgrader validate` counts a cell as failed only if it raises.
    if (
        verdict.status not in ("right", "scored")
        and os.environ.get("NBGRADER_EXECUTION") == "validate"
    ):
        raise AssertionError(f"{name}: {verdict.message}")


def hint(exercise: str | Function) -> None:
    """Show the next of an exercise's three hints, under those that you have already had."""
    name = _exercise_name(exercise, sys._getframe(1).f_globals)
    if name is None:
        return
    hints = visible_cases(name).hints
    _hints_taken[name] = min(_hints_taken[name] + 1, len(hints))
    for number, text in enumerate(hints[: _hints_taken[name]], start=1):
        print(_wrapped(f"Hint {number} of {len(hints)}: {text}"))
    if _hints_taken[name] < len(hints):
        print("Run this again for the next one.")


def progress() -> None:
    """Show where each exercise of this lesson stands."""
    notebook = sys._getframe(1).f_globals
    # The last lesson that has begun, because every lesson holds the functions of the first.
    begun = [names for names in recorded_lessons().values() if notebook.keys() & names.keys()]
    if not begun:
        print("No exercise is defined yet. Run the lesson's cells first.")
        return
    right = 0
    for name in begun[-1]:
        defined = callable(notebook.get(name))
        status = _verdict(name, notebook[name]).status if defined else "not_attempted"
        right += status == "right"
        print(f"{SIGNS[status]} {name}: {STANDINGS[status]}")
    print(f"{right} of {len(begun[-1])} right.")


def ready(*functions: Function) -> bool:
    """Whether these answers work well enough for a cell to use them. If not, say which."""
    notebook = sys._getframe(1).f_globals
    waiting, shaky = [], []
    for function in functions:
        name = _exercise_name(function, notebook)
        if name is None:
            return False
        status = _verdict(name, function).status
        if status in ("wrong", "not_attempted"):
            waiting.append(f"{name} ({STANDINGS[status]})")
        elif status == "edge_case":
            shaky.append(name)
    if waiting:
        print(_wrapped(f"○ This cell is waiting for {', '.join(waiting)}. Then run it again."))
    elif shaky:
        print(_wrapped(f"Your {', '.join(shaky)} misses an edge case, which may show below."))
    return not waiting


class _MyAnswers:
    """`my.assign_clusters(...)` calls your function, silences it, and tidies its result.

    The checks accept labels as floats or as a column, lists for arrays and so on. Going through
    `my` lets the lesson's own cells work with whichever form you chose.
    """

    def __getattr__(self, name: str) -> Function:
        notebook = sys._getframe(1).f_globals
        if not any(name in names for names in recorded_lessons().values()) or name not in notebook:
            raise AttributeError(f"This notebook has no answer called {name}.")
        expected = visible_cases(name).cases[0].expected

        def call(*args: Any, **keywords: Any) -> Any:
            with quietly():
                return expected.tidy(notebook[name](*args, **keywords))

        return call


my = _MyAnswers()


def _exercise_name(exercise: str | Function, notebook: dict[str, Any]) -> str | None:
    """The exercise that is meant, or None after saying why there is none."""
    if not (isinstance(exercise, str) or callable(exercise)):
        print("Give the function itself, without calling it: check(name), not check(name(...)).")
        return None
    # An answer may be a lambda or an alias, so the name that it is bound to comes first.
    names = (name for lesson in recorded_lessons().values() for name in lesson)
    bound = next((name for name in names if notebook.get(name) is exercise), None)
    name = exercise if isinstance(exercise, str) else bound or getattr(exercise, "__name__", "")
    try:
        return visible_cases(name).name
    except LookupError as error:
        print(error)
        return None


def _verdict(name: str, function: Function, afresh: bool = False) -> Verdict:
    """Remembered until the code changes, so an endless loop is waited for only once."""
    version = (function, survey(function).functions)
    if afresh or name not in _latest or _latest[name][0] != version:
        case_set = visible_cases(name)
        _latest[name] = (
            version,
            explain(case_set, attempt(function, case_set.calls, case_set.time_limit)),
        )
    return _latest[name][1]


def _faulty_helpers(
    name: str, verdict: Verdict, function: Function, notebook: dict[str, Any]
) -> list[str]:
    """The other exercises that this answer calls, whose own faults could explain its failure."""
    if not verdict.example:
        return []
    unexplained_edge = verdict.status == "edge_case" and not verdict.mistake
    faults = ("wrong", "edge_case") if unexplained_edge else ("wrong",)
    used = survey(function).functions
    return [
        other
        for lesson in recorded_lessons().values()
        for other in lesson
        if other != name
        and any(notebook.get(other) is helper for helper in used)
        and _verdict(other, notebook[other]).status in faults
    ]


def _report(name: str, verdict: Verdict, faulty_helpers: list[str]) -> str:
    message = verdict.message
    if faulty_helpers:
        message = f"it calls your {' and '.join(faulty_helpers)}, whose check fails. Start there."
    lines = [_wrapped(f"{SIGNS[verdict.status]} {name}: {message}")]
    if verdict.example:
        only = "The ordinary cases are right. " * (verdict.status == "edge_case")
        lines.append(f"  {only}It fails on {verdict.kind}:")
        lines.append(textwrap.indent(verdict.example, "    "))
    elif verdict.score:
        lines.append("  Means over the practice sets. Your grade comes from fresh sets like them.")
        lines.append(textwrap.indent(verdict.score.table, "  "))
    if verdict.printed.strip():
        lines += ["  There it printed:", textwrap.indent(verdict.printed.rstrip(), "    ")]
    if verdict.status != "right":
        lines.append(f'  hint("{name}") gives a nudge.')
    return "\n".join(lines)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent="  ")
