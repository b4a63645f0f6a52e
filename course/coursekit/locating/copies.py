"""Runs edited copies of an answer, thousands a second."""

import ast
import pickle
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

import numpy as np

from coursekit.checking import Case, Response
from coursekit.checking.evidence import Piece, pieces
from coursekit.checking.results import as_numbers
from coursekit.checking.running import arguments, respond
from coursekit.checking.stopwatch import OutOfTime, time_limit
from coursekit.checking.verdicts import NOT_REACHED
from coursekit.locating.editing import Edit
from coursekit.locating.program import Program

FEW_DRAWS = 10  # enough to show that most edits of a random function are no use


@dataclass(frozen=True, eq=False)
class Glance:
    """What a copy returned on one case. Equal results share one of these."""

    pieces: dict[str, Piece]

    @cached_property
    def right(self) -> set[str]:
        return {part for part, piece in self.pieces.items() if piece.is_right}

    @property
    def returned(self) -> bool:
        return any(piece.got is not None for piece in self.pieces.values())

    @cached_property
    def distance(self) -> float:
        return sum(map(_distance, self.pieces.values()))

    @cached_property
    def digest(self) -> str:
        """Equal for results that differ only in rounding, signs or layout.

        Empty for those that any broken copy might give: none, zeros, or a mere grouping.
        """
        sums = [
            np.abs(each.got * 1.0).sum()
            if isinstance(each.got, np.ndarray) and each.expected.comparable(each.got) is not None
            else 0
            for each in self.pieces.values()
        ]
        return " ".join(f"{each:.4g}" for each in sums) if any(sums) else ""


class Copy:
    def __init__(self, program: Program, cases: tuple[Case, ...]) -> None:
        self.program, self.cases, self.namespace = program, cases, program.namespace()
        self.namespace["print"] = lambda *args, **keywords: None
        self.patience = 1.0  # CPU seconds for a small case: many an edit never ends
        self._edited: set[ast.stmt] = set()
        self._glances: dict[tuple[int, bytes], Glance] = {}

    @contextmanager
    def timed(self) -> Iterator[None]:
        """One timer serves every call, since to start one takes longer than most calls do."""
        with time_limit(0, inf, self.namespace) as self._allow:
            yield

    @contextmanager
    def edited(self, *edits: Edit) -> Iterator[bool]:
        """Yields False if the edits make nonsense of the code."""
        with ExitStack() as stack:
            for edit in edits:
                stack.enter_context(edit.applied())
            trees = {edit.tree for edit in edits}
            stale, self._edited = self._edited | trees, trees
            compiles = False
            self._allow(self.patience)
            with suppress(Exception, OutOfTime):
                for definition in self.program.definitions:
                    if definition.statement in stale:
                        definition.run(self.namespace)
                compiles = True
            if not compiles:
                self._edited = stale
            yield compiles

    def respond(self, number: int, draws: int | None = None) -> Response:
        """As in a check, on a case that may be large."""
        call = self.cases[number].call
        call = replace(call, repeats=draws) if draws else call
        self._allow(self.patience * (1 if draws else 20))
        with suppress(Exception, OutOfTime):
            return respond(self.namespace[self.program.name], call)
        return NOT_REACHED

    def glance(self, number: int) -> Glance:
        """Only the result, on a small case, which takes a third of the time."""
        case, response = self.cases[number], NOT_REACHED
        if case.call.repeats > 1:
            response = self.respond(number, FEW_DRAWS)
        else:
            answer, args = self.namespace[self.program.name], arguments(case.call)
            self._allow(self.patience)
            with suppress(Exception, SystemExit, OutOfTime):
                response = Response(as_numbers(answer(*args)))
        key = number, b"" if response is NOT_REACHED else pickle.dumps(response.result)
        if key not in self._glances:
            self._glances[key] = Glance(pieces(case, response))
        return self._glances[key]


def _distance(piece: Piece) -> float:
    """From 0 for a right result to 1 for a wrong one, 2 for the wrong shape and 3 for none."""
    if piece.is_right or piece.got is None:
        return 0 if piece.is_right else 3
    got, right = piece.got, piece.expected.comparable(piece.got)
    if right is None:
        return 1
    if not isinstance(got, np.ndarray) or got.squeeze().shape != right.squeeze().shape:
        return 2
    got, right = got.ravel().astype(float), right.ravel().astype(float)
    if piece.expected.whole:
        return float(np.mean(got != right))
    gaps = abs(got - right) / (abs(got) + abs(right) + 1e-9)
    return float(np.mean(np.where(np.isfinite(gaps), np.sqrt(gaps), 1)))
