"""Tell which lesson a download is for, or refuse to guess."""

from collections import Counter
from collections.abc import Sequence

from autograde.intake.archive import Refused
from autograde.intake.contents import FOREIGN, Item
from autograde.intake.records import Download

HandIns = Sequence[Sequence[Item]]  # each student's files
NEARLY = 0.8


def worked_on(hand_ins: HandIns) -> dict[str, float]:
    """In order, the lessons that most who did any work have begun, and how much of each is done."""
    shares = [found for items in hand_ins if (found := _shares(items))]
    begun = Counter(lesson for found in shares for lesson in found)
    common = sorted(lesson for lesson, count in begun.items() if 2 * count > len(shares))
    return {lesson: sum(found.get(lesson, 0) for found in shares) for lesson in common}


def _shares(items: Sequence[Item]) -> dict[str, float]:
    ranked = sorted((item for item in items if item.sure and item.done), key=lambda i: i.done)
    return {item.receipt.lesson: item.done for item in ranked}


def lesson_of(hand_ins: HandIns, likely: Sequence[str], earlier: Sequence[Download]) -> str:
    """An LMS's download is of one assignment, whatever else came along in students' zips."""
    done = worked_on(hand_ins)
    begun = sorted({lesson for items in hand_ins for lesson in _shares(items)})
    if len(done) > 1:
        return _same_assignment(hand_ins, earlier) or _latest_in_earnest(done, earlier)
    if len(choices := list(done) or begun or likely) == 1:
        return choices[0]
    raise _unsure(choices)


def _same_assignment(hand_ins: HandIns, earlier: Sequence[Download]) -> str:
    """The lesson of an earlier download in which most of these students had just these files."""
    for download in reversed(earlier):
        if len(download.lessons) == 1:
            held = set(download.files.values())
            same = sum(all(item.container[1] in held for item in items) for items in hand_ins)
            if 2 * same > len(hand_ins):
                return download.lessons[0]
    return ""


def _latest_in_earnest(done: dict[str, float], earlier: Sequence[Download]) -> str:
    """Last week's work comes along finished, and next week's barely begun."""
    held = {lesson for download in earlier for lesson in download.lessons}
    most = max(done.values())
    *before, lesson = (name for name, share in done.items() if 2 * share > most)
    may_be_early = before and before[-1] not in held and done[lesson] < NEARLY * most
    may_be_past = lesson in held and lesson != max(done)
    if may_be_early or may_be_past:
        raise _unsure(list(done))
    return lesson


def _unsure(lessons: Sequence[str]) -> Refused:
    return Refused(f"it could be for {' or '.join(sorted(lessons))}; say which with --lesson")


def require_the_course(hand_ins: HandIns, named: str, replaces_work: bool) -> None:
    """Refuse another assignment's download, even if a file or two in it look like a lesson."""
    ours = foreign = 0
    for items in hand_ins:
        of_lesson = [
            item for item in items if item.receipt.lesson and named in ("", item.receipt.lesson)
        ]
        if any(
            item.sure or item.broken or (named and not item.receipt.problem) for item in of_lesson
        ):
            ours += 1
        elif any(item.receipt.problem == FOREIGN for item in items):
            foreign += 1
    readable = any(not item.receipt.problem for items in hand_ins for item in items)
    if named:
        is_ours = ours >= max(foreign, readable)
    elif readable:
        is_ours = ours >= max(foreign, 1, replaces_work * len(hand_ins) / 2)
    else:
        is_ours = len(hand_ins) == 1 and any(item.broken for item in hand_ins[0])
    if not is_ours:
        problems = (item.receipt for items in hand_ins for item in items if item.receipt.problem)
        example = next((f" ({found.path}: {found.problem})" for found in problems), "")
        share = f"only {ours} of its {len(hand_ins)} students have a" if ours else "it holds no"
        hint = "" if named else "; if it is meant for a lesson, name that with --lesson"
        share = share if readable else "it holds no"
        raise Refused(f"{share} notebook of {named or 'this course'}{example}{hint}")
