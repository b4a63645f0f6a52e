"""Run a program's statements in a fresh namespace, as a notebook's kernel would."""

import __future__

import ast
import linecache
import math
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from autograde.submission.programs import Program, Step
from autograde.submission.statements import bound_by
from autograde.worker.oracle import Proxy
from autograde.worker.stand_ins import make_repeatable
from coursekit.checking.stopwatch import time_limit

MAX_PROBLEM = 300
BARRED: set[str] = set()  # the packages that this process cannot import


def define(
    program: Program, proxies: dict[str, Proxy], cpu: float
) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The notebook's globals, and a line about each statement that failed."""
    make_repeatable()
    notebook = sys.modules["__main__"] = ModuleType("__main__")
    namespace = vars(notebook)
    namespace.update(proxies)
    for name, text in program.modules:
        Path(f"{name}.py").write_text(text, "utf-8")
    _register_sources(program.steps)

    errors: dict[Step, BaseException | None] = {}
    waiting = list(program.steps)
    while waiting:
        for step in waiting:
            before = {name: namespace[name] for name in program.exercises if name in namespace}
            errors[step] = _run(step, namespace, cpu)
            _keep_answers(step, namespace, before, proxies)
        # A statement that needs a name from further down gets another turn.
        again = [step for step in waiting if isinstance(errors[step], NameError)]
        waiting = again if len(again) < len(waiting) else []
    return namespace, tuple(_described(step, error) for step, error in errors.items() if error)


def _file_name(step: Step) -> str:
    return f"cell {step.cell}"


def _register_sources(steps: tuple[Step, ...]) -> None:
    cells: dict[str, list[str]] = {}
    for step in steps:
        lines = cells.setdefault(_file_name(step), [])
        lines += ["\n"] * (step.line - 1 - len(lines))
        lines[step.line - 1 :] = [line + "\n" for line in step.source.split("\n")]
    for name, lines in cells.items():
        linecache.cache[name] = (0, None, lines, name)


def _run(step: Step, namespace: dict[str, Any], cpu: float) -> BaseException | None:
    text = "\n" * (step.line - 1) + step.source
    try:
        code = compile(text, _file_name(step), "exec", __future__.annotations.compiler_flag)
        with time_limit(cpu, math.inf, namespace):
            exec(code, namespace)
    except BaseException as error:
        if isinstance(error, ImportError | PermissionError):
            namespace.update(_ready_made_names(step))
        return error
    return None


def _ready_made_names(step: Step) -> dict[str, ModuleType]:
    """Empty modules for a barred import, so that using it is reported as it is at home."""
    (node,) = ast.parse(step.source).body
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return {}
    origins = {bound_by(alias): getattr(node, "module", None) or alias.name for alias in node.names}
    return {
        name: ModuleType(origin)
        for name, origin in origins.items()
        if origin.partition(".")[0] in BARRED
    }


def _keep_answers(
    step: Step, namespace: dict[str, Any], before: dict[str, Any], proxies: dict[str, Proxy]
) -> None:
    """Undo a statement's reuse of an exercise's name, and keep the proxies in place."""
    for name, earlier in before.items():
        now = namespace.get(name)
        is_definition = name in step.defines and callable(now)
        if name in proxies and is_definition and now is not earlier:
            proxies[name].stand_in_for(now)
        if name in proxies or not is_definition:
            namespace[name] = earlier


def _described(step: Step, error: BaseException) -> str:
    return f"cell {step.cell}, line {step.line}: {type(error).__name__}: {error}"[:MAX_PROBLEM]
