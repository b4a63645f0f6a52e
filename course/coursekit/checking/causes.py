"""Why an answer is wrong, when it does not behave just as one of the listed mistakes does.

Each returned part is diagnosed alone, and on simplified inputs too, where fewer faults can hide
one another.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, permutations

import numpy as np

from coursekit.checking.amounts import Sample, same
from coursekit.checking.cases import CaseSet
from coursekit.checking.diagnosis import among_other_faults
from coursekit.checking.evidence import WHOLE, Evidence, Piece
from coursekit.checking.expectations import Parts
from coursekit.checking.expectations.base import Cause
from coursekit.checking.laws import LAWS, Effect
from coursekit.checking.relations import relation
from coursekit.checking.running import Attempt, Failure, is_generator

# What NumPy reports, a name for it, and what it means. The first that fits is taken.
ARITHMETIC = [
    ("overflow", "overflow", "a number grows too large to store"),
    ("divide by zero encountered in log", "log_of_zero", "it takes the log of 0"),
    ("divide by zero", "division_by_zero", "it divides by 0"),
    ("divide", "division_by_zero", "it divides 0 by 0 or takes the mean of nothing"),
    ("in log", "log_of_a_negative", "it takes the log of a negative number"),
    ("in sqrt", "root_of_a_negative", "it takes the root of a negative number"),
]
MAX_SWAPPED = 4  # parts


def general_causes(case_set: CaseSet, attempt: Attempt) -> list[Cause]:
    """Every cause that can be shown to be true, the most telling first."""
    evidence = Evidence(case_set, attempt.responses)
    causes = list(_swapped_parts(evidence)) or _part_by_part(evidence)
    causes = causes or list(islice(chain(_broken_laws(evidence), _one_kind(evidence)), 1))
    changes = list(_changed_arguments(evidence))
    # An argument changed on ordinary input costs more than a wrong result on an edge case.
    causes = changes + causes if evidence.only_edges else causes + changes
    return causes + list(_ignored_arguments(evidence, attempt.unread))


def _part_by_part(evidence: Evidence) -> list[Cause]:
    listed = among_other_faults(evidence)
    causes = {cause.sentence: cause for cause in listed.values()}
    for part in (part for part in evidence.faulty_parts if part not in listed):
        cause = next(chain(_in_the_results(evidence, part), _when_simplified(evidence, part)), None)
        if cause is None:
            continue
        if (said := cause.sentence.replace(part, "")) not in causes:
            # An earlier part that is wrong for no known reason may be what spoils this one.
            causes[said] = replace(cause, is_aside=part != evidence.faulty_parts[0])
        elif part in cause.sentence:
            too = f"{causes[said].sentence} The same goes for {part}."
            causes[said] = replace(causes[said], sentence=too)
    return list(causes.values())


def _swapped_parts(evidence: Evidence) -> Iterator[Cause]:
    expected = evidence.cases[0].expected
    if evidence.faulty_parts and isinstance(expected, Parts) and len(expected.parts) <= MAX_SWAPPED:
        names = list(expected.parts)
        rows = [list(evidence.pieces[i].values()) for i in evidence.deciding]
        for order in permutations(range(len(names))):
            pairs = ((row[place], piece) for row in rows for place, piece in zip(order, row))
            if all(Piece(meant.expected, piece.got).is_right for meant, piece in pairs):
                yours = ", ".join(names[place] for place in order)
                sentence = f"you return ({yours}). The order should be ({', '.join(names)})."
                yield Cause("swapped_parts", sentence)
                return


def _in_the_results(evidence: Evidence, part: str) -> Iterator[Cause]:
    wrong = evidence.wrong(part, evidence.deciding)
    for i in wrong:
        if cause := evidence.pieces[i][part].expected.cause(evidence.pieces[i][part].got):
            yield Cause(cause.name, f"{part} {cause.sentence}", (i,))
    opening = f"on {evidence.cases[evidence.deciding[0]].kind}, " * evidence.only_edges
    yield from _relation(evidence, part, evidence.deciding, opening)
    results = [evidence.pieces[i][part].got for i in wrong]
    if wrong and all(isinstance(got, np.ndarray) and not np.isfinite(got).all() for got in results):
        yield from _arithmetic(
            evidence, min(wrong, key=lambda i: evidence.pieces[i][part].got.size)
        )


def _relation(
    evidence: Evidence, part: str, numbers: Sequence[int], opening: str
) -> Iterator[Cause]:
    if cause := relation(evidence.samples(part, numbers), exact=numbers[0] not in evidence.judged):
        yield Cause(cause.name, f"{opening}{part} {cause.sentence}", evidence.wrong(part, numbers))


def _arithmetic(evidence: Evidence, number: int) -> Iterator[Cause]:
    """Where NaN or infinity first arose on one case."""
    rounded, said = "", {""}
    for report, line in evidence.responses[number].arithmetic:
        where = "" if line in said else f", in `{line}`"
        if "underflow" in report and not rounded:
            rounded, said = f"a number rounds to 0{where}. Then ", {"", line}
        for name, words in (row[1:] for row in ARITHMETIC if row[0] in report):
            sentence = f"your code gives NaN or infinity. First {rounded}{words}{where}."
            yield Cause("underflow" if rounded else name, sentence, (number,))


def _when_simplified(evidence: Evidence, part: str) -> Iterator[Cause]:
    """One thing changed in a failing input, after which the answer is right, or simply wrong."""
    crashes = not evidence.wrong(part, evidence.deciding)  # which spoils every part alike
    simplified = list(evidence.simplifications(part))
    for simple, numbers in simplified:
        is_mended = evidence.is_right(part, [*numbers, *simple.met_by])
        is_luck = crashes and simple.length == 1  # an axis of length 1 broadcasts against any other
        if is_mended and not is_luck and not evidence.is_right(part, simple.bases[-1:]):
            sentence = f"{WHOLE if crashes else part} is right when {simple.when}, {simple.lesson}."
            yield Cause(simple.name, sentence)
    for simple, numbers in simplified:
        before, after = (evidence.samples(part, each) for each in (simple.bases, numbers))
        name = simple.name.replace("right_when", "same_when")
        is_unmoved = len(before) == len(after) > 1 and all(map(_is_unmoved, before, after))
        if simple.length:
            if is_unmoved:
                yield Cause(
                    name, f"{part} stays the same when {simple.when} only, so it ignores the rest."
                )
            continue
        # The data, which comes first, may be shifted to no effect for many a reason.
        if is_unmoved and np.array_equal(
            *(next(iter(s[0].args.values())) for s in (before, after))
        ):
            yield Cause(name, f"{part} should change when {simple.when}, but it stays the same.")
        yield from _relation(evidence, part, numbers, f"in the simple case that {simple.when}, ")


def _broken_laws(evidence: Evidence) -> Iterator[Cause]:
    for part in () if evidence.only_edges else evidence.faulty_parts:
        tried, broken = 0, []
        for simple, numbers in evidence.case_set.numbered_simplifications:
            if simple.name not in LAWS or numbers[-1] >= len(evidence.pieces):
                continue
            law = LAWS[simple.name]
            pairs = [evidence.samples(part, pair) for pair in zip(simple.bases, numbers)]
            rights = [[each.right for each in pair] for pair in pairs]
            if all(len(pair) == 2 for pair in pairs) and (effect := law.effect(rights)):
                tried += 1
                if any(_breaks(law.effects[effect], *pair) for pair in pairs):
                    sentence = f"when {law.when}, {part} should {effect}, but it does not."
                    broken.append(Cause(simple.name, f"{sentence} {law.advice}"))
        if len(broken) < max(tried, 2):  # to break every one, as noise does, tells nothing
            yield from broken


def _breaks(effect: Effect, before: Sample, after: Sample) -> bool:
    """NaN and a wrong shape break every law, and tell nothing about it."""
    is_sound = all(
        s.got.shape == s.right.shape and np.isfinite(s.got).all() for s in (before, after)
    )
    return is_sound and not same(after.got, effect(before.got))


def _is_unmoved(before: Sample, after: Sample) -> bool:
    return after.is_telling and same(before.got, after.got) and not same(before.right, after.right)


def _changed_arguments(evidence: Evidence) -> Iterator[Cause]:
    changed = {i: evidence.responses[i].changed for i in evidence.judged}
    places = {place for each in changed.values() for place in each}
    if names := [name for i, name in enumerate(evidence.case_set.parameters) if i in places]:
        sentence = (
            f"your function changes its argument `{'`, `'.join(names)}`, which the caller still "
            "needs. Work on a copy."
        )
        yield Cause(
            "changes_argument", sentence, tuple(filter(changed.get, changed)), is_aside=True
        )


def _ignored_arguments(evidence: Evidence, unread: Sequence[int]) -> Iterator[Cause]:
    args = zip(evidence.case_set.parameters, evidence.cases[0].call.args)
    # The global generator may stand in for the one that is given.
    names = [name for i, (name, arg) in enumerate(args) if i in unread and not is_generator(arg)]
    results = (evidence.responses[i].result for i in evidence.failed)
    is_open = evidence.case_set.qualities  # a scored answer may use whatever it likes
    if names and not is_open and any(not isinstance(each, Failure | str) for each in results):
        sentence = f"your function never uses `{'` or `'.join(names)}`."
        yield Cause("ignores_argument", sentence, is_aside=True)


def _one_kind(evidence: Evidence) -> Iterator[Cause]:
    failed, passed = evidence.failed, len(evidence.judged) - len(evidence.failed)
    if len(failed) > 1 and passed > 1 and failed == evidence.of_kind(failed[0]):
        kind = evidence.cases[failed[0]].kind
        sentence = f"your function goes wrong on only one kind of input: {kind}."
        yield Cause("_".join(re.findall(r"\w+", f"only on {kind}")), sentence)
