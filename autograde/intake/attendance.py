"""Who shares a team's hand-in, and who is missing.

A student is missing only if no hand-in could be theirs. So nobody is, where the work comes under
names that are no person's.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from autograde.intake.matching import identifiers, names, pair, typed_names
from autograde.intake.names import folded, letters
from autograde.intake.records import Receipt, Student
from autograde.intake.settling import Settled
from autograde.intake.teams import are_canvas_groups


@dataclass(frozen=True)
class Attendance:
    """Of one lesson, by the students' ids."""

    members: dict[str, tuple[str, ...]]  # by the team's hand-in
    missing: Collection[str] = ()
    is_of_strangers: bool = False  # it came under names that the roster lacks, such as teams'
    unlisted: Collection[str] = ()  # named by their file alone, and not on the roster


def take_attendance(settled: Settled, students: Mapping[str, Student]) -> dict[str, Attendance]:
    work: dict[str, dict[str, Receipt]] = defaultdict(dict)
    for (student, lesson), receipt in settled.handins.items():
        work[lesson][student] = receipt
    if not settled.roster:
        return {lesson: Attendance(_members(settled, lesson, work[lesson], ())) for lesson in work}
    clues = {clue for student in settled.roster for clue in _clues(student)}
    strangers = {id for id, student in students.items() if clues.isdisjoint(_clues(student))}
    masked = {id for receipts in work.values() for id in _masks(receipts, strangers)}
    people = {id: student for id, student in students.items() if id not in masked}

    attendance = {}
    for lesson, receipts in work.items():
        members = _members(settled, lesson, receipts, list(people.values()))
        uploads = [(receipt, students[id]) for id, receipt in receipts.items()]
        is_unknown = not members and (
            bool(_masks(receipts, strangers)) or are_canvas_groups(uploads, len(people))
        )
        absent = people.keys() - {*receipts, *chain(*members.values())}
        if is_unknown or not _was_set(lesson, receipts, len(people)):
            absent = set()
        counted = _counted_namesakes(uploads, settled.roster)
        attendance[lesson] = Attendance(
            members,
            missing={id for id in absent if names(people[id]) not in counted},
            is_of_strangers=is_unknown and not any(r.anonymous for r in receipts.values()),
            unlisted={
                id for id in strangers & receipts.keys() if receipts[id].platform == "folder"
            },
        )
    return attendance


def _counted_namesakes(
    uploads: Sequence[tuple[Receipt, Student]], roster: Sequence[Student]
) -> set[frozenset[str]]:
    """Moodle's have an id a lesson, so they are all there if as many handed in as are listed."""
    seen = Counter(names(student) for receipt, student in uploads if receipt.platform == "moodle")
    return {name for name, listed in Counter(map(names, roster)).items() if seen[name] >= listed}


def _clues(student: Student) -> set[str]:
    return {*map(folded, identifiers(student)), *typed_names(student)}


def _masks(receipts: Mapping[str, Receipt], strangers: set[str]) -> set[str]:
    """The ids that name no person: anonymous ones, and Moodle's if the roster has none of them."""
    moodle = {id for id, receipt in receipts.items() if receipt.platform == "moodle"}
    anonymous = {id for id, receipt in receipts.items() if receipt.anonymous}
    return anonymous & strangers | (moodle if moodle <= strangers else set())


def _members(
    settled: Settled, lesson: str, receipts: Mapping[str, Receipt], people: Sequence[Student]
) -> dict[str, tuple[str, ...]]:
    """The roster's, or else all who handed it in. A member's own work counts in its place."""
    partners: dict[str, set[str]] = defaultdict(set)
    for (partner, handed_in), (team, _) in settled.superseded.items():
        if handed_in == lesson:
            partners[team] |= {team, partner}
    ranked = sorted(receipts, key=lambda id: id in partners)
    sender = {letters(receipts[id].team): id for id in ranked if receipts[id].team}
    listed = [member for name in sender for member in settled.teams[lesson].get(name, ())]
    members = defaultdict(set)
    for i, j in pair(listed, people).items() if listed else ():
        team, member = sender[letters(listed[i].team)], people[j].id
        if member == team or member not in receipts:
            members[team].add(member)
    return {team: tuple(sorted(found)) for team, found in (partners | members).items()}


def _was_set(lesson: str, receipts: Mapping[str, Receipt], class_size: int) -> bool:
    """Format 1 took in a stray notebook from another lesson's download."""
    is_asked = any(receipt.assignment == lesson for receipt in receipts.values())
    return is_asked or 2 * len(receipts) > class_size
