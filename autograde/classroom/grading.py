"""Find the hand-ins whose file or rules have changed, have them judged, and record the results."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import cast

from autograde.classroom.handins import Key, submitted
from autograde.classroom.state import ClassState
from autograde.files import digest, write
from autograde.gradebook.marks import Basis, read_bases, restamp, save_result
from autograde.judge import Job, Judge, cache_key
from autograde.marking.formgrader import PLACEHOLDER
from autograde.results import NotebookResult, Part, Result


def outdated(state: ClassState, again: Collection[Key] = ()) -> dict[Key, Basis]:
    """The hand-ins to grade, those in `again` among them, and what each will be graded from."""
    directory, recorded = state.directory, read_bases(state.db)
    rules = {
        name: digest(f"{cache_key(assignment.lesson, directory.seed)} {assignment.parts}")
        for name, assignment in state.assignments.items()
    }
    due, moved = {}, {}
    for key in sorted(state.handins):
        (student, lesson), path = key, submitted(directory, key)
        status, before = path.stat(), recorded.get(state.work[key], Basis("", "", ""))
        stamp = f"{status.st_size} {status.st_mtime_ns}"
        content = before.file_digest if stamp == before.file_stamp else digest(path.read_bytes())
        basis = Basis(stamp, content, rules[lesson] + _refusal(state, key, content))
        if (
            key in again
            or basis != replace(before, file_stamp=stamp)
            or not directory.notebook("autograded", lesson, student).exists()
        ):
            due[key] = basis
        elif basis != before:
            moved[state.work[key]] = stamp
    restamp(state.db, moved)
    return due


def grade(state: ClassState, due: Mapping[Key, Basis], judge: Judge) -> Iterator[Key]:
    """Grade and record, yielding each key once its marks are safe."""
    refusals = {key: _refusal(state, key, basis.file_digest) for key, basis in due.items()}
    for key, cause in refusals.items():
        if cause:
            _record(state, key, due[key], NotebookResult(unreadable=cause))
            yield key
    for done, result in judge.grade(_job(state, key) for key in due if not refusals[key]):
        key = cast(Key, done)
        _record(state, key, due[key], result)
        yield key


def _job(state: ClassState, key: Key) -> Job:
    assignment, notebook = state.assignments[key[1]], submitted(state.directory, key).read_bytes()
    questions = tuple(part.name for part in assignment.parts if part.kind == "question")
    return Job(key, assignment.lesson, notebook, tests=assignment.tests, questions=questions)


def _refusal(state: ClassState, key: Key, content: str) -> str:
    """Why the intake refused the file, unless the instructor has put another in its place."""
    handin = state.handins[key]
    return handin.problem if content == handin.digest else ""


def _record(state: ClassState, key: Key, basis: Basis, result: NotebookResult) -> None:
    student, lesson = key
    assignment = state.assignments[lesson]
    if result.failure:
        basis = replace(basis, rules="")  # to be tried again
    elif not result.unreadable:
        results = tuple(_as_counted(part, result[part.name]) for part in assignment.parts)
        result = replace(result, results=results)
    write(state.directory.notebook("autograded", lesson, student), PLACEHOLDER)
    save_result(state.db, state.work[key], basis, result)


def _as_counted(part: Part, result: Result) -> Result:
    """What carries no points in this class needs no marker."""
    return result if part.points else replace(result, share=result.share or 0.0, held=None)
