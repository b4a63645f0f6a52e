"""Tell which lesson a download is for, and whether it is of this course at all, or refuse."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from autograde.intake.archive import Refused
from autograde.intake.choice import lesson_meant
from autograde.intake.contents import FOREIGN, Item
from autograde.intake.records import Download

HandIns = Sequence[Sequence[Item]]  # each student's files
NEARLY = 0.8  # as far along as another lesson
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
    """Best first: those that most have worked on, the commonest, or else the class's only one."""
    items = [item for items in hand_ins for item in items]
    readable = [item for item in items if not item.receipt.problem]
    telling = [item for item in readable if item.done] or readable or items
    counts = Counter(lesson_meant(item, lessons) for item in telling)
    found = [*reversed(progress(hand_ins)), *(name for name, _ in counts.most_common() if name)]
    return found or (list(held) if len(held := held_lessons(earlier)) == 1 else [])


def held_lessons(earlier: Sequence[Download]) -> set[str]:
    return {name for download in earlier for name in download.lessons}


def progress(hand_ins: HandIns, share: float = 0.5) -> dict[str, list[float]]:
    """In order, the lessons with new work by over this share of the working students, and how much
    each of those has done."""
    done = defaultdict(list)
    working = [found for items in hand_ins if (found := _new_work(items))]
    for lesson, amount in sorted(pair for found in working for pair in found.items()):
        done[lesson].append(amount)
    return {name: each for name, each in done.items() if len(each) > share * len(working)}


def _new_work(items: Sequence[Item]) -> dict[str, float]:
    new = (item for item in items if item.sure and item.done and not item.old)
    return {item.receipt.lesson: item.done for item in sorted(new, key=lambda item: item.done)}


def lesson_of(
    hand_ins: HandIns, likely: Sequence[str], earlier: Sequence[Download], titled: str, opening: str
) -> str:
    """The one lesson that the uploads, the notebooks and the download's name leave possible.

    `titled` is the lesson in that name, if any, and `opening` is the course's first.
    """
    begun = {item.receipt.lesson for own in hand_ins for item in own if item.sure and item.done}
    possible = begun or set(likely)
    repeated, held = _repeated(hand_ins, earlier), held_lessons(earlier)
    if same := [name for name in repeated if repeated[name] and name in possible]:
        return same[0]
    if progress(hand_ins):
        possible = _by_progress(hand_ins, held, opening)
    possible |= begun.intersection(repeated)
    if titled in possible - held:  # a name may settle a doubt, but never at a grade's cost
        return titled
    possible |= {titled}.intersection(progress(hand_ins))
    if len(possible) > 1:
        raise Refused(f"it could be for {' or '.join(sorted(possible))}; say which with --lesson")
    return min(possible)


def _repeated(hand_ins: HandIns, earlier: Sequence[Download]) -> dict[str, bool]:
    """The lessons of the earlier downloads that hold any of these uploads, and whether that is
    proof: the LMS has stamped the upload, or most students' are the same."""
    found: dict[str, bool] = defaultdict(bool)
    for download in (download for download in reversed(earlier) if len(download.lessons) == 1):
        files, uploads = set(download.files.values()), {r.upload for r in download.receipts}
        same = 0
        for own in hand_ins:
            again = [i for i in own if i.container[1] in files and i.receipt.upload in uploads]
            if any(item.receipt.attempt or item.receipt.submitted_at for item in again):
                return {download.lessons[0]: True}
            same += len(again) == len(own) and any(item.sure for item in own)
        if same:
            found[download.lessons[0]] |= 2 * same > len(hand_ins)
    return found


