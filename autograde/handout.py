"""The students' bundle: blank notebooks, coursekit, and what it takes to run them."""

import re
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

import nbformat

from autograde.build.release import release_notebook
from autograde.lessons import Lesson, lesson_names, load_lesson, resolve_lesson
from autograde.lms.saving import save_zip
from autograde.paths import COURSEKIT

DISTRIBUTION = "unsupervised-course"
STUDENT_PACKAGES = ("ipywidgets", "jupyterlab", "matplotlib", "numpy", "scikit-learn", "scipy")
KIT_SUFFIXES = (".py", ".md", ".csv", ".gz")

README = """\
# Unsupervised learning

{contents}

## Start

Unpack the whole zip: the notebooks need the `coursekit` folder beside them. With Python 3.11 or
newer, in this folder:

```sh
python -m venv .venv
source .venv/bin/activate    # on Windows: .venv\\Scripts\\activate
pip install -r requirements.txt
jupyter lab {first}.ipynb
```

With conda, run `conda env create -f environment.yml` and `conda activate {distribution}`
in place of the first three lines. A Git repository of these files also opens on Binder as it is.
Binder keeps nothing, so download your notebook before you leave.

## Work

Write each function where it says `YOUR CODE HERE`, and run the check below it.
`hint("name")` gives a nudge, and `progress()` shows how far you are.
To hand in, save the notebook and upload that `.ipynb` file, not a PDF of it.

## Terms

The code and text are under the MIT licence in `LICENSE`. The data sets keep their own terms, given
in `coursekit/data/NOTICE.md`. MovieLens may not be used commercially without permission.
"""


def write_handout(out: Path, lessons: Sequence[str] = ()) -> list[str]:
    """Zip the lessons (names or numbers; all if none is given) and return their names."""
    names = sorted(set(map(resolve_lesson, lessons))) or lesson_names()
    chosen = [load_lesson(name) for name in names]
    files = {f"{lesson.name}.ipynb": _blank_notebook(lesson) for lesson in chosen}
    files |= _paperwork(chosen)
    kit = {
        f"coursekit/{path.relative_to(COURSEKIT).as_posix()}": path.read_bytes()
        for path in _kit_files(names)
    }
    contents = {name: text.encode() for name, text in files.items()} | kit
    save_zip(out, contents, replaces=lambda members: "coursekit/__init__.py" in members)
    return names


def _blank_notebook(lesson: Lesson) -> str:
    """Made afresh, because somebody may have worked in the copy under course/."""
    return nbformat.writes(release_notebook(nbformat.read(lesson.master, 4))) + "\n"


def _kit_files(names: Sequence[str]) -> Iterator[Path]:
    yield from (COURSEKIT / "cases" / f"{name}.json" for name in names)
    for path in COURSEKIT.rglob("*"):
        hidden = any(part.startswith(".") for part in path.relative_to(COURSEKIT).parts)
        if path.suffix in KIT_SUFFIXES and not hidden:
            yield path


def _paperwork(lessons: Sequence[Lesson]) -> dict[str, str]:
    installed = metadata.distribution(DISTRIBUTION)
    needs = [
        need
        for need in installed.requires or ()
        if re.split(r"[^\w-]", need)[0] in STUDENT_PACKAGES
    ]
    contents = "\n".join(f"- [{lesson.title}]({lesson.name}.ipynb)" for lesson in lessons)
    conda = "".join(f"  - {need}\n" for need in ["python=3.12", *needs])
    return {
        "README.md": README.format(
            contents=contents, first=lessons[0].name, distribution=DISTRIBUTION
        ),
        "LICENSE": installed.read_text("licenses/LICENSE") or "",
        "requirements.txt": "".join(f"{need}\n" for need in needs),
        "environment.yml": (
            f"name: {DISTRIBUTION}\nchannels:\n  - conda-forge\ndependencies:\n{conda}"
        ),
    }
