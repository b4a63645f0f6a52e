"""docs/authors.md, followed from the wheel in an empty folder, up to a graded class."""

import csv
import json
import os
import re
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from autograde.judge import confinement_problem
from autograde.paths import BUILT_IN

ANSWERS = {
    "right": "def fit_line(x, y):\n    return list(np.polyfit(x, y, 1))",
    "swapped": "def fit_line(x, y):\n    return np.polyfit(x, y, 1)[::-1]",
}


def test_the_guides_lesson_is_built_handed_out_and_graded(tmp_path):
    packages, home = tmp_path / "site-packages", tmp_path / "home"
    [wheel] = WheelBuilder(str(BUILT_IN)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(packages)
    (home / "work").mkdir(parents=True)

    def autograde(command):
        environment = os.environ | {"PYTHONPATH": str(packages)}
        command = [sys.executable, "-m", "autograde", *command.split()]
        done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    autograde("new mine")
    guide = (BUILT_IN / "docs/authors.md").read_text("utf-8")
    lesson, settings = home / "mine/solutions/lessons/02_regression", home / "mine/course.toml"
    (lesson.parent / "01_averages").rename(lesson)
    for name, language in (("lesson.md", "markdown"), ("exercises.py", "python")):
        (lesson / name).write_text(re.search(rf"(?s)(`+){language}\n(.*?)\n\1\n", guide)[2])
    settings.write_text(settings.read_text().replace("lessons = []", 'lessons = ["01"]'))
    assert "still passes" not in autograde("build --course mine")

    assert "01_kmeans, 02_regression" in autograde("handout all.zip --course mine")
    autograde("handout one.ipynb regression --course mine")
    for student, answer in ANSWERS.items():
        notebook = json.loads((home / "one.ipynb").read_bytes())
        next(cell for cell in notebook["cells"] if cell["id"] == "fit_line")["source"] = answer
        (home / f"work/{student}.ipynb").write_text(json.dumps(notebook))
    autograde("grade work --course mine" + " --no-sandbox" * bool(confinement_problem()))
    rows = csv.DictReader((home / "class/grades.csv").read_text("utf-8-sig").splitlines())
    assert [(row["student"], row["status"], row["score"]) for row in rows] == [
        ("right", "graded", "2"),
        ("swapped", "graded", "0"),
    ]
