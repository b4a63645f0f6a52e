"""Tell which lesson a download is for, or refuse to guess."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from autograde.intake.archive import Refused
from autograde.intake.choice import lesson_meant
from autograde.intake.contents import FOREIGN, Item
from autograde.intake.records import Download

HandIns = Sequence[Sequence[Item]]  # each student's files
NEARLY = 0.8  # of the work done on the furthest lesson
SOME = 0.25  # of the students


def with_old_work_marked(items: Sequence[Item], earlier: Sequence[Download]) -> Iterator[Item]:
    """A notebook that comes along unchanged says nothing of what its upload is for."""
    uploads = defaultdict(set)
    for receipt in (r for download in earlier for r in download.receipts if not r.problem):
        uploads[receipt.platform, receipt.student.id, receipt.digest].add(receipt.upload)
    for item in items:
        receipt = item.receipt
        seen_in = uploads[receipt.platform, receipt.student.id, receipt.digest]
        yield replace(item, old=True) if seen_in and receipt.upload not in seen_in else item


def likely_lessons(
    hand_ins: HandIns, lessons: Collection[str], earlier: Sequence[Download]
) -> list[str]:
    """Best first: those that most have begun, the commonest, or else the class's only one."""
    items = [item for items in hand_ins for item in items]
    readable = [item for item in items if not item.receipt.problem]
    telling = [item for item in readable if item.done] or readable or items
    counts = Counter(lesson_meant(item, lessons) for item in telling)
    found = [*reversed(_worked_on(hand_ins)), *(name for name, _ in counts.most_common() if name)]
    return found or (list(held) if len(held := _held(earlier)) == 1 else [])


def skipped(lesson: str, hand_ins: HandIns, earlier: Sequence[Download]) -> list[str]:
    """The lessons that most have begun, between the class's latest and this one."""
    last = max(_held(earlier), default="")
    return [name for name in _worked_on(hand_ins) if last < name < lesson]


def _held(earlier: Sequence[Download]) -> set[str]:
    return {name for download in earlier for name in download.lessons}


def _worked_on(hand_ins: HandIns) -> dict[str, float]:
    """In order, the lessons that most who did any work have begun, and how much of each is done."""
    shares = [found for items in hand_ins if (found := _shares(items))]
    begun = Counter(lesson for found in shares for lesson in found)
    common = sorted(lesson for lesson, count in begun.items() if 2 * count > len(shares))
    return {lesson: sum(found.get(lesson, 0) for found in shares) for lesson in common}


def _shares(items: Sequence[Item]) -> dict[str, float]:
    new = (item for item in items if item.sure and item.done and not item.old)
    return {item.receipt.lesson: item.done for item in sorted(new, key=lambda item: item.done)}


def lesson_of(hand_ins: HandIns, likely: Sequence[str], earlier: Sequence[Download]) -> str:
    """An LMS's download is of one assignment, whatever else came along in students' zips."""
    begun = {item.receipt.lesson for own in hand_ins for item in own if item.sure and item.done}
    choices = sorted(begun or set(likely))
    if (same := _same_assignment(hand_ins, earlier)) in choices:
        return same
    if done := _worked_on(hand_ins):
        # Last week's work comes along finished, and next week's barely begun.
        lesson = [name for name, share in done.items() if 2 * share > max(done.values())][-1]
        choices = sorted({lesson, *_rivals(lesson, hand_ins, earlier)})
    if len(choices) > 1:
        raise Refused(f"it could be for {' or '.join(choices)}; say which with --lesson")
    return choices[0]


def _rivals(lesson: str, hand_ins: HandIns, earlier: Sequence[Download]) -> Iterator[str]:
    """Other lessons that the download may well be for."""
    done, held = _worked_on(hand_ins), _held(earlier)
    first, most = min(held, default=""), max(done.values())
    if done[lesson] < NEARLY * most:  # students may be working ahead
        yield from (name for name in skipped(lesson, hand_ins, earlier) if 2 * done[name] > most)
    if lesson in held:  # the week may be a hard one, of which little is done
        begun = Counter(name for own in hand_ins for name in _shares(own))
        later = (name for name in begun if name > lesson and name not in held)
        yield from (name for name in later if begun[name] > SOME * len(hand_ins))
    if not _is_lacked(lesson, hand_ins, earlier):  # another may be taught or handed in late
        yield from (name for name in done if name >= first and _is_lacked(name, hand_ins, earlier))
    if lesson < first:  # it may be one that is never collected
        yield from (item.receipt.lesson for own in hand_ins for item in own if item.old)


