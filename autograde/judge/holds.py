"""Whether an answer that has failed every run here may still have passed at home."""

import re
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from autograde.judge.trials import Trial
from autograde.results import Hold, Outcome, Result

# What Python and NumPy say of code that another version of them accepts.
_CHANGED = re.compile(
    r"only 0-dimensional arrays can be converted|removed|deprecated|cannot import name"
    r"|setting an array element with a sequence\.$|real number is required, not numpy.ndarray"
    r"|Unable to avoid copy|out of bounds for u?int|InvalidParameterError"
)
_NO_ATTRIBUTE = re.compile(r"(module )?'([\w.]+)'(?: object)? has no attribute '(\w+)'")
_NO_KEYWORD = re.compile(
    r"([\w.]+)\(\) (?:got an unexpected keyword|got some positional-only|takes no keyword)"
    r"|invalid keyword argument for (\w+)"
)
_UNCHANGING = re.compile(r"NoneType|list|tuple|dict\w*|set|str|range|function|generator|zip|map")
_METHODS = {*dir(np.ndarray), *dir(list), *dir(dict)}
_SPELLINGS = {*_METHODS, *dir(np), *dir(np.linalg), *dir(np.random.Generator)}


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
            elif is_unfinished or (visible and visible.unmet):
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
    errors = "\n".join(_errors(trial))
    if trial.stood_in or re.search("ModuleNotFoundError|'StandIn'", errors):
        return Hold.PACKAGE
    if re.search(r"FileNotFoundError|File .* not found", errors):
        return Hold.FILE
    if re.search(r"PermissionError|OSError", errors):
        return Hold.CONFINED
    return Hold.UNFINISHED if re.search(r"line \d+: (OutOfTime|EOFError)", errors) else None


def _may_be_version(trial: Trial) -> bool:
    """Any name or keyword that a library lacks here may exist at home, unless it is a slip."""
    own = set(re.findall(r"(?:def|class) (\w+)", "\n".join(s.source for s in trial.program.steps)))
    for error in _errors(trial):
        if _CHANGED.search(error):
            return True
        if found := _NO_KEYWORD.search(error):
            if (found[1] or found[2]).partition(".")[0] not in own:
                return True
        elif found := _NO_ATTRIBUTE.search(error):
            is_module, owner, name = found.groups()
            is_mix_up = not is_module and (_UNCHANGING.fullmatch(owner) or name in _METHODS)
            if not (owner in own or is_mix_up or _is_misspelt(name)):
                return True
    return False


def _is_misspelt(name: str) -> bool:
    """Whether it is one of NumPy's names with its letters swapped, or one too many or too few."""
    is_shuffled = any(sorted(name) == sorted(known) for known in _SPELLINGS)
    is_close = is_shuffled or bool(get_close_matches(name, _SPELLINGS, cutoff=0.9))
    return is_close and name not in _SPELLINGS


def _errors(trial: Trial) -> list[str]:
    """The answer's own, and those of the statements that it needs. A missing name may be any's."""
    misses_a_name = not trial.verdict or any(each.kind == "NameError" for each in trial.failures)
    own = dict.fromkeys(f"{failure.kind}: {failure.text}" for failure in trial.failures)
    return [*own, *(trial.problems if misses_a_name else trial.unmet)]
