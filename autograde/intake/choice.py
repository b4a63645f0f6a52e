"""Choose, among one student's files, the one to grade for each lesson."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from autograde.intake.contents import LITTER, Item

# What browsers and Canvas add to a second file of one name.
_COPY_NUMBER = re.compile(r"(?:\((\d{1,3})\)|-(\d{1,3}))\.ipynb$")


def common_lessons(hand_ins: Iterable[Sequence[Item]]) -> list[str]:
    """In the course's order, the lessons that most of those who did any work have worked on."""
    worked = [
        {item.lesson for item in items if item.lesson and not item.problem and not item.untouched}
        for items in hand_ins
    ]
    counts = Counter(lesson for lessons in worked for lesson in lessons)
    workers = sum(map(bool, worked))
    return sorted(lesson for lesson, count in counts.items() if 2 * count > workers)


def without_spares(items: Sequence[Item], common: Sequence[str]) -> list[Item]:
    """Whoever hands in the course's whole folder has not handed in its blank lessons."""
    if not any(item.lesson in common for item in items):
        return list(items)
    return [
        item
        for item in items
        if not item.untouched or item.lesson in (*common, *item.claim.file.parts[:-1])
    ]


def choose(items: Sequence[Item], likely: Sequence[str], lessons: Iterable[str]) -> dict[str, Item]:
    """The latest attempt at each lesson. `likely` ranks the lessons that a bad file may be for.

    A student who handed in anything at all gets an entry, if there is a lesson to put it under.
    """
    attempts = defaultdict(list)
    for item in items:
        if item.lesson and not item.problem:
            attempts[item.lesson].append(item)
    open_lessons = [lesson for lesson in likely if lesson not in attempts]
    bad = [item for item in items if item.problem and item.problem != LITTER]
    for item in [item for item in bad if item.broken]:
        if lesson := lesson_of(item, lessons) or next(iter([*open_lessons, *likely]), None):
            attempts[lesson].append(item)
    # A PDF or a stray notebook stands for a lesson only where nothing better does.
    nothing_else = not attempts
    for item in sorted(bad, key=lambda item: not item.filename.endswith(".ipynb")):
        named = lesson_of(item, lessons)
        if nothing_else and (lesson := named or next(iter(likely), None)):
            attempts.setdefault(lesson, [item])
        elif named in open_lessons:
            attempts.setdefault(named, [item])
    return {lesson: max(found, key=_recency) for lesson, found in attempts.items()}


def lesson_of(item: Item, lessons: Iterable[str]) -> str | None:
    """By content, or failing that by name."""
    if item.lesson:
        return item.lesson
    named = [name for name in lessons if name in item.path.lower()]
    return max(named, key=item.path.lower().rfind, default=None)


def seconds(item: Item) -> float:
    time = item.claim.submitted_at
    return time.timestamp() if time else 0.0


def _recency(item: Item) -> tuple[float, bool, int, int, int, str]:
    """Times decide. Without them, a readable file beats a broken one and a worked one a blank."""
    copy = _COPY_NUMBER.search(item.filename)
    number = int(copy[1] or copy[2]) if copy else 0
    return seconds(item), not item.problem, item.claim.attempt, -item.blanks, number, item.path
