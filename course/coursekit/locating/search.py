"""Tries one small edit after another, and reports each that mends a failure and breaks nothing."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coursekit.checking import Case, CaseSet, Response
from coursekit.checking.diagnosis import recognise
from coursekit.checking.evidence import pieces
from coursekit.checking.running import respond
from coursekit.checking.stopwatch import OutOfTime, time_limit
from coursekit.checking.verdicts import NOT_REACHED
from coursekit.locating.editing import Edit
from coursekit.locating.program import Definition, Program
from coursekit.locating.repairs import ROUNDS

CPU_LIMIT = 0.6  # seconds, once the libraries are imported
FEW_DRAWS = 10  # enough to show that most edits of a random function are no use

Success = tuple[int, str]  # a case's number, and a part that is right on it


@dataclass(frozen=True)
class Job:
    program: Program
    case_set: CaseSet
    responses: tuple[Response, ...]
    shown: int  # the failing case that the student is shown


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
        # A glance at the case shown tells whether an edit may have left only a listed mistake.
        records = (known.responses for known in job.case_set.mistakes)
        listed = (each[job.shown] for each in records if job.shown < len(each))
        self.listed = set(map(self._digest, listed)) - {"", self._digest(job.responses[job.shown])}
        self.latest: dict[int, Response] = {}  # of the edit that is being tried
        self.deadline = time.process_time() + CPU_LIMIT
        self.patience = CPU_LIMIT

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
                    if time.process_time() > self.deadline:
                        return
                    if edit.line not in settled and (result := self._tried(definition, edit)):
                        mended, is_all = result
                        found, line = found or bool(mended), definition.cell[edit.line - 1].strip()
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
            return (set(), False) if self._leaves_a_listed_mistake(definition, edit) else None
        after = {}
        for i in (*self.judged, *self.simplified):
            after[i] = self._run(i)
            if time.process_time() > self.deadline + 0.1 or not after[i] >= self.before[i]:
                return None
        mended = {(i, part) for i in after for part in after[i] - self.before[i]}
        passed = [i for i in self.judged if after[i] == self.parts and not self.latest[i].changed]
        if len(passed) == len(self.job.case_set.cases):
            return {(i, part) for i in after for part in self.parts}, True
        return (mended, False) if self._is_no_accident(after) else None

    def _leaves_a_listed_mistake(self, definition: Definition, edit: Edit) -> bool:
        """Then it has mended one fault of two, though no result is right yet.

        Unless it drops something: to leave a faulty term out is often a listed mistake too.
        """
        digest = self._digest(self.latest[self.job.shown])
        if digest not in self.listed or edit.drops_from(definition.statement):
            return False
        for i in self.judged:
            self._run(i)
        return bool(recognise(self.job.case_set, [self.latest[i] for i in self.judged]))

    def _digest(self, response: Response) -> str:
        """Empty for an error, and for indices and the like, which often agree by chance."""
        case = self.cases[self.job.shown]
        arrays = [each.got for each in pieces(case, response).values()]
        if case.expected.is_trivial or not all(isinstance(each, np.ndarray) for each in arrays):
            return ""
        return " ".join(f"{np.abs(each).sum():.4g}" for each in arrays)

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
            self.latest[number] = response
            return self._right(number, response)
        except (Exception, OutOfTime):
            self.latest[number] = NOT_REACHED
            return set()

    def _right(self, number: int, response: Response) -> set[str]:
        return {
            part for part, piece in pieces(self.cases[number], response).items() if piece.is_right
        }
