"""The comparison engine behind both the check at home and the hidden test.

A `Sheet` holds cases. `attempt` runs a function on their inputs and returns plain data, so it can
run in another process. `assess` compares that data with the sheet and gives a `Verdict`, and `mark`
adds the explanation.
"""

from coursekit.checking import plain
from coursekit.checking.marking import Verdict, assess, mark
from coursekit.checking.running import RNG, Attempt, Call, Failure, Outcome, attempt
from coursekit.checking.sheet import Case, KnownMistake, Sheet, visible_sheet
from coursekit.checking.stopwatch import TIME_LIMIT

__all__ = [
    "RNG",
    "TIME_LIMIT",
    "Attempt",
    "Call",
    "Case",
    "Failure",
    "KnownMistake",
    "Outcome",
    "Sheet",
    "Verdict",
    "assess",
    "attempt",
    "mark",
    "plain",
    "visible_sheet",
]
