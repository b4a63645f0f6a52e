"""The notebook in autograded/, which formgrader shows: written answers, plots, then exercises.

formgrader renders a notebook's Markdown and outputs unchecked, so this one is built afresh. Of the
student's own it takes only text, sanitised Markdown and raster pictures. It holds no marking
scheme, hidden test or model answer.
"""

import json
import string
from collections.abc import Iterator

import nh3
from markdown_it import MarkdownIt

from autograde.classroom.assignments import Assignment
from autograde.classroom.source import Json
from autograde.gradebook.tables import KERNEL
from autograde.results import NotebookResult, Part, Result
from autograde.submission import Cell, Notebook

MAX_CELLS = 200
MAX_OUTPUTS = 20  # of one cell
MAX_PRINTED = 2_000  # characters of one output
MAX_MARKDOWN = 50_000  # characters; longer text is shown as it was typed
RASTER = {"image/png": "iVBORw0KGg", "image/jpeg": "/9j/"}  # how each begins, in base64
BASE64 = f"{string.ascii_letters}{string.digits}+/=\r\n".encode()

_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
_MARKDOWN.disable(["link", "image", "autolink", "reference", "escape"])  # addresses stay in view
_CLEANER = nh3.Cleaner(tags=nh3.ALLOWED_TAGS - {"a", "img", "area", "map"})


def marking_copy(assignment: Assignment, record: NotebookResult, notebook: Notebook) -> str:
    cells = []
    if record.repairs:
        cells.append(_markdown(_inert("\n".join(f"- {repair}" for repair in record.repairs))))
    questions = [part for part in assignment.parts if part.kind == "question"]
    for part in questions:
        answer = _inert(record[part.name].answer or "*No answer.*")
        marks = _nbgrader(part.cell, grade=True, solution=True, points=part.points)
        cells += [_markdown(part.text), _markdown(answer, marks)]

    shown = assignment.handed_out | {result.answer for result in record.results}
    others = [new for cell in notebook.cells for new in _own(cell, cell.source in shown)]
    cells.append(_markdown("<h3>The student's plots and other cells</h3>"))
    cells += others[:MAX_CELLS] or [_markdown("The notebook was saved without any.")]
    if len(others) > MAX_CELLS:
        cells.append(_markdown(f"{len(others) - MAX_CELLS} more are in `submitted/`."))

    cells.append(_markdown("<h3>Graded automatically</h3>"))
    for part in assignment.parts:
        if part.kind != "question":
            cells += _graded(part, record[part.name])
    return _notebook(cells)


def notice(text: str) -> str:
    """A notebook that says why there is nothing to mark."""
    return _notebook([_markdown(_inert(text))])


def _inert(markdown: str) -> str:
    """Safe HTML on one line, which the Markdown renderer that comes after passes on untouched."""
    fits = len(markdown) <= MAX_MARKDOWN
    html = _MARKDOWN.render(markdown) if fits else f"<pre>{nh3.clean_text(markdown)}</pre>"
    html = _CLEANER.clean(html).strip()
    return "<div>" + html.replace("\n", "&#10;").replace("\r", "").replace("$", "&#36;") + "</div>"


def _graded(part: Part, result: Result) -> Iterator[Json]:
    if part.kind == "exercise":
        yield _code(result.answer, [], _nbgrader(part.name, solution=True))
    verdict = "\n".join(filter(None, [result.message or result.outcome or "", result.example]))
    source = f"check({part.name})" if part.kind == "exercise" else "# The instructor's own test"
    marks = _nbgrader(part.cell, grade=True, locked=True, points=part.points)
    yield _code(source, [_printed(verdict)], marks)


def _own(cell: Cell, is_shown: bool) -> Iterator[Json]:
    """The cell, if it holds a picture, or text that the marker would not otherwise see."""
    bundles = [output.get("data") for output in cell.outputs] + list(cell.attachments.values())
    pictures = [picture for bundle in bundles if (picture := _picture(bundle))][:MAX_OUTPUTS]
    is_new = bool(cell.source.strip()) and not is_shown
    if cell.kind == "code" and (pictures or is_new):
        printed = [_printed(text) for output in cell.outputs if (text := _plain(output))]
        yield _code(cell.source[:MAX_MARKDOWN], printed[:MAX_OUTPUTS] + pictures)
    elif cell.kind != "code":
        if is_new:
            yield _markdown(_inert(cell.source))
        if pictures:
            yield _code("# Pictures pasted into a text cell", pictures)


def _picture(bundle: object) -> Json | None:
    for kind, signature in RASTER.items():
        text = _joined(bundle.get(kind)) if isinstance(bundle, dict) else ""
        # Deleting the alphabet, to see that nothing is left, is far quicker than decoding.
        if (
            text.startswith(signature)
            and text.isascii()
            and not text.encode().translate(None, BASE64)
        ):
            return {"output_type": "display_data", "data": {kind: text}, "metadata": {}}
    return None


def _plain(output: Json) -> str:
    data = output.get("data")
    if output.get("output_type") == "execute_result" and isinstance(data, dict):
        return _joined(data.get("text/plain"))[:MAX_PRINTED]
    return _joined(output.get("text"))[:MAX_PRINTED]


def _joined(value: object) -> str:
    lines = value if isinstance(value, list) else [value]
    return "".join(line for line in lines if isinstance(line, str))


def _printed(text: str) -> Json:
    return {"output_type": "stream", "name": "stdout", "text": text}


def _nbgrader(grade_id: str, **marks: object) -> Json:
    unmarked = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": {**unmarked, "grade_id": grade_id, "schema_version": 3, **marks}}


def _markdown(source: str, metadata: Json | None = None) -> Json:
    return {"cell_type": "markdown", "source": source, "metadata": metadata or {}}


def _code(source: str, outputs: list[Json], metadata: Json | None = None) -> Json:
    cell = {"cell_type": "code", "source": source, "metadata": metadata or {}}
    return cell | {"outputs": outputs, "execution_count": None}


def _notebook(cells: list[Json]) -> str:
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, ensure_ascii=False)
