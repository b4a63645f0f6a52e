"""Tries one small edit after another, then pairs, and reports what mends and breaks nothing."""

import ast
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice, product, starmap, takewhile
from typing import TypeVar

from coursekit.checking import CaseSet, Response
from coursekit.checking.diagnosis import recognise
from coursekit.checking.evidence import pieces
from coursekit.checking.laws import LAWS
from coursekit.checking.plain import record
from coursekit.checking.verdicts import NOT_REACHED
from coursekit.locating.copies import Copy, Glance
from coursekit.locating.editing import Edit, coarsened, moves
from coursekit.locating.program import Program
from coursekit.locating.repairs import ROUNDS

GRACE = 0.1  # seconds past the deadline, to confirm an edit that looks promising
BATCH = 40  # second edits that are tried with one first edit before the next gets its turn
MAX_WAYS = 6  # to mend a line. If more edits of it leave a listed mistake, they only wreck it
# What an edit gains: only a listed mistake is left, or some cases, one part or all are right.
LEAD, CASES, PART, ALL = range(1, 5)

T = TypeVar("T")
Lines = tuple[tuple[int, int, str], ...]  # each is a definition's number, a line's, and its text
Success = tuple[int, str]  # a case's number, and a part that is right on it
Goal = tuple[list[int], set[str]]  # cases, and the parts to be right on all of them


@dataclass(frozen=True)
class Job:
    program: Program
    case_set: CaseSet
    responses: tuple[Response, ...]
    shown: int  # the failing case that the student is shown
    seconds: float  # of CPU time


@record
@dataclass(frozen=True)
class Finding:
    lines: Lines
    edits: int  # how many were needed together
    gain: int
    mended: tuple[Success, ...] = ()

    @property
    def is_all(self) -> bool:
        return self.gain == ALL

    def outdoes(self, other: "Finding") -> bool:
        """One that mends less is still worth telling if it is about another returned part."""
        if self.gain > other.gain:
            return {part for _, part in self.mended} >= {part for _, part in other.mended}
        return {*self.mended} > {*other.mended}


