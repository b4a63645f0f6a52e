"""Tries one small edit after another, and reports each that mends a failure and breaks nothing."""

import json
import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coursekit.checking import Case, CaseSet, Response
from coursekit.checking.evidence import pieces
from coursekit.checking.running import respond
from coursekit.checking.stopwatch import OutOfTime, time_limit
from coursekit.locating.editing import Edit
from coursekit.locating.program import Definition, Program
from coursekit.locating.repairs import ROUNDS

CPU_LIMIT = 0.75  # seconds, from the start of the process
MEMORY_LIMIT = 2 * 2**30
MARK = "found: "  # begins a line of the report, since libraries print too
FEW_DRAWS = 10  # enough to show that most edits of a random function are no use
REFUSED = ("os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "tempfile.", "webbrowser.")
HARMLESS = ("os.listdir", "os.scandir", "os.putenv", "os.unsetenv", "os.add_dll_directory")

Success = tuple[int, str]  # a case's number, and a part that is right on it


@dataclass(frozen=True)
class Job:
    program: Program
    case_set: CaseSet
    responses: tuple[Response, ...]
    shown: int  # the failing case that the student is shown


def main() -> None:
    job = pickle.load(sys.stdin.buffer)
    _confine()
    with np.errstate(all="ignore"):
        for found in Search(job).findings():
            print(f"\n{MARK}{json.dumps(found)}", flush=True)
    os._exit(0)  # tidying up would take as long as a hundred edits


def _confine() -> None:
    """Against accidents: this is the student's own code, on their own computer."""

    def refuse(event: str, args: tuple[Any, ...]) -> None:
        writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or (event.startswith(REFUSED) and event not in HARMLESS):
            raise PermissionError(event)

    with suppress(ImportError, ValueError, OSError):  # Windows has no such limits, and macOS few
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (1, 1))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    sys.addaudithook(refuse)


class Search:
    def __init__(self, job: Job) -> None:
        self.job, self.namespace = job, job.program.namespace()
        self.cases = job.case_set.all_cases[: len(job.responses)]
        self.judged = range(min(len(job.case_set.cases), len(self.cases)))
        self.before = [self._right(i, response) for i, response in enumerate(job.responses)]
        self.parts = set(pieces(self.cases[0], job.responses[0]))
        # On a simplified input, one fault of several may show alone.
        self.simplified = next(
            (
                list(numbers)
                for simple, numbers in job.case_set.numbered_simplifications
                if not simple.length and numbers[-1] < len(self.cases)
                if all(self.before[i] != self.parts for i in numbers)
            ),
            [],
        )
        self.patience, self.changes_arguments = CPU_LIMIT, False

    def findings(self) -> Iterator[dict[str, Any]]:
        """Those of the first round that has any: a later round's edits are less like slips."""
        shown = self.job.shown
        if self._run(shown) != self.before[shown] or self.before[shown] == self.parts:
            return  # the copy does not behave as the notebook's answer does
        began = time.perf_counter()
        self._run(shown)
        self.patience = 0.003 + 5 * (time.perf_counter() - began)  # many an edit never ends
        suspects = [each for each in self.job.program.definitions if each.may_be_wrong]
        for edits_of in ROUNDS:
            found = False
            for place, definition in enumerate(reversed(suspects)):
                settled = set()  # lines that need no more edits
                for edit in edits_of(definition.statement):
                    if time.process_time() > CPU_LIMIT:
                        return
                    if edit.line not in settled and (result := self._tried(definition, edit)):
                        mended, is_all = result
                        found, line = True, definition.cell[edit.line - 1].strip()
                        if is_all:
                            settled.add(edit.line)
                        where = {"line": line, "place": (place, edit.line)}
                        yield {**where, "mended": sorted(mended), "is_all": is_all}
                definition.run(self.namespace)
            if found:
                return

    def _tried(self, definition: Definition, edit: Edit) -> tuple[set[Success], bool] | None:
        try:
            with edit.applied():
                definition.run(self.namespace)
        except Exception:  # the edit made nonsense of it
            return None
        if not any(map(self._improves, {self.job.shown, *self.simplified[:1]})):
            return None
        after, self.changes_arguments = {}, False
        for i in (*self.judged, *self.simplified):
            after[i] = self._run(i)
            if time.process_time() > CPU_LIMIT + 0.1 or not after[i] >= self.before[i]:
                return None
        mended = {(i, part) for i in after for part in after[i] - self.before[i]}
        is_whole = len(self.judged) == len(self.job.case_set.cases) and not self.changes_arguments
        if is_whole and all(after[i] == self.parts for i in self.judged):
            return {(i, part) for i in after for part in self.parts}, True
        return (mended, False) if self._is_no_accident(after) else None

    def _improves(self, number: int) -> bool:
        case, before = self.cases[number], self.before[number]
        if case.call.repeats > FEW_DRAWS:
            few = replace(case, call=replace(case.call, repeats=FEW_DRAWS))
            if not self._run(number, few) > before:
                return False
        return self._run(number) > before

    def _is_no_accident(self, after: dict[int, set[str]]) -> bool:
        """Whether a part that was wrong is now right on a whole group of inputs."""
        groups = [[i for i in self.judged if not self.cases[i].edge]]
        for kind in {self.cases[i].kind for i in self.judged}:
            group = [i for i in self.judged if self.cases[i].kind == kind]
            if len(group) > 1 and not self.cases[group[-1]].expected.is_trivial:
                groups.append(group)
        return any(
            all(part in after[i] for i in group) and part not in self.before[group[-1]]
            for group in groups
            for part in self.parts
        ) or bool(self.simplified and all(after[i] == self.parts for i in self.simplified))

    def _run(self, number: int, case: Case | None = None) -> set[str]:
        call = (case or self.cases[number]).call
        scale = 1 if number == self.job.shown else 20  # the case shown is among the smallest
        try:
            with time_limit(scale * self.patience, CPU_LIMIT * 5, self.namespace):
                response = respond(self.namespace[self.job.program.name], call)
            self.changes_arguments |= bool(response.changed)
            return self._right(number, response)
        except (Exception, OutOfTime):
            return set()

    def _right(self, number: int, response: Response) -> set[str]:
        return {
            part for part, piece in pieces(self.cases[number], response).items() if piece.is_right
        }
