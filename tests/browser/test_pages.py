"""The report and a feedback page, read on a phone."""

from autograde.classroom.workflow import Judging
from autograde.judge import confinement_problem
from tests.classroom.classes import FIRST, MISTAKE, Class, notebook

LONG = "Unbroken" * 12
OPEN_EVERYTHING = "document.querySelectorAll('details').forEach(part => part.open = true)"
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def test_the_report_leads_to_a_feedback_page_and_both_fit_a_phone(page, tmp_path):
    room = Class(tmp_path / "class", Judging(workers=1, sandbox=confinement_problem() is None))
    wide = {FIRST.name: f"{MISTAKE[FIRST.name].rstrip()}  # {LONG}"}
    files = {"학생 (1).ipynb": notebook(LONG, wide), f"{LONG}.ipynb": b"", f"{LONG}.txt": b"notes"}
    room.grade(room.download(files))
    page.set_viewport_size({"width": 360, "height": 740})

    page.goto((room.root / "report.html").as_uri())
    page.evaluate(OPEN_EVERYTHING)
    assert page.evaluate(OVERFLOW) == 0

    page.get_by_role("link", name="학생 (1)").first.click()
    page.get_by_text("Feedback for 학생 (1)").wait_for()
    page.evaluate(OPEN_EVERYTHING)
    assert LONG in page.inner_text("main")
    assert page.evaluate(OVERFLOW) == 0
