"""Grade one notebook from its bytes to its result. Threads and Dask workers both call this."""

import ast
import threading
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec

from autograde.authoring.exercise import Exercise
from autograde.errors import UserError
from autograde.judge.canary import require_confinement
from autograde.judge.limits import TimeLimits
from autograde.judge.nurseries import NEVER_READABLE, GraderError, Nurseries
from autograde.judge.results import (
    ExerciseResult,
    Graded,
    GraderFailure,
    InstructorTest,
    InstructorTestResult,
    Job,
    Result,
    UnreadableFile,
    WrittenAnswer,
)
from autograde.judge.runs import Runner
from autograde.judge.scoring import score
from autograde.judge.supervision import Reason, Stopped
from autograde.lessons import Lesson, load_lesson
from autograde.submission import Notebook, Unreadable, read_notebook
from autograde.submission.layout import disturbances, written_answer
from autograde.submission.parsing import parse_cell
from autograde.submission.programs import CellText, Extraction
from coursekit.checking import CaseSet


@dataclass(frozen=True)
class _Paper:
    """A lesson, ready for grading."""

    lesson: Lesson
    release: Notebook
    hidden: dict[str, CaseSet]


class Examiner:
    """Raises UserError at once if a sandbox is wanted and does not hold."""

    def __init__(self, seed: int | str, sandbox: bool, time: TimeLimits) -> None:
        self._seed, self._nurseries, self._time = seed, Nurseries(sandbox), time
        self._papers: dict[str, _Paper] = {}
        self._lock = threading.Lock()
        try:
            if sandbox:
                require_confinement(self._nurseries)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._nurseries.close()

    def grade(self, job: Job) -> Result:
        try:
            with closing(Runner(self._nurseries, self._time)) as runner:
                return self._grade(job, runner)
        except Unreadable as error:
            return UnreadableFile(job.key, str(error))
        except (GraderError, UserError) as error:
            return GraderFailure(job.key, str(error))
        except Exception as error:  # its text might quote a hidden case
            return GraderFailure(job.key, f"the grader raised {type(error).__name__}")

    def _grade(self, job: Job, runner: Runner) -> Graded:
        notebook, paper = read_notebook(job.notebook), self._paper(job.lesson)
        extraction = self._extract(runner, notebook, paper, job.tests)
        repairs = [
            *notebook.repairs,
            *disturbances(notebook, paper.release, list(paper.hidden)),
            *extraction.repairs,
        ]
        done: list[tuple[Exercise, ExerciseResult]] = []
        for exercise in paper.lesson.exercises:
            hidden, answer = paper.hidden[exercise.name], extraction.answers[exercise.name]
            result, needed = score(runner, exercise, hidden, answer, done)
            done.append((exercise, result))
            repairs += needed
        tests = []
        for test, readings in zip(job.tests, extraction.tests):
            passed = any(runner.passes(program, test.source) for program in readings)
            tests.append(InstructorTestResult(test.name, passed))
        written = []
        for question in paper.lesson.questions:
            text, repair = written_answer(notebook, paper.release, question.name)
            written.append(WrittenAnswer(question.name, text))
            repairs += [repair] if repair else []
        exercises = tuple(result for _, result in done)
        return Graded(job.key, exercises, tuple(tests), tuple(written), tuple(repairs))

    def _paper(self, name: str) -> _Paper:
        with self._lock:
            if name not in self._papers:
                lesson = load_lesson(name)
                release = read_notebook(lesson.blank.read_bytes())
                hidden = {each.name: each.hidden_cases(self._seed) for each in lesson.exercises}
                self._papers[name] = _Paper(lesson, release, hidden)
            return self._papers[name]

    def _extract(
        self, runner: Runner, notebook: Notebook, paper: _Paper, tests: tuple[InstructorTest, ...]
    ) -> Extraction:
        with self._lock:  # Python 3.11's parser is not safe in threads
            for test in tests:
                _require_runnable(test)
        cells = []
        for number, cell in enumerate(notebook.cells, start=1):
            if cell.kind == "code" or "def " in cell.source:
                is_edited = not paper.lesson.was_handed_out(cell.source)
                cells.append(
                    CellText(number, cell.source, cell.grade_id, cell.kind == "code", is_edited)
                )
        try:
            sources = [test.source for test in tests]
            return runner.read(cells, paper.lesson.setup, list(paper.hidden), sources)
        except Stopped as stop:
            if stop.reason is Reason.EXITED:
                raise GraderError("the notebook's code could not be analysed") from None
            raise Unreadable("the notebook's code is too large or too tangled to read") from None


def _require_runnable(test: InstructorTest) -> None:
    """A test cell that nobody could pass is the instructor's to mend, and costs no student."""
    cell = parse_cell(test.source)
    for fault in cell.faults:
        raise GraderError(f"test cell {test.name}, line {fault.line}: {fault.reason}")
    nodes = [node for node, _, _ in cell.statements]
    modules = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
    for package in (module.partition(".")[0] for module in modules):
        if package in NEVER_READABLE:
            raise GraderError(
                f"test cell {test.name} imports {package}, which is kept from students' code; "
                "write the expected values into the cell"
            )
        if not find_spec(package):
            raise GraderError(f"test cell {test.name} imports {package}, which is not installed")
