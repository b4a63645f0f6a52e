"""A student's evening in JupyterLab, with nothing but a copy of course/."""

import shutil

from playwright.sync_api import expect

from autograde.paths import BUILT_IN
from tests.browser.conftest import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)
# Every cell is drawn, in view or not, so that a test can find it.
ALL_CELLS_DRAWN = '{"windowingMode": "none"}'
SETTINGS = "@jupyterlab/notebook-extension/tracker.jupyterlab-settings"


def retype(page, cell, source):
    """Replace a cell's source, and run it."""
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)
    page.keyboard.press("Shift+Enter")


def rerun(page, cell):
    cell.locator(".cm-content").click()
    page.keyboard.press("Shift+Enter")


def test_a_student_works_an_exercise(page, jupyter, tmp_path, monkeypatch):
    course = shutil.copytree(BUILT_IN / "course", tmp_path / "course")
    (tmp_path / SETTINGS).parent.mkdir(parents=True)
    (tmp_path / SETTINGS).write_text(ALL_CELLS_DRAWN)
    monkeypatch.setenv("JUPYTERLAB_SETTINGS_DIR", str(tmp_path))
    page.goto(jupyter(course).url("lab/tree/01_kmeans.ipynb"))
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()

    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    outputs = page.locator(".jp-OutputArea-output")
    expect(outputs.filter(has_text="0 of 4 right.")).to_be_visible()
    expect(outputs.filter(has_text="Traceback")).to_have_count(0)
    expect(outputs.filter(has_text="waiting for assign_clusters").first).to_be_visible()

    cells = page.locator(".jp-CodeCell")
    position = next(i for i, text in enumerate(cells.all_inner_texts()) if "def assign_cl" in text)
    answer, check, sliders = (cells.nth(position + offset) for offset in range(3))
    source = "def assign_clusters(X, c):\n    return squared_distances(X, c).{}(axis=1)"
    retype(page, answer, source.format("argmax"))
    rerun(page, check)
    expect(check).to_contain_text("you pick the farthest centroid")

    retype(page, cells.last, 'hint("assign_clusters")')
    expect(outputs.filter(has_text="Hint 1 of 3")).to_be_visible()

    retype(page, answer, source.format("argmin"))
    rerun(page, check)
    expect(check).to_contain_text("✓ assign_clusters: right.")

    rerun(page, sliders)
    picture = sliders.locator(".widget-html img")
    before = picture.get_attribute("src")
    sliders.locator(".noUi-handle").first.press("ArrowLeft")
    expect(picture).not_to_have_attribute("src", before)
