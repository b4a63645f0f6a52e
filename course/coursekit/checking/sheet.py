"""An exercise's cases, and the visible ones that are recorded for checking at home."""

import difflib
import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from coursekit.checking.expectations import Expectation
from coursekit.checking.plain import loads, record
from coursekit.checking.running import Call, Failure, Outcome

CASES = Path(__file__).parent.parent / "cases"


@record
@dataclass(frozen=True)
class Case:
    kind: str
    edge: bool
    call: Call
    expected: Expectation

    def accepts(self, outcome: Outcome) -> bool:
        return not outcome.changed and self.accepts_result(outcome)

    def accepts_result(self, outcome: Outcome) -> bool:
        return not isinstance(outcome.result, Failure) and not self.expected.problem(outcome.result)


@record
@dataclass(frozen=True)
class KnownMistake:
    name: str
    explanation: str
    outcomes: tuple[Outcome, ...]  # what the wrong function did on each case


@record
@dataclass(frozen=True)
class Sheet:
    name: str
    parameters: tuple[str, ...]
    cases: tuple[Case, ...]  # ordinary before edge, so that a loop on an edge case costs only half
    mistakes: tuple[KnownMistake, ...] = ()
    hints: tuple[str, ...] = ()

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(case.call for case in self.cases)

    @cached_property
    def passed_by_mistakes(self) -> list[list[bool]]:
        """For each known mistake, which cases it gets right."""
        return [list(map(Case.accepts, self.cases, known.outcomes)) for known in self.mistakes]


@cache
def recorded_lessons() -> dict[str, dict[str, str]]:
    """For each lesson, its exercises in order, with each sheet as text to load when needed."""
    files = sorted(CASES.glob("*.json"))
    return {file.stem: json.loads(file.read_bytes())["sheets"] for file in files}


@cache
def visible_sheet(name: str) -> Sheet:
    sheets = {key: sheet for lesson in recorded_lessons().values() for key, sheet in lesson.items()}
    if name not in sheets:
        guesses = difflib.get_close_matches(name, sheets, n=1)
        advice = f" Did you mean {guesses[0]}?" if guesses else ""
        raise LookupError(f"There is no exercise called {name}.{advice}")
    return loads(sheets[name])
