"""Find the answers to one lesson that match a classmate's, or what the course has published."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from autograde.gradebook.rows import GradeRow
from autograde.results import Outcome, Result
from autograde.similarity import prose
from autograde.similarity.code import SOLUTION_MARK, canonical, surprise

LONG_CODE, LONG_WRONG_CODE = 50, 16  # tokens
SPARE_BITS = 5  # the surprise asked for, beyond what some pair in the class would reach by chance
HOLDER_BITS = 4  # and for each holder: the more have it, the likelier it is a natural way
WRONG_BITS = 16  # two people seldom make the same mistake, unless it is a known one
ALL_CODE = "all exercises"
Answers = Sequence[tuple[GradeRow, Result]]
Mistakes = Callable[[], Iterable[str]]  # the code of the known ones, which is slow to get


@dataclass(frozen=True)
class Match:
    row: GradeRow
    other: GradeRow | None  # None for the published solution
    where: str  # the exercise or question
    evidence: str
    text: str
    other_text: str
    is_code: bool


def find_matches(
    rows: Iterable[GradeRow],
    published: Mapping[str, Sequence[str]],
    lesson_text: str,
    mistakes: Mistakes = tuple,
) -> list[Match]:
    """A team's work is compared once, under its first member."""
    work: dict[object, GradeRow] = {}
    for row in rows:
        if row.receipt and row.parts:
            same_file = row.receipt.path, *(each.result.answer for each in row.parts)
            work.setdefault(row.receipt.team or same_file, row)
    answers = defaultdict(list)
    for row in work.values():
        for result in (each.result for each in row.parts):
            if result.answer and result.outcome != Outcome.NOT_ATTEMPTED:
                answers[result.kind, result.name].append((row, result))
    rare, given = min(max(len(work) // 10, 3), 8), prose.phrases(lesson_text, None)
    matches: list[Match] = []
    commonplace: set[str] = set()
    for (kind, name), found in answers.items():
        if kind == "question":
            matches += _in_prose(name, found, published.get(name, ()), given, rare)
        elif kind == "exercise":
            matches += _in_code(name, found, published.get(name, ()), mistakes, rare)
            commonplace |= _of_the_majority(found)
    # Answers that are each too short to tell may be long and rare together.
    known = {(m.row.student.id, m.other and m.other.student.id) for m in matches if m.is_code}
    together = [(row, _all_code(row, commonplace)) for row in work.values()]
    whole = _in_code(ALL_CODE, together, (), mistakes, rare)
    matches += (m for m in whole if (m.row.student.id, m.other and m.other.student.id) not in known)
    return sorted(matches, key=lambda m: (m.row.student.id, m.other.student.id if m.other else ""))


def _of_the_majority(answers: Answers) -> set[str]:
    sizes = Counter(canonical(result.answer) for _, result in answers)
    return {r.answer for _, r in answers if 2 * sizes[canonical(r.answer)] > len(answers)}


def _all_code(row: GradeRow, commonplace: set[str]) -> Result:
    results = [each.result for each in row.parts if each.part.kind == "exercise"]
    answers = [r.answer for r in results if r.outcome != Outcome.NOT_ATTEMPTED]
    answers = [answer for answer in answers if answer not in commonplace]
    code = "\n\n".join(answers) if len(answers) > 1 else ""
    return Result(
        ALL_CODE, "exercise", 1.0, Outcome.PASSED, code, "".join(r.diagnosis for r in results)
    )


def _in_prose(
    name: str, answers: Answers, schemes: Sequence[str], given: prose.Phrases, rare: int
) -> Iterator[Match]:
    """Words quoted from the lesson are no evidence, and those of a scheme none against a pair."""
    texts = [prose.without_pictures(result.answer) for _, result in answers]
    secret = {scheme: prose.phrases(scheme) - given for scheme in schemes}
    any_scheme, own = frozenset().union(*secret.values()), []
    for (row, _), text in zip(answers, texts):
        phrases = prose.phrases(text) - given
        shares = ((prose.contained(phrases, theirs), scheme) for scheme, theirs in secret.items())
        share, scheme = max(shares, default=(0.0, ""))
        if share >= prose.CONTAINED:
            evidence = f"{share:.0%} of the wording is the published marking scheme's"
            yield Match(row, None, name, evidence, text, scheme, False)
        own.append(phrases - any_scheme)
    for i, j, share in prose.near_identical(own, rare):
        evidence = f"{share:.0%} of the wording is the same"
        yield Match(answers[i][0], answers[j][0], name, evidence, texts[i], texts[j], False)


def _in_code(
    name: str, answers: Answers, solutions: Sequence[str], mistakes: Mistakes, rare: int
) -> Iterator[Match]:
    model = {canonical(solution): solution for solution in solutions}
    holders = defaultdict(list)
    for row, result in answers:
        form = canonical(result.answer)
        if SOLUTION_MARK not in result.answer:
            holders[form].append((row, result))
        elif solutions:
            evidence = f"it has the published solution's line '{SOLUTION_MARK}'"
            solution = model.get(form, solutions[-1])
            yield Match(row, None, name, evidence, result.answer, solution, True)
    sizes = {form: len(same) for form, same in holders.items()}
    bits = surprise(sizes)
    # The usual way to make a known mistake is as natural as the usual way to be right.
    knowing_mistakes = cache(lambda: surprise(sizes, map(canonical, mistakes())))
    by_chance = 2 * math.log2(len(answers) or 1)
    for form, same in holders.items():
        is_odd = all(r.outcome != Outcome.PASSED and not r.diagnosis for _, r in same)
        needed = by_chance + SPARE_BITS + HOLDER_BITS * len(same) - WRONG_BITS * is_odd
        if (
            len(same) > rare
            or (len(same) == 1 and form not in model)
            or len(form) < (LONG_WRONG_CODE if is_odd else LONG_CODE)
            or (not is_odd and 2 * len(same) > len(answers))
            or bits(form) < needed
            or (any(r.diagnosis for _, r in same) and knowing_mistakes()(form) < needed)
        ):
            continue
        how = f"apart from names and comments; {len(same)} of {len(answers)} answers have it"
        for place, (row, result) in enumerate(same):
            if form in model:
                evidence = f"the published solution's code, {how}"
                yield Match(row, None, name, evidence, result.answer, model[form], True)
                continue
            evidence = (
                f"the same {'long' if result.outcome == Outcome.PASSED else 'wrong'} code, {how}"
            )
            for other, theirs in same[place + 1 :]:
                yield Match(row, other, name, evidence, result.answer, theirs.answer, True)