class Search:
    def __init__(self, job: Job) -> None:
        self.job, self.cases = job, job.case_set.all_cases[: len(job.responses)]
        self.copy = Copy(job.program, self.cases)
        self.suspects = [each for each in reversed(job.program.definitions) if each.may_be_wrong]
        self.judged = range(min(len(job.case_set.cases), len(self.cases)))
        self.before = [self._seen(i, response).right for i, response in enumerate(job.responses)]
        self.parts = set(pieces(self.cases[0], job.responses[0]))
        # On a simplified input, one fault of several may show alone.
        self.simplified = next(
            (
                list(numbers)
                for simple, numbers in job.case_set.numbered_simplifications
                if not simple.length and simple.name not in LAWS and numbers[-1] < len(self.cases)
                if all(self.before[i] != self.parts for i in numbers)
            ),
            [],
        )
        self.by_size = sorted(self.judged, key=lambda i: (self.cases[i].edge, self.cases[i].size))
        self.ordinary = [i for i in self.by_size if not self.cases[i].edge]
        # Edits are compared by what they do to the case shown, and to one more that fails.
        others = [i for i in self.by_size if self.before[i] != self.parts and i != job.shown]
        self.probes = [job.shown, *others[:1]]
        self.shortcuts: list[Edit] = []  # which make a glance quicker
        self.glances: dict[Edit, Glance] = {}  # at the case shown
        self.leads: Counter[Lines] = Counter()  # how many edits there leave only a listed mistake
        self.deadline = time.process_time() + job.seconds

    def findings(self) -> Iterator[Finding]:
        """A later round's edits are less like slips, so they count only if they do more good."""
        with self.copy.timed():
            if not self._behaves_as_in_the_notebook():
                return
            self._set_pace()
            best = 0
            for edits_of in ROUNDS:
                likely, to_beat = list(self.glances), best
                for finding in self._singly(edits_of):
                    if finding.gain > to_beat:
                        best = max(best, finding.gain)
                        yield finding
                if best >= PART:
                    return
            # The last round's edits are too many to combine.
            pairs = self._in_time(self._pairs(likely))
            yield from islice(filter(None, starmap(self._together, pairs)), 1)

    def _in_time(self, items: Iterable[T]) -> Iterator[T]:
        return takewhile(lambda _: time.process_time() < self.deadline, items)

    def _seen(self, number: int, response: Response) -> Glance:
        return Glance(pieces(self.cases[number], response))

    def _behaves_as_in_the_notebook(self) -> bool:
        shown = self.job.shown
        return self._seen(shown, self.copy.respond(shown)).right == self.before[shown] != self.parts

    def _set_pace(self) -> None:
        def seconds(*edits: Edit) -> float:
            with self.copy.edited(*edits):
                began = time.thread_time()
                self.copy.glance(self.job.shown)
                return time.thread_time() - began

        usual, coarse = seconds(), [coarsened(each.statement) for each in self.suspects]
        if usual > 0.001 and seconds(*coarse) < usual / 3:
            self.shortcuts = coarse
        self.copy.patience = 0.001 + 5 * usual

    def _singly(self, edits_of: Callable[[ast.stmt], Iterator[Edit]]) -> Iterator[Finding]:
        settled = set()  # the lines that need no more edits
        for edit in self._in_time(e for each in self.suspects for e in edits_of(each.statement)):
            if (edit.tree, edit.line) not in settled and (finding := self._alone(edit)):
                if finding.is_all:
                    settled.add((edit.tree, edit.line))
                yield finding
        # Among the last round's many edits, some undo a right step as if it were a wrong one.
        if edits_of is not ROUNDS[-1] and max(self.leads.values(), default=0) <= MAX_WAYS:
            yield from (Finding(lines, 1, LEAD) for lines in self.leads)

    def _alone(self, edit: Edit) -> Finding | None:
        """An edit that makes no result right may yet be noted as a lead."""
        with self.copy.edited(*self.shortcuts, edit) as compiles:
            if not compiles:
                return None
            glance = self.glances[edit] = self.copy.glance(self.job.shown)
            improves = glance.right > self.before[self.job.shown] or any(
                self.copy.glance(i).right > self.before[i] for i in self.simplified[:1]
            )
            is_listed = any(
                all(self.copy.glance(i).digest == digest for i, digest in digests.items())
                for digests in self._listed.get(glance.digest, ())
            )
        if improves and (found := self._confirmed([edit], self._goals)):
            return found
        if is_listed and self._leaves_a_listed_mistake(edit):
            self.leads[self._lines(edit)] += 1
        return None

    def _together(self, *edits: Edit) -> Finding | None:
        with self.copy.edited(*self.shortcuts, *edits) as compiles:
            improves = compiles and all(
                self.copy.glance(i).right > self.before[i] for i in self.probes
            )
        # Among so many pairs, some are right by chance on a small group.
        return self._confirmed(edits, self._ordinary_goals) if improves else None

    def _pairs(self, edits: list[Edit]) -> Iterator[tuple[Edit, Edit]]:
        """First those whose edits, each alone, bring the results nearest to the right ones."""
        with self.copy.edited(*self.shortcuts):
            unedited = tuple(map(self.copy.glance, self.probes))
        by_effect: dict[tuple[Glance, ...], Edit] = {}
        masked = []  # the other fault may be hiding what these do
        for edit in self._in_time(edits):
            effect = unedited
            if self.glances[edit].returned:
                with self.copy.edited(*self.shortcuts, edit):
                    effect = self.glances[edit], *map(self.copy.glance, self.probes[1:])
            elif unedited[0].returned:
                continue
            if effect == unedited or by_effect.setdefault(effect, edit) is not edit:
                masked.append(edit)
        effects = sorted(by_effect, key=lambda effect: sum(each.distance for each in effect))
        firsts = [by_effect[effect] for effect in effects]
        seconds = [*firsts, *masked]
        turns = [(i, j) for i in range(len(firsts)) for j in range(i + 1, len(seconds), BATCH)]
        for i, j in sorted(turns, key=lambda turn: (turn[0] + 1) * (turn[1] + BATCH)):
            batch = seconds[j : j + BATCH]
            if j == i + 1:  # a move depends on where the statements stand by then
                with firsts[i].applied():
                    batch += moves(firsts[i].tree)
            yield from ((firsts[i], second) for second in batch)

    @cached_property
    def _goals(self) -> list[Goal]:
        """What no single edit reaches by accident."""
        goals = self._ordinary_goals[:]
        for kind in {self.cases[i].kind for i in self.judged}:
            group = [i for i in self.judged if self.cases[i].kind == kind]
            last = pieces(self.cases[group[-1]], NOT_REACHED)
            parts = [part for part in last if not last[part].expected.is_trivial]
            goals += [(group, {part}) for part in parts if len(group) > 1]
        return goals + [(self.simplified, self.parts)] * bool(self.simplified)

    @cached_property
    def _ordinary_goals(self) -> list[Goal]:
        return [(self.ordinary, {part}) for part in self.parts]

    def _confirmed(self, edits: Sequence[Edit], goals: list[Goal]) -> Finding | None:
        """If they mend everything, or reach one of the goals and break nothing."""

        @cache
        def response(i: int) -> Response:
            is_late = time.process_time() > self.deadline + GRACE
            return NOT_REACHED if is_late else self.copy.respond(i)

        @cache
        def after(i: int) -> set[str]:
            return self._seen(i, response(i)).right

        def reaches(group: list[int], parts: set[str]) -> bool:
            return not parts <= self.before[group[-1]] and all(parts <= after(i) for i in group)

        numbers = [*self.by_size, *self.simplified]
        with self.copy.edited(*edits):
            if len(self.judged) == len(self.job.case_set.cases) and all(
                after(i) == self.parts and not response(i).changed for i in self.by_size
            ):
                return Finding(
                    self._lines(*edits), len(edits), ALL, tuple(product(numbers, self.parts))
                )
            if not any(starmap(reaches, goals)) or any(self.before[i] - after(i) for i in numbers):
                return None
            deciding = [*self.ordinary, self.job.shown]
            gain = PART if any(reaches(deciding, {part}) for part in self.parts) else CASES
            mended = tuple((i, part) for i in numbers for part in after(i) - self.before[i])
        return Finding(self._lines(*edits), len(edits), gain, mended)

    @cached_property
    def _listed(self) -> dict[str, list[dict[int, str]]]:
        """The listed mistakes' digests on some small cases, by their digest on the case shown."""
        shown, listed = self.job.shown, defaultdict(list)
        few = [shown, *self.ordinary[:4]]

        def digests(responses: Sequence[Response]) -> dict[int, str]:
            return {i: self._seen(i, responses[i]).digest for i in few if i < len(responses)}

        own = digests(self.job.responses)
        for theirs in (digests(known.responses) for known in self.job.case_set.mistakes):
            if theirs != own and theirs.get(shown) and len(set(theirs.values())) > 1:
                listed[theirs.pop(shown)].append(theirs)
        return listed

    def _leaves_a_listed_mistake(self, edit: Edit) -> bool:
        """Then it has mended one fault of two, though no result is right yet.

        Unless it drops something: to leave a faulty term out is often a listed mistake too.
        """
        if edit.drops_something():
            return False
        with self.copy.edited(edit):
            responses = list(map(self.copy.respond, self.judged))
        return bool(recognise(self.job.case_set, responses))

    def _lines(self, *edits: Edit) -> Lines:
        return tuple(
            (place, edit.line, definition.cell[edit.line - 1].strip())
            for place, definition in enumerate(self.suspects)
            for edit in edits
            if edit.tree is definition.statement
        )
