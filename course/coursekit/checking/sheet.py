"""An exercise's cases, and the visible ones that are recorded for checking at home."""

import difflib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from coursekit.checking.expectations import Expectation
from coursekit.checking.plain import loads, record
from coursekit.checking.running import Call, Outcome

CASES = Path(__file__).parent.parent / "cases"


@record
@dataclass(frozen=True)
class Case:
    kind: str
    edge: bool
    call: Call
    expected: Expectation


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


@cache
def recorded_lessons() -> dict[str, dict[str, object]]:
    """For each lesson, its exercises in order, with their sheets still encoded."""
    files = sorted(CASES.glob("*.json"))
    return {file.stem: json.loads(file.read_bytes())["sheets"] for file in files}


@cache
def visible_sheet(name: str) -> Sheet:
    sheets = {key: sheet for lesson in recorded_lessons().values() for key, sheet in lesson.items()}
    if name not in sheets:
        guesses = difflib.get_close_matches(name, sheets, n=1)
        advice = f" Did you mean {guesses[0]}?" if guesses else ""
        raise LookupError(f"There is no exercise called {name}.{advice}")
    return loads(json.dumps(sheets[name]))
