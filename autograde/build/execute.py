"""Runs a solved notebook, for the outputs that are stored in it."""

import copy
import os
import subprocess

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from autograde.errors import UserError
from autograde.paths import SOLUTIONS


def executed(notebook: NotebookNode, name: str) -> NotebookNode:
    client = NotebookClient(
        copy.deepcopy(notebook),
        timeout=300,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(SOLUTIONS)}},
    )
    try:
        # Run as nbgrader would, a slider leaves its first picture, which any viewer can show.
        environment = {**os.environ, "NBGRADER_EXECUTION": "build"}
        done = client.execute(env=environment, stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        raise UserError(f"{name} does not run. {error}") from error
    for cell in done.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise UserError(f"{name} warns, and students would see it: {output.text}")
    return done
