"""The instructor's commands. Each locks the class, and leaves its outputs current."""

from collections.abc import Callable, Collection, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograde.classroom import grading
from autograde.classroom.directory import ClassDirectory, open_class
from autograde.classroom.handins import HandIn, Key, key_of, read_handins, receive
from autograde.classroom.outputs import store_unused, write_outputs
from autograde.classroom.state import open_state, store_roster, stored_roster
from autograde.errors import UserError
from autograde.gradebook.rows import HELD_BACK, GradeRow
from autograde.intake.download import Unused, take_in
from autograde.intake.roster import read_roster
from autograde.judge import Judge
from autograde.pages.report import Attention
from autograde.policy import POLICY_FILE, load_policy

if TYPE_CHECKING:
    from autograde.export.grades import Export


@dataclass(frozen=True)
class Judging:
    """How to grade whatever needs it. `track` may wrap the finishing work in a progress bar."""

    workers: int | None = None
    sandbox: bool = True
    scheduler: str | None = None
    track: Callable[[Iterable[Key], int], Iterable[Key]] = lambda done, total: done

    def judge(self, directory: ClassDirectory) -> Judge:
        return Judge(directory.course, directory.seed, self.workers, self.sandbox, self.scheduler)


@dataclass(frozen=True)
class Summary:
    graded: tuple[Key, ...]  # in this run
    rows: tuple[GradeRow, ...]
    attention: tuple[Attention, ...]
    unused: tuple[Unused, ...] = ()  # of this run's download


USUAL = Judging()


def grade(
    path: Path,
    root: Path,
    judging: Judging = USUAL,
    *,
    roster_file: Path | None = None,
    lesson: str | None = None,
    course: Path | None = None,
    simulated: bool = False,
) -> Summary:
    """Take in a download and grade it. Nothing is written until it and the judge are accepted."""
    # The intake passes over a class directory only at the top of a folder, as in `grade .`.
    if root.resolve().is_relative_to(path.resolve()) and root.resolve().parent != path.resolve():
        raise UserError(
            f"The class directory would be taken in with {path}: put --class-dir outside."
        )
    with open_class(root, create=True, course=course) as directory, ExitStack() as stack:
        if directory.exists and directory.simulated != simulated:
            kind = "simulated" if directory.simulated else "real"
            raise UserError(f"{root} holds a {kind} class: give --class-dir another folder.")
        load_policy(root / POLICY_FILE, directory.course.lessons)
        roster = read_roster(roster_file) if roster_file else stored_roster(directory)
        handins, _ = read_handins(directory)
        known = [handin.receipt for handin in handins.values()]
        intake = stack.enter_context(
            take_in(path, directory.course, known=known, roster=roster, lesson=lesson)
        )
        for name in {upload.receipt.lesson for upload in intake.uploads}:
            directory.course.lessons[name].require_current()
        judge = stack.enter_context(judging.judge(directory))

        directory.set_up(simulated)
        if roster_file:
            store_roster(directory, roster)
        unused: tuple[Unused, ...] = ()
        if path.resolve() != (root / "submitted").resolve():
            singled_out = path.is_file() and len(intake.uploads) == 1 and not intake.unused
            unused = (*intake.unused, *receive(directory, intake.uploads, handins, singled_out))
            lessons = sorted({upload.receipt.lesson for upload in intake.uploads})
            store_unused(directory, " ".join([path.resolve().name, *lessons]), unused)
        return replace(_update(directory, judging, judge), unused=unused)


def refresh(
    root: Path, judging: Judging = USUAL, again: Collection[Key] = (), course: Path | None = None
) -> Summary:
    """Grade what has changed in the class, and the work in `again`, then rewrite the outputs."""
    with open_class(root, course=course) as directory:
        return _update(directory, judging, again=again)


def export(
    root: Path,
    judging: Judging = USUAL,
    *,
    files: tuple[Path, Path] | None = None,
    feedback: Path | None = None,
    lesson: str | None = None,
    column: str | None = None,
) -> "Export":
    """Copy the first of `files` to the second with the grades in, and zip the feedback."""
    from autograde.export.uploads import write_uploads

    with open_class(root) as directory:
        lesson = lesson and directory.course.lesson(lesson).name
        summary = _update(directory, judging, with_parts=bool(feedback))
        done = write_uploads(directory, summary.rows, files, feedback, lesson, column)
        done.warnings += (str(item) for item in summary.attention if item.kind not in HELD_BACK)
        return done


def _update(
    directory: ClassDirectory,
    judging: Judging,
    judge: Judge | None = None,
    again: Collection[Key] = (),
    with_parts: bool = False,
) -> Summary:
    policy = load_policy(directory.root / POLICY_FILE, directory.course.lessons)
    directory.set_up()
    with open_state(directory, _all_handins(directory)) as state, ExitStack() as stack:
        if due := grading.outdated(state, again):
            judge = judge or stack.enter_context(judging.judge(directory))
            for _ in judging.track(grading.grade(state, due, judge), len(due)):
                pass
        outputs = write_outputs(state, policy, with_parts)
        return Summary(tuple(due), outputs.rows, outputs.attention)


def _all_handins(directory: ClassDirectory) -> dict[Key, HandIn]:
    """The hand-ins, after giving a receipt to any work that was put into submitted/ directly."""
    handins, has_strays = read_handins(directory)
    if has_strays:
        known = [handin.receipt for handin in handins.values()]
        with take_in(directory.root / "submitted", directory.course, known=known) as intake:
            new = [upload for upload in intake.uploads if key_of(upload.receipt) not in handins]
            receive(directory, new, handins)
    return handins
