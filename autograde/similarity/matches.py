"""Find the answers to one lesson that match a classmate's, or what the course has published."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from autograde.gradebook.rows import GradeRow
from autograde.results import Outcome, Result
from autograde.similarity import prose
from autograde.similarity.code import SOLUTION_MARK, canonical

# In tokens. Shorter code is too often the same by chance, and more so the larger the class.
LONG_CODE, LONG_WRONG_CODE = 60, 20
Answers = Sequence[tuple[GradeRow, Result]]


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
    rows: Iterable[GradeRow], published: Mapping[str, Sequence[str]], lesson_text: str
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
    for (kind, name), found in answers.items():
        if kind == "question":
            matches += _in_prose(name, found, published.get(name, ()), given, rare)
        elif kind == "exercise":
            matches += _in_code(name, found, published.get(name, ()), rare)
    return sorted(matches, key=lambda m: (m.row.student.id, m.other.student.id if m.other else ""))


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


def _in_code(name: str, answers: Answers, solutions: Sequence[str], rare: int) -> Iterator[Match]:
    model = {canonical(solution): solution for solution in solutions}
    holders = defaultdict(list)
    for row, result in answers:
        form = canonical(result.answer)
        if SOLUTION_MARK in result.answer and solutions:
            evidence = f"it has the published solution's line '{SOLUTION_MARK}'"
            solution = model.get(form, solutions[-1])
            yield Match(row, None, name, evidence, result.answer, solution, True)
        else:
            holders[form].append((row, result))
    for form, same in holders.items():
        # Many people make a known mistake alike. An unknown one is seldom made twice.
        is_odd = all(r.outcome != Outcome.PASSED and not r.diagnosis for _, r in same)
        is_rare = len(same) <= rare and (is_odd or 2 * len(same) <= len(answers))
        if not is_rare or len(form) < (LONG_WRONG_CODE if is_odd else LONG_CODE):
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
