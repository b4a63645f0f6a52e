"""The runs that one notebook needs: reading its code, its answers on case sets, and test cells."""

import re
import secrets
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from typing import Any

import numpy as np

from autograde.authoring.exercise import Exercise
from autograde.judge import limits
from autograde.judge.limits import TimeLimits
from autograde.judge.nurseries import Breed, Nurseries
from autograde.judge.supervision import Reason, Stopped, Worker
from autograde.submission.programs import Extraction, Program
from autograde.worker.tasks import Report
from autograde.worker.wire import Kind
from coursekit.checking import Attempt, CaseSet, Failure, plain, visible_cases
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


class Runner:
    """Serves one notebook, and must then be closed.

    A fork costs more than most answers do. So the worker that read the notebook goes on to its
    hidden case sets, until `retire` is called. Every other run has a worker to itself.
    """

    def __init__(self, nurseries: Nurseries, time: TimeLimits) -> None:
        self._nurseries, self.time = nurseries, time
        self._kept: Worker | None = None

    def retire(self) -> None:
        """End the kept worker, so that what has gone wrong in it cannot touch another answer."""
        if self._kept:
            self._kept.__exit__()
            self._kept = None

    close = retire

    def read(self, *task: Any) -> Extraction:
        reader = self._keep()
        reader.allow(limits.READING_CPU)
        return reader.perform("extract", *task, limit=limits.READING_SIZE)

    def attempt(
        self,
        program: Program,
        case_set: CaseSet,
        mended: Sequence[Exercise],
        cpu: float,
        hidden: bool,
    ) -> Report | Reason:
        """Run an answer on a case set's inputs. The reference answers its calls to `mended`."""
        libraries = [name for name in _libraries(program) if not name.startswith("sklearn")]
        request = "attempt", program, case_set.name, [other.name for other in mended], self.time.cpu
        worker: AbstractContextManager[Worker]
        if libraries:
            worker = self._start(Breed.LIBRARIES, libraries)
        else:
            worker = nullcontext(self._keep()) if hidden else self._start(Breed.PLAIN)
        try:
            reply = self._converse(worker, request, plain.dumps((case_set.calls, cpu)), mended)
            report = plain.loads(reply)
        except Stopped as stop:
            return stop.reason
        except ValueError:
            return Reason.RESULT
        return report if _is_report(report) else Reason.RESULT

    def passes(self, program: Program, test: str) -> bool:
        """Whether an instructor's test cell runs to its end beside the student's code."""
        password = secrets.token_hex()
        worker = self._start(Breed.INSTRUCTOR, _libraries(program, test))
        request = "test", program, self.time.cpu
        try:
            reply = self._converse(worker, request, plain.dumps((test, password)), ())
        except Stopped:
            return False
        return reply == plain.dumps(password)

    def _converse(
        self,
        started: AbstractContextManager[Worker],
        request: tuple[Any, ...],
        inputs: bytes,
        mended: Sequence[Exercise],
    ) -> bytes:
        with ExitStack() as stack:
            worker = stack.enter_context(started)
            worker.allow(DEFINING_SHARES * self.time.hard_cpu)
            oracle = stack.enter_context(self._start(Breed.REFERENCE)) if mended else None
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

    def _keep(self) -> Worker:
        self._kept = self._kept or self._start(Breed.PLAIN).__enter__()
        return self._kept

    def _start(self, breed: Breed, libraries: Sequence[str] = ()) -> Worker:
        process = self._nurseries.start(breed, libraries)
        return Worker(process, DEFINING_SHARES * self.time.hard_cpu, self.time.idle)


def _examples(exercises: Sequence[Exercise]) -> dict[str, tuple[str, tuple[Any, ...]]]:
    return {e.name: (e.function.__module__, visible_cases(e.name).calls[0].args) for e in exercises}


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
    results = [response.result for response in report.attempt.responses]
    tallied = [part for result in results if isinstance(result, Tally) for part in result.results]
    single = [result for result in results if not isinstance(result, Tally | Failure)]
    return all(map(_is_result, single + tallied))


def _is_result(value: object, has_parts: bool = True) -> bool:
    if isinstance(value, tuple) and has_parts:
        return len(value) <= MAX_PARTS and all(_is_result(part, False) for part in value)
    if isinstance(value, np.ndarray):
        return max((value.size, *value.shape)) <= MAX_NUMBERS
    return isinstance(value, str)
