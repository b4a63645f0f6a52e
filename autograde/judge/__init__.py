"""Grade notebooks, with the student's code and the marking never in one process.

    with Judge(course, seed, workers=None, sandbox=True, scheduler=None) as judge:
        for key, result in judge.grade(jobs):
            ...

`fingerprint(lesson, seed)` changes whenever grading would. `confinement_problem()` is None
where student code can be confined, and otherwise the reason.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from autograde.judge.jobs import Job

if TYPE_CHECKING:
    from autograde.judge.canary import confinement_problem
    from autograde.judge.dispatch import Judge
    from autograde.judge.version import fingerprint

__all__ = ["Job", "Judge", "confinement_problem", "fingerprint"]

_MODULE_OF = {"Judge": "dispatch", "confinement_problem": "canary", "fingerprint": "version"}


def __getattr__(name: str) -> Any:
    """Import the judge's side on demand: workers import this package too, and must not hold it."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
