"""Give each person one id for the term, and never give two people the same one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from autograde.intake.claims import Owner
from autograde.intake.names import folded, free_id, letters, safe_id, spellings
from autograde.intake.records import Platform, Receipt, Student


def identify(
    platform: Platform,
    lessons_of: Mapping[Owner, set[str]],
    known: Sequence[Receipt],
    roster: Sequence[Student],
) -> dict[Owner, Student]:
    """The student behind each owner of a download, given the lessons that each answered for."""
    students = {receipt.student.id: receipt.student for receipt in known}
    taken = set(map(folded, students))
    by_key = {
        _key(platform, receipt.account, receipt.student.name): receipt.student.id
        for receipt in known
        if receipt.platform == platform
    }
    # A file that came by mail joins its student's other work when it is named by their id.
    joinable = set(students) - set(by_key.values())
    emails = {alias: student.email for student in roster for alias in student.aliases}
    by_email = {student.email: student.id for student in students.values() if student.email}
    shared = _shared_names(lessons_of, known, roster) if platform == "moodle" else set()
    by_name = {
        receipt.student.name: receipt.student.id
        for receipt in known
        if receipt.platform == "moodle"
    }

    result = {}
    # Whoever can have their name as their id, letter for letter, chooses first.
    for owner in sorted(lessons_of, key=lambda o: (safe_id(o.wanted_id) != o.wanted_id, o.account)):
        key, wanted, email = _key(platform, owner.account, owner.name), owner.wanted_id, owner.email
        found = by_key.get(key)
        if platform == "moodle":
            email = emails.get(owner.aliases[0], "")
            found = found or by_email.get(email)
            if owner.name in shared:
                wanted = f"{wanted[:30]}_{owner.account}"
            elif not found and (earlier := by_name.get(owner.name)):
                known_as = students[earlier].email
                found = None if email and known_as else earlier
        if not found and wanted in joinable:
            found = wanted
        student = students[found] if found else Student(free_id(wanted, taken))
        student = replace(
            student,
            name=owner.name or student.name,
            email=email or student.email,
            aliases=tuple(dict.fromkeys(student.aliases + owner.aliases)),
        )
        students[student.id] = result[owner] = student
        by_key[key] = by_name[owner.name] = student.id
        taken.add(folded(student.id))
        joinable.discard(student.id)
    return result


def _key(platform: Platform, account: str, name: str) -> tuple[str, str]:
    return account, name if platform == "moodle" else ""


def _shared_names(
    lessons_of: Mapping[Owner, set[str]], known: Iterable[Receipt], roster: Iterable[Student]
) -> set[str]:
    """Names that two people bear. Moodle renumbers students for each assignment, so only a name
    links one lesson to the next, and these names link nothing."""
    numbers = defaultdict(set)
    for receipt in known:
        if receipt.platform == "moodle":
            numbers[receipt.student.name, receipt.asked_for or receipt.lesson].add(receipt.account)
    for owner, lessons in lessons_of.items():
        for lesson in lessons:
            numbers[owner.name, lesson].add(owner.account)
    listed = Counter(key for student in roster for key in spellings(student.name))
    return {
        name for (name, _), seen in numbers.items() if len(seen) > 1 or listed[letters(name)] > 1
    }
