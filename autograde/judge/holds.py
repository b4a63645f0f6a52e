"""Whether an answer that has failed every run here may still have passed at home."""

import re
from dataclasses import replace

from autograde.judge.trials import Trial
from autograde.results import Hold, Outcome, Result

# What Python and NumPy say of code that another version of them accepts.
_OTHER_VERSION = re.compile(
    r"only 0-dimensional arrays can be converted|was removed in|deprecated|cannot import name"
    r"|setting an array element with a sequence\.$|real number is required, not numpy.ndarray"
    r"|module '(?!numpy'|math')[\w.]+' has no attribute"
    # Students often invent a name in these two, and the names that come and go are few.
    r"|module '(?:numpy|math)' has no attribute '(?:msort|math|disp|asscalar|alen|RankWarning"
    r"|matvec|vecmat|unstack|cumulative_sum|cumulative_prod|sumprod|fma|fmax|fmin|signbit)'"
    r"|unexpected keyword argument '(?:newshape|interpolation|sorted)'"
    r"|object has no attribute '(?:ptp|itemset|newbyteorder|tostring|A|is_integer)'"
    r"|Unable to avoid copy|out of bounds for u?int"
)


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
            is_version = is_newer or bool(
                visible and any(map(_OTHER_VERSION.search, _errors(visible)))
            )
            cause = Hold.VERSION if is_version else Hold.UNFINISHED if is_unfinished else None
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
    if re.search(r"PermissionError|\[Errno 38\]", errors):
        return Hold.CONFINED
    return Hold.UNFINISHED if re.search(r"line \d+: (OutOfTime|EOFError)", errors) else None


def _errors(trial: Trial) -> list[str]:
    """The answer's own and, if it misses a name, those of the statements that may have bound it."""
    misses_a_name = not trial.verdict or any(each.kind == "NameError" for each in trial.failures)
    own = [f"{failure.kind}: {failure.text}" for failure in trial.failures]
    return [*own, *trial.problems] if misses_a_name else own
