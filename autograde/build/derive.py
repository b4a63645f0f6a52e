"""Which files are derived, whether each is current, and writing those that are not.

Results differ in their last bits from one machine to another, and figures in many bytes. So a file
that holds results also holds a digest of its sources, and is remade only when that changes.
"""

import ast
import hashlib
import inspect
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import nbformat

from autograde.build.compose import compose
from autograde.build.execute import executed
from autograde.build.given import given_module
from autograde.build.release import holds_work, release_notebook
from autograde.errors import UserError
from autograde.exercises import exercises_of, topic_of
from autograde.lessons import resolve_lesson
from autograde.paths import COURSE, COURSEKIT, IN_CHECKOUT, LESSON_TEXTS, SOLUTIONS
from coursekit.checking import plain


@dataclass(frozen=True)
class Derived:
    path: Path
    make: Callable[[], str]
    matches: Callable[[str], bool] | None = None  # a cheaper test than making it again

    def is_current(self) -> bool:
        if not self.path.exists():
            return False
        text = self.path.read_text("utf-8")
        return self.matches(text) if self.matches else text == self.make()


def source_names() -> list[str]:
    return [path.stem for path in sorted(LESSON_TEXTS.glob("[0-9][0-9]_*.md"))]


def derived_files(names: Sequence[str], rerun: bool = False) -> Iterator[Derived]:
    """In the order of making: a solved notebook needs its cases, and a release needs that."""
    yield Derived(COURSEKIT / "given.py", given_module)
    for name in names:
        yield _cases(name)
        yield _solution(name, rerun)
        yield _release(name)


def rebuild(names: Sequence[str], force: bool) -> list[Path]:
    if not IN_CHECKOUT:
        raise UserError("Building needs the lessons' texts: run it in a clone of the repository.")
    names = [resolve_lesson(name, source_names()) for name in names] or source_names()
    for path in (COURSE / f"{name}.ipynb" for name in names):
        if path.exists() and holds_work(nbformat.read(path, 4)):
            raise UserError(f"{path} holds somebody's answers. Move it away, then build again.")
    changed = []
    for derived in derived_files(names, rerun=force):
        if force or not derived.is_current():
            text = derived.make()
            derived.path.write_text(text, "utf-8", newline="\n")
            changed.append(derived.path)
    return changed


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def _code(family: str, module: str) -> str:
    """The code of a module of some package, and of those in that package that it imports."""
    source = inspect.getsource(import_module(f"{family}.{module}"))
    imported = [node.module for node in ast.parse(source).body if isinstance(node, ast.ImportFrom)]
    kin = [name for name in imported if name and name.startswith(f"{family}.")]
    return source + "".join(_code(family, name.removeprefix(f"{family}.")) for name in kin)


def _cases(name: str) -> Derived:
    exercises = exercises_of(name)
    functions = [inspect.getsource(exercise.function) for exercise in exercises]
    digest = _digest(_code("autograde.exercises", topic_of(name)), *functions)

    def make() -> str:
        sheets = {each.name: plain.dumps(each.visible_sheet()).decode() for each in exercises}
        return json.dumps({"digest": digest, "sheets": sheets}, indent=1) + "\n"

    path = COURSEKIT / "cases" / f"{name}.json"
    return Derived(path, make, lambda text: json.loads(text)["digest"] == digest)


def _solution(name: str, rerun: bool) -> Derived:
    notebook = compose(name)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    digest = _digest(_code("coursekit.figures", topic_of(name)), *code)
    notebook.metadata.course.digest = digest
    path = SOLUTIONS / f"{name}.ipynb"

    def with_outputs_of(earlier: nbformat.NotebookNode) -> str:
        ran = [cell for cell in earlier.cells if cell.cell_type == "code"]
        for cell, old in zip((cell for cell in notebook.cells if cell.cell_type == "code"), ran):
            cell.update(outputs=old.outputs, execution_count=old.execution_count)
        return nbformat.writes(notebook) + "\n"

    def make() -> str:
        """Run the notebook, unless only its prose has changed."""
        stored = nbformat.read(path, 4) if path.exists() and not rerun else None
        if stored and stored.metadata.course.digest == digest:
            return with_outputs_of(stored)
        return with_outputs_of(executed(notebook, name))

    def matches(text: str) -> bool:
        stored = nbformat.reads(text, 4)
        return stored.metadata.course.digest == digest and text == with_outputs_of(stored)

    return Derived(path, make, matches)


def _release(name: str) -> Derived:
    def make() -> str:
        return nbformat.writes(release_notebook(nbformat.read(SOLUTIONS / path.name, 4))) + "\n"

    path = COURSE / f"{name}.ipynb"
    return Derived(path, make)
