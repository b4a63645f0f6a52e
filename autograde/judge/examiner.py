"""Grade one notebook from its bytes to its result. Threads and Dask workers both call this."""

import ast
import threading
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec

from autograde.authoring.exercise import Exercise
from autograde.errors import UserError
from autograde.judge.canary import require_confinement
from autograde.judge.jobs import Job
from autograde.judge.limits import TimeLimits
from autograde.judge.nurseries import NEVER_READABLE, GraderError, Nurseries
from autograde.judge.runs import Runner
from autograde.judge.scoring import score
from autograde.judge.supervision import Reason, Stopped
from autograde.lesson import Lesson
from autograde.results import NotebookResult, Outcome, Result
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
        self._papers: dict[Lesson, _Paper] = {}
        self._lock = threading.Lock()
        try:
            if sandbox:
                require_confinement(self._nurseries)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._nurseries.close()

    def grade(self, job: Job) -> NotebookResult:
        try:
            with closing(Runner(self._nurseries, self._time)) as runner:
                return self._grade(job, runner)
        except Unreadable as error:
            return NotebookResult(unreadable=str(error))
        except (GraderError, UserError) as error:
            return NotebookResult(failure=str(error))
        except Exception as error:  # its text might quote a hidden case
            return NotebookResult(failure=f"the grader raised {type(error).__name__}")

    def _grade(self, job: Job, runner: Runner) -> NotebookResult:
        notebook, paper = read_notebook(job.notebook), self._paper(job.lesson)
        extraction = self._extract(runner, notebook, paper, job.tests)
        repairs = [
            *notebook.repairs,
            *disturbances(notebook, paper.release, list(paper.hidden)),
            *extraction.repairs,
        ]
        done: list[tuple[Exercise, Result]] = []
        for exercise in paper.lesson.exercises:
            hidden, answer = paper.hidden[exercise.name], extraction.answers[exercise.name]
            result, needed = score(runner, exercise, hidden, answer, done)
            done.append((exercise, result))
            repairs += needed
        results = [result for _, result in done]
        code = "\n".join(result.answer for result in results)
        for (name, source), readings in zip(job.tests.items(), extraction.tests):
            if any(runner.passes(program, source) for program in readings):
                results.append(Result(name, "test", 1.0, Outcome.PASSED, code))
            else:
                message = "Your instructor's test failed."
                results.append(Result(name, "test", 0.0, Outcome.WRONG, code, message=message))
        for question in paper.lesson.questions:
            text, repair = written_answer(notebook, paper.release, question.name)
            results.append(Result(question.name, "question", None if text else 0.0, answer=text))
            repairs += [repair] if repair else []
        return NotebookResult(tuple(results), tuple(repairs))

    def _paper(self, lesson: Lesson) -> _Paper:
        with self._lock:
            if lesson not in self._papers:
                release = read_notebook(lesson.blank.read_bytes())
                hidden = {each.name: each.hidden_cases(self._seed) for each in lesson.exercises}
                self._papers[lesson] = _Paper(lesson, release, hidden)
            return self._papers[lesson]

    def _extract(
        self, runner: Runner, notebook: Notebook, paper: _Paper, tests: Mapping[str, str]
    ) -> Extraction:
        with self._lock:  # Python 3.11's parser is not safe in threads
            for name, source in tests.items():
                _require_runnable(name, source)
        cells = []
        for number, cell in enumerate(notebook.cells, start=1):
            if cell.kind == "code" or "def " in cell.source:
                is_edited = not paper.lesson.was_handed_out(cell.source)
                cells.append(
                    CellText(number, cell.source, cell.grade_id, cell.kind == "code", is_edited)
                )
        try:
            sources = list(tests.values())
            return runner.read(cells, paper.lesson.setup, list(paper.hidden), sources)
        except Stopped as stop:
            if stop.reason is Reason.EXITED:
                raise GraderError("the notebook's code could not be analysed") from None
            raise Unreadable("the notebook's code is too large or too tangled to read") from None


def _require_runnable(name: str, source: str) -> None:
    """A test cell that nobody could pass is the instructor's to mend, and costs no student."""
    cell = parse_cell(source)
    for fault in cell.faults:
        raise GraderError(f"test cell {name}, line {fault.line}: {fault.reason}")
    nodes = [node for node, _, _ in cell.statements]
    modules = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
    for package in (module.partition(".")[0] for module in modules):
        if package in NEVER_READABLE:
            raise GraderError(
                f"test cell {name} imports {package}, which is kept from students' code; "
                "write the expected values into the cell"
            )
        if not find_spec(package):
            raise GraderError(f"test cell {name} imports {package}, which is not installed")
