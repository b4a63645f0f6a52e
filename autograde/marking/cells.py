"""What a marker sees of a notebook besides its answers: plots, and the student's other cells."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.lesson import Lesson
from autograde.pages.markup import MAX_CHARACTERS, picture, render
from autograde.results import NotebookResult, Result
from autograde.submission.notebook import Cell, Unreadable, read_notebook

MAX_CELLS = 200
MAX_OUTPUTS = 20  # of one cell
MAX_PRINTED = 2_000  # characters of one output


def answer_html(result: Result, path: Path) -> Markup:
    if result.kind != "question":
        return _code(result.answer) if result.answer.strip() else Markup()
    cells = _cells(path) if "attachment:" in result.answer else ()
    # Jupyter calls every pasted picture image.png, so only the answer's own cells will do.
    own = [cell for cell in cells if cell.grade_id == result.name or cell.source in result.answer]
    return render(result.answer, {name: each for c in own for name, each in c.attachments.items()})


def other_cells(path: Path, lesson: Lesson, graded: NotebookResult) -> Markup:
    """Each cell that holds a picture, or text that was neither handed out nor is an answer."""
    answers = {result.answer.strip() for result in graded.results} | {""}
    shown = []
    for cell in _cells(path):
        is_new = cell.source.strip() not in answers and not lesson.was_handed_out(cell.source)
        if html := Markup().join(_pieces(cell, is_new)):
            shown.append(Markup('<div class="cell">{}</div>').format(html))
    if len(shown) > MAX_CELLS:
        shown[MAX_CELLS:] = [render(f"{len(shown) - MAX_CELLS} more cells are in `submitted/`.")]
    return Markup().join(shown) or render("The notebook was saved without plots or other cells.")


def _cells(path: Path) -> tuple[Cell, ...]:
    try:
        return read_notebook(path.read_bytes()).cells
    except (FileNotFoundError, Unreadable):  # it has been replaced since it was graded
        return ()


def _pieces(cell: Cell, is_new: bool) -> Iterator[Markup]:
    if cell.kind != "code":
        yield render(cell.source, cell.attachments) if is_new else Markup()
        return
    outputs = cell.outputs[:MAX_OUTPUTS]
    pictures = [image for output in outputs if (image := picture(output.get("data")))]
    if is_new:
        yield _code(cell.source)
        printed = "".join(map(_printed, outputs))
        yield Markup("<pre><samp>{}</samp></pre>").format(printed) if printed else Markup()
    elif pictures:
        summary = Markup("<details><summary>Code</summary>{}</details>")
        yield summary.format(_code(cell.source))
    yield from pictures


def _code(source: str) -> Markup:
    extra = len(source) - MAX_CHARACTERS
    rest = f"\n… and {extra:,} more characters" if extra > 0 else ""
    return Markup("<pre>{}{}</pre>").format(source[:MAX_CHARACTERS], rest)


def _printed(output: dict[str, Any]) -> str:
    data = output.get("data")
    is_value = output.get("output_type") == "execute_result" and isinstance(data, dict)
    stored = output["data"].get("text/plain") if is_value else output.get("text")
    lines = stored if isinstance(stored, list) else [stored]
    text = "".join(line for line in lines if isinstance(line, str))[:MAX_PRINTED]
    return text.encode(errors="replace").decode()
