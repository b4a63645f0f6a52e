"""Whether an answer that has failed every run here may still have passed at home."""

import re
from dataclasses import replace

from autograde.judge.trials import Trial
from autograde.judge.versions import may_be_version
from autograde.results import Hold, Outcome, Result


def hold(
    result: Result, visible: Trial | None, signs: set[str], is_newer: bool, is_unfinished: bool
) -> Result:
    """`signs` are the saved checks'. `is_newer` is about the syntax of the answer's cells."""
    if visible and visible.is_sound:
        return replace(result, held=Hold.FRESH_INPUTS)
    cause = None
    if result.outcome != Outcome.FORBIDDEN and not (visible and visible.is_known_mistake):
        cause = visible and _lack(visible)
        # A saved check that fails shows that home is no kinder to this answer.
        if not cause and signs != {"✗"}:
            if is_newer or (visible and _may_be_version(visible)):
                cause = Hold.VERSION
            elif is_unfinished or (visible and _was_cut_short(visible)):
                cause = Hold.UNFINISHED
    if cause is Hold.PACKAGE and visible and visible.stood_in:
        missing = ", ".join(name[:50] for name in visible.stood_in[:5] if name.isidentifier())
        message = f"your answer uses {missing}, which the grader does not have."
        result = replace(result, outcome=Outcome.ERROR, diagnosis="", message=message, example="")
    return replace(result, held=cause or (Hold.SAVED_RIGHT if signs - {"✗"} else None))


def is_missing_code(problem: str) -> bool:
    """Whether a statement failed to load code, which may have held the whole answer."""
    return bool(re.search(r"ModuleNotFoundError: No|File .* not found", problem))


def _lack(trial: Trial) -> Hold | None:
    """What the answer needed, and did not get here."""
    errors = "\n".join(trial.errors)
    if trial.stood_in or re.search("ModuleNotFoundError|'StandIn'", errors):
        return Hold.PACKAGE
    if re.search(r"FileNotFoundError|File .* not found", errors):
        return Hold.FILE
    if re.search(r"PermissionError|OSError", errors):
        return Hold.CONFINED
    return Hold.UNFINISHED if re.search(r"line \d+: (OutOfTime|EOFError)", errors) else None


def _may_be_version(trial: Trial) -> bool:
    own = set(re.findall(r"(?:def|class) (\w+)", trial.program.source))
    return any(may_be_version(error, own) for error in trial.errors)


def _was_cut_short(trial: Trial) -> bool:
    """Whether a statement failed that was to give the answer something, or may have been."""
    source, has_failed = trial.program.source, trial.raised or not trial.verdict
    may_bind_any = (has_failed and re.search(r"%run |\bexec\(", source)) or (
        trial.misses_a_name and re.search(r"(?m)^[ \t]+global \w+(,|$)", source)
    )
    return bool(trial.unmet or (may_bind_any and any("NameError" not in p for p in trial.problems)))
