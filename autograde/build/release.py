"""The students' notebook, made from the solved one by nbgrader's own preprocessors."""

import copy

from nbformat import NotebookNode
from nbgrader.preprocessors import (
    CheckCellMetadata,
    ClearHiddenTests,
    ClearMarkScheme,
    ClearOutput,
    ClearSolutions,
    ComputeChecksums,
    LockCells,
)

STEPS = (
    LockCells,
    ClearSolutions,
    ClearOutput,
    ClearHiddenTests,
    ClearMarkScheme,
    ComputeChecksums,
    CheckCellMetadata,
)


def release_notebook(master: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(master)
    del notebook.metadata.course["digest"]
    for step in STEPS:
        notebook, _ = step().preprocess(notebook, {"language": "python", "nbgrader": {}})
    return notebook
