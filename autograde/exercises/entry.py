"""All that the course knows about an exercise, apart from its reference function."""

import copy
import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from coursekit.checking import RNG, Call, Case, Failure, KnownMistake, Outcome, Sheet, attempt
from coursekit.checking.expectations import Close, Expectation, Parts

Args = tuple[Any, ...]
Function = Callable[..., Any]


@dataclass(frozen=True)
class Kind:
    """A named kind of input. Every draw must expose the mistakes that the kind is there for."""

    name: str  # students read it: "an empty cluster"
    draw: Callable[[np.random.Generator], Args]
    example: Args | None = None  # small enough to work by hand; shown only at home
    edge: bool = False  # named in the docstring; failing only edge kinds earns half the points
    count: int = 2
    repeats: int = 1  # calls to tally, for a random function


@dataclass(frozen=True)
class Mistake:
    name: str
    explanation: str
    functions: list[Function]  # ways of making it whose results differ


def close(result: Any, *args: Any) -> Expectation:
    return Close(result)


def close_parts(*names: str) -> Callable[..., Expectation]:
    """Expect a tuple of arrays or numbers, which failed checks call by these names."""
    return lambda result, *args: Parts(dict(zip(names, map(Close, result))))


@dataclass(frozen=True, eq=False)
class Exercise:
    function: Function
    points: float
    kinds: tuple[Kind, ...]
    hints: tuple[str, str, str]
    expect: Callable[..., Expectation] = close  # from the reference's result, then its arguments
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.function.__name__

    def mistake(self, explanation: str) -> Callable[[Function], Function]:
        """Decorates a wrong function. Its name is the diagnosis that instructors see."""

        def register(wrong: Function) -> Function:
            self.mistakes.append(Mistake(wrong.__name__, explanation, [wrong]))
            return wrong

        return register

    def variant(self, wrong: Function) -> Function:
        """Decorates another way of making the mistake above it."""
        self.mistakes[-1].functions.append(wrong)
        return wrong

    def hidden_sheet(self, seed: int | str) -> Sheet:
        """Fresh inputs of every kind, answered by the reference."""
        return self._sheet(f"class {seed}", examples=False)

    def visible_sheet(self) -> Sheet:
        """The sheet for checking at home, with what each known mistake does on it."""
        sheet = self._sheet("public", examples=True)
        known = tuple(
            KnownMistake(mistake.name, mistake.explanation, _behaviour(wrong, sheet))
            for mistake in self.mistakes
            for wrong in mistake.functions
        )
        return replace(sheet, mistakes=known, hints=self.hints)

    def _sheet(self, secret: str, examples: bool) -> Sheet:
        cases = []
        for kind in sorted(self.kinds, key=lambda kind: kind.edge):
            # Hashed, so that the inputs of one kind tell nothing about the class's seed.
            digest = hashlib.sha256(f"{secret}/{self.name}/{kind.name}".encode()).digest()
            rng = np.random.default_rng(int.from_bytes(digest))
            inputs = [kind.example] if examples and kind.example else []
            inputs += [kind.draw(rng) for _ in range(kind.count)]
            for args in inputs:
                call = Call(args, int(rng.integers(2**32)), kind.repeats)
                cases.append(Case(kind.name, kind.edge, call, self._expectation(args, rng)))
        return Sheet(self.name, tuple(inspect.signature(self.function).parameters), tuple(cases))

    def _expectation(self, args: Args, rng: np.random.Generator) -> Expectation:
        live = [rng if arg is RNG else copy.deepcopy(arg) for arg in args]
        return self.expect(self.function(*live), *args)


def _behaviour(wrong: Function, sheet: Sheet) -> tuple[Outcome, ...]:
    """Students get these records, so a wrong function's source lines are left out."""
    return tuple(
        replace(outcome, result=replace(outcome.result, line="", helper=""))
        if isinstance(outcome.result, Failure)
        else outcome
        for outcome in attempt(wrong, sheet.calls).outcomes
    )
