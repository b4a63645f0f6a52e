"""Who shares a team's hand-in, and who is missing. In doubt, nobody is called missing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograde.intake.matching import identifiers, names, pair
from autograde.intake.names import folded, letters
from autograde.intake.records import Receipt, Student
from autograde.intake.settling import Settled
from autograde.intake.teams import are_canvas_groups


@dataclass(frozen=True)
class Attendance:
    """Of one lesson, by the students' ids."""

    members: dict[str, tuple[str, ...]]  # by the team's hand-in
    missing: frozenset[str] = frozenset()
    is_of_strangers: bool = False  # it came under names that the roster lacks, such as teams'
    unlisted: frozenset[str] = frozenset()  # named by their file alone, and not on the roster


def take_attendance(settled: Settled, students: Mapping[str, Student]) -> dict[str, Attendance]:
    work: dict[str, dict[str, Receipt]] = defaultdict(dict)
    for (student, lesson), receipt in settled.handins.items():
        work[lesson][student] = receipt
    if not settled.roster:
        return {lesson: Attendance(_members(settled, lesson, work[lesson], ())) for lesson in work}
    clues = {clue for student in settled.roster for clue in _clues(student)}
    strangers = {id for id, student in students.items() if clues.isdisjoint(_clues(student))}
    masks = {lesson: _masks(receipts, strangers) for lesson, receipts in work.items()}
    masked = {student for found in masks.values() for student in found}
    people = [student for student in students.values() if student.id not in masked]
    listed = Counter(names(student) for student in settled.roster)

    attendance = {}
    for lesson, receipts in work.items():
        members = _members(settled, lesson, receipts, people)
        present = {*receipts, *(member for team in members.values() for member in team)}
        # Moodle's namesakes have an id a lesson, so they can only be counted.
        seen = Counter(names(students[id]) for id, r in receipts.items() if r.platform == "moodle")
        missing = {
            student.id
            for student in people
            if student.id not in present and not seen[names(student)] >= listed[names(student)] > 0
        }
        uploads = [(receipt, students[id]) for id, receipt in receipts.items()]
        is_unknown = not members and (
            bool(masks[lesson]) or are_canvas_groups(uploads, len(people))
        )
        is_told = _was_set(lesson, receipts, len(people)) and not is_unknown
        attendance[lesson] = Attendance(
            members,
            frozenset(missing if is_told else ()),
            is_unknown and not any(receipt.anonymous for receipt in receipts.values()),
            frozenset(
                id for id in strangers & receipts.keys() if receipts[id].platform == "folder"
            ),
        )
    return attendance


def _clues(student: Student) -> set[str]:
    return {*map(folded, identifiers(student)), *names(student)}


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
