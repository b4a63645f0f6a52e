"""Every lesson has the course's shape, and its figures and sliders work with a student's code."""

import inspect
import re

import IPython.display
import ipywidgets
import nbformat
import pytest

import coursekit
from autograde.build.derive import derived_files, source_names
from autograde.exercises.source import as_answer
from autograde.lessons import load_lesson
from coursekit.pictures import Picture
from tests.exercises.notebook import right_answers

pytestmark = pytest.mark.parametrize("name", source_names())


def test_derived_files_have_not_drifted(name):
    stale = [derived.path.name for derived in derived_files([name]) if not derived.is_current()]
    assert not stale, "run `autograde build`"


def test_the_lesson_has_its_parts(name):
    lesson = load_lesson(name)
    cells = nbformat.read(lesson.master, 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert 45 <= int(re.search(r"(\d+) minutes", cells[0].source)[1]) <= 90
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 5
    assert sum("explore(" in cell.source for cell in cells if cell.cell_type == "code") >= 2
    assert prose.count("✓ **Yes.**") in (2, 3)
    assert len(lesson.questions) == 1
    printed = "".join(output.get("text", "") for output in outputs)
    assert all(f"✓ {exercise.name}: right." in printed for exercise in lesson.exercises)


def test_the_students_copy_holds_no_answer(name):
    lesson = load_lesson(name)
    cells = nbformat.read(lesson.release, 4).cells
    text = "\n".join(cell.source for cell in cells)
    assert not any(cell.get("outputs") for cell in cells)
    assert "hidden_test" not in text
    for question in lesson.questions:
        assert not any(line in text for line in question.scheme.splitlines() if len(line) > 30)
    for exercise in lesson.exercises:
        body = inspect.getsource(exercise.function).rpartition('"""')[2]
        assert body.strip() not in text


def test_sliders_reach_both_ends_with_oddly_written_answers(name, monkeypatch, capsys):
    """The answers named `__odd` return lists, columns and floats, and print as they go."""
    lesson = load_lesson(name)
    panels, pictures = [], []
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    monkeypatch.setattr(IPython.display, "display", lambda *shown, **options: None)
    monkeypatch.setattr(coursekit, "show", pictures.append)
    monkeypatch.setattr(ipywidgets.Widget, "_widget_construction_callback", panels.append)
    notebook = {"__name__": "__main__"}
    exercises = {exercise.name: exercise for exercise in lesson.exercises}
    for cell in nbformat.read(lesson.release, 4).cells:
        if exercise := exercises.get(cell.id):
            odd = right_answers(name, exercise)[f"{exercise.name}__odd"]
            exec(as_answer(odd, exercise.name, notebook), notebook)
        elif cell.cell_type == "code":
            panels.clear()
            exec(cell.source, notebook)
            for panel in [widget for widget in panels if isinstance(widget, ipywidgets.VBox)]:
                drive(panel)
    assert f"{len(exercises)} of {len(exercises)} right." in capsys.readouterr().out
    assert all(isinstance(picture, Picture) and len(picture.alt) > 20 for picture in pictures)


def drive(panel):
    *rows, view = panel.children
    for row in rows:
        slider = row.children[-1]
        options = getattr(slider, "options", None)
        images = set()
        for value in (options[0], options[-1]) if options else (slider.min, slider.max):
            slider.value = value
            assert view.value.startswith("<img"), (slider.description, view.value)
            images.add(view.value)
        assert len(images) == 2, f"{slider.description} changes nothing"
