"""Find the hand-ins whose file or rules have changed, have them judged, and record the results."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import cast

from autograde.classroom.assignments import Part
from autograde.classroom.handins import Key, submitted
from autograde.classroom.state import ClassState
from autograde.files import digest, write
from autograde.gradebook.marks import Basis, Finding, Record, read_bases, restamp, save_record
from autograde.judge import (
    Graded,
    GraderFailure,
    Job,
    Judge,
    Outcome,
    Result,
    UnreadableFile,
    fingerprint,
)
from autograde.marking.marking_copy import marking_copy, notice
from autograde.submission import Notebook, read_notebook


def outdated(state: ClassState, again: Collection[Key] = ()) -> dict[Key, Basis]:
    """The hand-ins to grade, those in `again` among them, and what each will be graded from."""
    directory, recorded = state.directory, read_bases(state.db)
    rules = {
        name: digest(f"{fingerprint(name, directory.seed)} {assignment.parts}")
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
            _record(state, key, due[key], UnreadableFile(key, cause))
            yield key
    tests = {name: assignment.tests for name, assignment in state.assignments.items()}
    jobs = (
        Job(key, key[1], submitted(state.directory, key).read_bytes(), tests[key[1]])
        for key in due
        if not refusals[key]
    )
    for result in judge.grade(jobs):
        key = cast(Key, result.key)
        _record(state, key, due[key], result)
        yield key


def _refusal(state: ClassState, key: Key, content: str) -> str:
    """Why the intake refused the file, unless the instructor has put another in its place."""
    handin = state.handins[key]
    return handin.problem if content == handin.digest else ""


def _record(state: ClassState, key: Key, basis: Basis, result: Result) -> None:
    student, lesson = key
    assignment = state.assignments[lesson]
    if isinstance(result, Graded):
        notebook = read_notebook(submitted(state.directory, key).read_bytes())
        findings = {part.cell: _finding(part, result, notebook) for part in assignment.parts}
        record = Record(findings, result.repairs)
        copy = marking_copy(assignment, record, notebook)
    elif isinstance(result, GraderFailure):
        record, basis = Record(failure=result.cause), replace(basis, rules="")  # to be tried again
        copy = notice(f"The grader failed: {result.cause}")
    else:
        record, copy = Record(unreadable=result.cause), notice(f"Unreadable: {result.cause}")
    write(state.directory.notebook("autograded", lesson, student), copy)
    save_record(state.db, state.work[key], basis, record)


def _finding(part: Part, result: Graded, notebook: Notebook) -> Finding:
    if part.kind == "exercise":
        [found] = (exercise for exercise in result.exercises if exercise.name == part.name)
        share = found.score / found.max_score if found.max_score else found.outcome == "passed"
        words = found.outcome.value, found.diagnosis, found.message, found.example
        return Finding(share * part.points, found.code, *words)
    if part.kind == "test":
        [passed] = (test.passed for test in result.tests if test.name == part.name)
        code = "\n".join(exercise.code for exercise in result.exercises)
        if passed:
            return Finding(part.points, code, Outcome.PASSED.value)
        return Finding(0.0, code, Outcome.WRONG.value, message="Your instructor's test failed.")
    for written in result.written:
        if written.name == part.name:
            return Finding(None if written.text and part.points else 0.0, written.text)
    # The instructor's own question. Its answer may be in another cell, so a person always looks.
    answers = [cell.source for cell in notebook.cells if cell.grade_id == part.name]
    return Finding(None, "\n\n".join(answers))