def _by_progress(hand_ins: HandIns, held: Collection[str], opening: str) -> set[str]:
    """The latest lesson that is well along, and any other that a term's course does not explain."""
    done, touched = progress(hand_ins), progress(hand_ins, SOME)
    best = max(name for name in done if 2 * sum(done[name]) > max(map(sum, done.values())))
    first, last = min(held, default=opening), max(held, default="")
    if best in held or best == opening:  # it would be there in any week
        others = [name for name in touched if name > best or (name in done and name >= first)]
    elif held:  # students may be working ahead of the next lesson
        others = [name for name in done if last < name < best]
    else:  # a class may start at any lesson
        others = [name for name in done if name < best and _is_behind(done[best], done[name])]
    if best in held or best < first:  # the later one may have come again
        old = Counter(i.receipt.lesson for own in hand_ins for i in own if i.old and i.done)
        others += (name for name in old if name > best and old[name] > SOME * len(hand_ins))
    return {best, *others}


def _is_behind(one: Sequence[float], other: Sequence[float]) -> bool:
    return len(one) < NEARLY * len(other) or sum(one) < NEARLY * sum(other)


def require_the_course(
    hand_ins: HandIns, named: str, likely: Sequence[str], earlier: Sequence[Download]
) -> None:
    """Refuse another assignment's download, even if a file or two in it look like a lesson.

    A student with a notebook of the course counts for it. Any other counts against it if they
    handed in a foreign notebook, or would lose graded work.
    """
    readable_before = [r for download in earlier for r in download.receipts if not r.problem]
    is_mailed = len(hand_ins) == 1 and hand_ins[0][0].receipt.platform == "folder"
    # A project may reuse a lesson's functions, but is not picked out to be graded by hand.
    needs_cells = not is_mailed and any(not receipt.bare for receipt in readable_before)
    rest = [items for items in hand_ins if not _holds_ours(items, named, needs_cells)]
    ours = len(hand_ins) - len(rest)
    foreign = [items for items in rest if any(i.receipt.problem == FOREIGN for i in items)]
    receipts = [item.receipt for items in hand_ins for item in items]
    readable = any(not receipt.problem for receipt in receipts)
    if named:
        accepted = ours >= max(len(foreign), readable)
    elif readable:
        losing = _losing(rest, likely[0], earlier)
        needed = max(len(losing), len(foreign) + any(items in foreign for items in losing))
        accepted = ours >= needed and bool(ours or any(i.signed for own in rest for i in own))
    else:
        accepted = len(hand_ins) == 1 and any(item.broken for item in hand_ins[0])
    if not accepted:
        few = f"only {ours} of its {len(hand_ins)} students handed in a"
        causes = [f"{r.path}: {r.problem}" for r in receipts if r.problem] or [
            f"{r.path}: nothing but a function points to {r.lesson}" for r in receipts if r.bare
        ]
        example = f" ({causes[0]})" if causes else ""
        hint = "" if named else "; if it is meant for a lesson, name that with --lesson"
        what = f"notebook of {named or 'this course'}{example}{hint}"
        raise Refused(f"{few if ours and readable else 'it holds no'} {what}")
    if not (named or likely):
        raise Refused("no notebook in it tells its lesson; name that with --lesson")


def _losing(hand_ins: HandIns, lesson: str, earlier: Sequence[Download]) -> HandIns:
    """Those that would take the place of other, readable work."""
    last = {r.student.id: r for d in earlier for r in d.receipts if r.lesson == lesson}
    return [
        items
        for items in hand_ins
        if (held := last.get(items[0].receipt.student.id)) and not held.problem
        if all(item.receipt.digest != held.digest for item in items)
    ]


def _holds_ours(items: Sequence[Item], named: str, needs_cells: bool) -> bool:
    """For a lesson that the instructor has named, slight evidence will do."""
    if named:
        usable = (item for item in items if item.broken or not item.receipt.problem)
        return any(item.receipt.lesson == named for item in usable)
    if any(item.receipt.problem == FOREIGN for item in items):
        items = [item for item in items if not item.old]  # a project, zipped with earlier work
    sure = (item.sure and not (needs_cells and item.receipt.bare) for item in items)
    return any(sure) or any(item.broken and item.receipt.lesson for item in items)