def _is_lacked(lesson: str, hand_ins: HandIns, earlier: Sequence[Download]) -> bool:
    """Whether most of these students have not handed it in before."""
    given = {r.student.id for download in earlier for r in download.receipts if r.lesson == lesson}
    return 2 * sum(items[0].receipt.student.id not in given for items in hand_ins) > len(hand_ins)


def _same_assignment(hand_ins: HandIns, earlier: Sequence[Download]) -> str:
    """The lesson of an earlier download in which these students had just these uploads.

    Where the LMS stamps its uploads, those that both downloads hold decide; elsewhere, most do.
    """
    for download in reversed(earlier):
        stamped = {r.upload for r in download.receipts if r.attempt or r.submitted_at}
        in_both = ([item for item in own if item.receipt.upload in stamped] for own in hand_ins)
        telling, held = list(filter(None, in_both)) or hand_ins, set(download.files.values())
        same = [own for own in telling if all(i.container[1] in held and not i.old for i in own)]
        if len(download.lessons) == 1 and 2 * len(same) > len(telling):
            return download.lessons[0]
    return ""


def require_the_course(
    hand_ins: HandIns, named: str, likely: Sequence[str], earlier: Sequence[Download]
) -> None:
    """Refuse another assignment's download, even if a file or two in it look like a lesson."""
    last = {r.student.id: r for d in earlier for r in d.receipts if r.lesson in likely[:1]}
    graded = {student: r.digest for student, r in last.items() if not r.problem}
    rest = [items for items in hand_ins if not _holds_ours(items, named)]
    ours = len(hand_ins) - len(rest)
    foreign = [items for items in rest if any(i.receipt.problem == FOREIGN for i in items)]
    receipts = [item.receipt for items in hand_ins for item in items]
    readable = any(not receipt.problem for receipt in receipts)
    if named:
        accepted = ours >= max(len(foreign), readable)
    elif readable:
        # Little evidence will do while nothing is against it, and no grade is at stake.
        is_likely = ours or any(item.likely for items in rest for item in items)
        needed = len(foreign) + bool(_replacing(foreign, graded))  # a tie replaces nothing
        accepted = bool(is_likely) and ours >= max(needed, _replacing(rest, graded))
    else:
        accepted = len(hand_ins) == 1 and any(item.broken for item in hand_ins[0])
    if not accepted:
        few = f"only {ours} of its {len(hand_ins)} students handed in a"
        causes = [f"{r.path}: {r.problem}" for r in receipts if r.problem] or [
            f"{item.receipt.path}: nothing but a function points to {item.receipt.lesson}"
            for items in rest
            for item in items
            if not item.sure
        ]
        example = f" ({causes[0]})" if causes else ""
        hint = "" if named else "; if it is meant for a lesson, name that with --lesson"
        what = f"notebook of {named or 'this course'}{example}{hint}"
        raise Refused(f"{few if ours and readable else 'it holds no'} {what}")
    if not (named or likely):
        raise Refused("no notebook in it tells its lesson; name that with --lesson")


def _replacing(hand_ins: HandIns, graded: Mapping[str, str]) -> int:
    """How many of these would take the place of other work."""
    return sum(
        (held := graded.get(items[0].receipt.student.id)) is not None
        and all(item.receipt.digest != held for item in items)
        for items in hand_ins
    )


def _holds_ours(items: Sequence[Item], named: str) -> bool:
    """A project may be zipped with the term's earlier notebooks."""
    has_foreign = not named and any(item.receipt.problem == FOREIGN for item in items)
    return any(_is_ours(item, named) for item in items if not (item.old and has_foreign))


def _is_ours(item: Item, named: str) -> bool:
    """For a lesson that the instructor has named, slight evidence will do."""
    lesson = item.receipt.lesson
    if item.broken or (named and not item.receipt.problem):
        return bool(lesson) and named in ("", lesson)
    return item.sure
