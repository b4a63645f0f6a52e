"""Take in a download: the latest attempt of each student at each lesson."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autograde.course import Course
from autograde.errors import UserError
from autograde.intake.archive import File, Refused, open_download
from autograde.intake.choice import choose, common_lessons, lesson_of, seconds, without_spares
from autograde.intake.claims import Layout, Owner
from autograde.intake.contents import LITTER, Item, inspect, is_litter
from autograde.intake.folders import folder_layout
from autograde.intake.identity import identify
from autograde.intake.layouts import lms_layout
from autograde.intake.records import Platform, Receipt, Student


@dataclass(frozen=True)
class Upload:
    """The file to grade. If `problem` is set it is `unreadable` for that cause: skip the judge."""

    receipt: Receipt
    read: Callable[[], bytes]  # b"" if the file itself was refused
    problem: str = ""
    notes: tuple[str, ...] = ()  # choices made on the student's behalf, for grades.csv


@dataclass(frozen=True)
class Unused:
    """A file that was not graded."""

    path: str
    reason: str
    routine: bool = False  # receipts, system files and earlier attempts need nobody's attention


@dataclass(frozen=True)
class Intake:
    uploads: tuple[Upload, ...]
    unused: tuple[Unused, ...]


@contextmanager
def take_in(
    path: Path,
    course: Course,
    *,
    known: Iterable[Receipt] = (),
    roster: Iterable[Student] = (),
    lesson: str | None = None,
) -> Iterator[Intake]:
    """Open a zip, a folder or one notebook, and write nothing. `Upload.read` works until exit.

    `known` holds the class's earlier receipts, which keep ids stable through a term.
    `lesson` is what the download is for, and where uploads go whose content tells no lesson.
    """
    known, roster = list(known), list(roster)
    lesson = lesson and course.lesson(lesson).name
    with open_download(path) as files:
        own = [file for file in files if not is_litter(file)]
        if not own:
            raise UserError(f"{path} holds no notebooks: it is empty, or has only hidden files.")
        layout = lms_layout(own) or folder_layout(own, list(course.lessons))
        items_of, strays = _inspect_all(layout, course, [*roster, *(r.student for r in known)])
        items = [item for items in items_of.values() for item in items]
        if len(files) == 1 and files[0].name == path.name and path.is_file():
            _require_notebook(path, items + strays)
        common = [lesson] if lesson else common_lessons(items_of.values())
        likely = common if lesson else [*reversed(common), *_likely_lessons(items, known, course)]
        # An LMS's download is of one assignment. Earlier lessons come along in students' zips.
        asked_for = common[-1] if common and layout.platform != "folder" else ""
        chosen = {
            owner: choose(without_spares(items, common), likely, course.lessons)
            for owner, items in items_of.items()
        }
        if not any(chosen.values()):
            example = "".join(f" ({item.path}: {item.problem})" for item in items[:1])
            raise UserError(f"{path} holds no notebook of this course{example}.")
        lessons_of = {
            owner: {asked_for or name for name in found} for owner, found in chosen.items() if found
        }
        students = identify(layout.platform, lessons_of, known, roster)

        uploads = []
        unused = _unclaimed(files, layout) + [Unused(item.path, item.problem) for item in strays]
        for owner, found in chosen.items():
            others = [item for item in items_of[owner] if item not in found.values()]
            unused += [_passed_over(item, found) for item in others]
            for name, item in found.items():
                uploads.append(
                    _upload(item, name, students[owner], layout.platform, asked_for, others)
                )
        uploads.sort(key=lambda upload: (upload.receipt.student.id, upload.receipt.lesson))
        unused.sort(key=lambda file: file.path)
        yield Intake(tuple(uploads), tuple(unused))


def _inspect_all(
    layout: Layout, course: Course, expected: Sequence[Student]
) -> tuple[dict[Owner, list[Item]], list[Item]]:
    """Each owner's items, and the loose files that turn out to be nobody's work."""
    accounts = {key for student in expected for key in (student.id, *student.aliases)}
    accounts |= {claim.owner.account for claim in layout.claims if not claim.loose}
    items_of: dict[Owner, list[Item]] = defaultdict(list)
    strays = []
    for claim in layout.claims:
        items = inspect(claim, course)
        if claim.owner.account in accounts or not items[0].problem:
            items_of[claim.owner] += items
        else:
            strays += items
    return items_of, strays


def _require_notebook(path: Path, items: Sequence[Item]) -> None:
    if all(item.problem for item in items):
        raise UserError(f"{path} cannot be graded: {items[0].problem}.")


def _likely_lessons(items: Sequence[Item], known: Sequence[Receipt], course: Course) -> list[str]:
    """The download's lessons, commonest first; failing that, the class's only lesson so far."""
    counts = Counter(item.lesson for item in items if not item.problem)
    counts = counts or Counter(lesson_of(item, course.lessons) for item in items)
    earlier = {receipt.lesson for receipt in known}
    return [name for name, _ in counts.most_common() if name] or list(earlier) * (len(earlier) == 1)


def _upload(
    item: Item,
    lesson: str,
    student: Student,
    platform: Platform,
    asked_for: str,
    others: Sequence[Item],
) -> Upload:
    claim = item.claim
    receipt = Receipt(
        student,
        lesson,
        platform,
        claim.owner.account,
        item.path,
        item.filename,
        claim.submitted_at,
        claim.late,
        claim.attempt,
        asked_for,
    )
    rivals = sum(other.lesson == lesson and not other.problem for other in others)
    notes = (f"Of {rivals + 1} notebooks for this lesson, {item.filename} was taken.",)

    def read() -> bytes:
        try:
            return item.read()
        except Refused as cause:
            raise UserError(f"{item.path} changed during grading: {cause}.") from None

    return Upload(receipt, read, item.problem, notes if rivals else ())


def _passed_over(item: Item, chosen: dict[str, Item]) -> Unused:
    if item.problem:
        # Pictures and data beside a graded notebook are normal; a second, broken notebook is not.
        harmless = not item.broken and any(not found.problem for found in chosen.values())
        routine = item.problem == LITTER or (harmless and not item.filename.endswith(".ipynb"))
        return Unused(item.path, item.problem, routine)
    if not (taken := chosen.get(item.lesson or "")):
        return Unused(item.path, "it is another lesson, still as handed out", routine=True)
    if taken.problem:
        reason = "it is an earlier attempt, and the latest is unreadable: grade it to accept it"
        return Unused(item.path, reason)
    if seconds(item) < seconds(taken):
        return Unused(item.path, f"it is an earlier attempt than {taken.path}", routine=True)
    return Unused(item.path, f"{taken.path} was taken for the same lesson")


def _unclaimed(files: Sequence[File], layout: Layout) -> list[Unused]:
    claimed, records = {claim.file for claim in layout.claims}, set(layout.records)
    folders = {file.parts[:depth] for file in claimed for depth in range(len(file.parts))}
    unused = []
    for file in files:
        if file in claimed:
            continue
        if is_litter(file):
            # A checkpoint may be all that is left of somebody's work.
            orphan = file.parts[-2:-1] == (".ipynb_checkpoints",) and file.parts[:-2] not in folders
            reason = "it is a checkpoint, with no work beside it" if orphan else LITTER
            unused.append(Unused(file.path, reason, routine=not orphan))
        elif file in records:
            unused.append(Unused(file.path, "it is a record of the download", routine=True))
        else:
            unused.append(Unused(file.path, "its name and place do not say whose it is"))
    return unused
