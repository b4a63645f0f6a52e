"""Building notices every kind of drift, and destroys nobody's work."""

import shutil

import nbformat
import pytest

from autograde.build import build, derive
from autograde.build.quiz import unfolding_choices
from autograde.errors import UserError

NAME = "00_getting_started"


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """Points the build at a copy of one lesson's notebooks."""
    for folder in ("COURSE", "SOLUTIONS"):
        (tmp_path / folder).mkdir()
        shutil.copy(getattr(derive, folder) / f"{NAME}.ipynb", tmp_path / folder)
        monkeypatch.setattr(derive, folder, tmp_path / folder)
    return lambda folder: tmp_path / folder / f"{NAME}.ipynb"


def edit(path, cell_id):
    notebook = nbformat.read(path, 4)
    next(cell for cell in notebook.cells if cell.id == cell_id).source += " "
    nbformat.write(notebook, path)


def test_a_rebuild_changes_nothing(copy):
    assert build([NAME]) == []


@pytest.mark.parametrize("folder", ["COURSE", "SOLUTIONS"])
def test_a_hand_edit_is_drift_and_is_undone(copy, folder):
    before = copy(folder).read_bytes()
    edit(copy(folder), "cell-0")
    assert build([NAME]) == [copy(folder)]
    assert copy(folder).read_bytes() == before


def test_a_students_answers_are_not_overwritten(copy):
    edit(copy("COURSE"), "standardize")
    worked = copy("COURSE").read_bytes()
    with pytest.raises(UserError, match="somebody's answers"):
        build([NAME])
    assert copy("COURSE").read_bytes() == worked


def test_a_choice_needs_its_explanation():
    assert "<code>a &lt; b</code>" in unfolding_choices("- [x] `a < b`\n  Because.\n")
    with pytest.raises(UserError, match="explanation"):
        unfolding_choices("- [x] one\n  Because.\n- [ ] two\n")
