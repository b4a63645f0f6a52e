"""The comparison engine behind both the check at home and the hidden test.

A `CaseSet` holds cases. `attempt` runs a function on their inputs and returns plain data, so it can
run in another process. `assess` compares that data with the cases and gives a `Verdict`, and
`explain` adds the explanation.
"""

from coursekit.checking import plain
from coursekit.checking.cases import Case, CaseSet, KnownMistake, visible_cases
from coursekit.checking.expectations.quality import Score
from coursekit.checking.running import RNG, Attempt, Call, Failure, Response, attempt
from coursekit.checking.stopwatch import TIME_LIMIT
from coursekit.checking.verdicts import Verdict, assess, explain

__all__ = [
    "RNG",
    "TIME_LIMIT",
    "Attempt",
    "Call",
    "Case",
    "CaseSet",
    "Failure",
    "KnownMistake",
    "Response",
    "Score",
    "Verdict",
    "assess",
    "attempt",
    "explain",
    "plain",
    "visible_cases",
]
