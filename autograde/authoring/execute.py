"""Runs a solved notebook, for the outputs that are stored in it."""

import copy
import os
import subprocess

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from autograde.errors import UserError
from autograde.inprocess import BUILDING
from autograde.lesson import LESSON_TEXT, Lesson


def executed(notebook: NotebookNode, lesson: Lesson) -> NotebookNode:
    notebook = copy.deepcopy(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    client = NotebookClient(
        notebook,
        timeout=600,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(lesson.executed.parent)}},
    )
    try:
        # Run as nbgrader would, a slider leaves its first picture, which any viewer can show.
        environment = {**os.environ, "NBGRADER_EXECUTION": BUILDING}
        if code:
            client.execute(env=environment, stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        cell = [cell for cell in code if cell.execution_count][-1]
        raise _fault(lesson, cell, f"raises {error.ename}: {error.evalue}") from error
    for cell in code:
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise _fault(lesson, cell, f"warns, and students would see it: {output.text}")
    return notebook


def _fault(lesson: Lesson, cell: NotebookNode, problem: str) -> UserError:
    opening = cell.source.partition("\n")[0]
    problem = " ".join(problem.split())
    return UserError(f"{lesson.folder / LESSON_TEXT}: the cell that begins `{opening}` {problem}")
