"""Visible cases with one thing made simple, which show where a wrong answer is still right."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Any

import numpy as np

from coursekit.checking import Case, CaseSet, plain
from coursekit.checking.cases import Simplification
from coursekit.checking.evidence import pieces
from coursekit.checking.laws import LAWS, SHIFT, Law
from coursekit.checking.verdicts import NOT_REACHED

Args = tuple[Any, ...]
Axes = list[tuple[int, int]]  # each is an argument's place, and one of its axes
MAX_BYTES = 8000  # of an input worth simplifying: students download these


@dataclass(frozen=True)
class Simplifier:
    words: Simplification  # as yet without cases
    apply: Callable[[Args], Args | None]  # None if they are simpler already


def simplifications(
    case_set: CaseSet, answered: Callable[[Case, Args], Case | None]
) -> Iterator[Simplification]:
    """`answered` gives a case with other arguments, unless the model answer cannot take them."""
    cases = case_set.cases
    ordinary = [i for i, case in enumerate(cases) if not case.edge and case.call.repeats == 1]
    if not ordinary:
        return
    sizes = {i: len(plain.dumps(cases[i].call.args)) for i in ordinary}
    for change in _changes(case_set.parameters, [cases[i].call.args for i in ordinary]):
        by_size = sorted(sizes, key=sizes.__getitem__)
        simple = {i: args for i in by_size if (args := change.apply(cases[i].call.args))}
        met = [i for i in simple if plain.dumps(simple[i]) == plain.dumps(cases[i].call.args)]
        rest = [i for i in simple if i not in met and sizes[i] < MAX_BYTES]
        if len(rest) < 2:
            continue
        # The smallest can be worked by hand, and a larger one rules out luck. But a tie in the
        # smallest may break a law, which the model answer must keep on every input.
        law = LAWS.get(change.words.name)
        larger = _least_like(rest[0], rest[len(rest) // 2 :], cases)
        bases = (rest[-2], rest[-1]) if law else (rest[0], larger)
        wanted = rest if law else bases
        made = {i: case for i in wanted if (case := answered(cases[i], simple[i]))}
        if len(made) < len(wanted):
            continue
        pairs = [(cases[i], made[i]) for i in made]
        if _is_kept(law, pairs) if law else not made[bases[1]].expected.is_trivial:
            probes = (replace(made[i], kind=f"an input where {change.words.when}") for i in bases)
            yield replace(change.words, bases=bases, met_by=tuple(met), cases=tuple(probes))


def _least_like(first: int, others: list[int], cases: Sequence[Case]) -> int:
    """A size that two cases share, such as k = 1, could be why an answer is right on both."""

    def sizes(i: int) -> list[int]:
        args = cases[i].call.args
        return [n for a in args for n in ([a] if isinstance(a, int) else getattr(a, "shape", ()))]

    return max(others, key=lambda i: sum(a != b for a, b in zip(sizes(first), sizes(i))))


def _is_kept(law: Law, pairs: list[tuple[Case, Case]]) -> bool:
    """Whether it holds for some returned part, on each case and its changed form."""

    def results(part: str) -> list[list[Any]]:
        return [[pieces(c, NOT_REACHED)[part].expected.comparable(None) for c in p] for p in pairs]

    return any(law.effect(results(part)) for part in pieces(pairs[0][0], NOT_REACHED))


def _changes(names: Sequence[str], inputs: list[Args]) -> list[Simplifier]:
    """The most telling first."""
    columns = list(zip(names, zip(*inputs)))
    # The first array of floats is taken for the data, of which zeros would prove nothing.
    data = next((place for place, arg in enumerate(inputs[0]) if _array(arg, "f")), None)
    changes = [
        _of_one(place, name, label, when, make)
        for label, when, suits, make in VALUES
        for place, (name, values) in enumerate(columns)
        if all(map(suits, values)) and (np.ndim(values[0]) == 0 or data not in (None, place))
    ]
    firsts = columns[0][1] if columns else [None]
    # To centre a table of distances, which is square, or an intercept's ones would make nonsense.
    is_special = all(map(_is_square, firsts)) or all(map(_has_ones, firsts))
    if all(_array(value, "f") for value in firsts) and not is_special:
        name = names[0]
        when = f"{'each column of ' * (inputs[0][0].ndim > 1)}`{name}` has mean 0"
        lesson = "so look at what you do with the mean"
        words = Simplification(f"right_when_{name}_is_centred", when, lesson)
        changes.append(Simplifier(words, lambda args: (args[0] - args[0].mean(axis=0), *args[1:])))
    # Axes whose lengths agree on every input are one dimension, such as the number of features.
    dimensions: dict[tuple[int, ...], Axes] = {}
    for place, (_, values) in enumerate(columns):
        if all(isinstance(value, np.ndarray) and value.ndim == values[0].ndim for value in values):
            for axis, lengths in enumerate(zip(*(value.shape for value in values))):
                dimensions.setdefault(lengths, []).append((place, axis))
    columns_first = sorted(dimensions.values(), key=lambda axes: -axes[0][1])
    # Code is often written for two features or two clusters, or for one feature or one example.
    twos = [axes for axes in columns_first if axes[0][1] < 2 and axes[0] != (0, 0)]
    ones = [axes for axes in columns_first if axes[0][1] == 1 or axes[0] == (0, 0)]
    changes = [*(_cut(names, a, 2) for a in twos), *changes, *(_cut(names, a, 1) for a in ones)]
    return changes + _lawful(columns_first)


def _lawful(dimensions: list[Axes]) -> list[Simplifier]:
    """The changes that the laws are about. The first argument is taken to hold the examples."""
    rows = {place for axes in dimensions if (0, 0) in axes for place, axis in axes if axis == 0}
    points = {place for axes in dimensions if (0, 1) in axes for place, _ in axes}
    changes: dict[str, Callable[[int, Any], Any]] = {
        "depends_on_the_origin": lambda i, a: a + SHIFT if i in points and _array(a, "f") else a,
        "depends_on_the_order": lambda i, a: a[::-1].copy() if i in rows else a,
        "wrong_power": lambda i, a: 2 * a if _has_units(a) else a,
    }

    def of_each(change: Callable[[int, Any], Any]) -> Callable[[Args], Args]:
        return lambda args: tuple(starmap(change, enumerate(args)))

    return [Simplifier(Simplification(n, LAWS[n].when, ""), of_each(changes[n])) for n in LAWS]


def _of_one(place: int, name: str, label: str, when: str, make: Callable[[Any], Any]) -> Simplifier:
    # An array of zeros hides more than its own misuse: with p all 0, |y - p| may equal y - p.
    lesson = (
        "which hides the fault" if label == "zeros" else f"so look at what you do with `{name}`"
    )
    words = Simplification(f"right_when_{name}_is_{label}", when.format(f"`{name}`"), lesson)
    return Simplifier(words, lambda args: (*args[:place], make(args[place]), *args[place + 1 :]))


def _cut(names: Sequence[str], axes: Axes, length: int) -> Simplifier:
    def apply(args: Args) -> Args | None:
        cut = list(args)
        for place, axis in axes:
            if cut[place].shape[axis] < length:
                return None
            cut[place] = cut[place][(slice(None),) * axis + (slice(length),)].copy()
        return tuple(cut)

    place, axis = axes[0]
    name, noun = names[place], ("row", "column")[axis] + "s" * (length > 1)
    when = f"`{name}` has {length} {noun}"
    label = f"right_when_{name}_has_{length}_{noun}"
    return Simplifier(Simplification(label, when, "but not when it has more", length=length), apply)


def _array(value: Any, kinds: str, ndim: int | None = None) -> bool:
    return (
        isinstance(value, np.ndarray) and value.dtype.kind in kinds and ndim in (None, value.ndim)
    )


def _is_square(value: Any) -> bool:
    return _array(value, "f", 2) and len(value) == len(value.T)


def _has_units(value: Any) -> bool:
    """Shares that add up to 1 have none."""
    return isinstance(value, float) or (_array(value, "f") and not np.allclose(value.sum(-1), 1))


def _has_ones(value: Any) -> bool:
    return _array(value, "f", 2) and bool((value == 1).all(axis=0).any())


# A name, the words for it, the arguments that it suits, and what it makes of them.
VALUES: list[tuple[str, str, Callable[[Any], bool], Callable[[Any], Any]]] = [
    ("0", "{} is 0", lambda a: isinstance(a, float), lambda a: 0.0),
    ("true", "{} is True everywhere", lambda a: _array(a, "b"), np.ones_like),
    ("zeros", "{} is all zeros", lambda a: _array(a, "fi", 1), np.zeros_like),
    ("ones", "{} is all ones", lambda a: _array(a, "f", 1), np.ones_like),
    ("identity", "{} is the identity matrix", _is_square, lambda a: np.eye(len(a))),
    ("diagonal", "{} is a diagonal matrix", _is_square, lambda a: np.diag(np.diag(a))),
]
