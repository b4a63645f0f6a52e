"""What a class's nbgrader_config.py plugs into nbgrader's commands and into formgrader."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import nbformat
from nbconvert.exporters import Exporter
from nbconvert.preprocessors import Preprocessor
from nbgrader.api import Gradebook
from nbgrader.converters.base import BaseConverter, NbGraderException
from nbgrader.plugins import ExportPlugin
from traitlets import Bool
from traitlets.config import LoggingConfigurable

from autograde.classroom.directory import ClassDirectory, open_class
from autograde.classroom.handins import Key, read_handins
from autograde.classroom.state import open_state
from autograde.classroom.workflow import Judging, Summary, refresh
from autograde.errors import UserError
from autograde.files import write
from autograde.marking.formgrader import page_cells
from autograde.pages import csv_text

EXPORTED = (
    "assignment duedate timestamp student_id last_name first_name email "
    "raw_score late_submission_penalty score max_score status"
)


class ClassUpdate(LoggingConfigurable):
    """`autograde refresh`, with nbgrader's settings, log and errors."""

    sandbox = Bool(True, help="Confine students' code.").tag(config=True)

    def run(self, root: Path, again: list[Key]) -> Summary:
        try:
            return refresh(root, Judging(sandbox=self.sandbox), again)
        except UserError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None


class _Takeover(Exporter):
    """Does a converter's whole job, and leaves it no notebook to convert.

    A converter makes its exporter after choosing the submissions and before opening any. Acting
    there keeps damaged notebooks from nbformat, and serves a whole class with one judge.
    """

    def __init__(self, parent: BaseConverter, **settings: Any) -> None:
        super().__init__(parent=parent, **settings)
        chosen = [(Path(folder).parent.name, Path(folder).name) for folder in parent.assignments]
        parent.assignments = {}
        self.serve(Path(parent.coursedir.root), chosen, parent.force)

    def serve(self, root: Path, chosen: list[Key], force: bool) -> None:
        raise NotImplementedError

    def from_notebook_node(self, *arguments: Any, **settings: Any) -> NoReturn:
        raise NbGraderException("In this directory, only the course's judge opens notebooks.")


class Grade(_Takeover):
    def serve(self, root: Path, chosen: list[Key], force: bool) -> None:
        summary = ClassUpdate(parent=self).run(root, chosen if force else [])
        rows = {(row.view.student, row.view.lesson): row for row in summary.rows if row.receipt}
        for key in sorted(rows.keys() & {*chosen, *summary.graded}):
            view = rows[key].view
            score = "no score" if view.score is None else f"{view.score:g} of {view.max_score:g}"
            self.log.info("%s, %s: %s (%s) %s", *key, score, view.status, " ".join(view.notes))
        left = [key for key in chosen if key not in rows or rows[key].grader_failed]
        for key in left:
            self.log.error("%s, %s: not graded. See report.html.", *key)
        if left:
            raise NbGraderException("Some submissions were not graded.")


class WriteFeedback(_Takeover):
    def serve(self, root: Path, chosen: list[Key], force: bool) -> None:
        ClassUpdate(parent=self).run(root, [])
        for key in chosen:
            for name in ("timestamp.txt", "submission_secret.txt"):  # release_feedback reads these
                with suppress(FileNotFoundError):
                    data = root.joinpath("submitted", *key, name).read_bytes()
                    write(root.joinpath("feedback", *key, name), data)
        self.log.info("The pages in %s are up to date.", root / "feedback")


class ExportStandings(ExportPlugin):
    """nbgrader's columns with the totals of grades.csv, and a status that says which are final."""

    def export(self, gradebook: Gradebook) -> None:
        try:
            summary = ClassUpdate(parent=self).run(Path(self.parent.coursedir.root), [])
        except NbGraderException:
            raise SystemExit(1) from None
        students, lessons = {*map(str, self.student)}, {*map(str, self.assignment)}
        people = {s.id: [s.last_name, s.first_name, s.email] for s in gradebook.students}
        table = []
        for view in (row.view for row in summary.rows):
            if view.student in (students or {view.student}) and view.lesson in (
                lessons or {view.lesson}
            ):
                person = people.get(view.student, [view.name, None, None])
                raw = None if view.score is None else view.score + view.late_penalty
                totals = [raw, view.late_penalty, view.score, view.max_score, view.status]
                table.append([view.lesson, None, view.submitted, view.student, *person, *totals])
        self.log.info("Exporting grades to %s", self.to)
        write(Path(self.to), csv_text(EXPORTED.split(), table))


class ShowSchemes(Preprocessor):
    """Fills a page in as formgrader shows it, so that no student's file has the schemes."""

    def preprocess(self, nb: nbformat.NotebookNode, resources: dict[str, Any]) -> Any:
        if "submission_id" in resources:
            directory = ClassDirectory(Path(resources["metadata"]["path"]).parents[2])
            chosen = (resources[key] for key in ("notebook_id", "student", "submission_id"))
            nb.cells = nbformat.from_dict(page_cells(directory, *chosen))
        return nb, resources


def register_cells(**chosen: Any) -> None:
    """Enters new cells before `generate_assignment` would refuse them. It runs in the class."""
    with open_class(Path.cwd()) as directory, open_state(directory, read_handins(directory)[0]):
        pass
