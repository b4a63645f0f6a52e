"""One run of a student's code, each in a fresh worker: an answer on a sheet, or a test cell."""

import re
import secrets
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograde.exercises.entry import Exercise
from autograde.judge import limits
from autograde.judge.limits import TimeLimits
from autograde.judge.nurseries import Breed, Nurseries
from autograde.judge.supervision import Reason, Stopped, Worker
from autograde.judge.worker.tasks import Report
from autograde.judge.worker.wire import Kind
from autograde.submission.programs import Program
from coursekit.checking import Attempt, Failure, Sheet, plain, visible_sheet
from coursekit.checking.results import MAX_NUMBERS, MAX_PARTS, Tally

DEFINING_SHARES = 3  # the top-level statements may take this many times one exercise's limit

# The only modules that a submission can have imported ahead, and the words that ask for each.
_SCIPY = ("cluster", "linalg", "optimize", "sparse", "spatial", "special", "stats")
_WARMED = {
    **{f"scipy.{part}": {"scipy", part} for part in _SCIPY},
    "pandas": {"pandas"},
    "IPython.display": {"IPython"},
    "sklearn.base": {"sklearn"},
}
_PLOTTING = {"matplotlib", "pylab", "seaborn", "figures", "show"}


@dataclass(frozen=True)
class Runner:
    nurseries: Nurseries
    time: TimeLimits

    def attempt(
        self, program: Program, sheet: Sheet, mended: Sequence[Exercise], cpu: float
    ) -> Report | Reason:
        """Run an answer on a sheet's inputs. The reference answers its calls to `mended`."""
        libraries = [name for name in _libraries(program) if not name.startswith("sklearn")]
        request = "attempt", program, sheet.name, [other.name for other in mended], self.time.cpu
        try:
            reply = self._converse(
                Breed.LIBRARIES if libraries else Breed.PLAIN,
                libraries,
                request,
                plain.dumps((sheet.calls, cpu)),
                mended,
            )
            report = plain.loads(reply)
        except Stopped as stop:
            return stop.reason
        except ValueError:
            return Reason.RESULT
        return report if _is_report(report) else Reason.RESULT

    def passes(self, program: Program, test: str) -> bool:
        """Whether an instructor's test cell runs to its end beside the student's code."""
        password = secrets.token_hex()
        libraries, request = _libraries(program, test), ("test", program, self.time.cpu)
        try:
            reply = self._converse(
                Breed.INSTRUCTOR, libraries, request, plain.dumps((test, password)), ()
            )
        except Stopped:
            return False
        return reply == plain.dumps(password)

    def _converse(
        self,
        breed: Breed,
        libraries: Sequence[str],
        request: tuple[Any, ...],
        inputs: bytes,
        mended: Sequence[Exercise],
    ) -> bytes:
        with ExitStack() as stack:
            process = self.nurseries.start(breed, libraries)
            defining = DEFINING_SHARES * self.time.hard_cpu
            worker = stack.enter_context(Worker(process, defining, self.time.idle))
            oracle = stack.enter_context(self._oracle()) if mended else None
            if oracle:
                oracle.perform("oracle", _examples(mended))
            kind, payload = worker.ask(plain.dumps(request))
            is_defined = False
            for _ in range(limits.REFERENCE_CALLS):
                if kind == Kind.DEFINED and not is_defined:
                    is_defined = True
                    worker.allow(self.time.hard_cpu)
                    kind, payload = worker.ask(inputs)
                elif kind == Kind.CALL and oracle:
                    kind, payload = worker.ask(oracle.ask(payload)[1])
                else:
                    return payload
            raise Stopped(Reason.CALLS)

    def _oracle(self) -> Worker:
        process = self.nurseries.start(Breed.REFERENCE)
        return Worker(process, DEFINING_SHARES * self.time.hard_cpu, self.time.idle)


def _examples(exercises: Sequence[Exercise]) -> dict[str, tuple[str, tuple[Any, ...]]]:
    return {e.name: (e.function.__module__, visible_sheet(e.name).calls[0].args) for e in exercises}


def _libraries(program: Program, test: str = "") -> list[str]:
    texts = [test, *(step.source for step in program.steps), *(t for _, t in program.modules)]
    imports = re.findall(r"(?m)(?:^|[:;])[ \t]*(?:import|from) .*", "\n".join(texts))
    imported, words = (set(re.findall(r"\w+", " ".join(part))) for part in (imports, texts))
    wanted = [
        module
        for module, signs in _WARMED.items()
        if signs <= words and module.partition(".")[0] in imported
    ]
    return wanted + ["matplotlib.pyplot"] * bool(imported & _PLOTTING)


def _is_report(report: object) -> bool:
    """Whether it has the form that the marking expects. The student's code may have written it."""
    if not (isinstance(report, Report) and isinstance(report.problems, tuple)):
        return False
    if not all(isinstance(problem, str) for problem in report.problems):
        return False
    if not isinstance(report.attempt, Attempt):
        return report.attempt is None
    results = [outcome.result for outcome in report.attempt.outcomes]
    tallied = [part for result in results if isinstance(result, Tally) for part in result.results]
    single = [result for result in results if not isinstance(result, Tally | Failure)]
    return all(map(_is_result, single + tallied))


def _is_result(value: object, has_parts: bool = True) -> bool:
    if isinstance(value, tuple) and has_parts:
        return len(value) <= MAX_PARTS and all(_is_result(part, False) for part in value)
    if isinstance(value, np.ndarray):
        return max((value.size, *value.shape)) <= MAX_NUMBERS
    return isinstance(value, str)
