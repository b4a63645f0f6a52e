"""Compare a notebook with the one that was handed out: written answers, and what was disturbed."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from autograde.submission.notebook import Cell, Notebook

PLACEHOLDER = "YOUR ANSWER HERE"
OPENING = 60  # the characters that identify a cell when the rest of it was edited


def essence(source: str) -> str:
    """A cell's text without the spacing that editors and formatters change."""
    return "".join(source.split())


def disturbances(notebook: Notebook, release: Notebook, exercises: Sequence[str]) -> Iterator[str]:
    """A sentence for each change to the grading cells. None of them affects a score."""
    if not any(cell.grade_id for cell in notebook.cells):
        yield "The cells' grading metadata was missing; answers were found by their content."
    present = {essence(cell.source) for cell in notebook.cells if _would_run(cell)}
    tests = {cell.grade_id: essence(cell.source) for cell in release.cells}
    if changed := [name for name in exercises if tests[f"test_{name}"] not in present]:
        yield (
            f"The test cell of {', '.join(changed)} was deleted, edited or switched off; "
            "the lesson's own tests were run all the same."
        )


def _would_run(cell: Cell) -> bool:
    return cell.kind == "code" and not cell.skipped


def written_answer(notebook: Notebook, release: Notebook, name: str) -> tuple[str, str]:
    """The text of an answer, and the repair, if it took one."""
    place = next(p for p, cell in enumerate(release.cells) if cell.grade_id == name)
    prompt, cells = release.cells[place - 1], notebook.cells
    release_ids = {cell.id for cell in release.cells}
    openings = {_opening(cell) for cell in release.cells} - {essence(PLACEHOLDER), ""}
    # Jupyter keeps a cell's id when a tool strips its metadata.
    marked = [p for p, cell in enumerate(cells) if name in (cell.grade_id, cell.id)]
    opening = _opening(prompt)
    prompts = [p for p, cell in enumerate(cells) if _opening(cell) == opening]

    texts = {p: _after_prompt(cells[p].source, prompt.source) for p in prompts}
    texts |= {p: cells[p].source for p in marked if p not in texts}
    for anchor, following in pairwise([*sorted(texts), len(cells)]):
        for p in range(anchor + 1, following):
            if _is_the_lessons(cells[p], release_ids, openings):
                break
            is_text = cells[p].kind != "code" or _is_all_comment(cells[p].source)
            if is_text or (not marked and p == anchor + 1):
                texts.setdefault(p, cells[p].source)
    texts = {p: text.replace(PLACEHOLDER, "").strip() for p, text in sorted(texts.items())}
    if not any(texts.values()):
        # A blank answer scores 0 unseen, so any prose that may be the answer goes to a marker.
        texts = {
            p: cells[p].source.strip()
            for p in range(max(texts, default=-1) + 1, len(cells))
            if _is_prose(cells[p]) and not _is_the_lessons(cells[p], release_ids, openings)
        }
    found = tuple(p for p, text in texts.items() if text)
    text = "\n\n".join(dict.fromkeys(texts[p] for p in found))
    in_place = len(found) == 1 and found[0] in marked and cells[found[0]].kind == "markdown"
    if in_place or not found:
        return text, ""
    numbers = ", ".join(str(p + 1) for p in found[:5])
    return text, f"The written answer {name} was taken from cell {numbers}."


def _opening(cell: Cell) -> str:
    return essence(cell.source)[:OPENING]


def _is_the_lessons(cell: Cell, ids: set[str], openings: set[str]) -> bool:
    """Whether the cell was handed out, perhaps in an earlier wording."""
    return bool(cell.grade_id or (cell.id and cell.id in ids)) or _opening(cell) in openings


def _after_prompt(source: str, prompt: str) -> str:
    """What the student typed into the question's own cell."""
    asked = {essence(line) for line in prompt.split("\n")}
    lines = source.split("\n")
    # If part of the question is gone, this is another edition of it.
    if not asked <= set(map(essence, lines)) | {""}:
        return source.removeprefix(prompt) if source.startswith(prompt) else ""
    return "\n".join(line for line in lines if essence(line) not in asked)


def _is_prose(cell: Cell) -> bool:
    return cell.kind != "code" and not re.search(
        rf"(?m)^[ \t]*def \w+\(|{PLACEHOLDER}", cell.source
    )


def _is_all_comment(source: str) -> bool:
    return not re.search(r"(?m)^[ \t]*[^#\s]", source)
