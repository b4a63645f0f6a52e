"""What a worker can be asked to do. It serves one notebook, until the judge kills it."""

import math
import os
import sys
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograde.submission.extraction import extract
from autograde.submission.parsing import parse_cell
from autograde.submission.programs import CellText, Program
from autograde.worker import kernel, stand_ins
from autograde.worker.oracle import Proxy, answer_calls
from autograde.worker.probes import escapes
from autograde.worker.wire import Kind, Wire
from coursekit.checking import Attempt, Call, attempt, plain
from coursekit.checking.inspection import survey
from coursekit.checking.stopwatch import time_limit


@plain.record
@dataclass(frozen=True)
class Report:
    attempt: Attempt | None  # None if the function never came to be defined
    problems: tuple[str, ...]  # the top-level statements that failed


def perform(wire: Wire) -> None:
    wire.send(Kind.READY)
    while True:
        task, *arguments = plain.loads(wire.receive()[1])
        warnings.simplefilter("ignore")
        wire.send(Kind.DATA, plain.dumps(_TASKS[task](wire, *arguments)))


def move_into(scratch: Path) -> None:
    os.chdir(scratch)
    sys.path.append(str(scratch))
    tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = str(scratch)


def warm_up() -> None:
    """Do once, before forking, what every worker would otherwise do for the first time."""
    import coursekit.given  # noqa: F401

    def sample(X: Any) -> Any:
        return np.linalg.svd(X @ X.T)[1], np.unique(X), np.median(X)

    extract([CellText(1, "%time x = 1\ndef f(): x\n?", "", True, True)], "", ["f"])
    plain.loads(plain.dumps(attempt(sample, [Call((np.eye(2),))])))
    stand_ins.install()


def _attempt(wire: Wire, program: Program, name: str, mended: list[str], cpu: float) -> Report:
    """Run an answer on the calls that follow. The reference stands in for the `mended` ones."""
    namespace, problems = kernel.define(program, {n: Proxy(n, wire) for n in mended}, cpu)
    wire.send(Kind.DEFINED)
    calls, limit = plain.loads(wire.receive()[1])
    function = namespace.get(name)
    if callable(function):
        return Report(attempt(function, calls, limit, wall=math.inf), problems)
    is_barred = (
        isinstance(function, ModuleType) and function.__name__.split(".")[0] in kernel.BARRED
    )
    return Report(Attempt((), survey(function).origins) if is_barred else None, problems)  # type: ignore[arg-type]


def _test(wire: Wire, program: Program, cpu: float) -> str:
    """Run an instructor's cell, and return the word that came with it only if it ran to its end."""
    namespace, _ = kernel.define(program, {}, cpu)
    wire.send(Kind.DEFINED)
    source, password = plain.loads(wire.receive()[1])
    with time_limit(cpu, math.inf, namespace):
        for _, _, statement in parse_cell(source).statements:
            exec(statement, namespace)
    return password


_TASKS: dict[str, Any] = {
    "attempt": _attempt,
    "test": _test,
    "oracle": answer_calls,
    "extract": lambda wire, *arguments: extract(*arguments),
    "canary": lambda wire, *arguments: escapes(*arguments),
}
