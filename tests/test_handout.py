import ast
import inspect
import json
import site
import subprocess
import sys
import zipfile

import pytest
import yaml

from autograde import handout
from autograde.course import built_in_course
from autograde.errors import UserError
from autograde.handout import write_handout
from autograde.lessons import lesson_names, load_lesson
from autograde.paths import COURSEKIT

# Python runs without its site module, so no installed copy of the course is on its path.
STUDENT = """
import sys
sys.path += {libraries!r}
sys.modules.update(reference=None, autograde=None)
import coursekit
assert coursekit.__file__.startswith({folder!r})

def squared_distances(A, B):
    return ((A[:, None] - B[None]) ** 2).sum(axis=2) ** 0.5

coursekit.check(squared_distances)
"""


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("handout") / "course.zip"
    assert write_handout(path, built_in_course()) == lesson_names()
    return path


def test_a_check_works_from_the_bundle_alone(whole, tmp_path):
    with zipfile.ZipFile(whole) as archive:
        archive.extractall(tmp_path)
    script = tmp_path / "student.py"
    script.write_text(STUDENT.format(libraries=site.getsitepackages(), folder=str(tmp_path)))
    command = [sys.executable, "-S", "-E", "-X", "utf8", script]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "✗ squared_distances" in done.stdout


def test_it_holds_no_answer_hidden_test_or_scheme(whole):
    texts = []
    for name, data in contents(whole).items():
        if name.endswith(".ipynb"):
            cells = json.loads(data)["cells"]
            assert not any(cell.get("outputs") for cell in cells)
            texts += ["".join(cell["source"]) for cell in cells]
        elif not name.endswith(".gz"):
            texts.append(data.decode())
    everything = " ".join(" ".join(texts).split())
    secrets = ["BEGIN SOLUTION", "HIDDEN TESTS", "hidden_test", "import reference"]
    secrets += ["from reference ", "from reference.", "from autograde"]
    practice, *graded = map(load_lesson, lesson_names())
    for lesson in (practice, *graded):
        solved = {cell["id"]: cell for cell in json.loads(lesson.solved.read_bytes())["cells"]}
        secrets += ["".join(solved[question.name]["source"]) for question in lesson.questions]
    for exercise in (exercise for lesson in graded for exercise in lesson.exercises):
        source = inspect.getsource(exercise.function)
        docstring_end = ast.parse(source).body[0].body[0].end_lineno
        secrets.append(" ".join(source.splitlines()[docstring_end:]))
    assert [secret for secret in secrets if " ".join(secret.split()) in everything] == []


def test_chosen_lessons_come_alone_and_reproducibly(tmp_path):
    first, second = tmp_path / "a.zip", tmp_path / "b.zip"
    assert write_handout(first, built_in_course(), ["1", "01_kmeans"]) == ["01_kmeans"]
    write_handout(second, built_in_course(), ["kmeans"])
    assert first.read_bytes() == second.read_bytes()

    files = contents(first)
    assert {name for name in files if name.endswith((".ipynb", ".json"))} == {
        "01_kmeans.ipynb",
        "coursekit/cases/01_kmeans.json",
    }
    assert b"MIT" in files["LICENSE"]
    assert {"coursekit/data/NOTICE.md", "coursekit/data/movielens/TERMS.md"} <= set(files)
    needs = files["requirements.txt"].decode().split()
    assert len(needs) == len(handout.STUDENT_PACKAGES)
    assert yaml.safe_load(files["environment.yml"])["dependencies"][1:] == needs


def test_it_holds_every_file_that_coursekit_ships(whole):
    kit = COURSEKIT
    data = {path.relative_to(kit.parent).as_posix() for path in (kit / "data").rglob("*.*")}
    assert {name for name in data if "__pycache__" not in name} <= set(contents(whole))


def test_a_slip_changes_nothing(tmp_path):
    path = tmp_path / "download.zip"
    with pytest.raises(UserError, match="no lesson '99'"):
        write_handout(path, built_in_course(), ["99"])
    path.write_bytes(b"precious")
    with pytest.raises(UserError, match="holds something else"):
        write_handout(path, built_in_course(), ["1"])
    assert path.read_bytes() == b"precious"
