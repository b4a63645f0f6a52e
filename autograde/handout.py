"""The students' bundle: blank notebooks, coursekit, and what it takes to run them."""

import re
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from autograde.course import Course
from autograde.kit import kit_files
from autograde.lesson import Lesson
from autograde.zips import save_zip

DISTRIBUTION = "unsupervised-course"
STUDENT_PACKAGES = ("ipywidgets", "jupyterlab", "matplotlib", "numpy", "scikit-learn", "scipy")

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


def write_handout(out: Path, course: Course, lessons: Sequence[str] = ()) -> list[str]:
    """Zip the lessons (names or numbers; all if none is given) and return their names."""
    chosen = course.chosen(lessons)
    for lesson in chosen:
        lesson.require_current()
    files = {f"{lesson.name}.ipynb": lesson.blank.read_bytes() for lesson in chosen}
    files |= {name: text.encode() for name, text in _paperwork(chosen).items()}
    files |= {f"coursekit/{name}": data for name, data in kit_files(chosen).items()}
    save_zip(out, files, replaces=lambda members: "coursekit/__init__.py" in members)
    return [lesson.name for lesson in chosen]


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
