import csv
import io
from dataclasses import fields, replace
from html.parser import HTMLParser

import pytest

from autograde.pages import (
    Attention,
    FeedbackView,
    ReportView,
    ScoredPart,
    csv_text,
    feedback_page,
    report_page,
)
from autograde.pages.summary import PassRate, summarise
from autograde.results import Part, Result

PART = Part("exercise", "distortion", "test_distortion", 2)
RIGHT = ScoredPart(PART, Result("distortion", "exercise", 1, "passed", "return 1"), 2)
SUM = Result(
    "distortion", "exercise", 0, "wrong", "return 8", "sum", "this is the `sum`.", "got 8.0"
)
WRONG = ScoredPart(PART, SUM, 0, "See me")
WHY = Part("question", "why", "why", 2, "Is **$\\lambda$** large?")
QUESTION = ScoredPart(WHY, Result("why", "question", None, answer="It is."), 1.5, "Say why.")
UNMARKED = replace(QUESTION, score=None)
VIEW = FeedbackView(
    "s1", "Alpha One", "02_j", "Distortion", "graded", 1.1, 4, 0.4, (WRONG, QUESTION)
)
HOSTILE = "`\"'></pre></title><script>x()</script><img src=x onerror=x()>{{7*7}}`"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def hostile(view, **more):
    texts = {field.name: HOSTILE for field in fields(view) if field.type is str}
    return replace(view, **texts | more)


def test_feedback_shows_everything():
    text = Page(feedback_page(replace(VIEW, notes=("A cell was moved.",)))).text
    shown = ["Alpha One", "1.1 / 4", "late penalty of 0.4", "A cell was moved.", "This is the sum."]
    shown += ["got 8.0", "return 8", "See me", "Is λ large?", "It is.", "1.5 / 2", "Say why."]
    assert [part for part in shown if part not in text] == []


def test_unfinished_work_does_not_look_final():
    waiting = replace(VIEW, status="needs_marking", parts=(WRONG, UNMARKED))
    assert "so far" in feedback_page(waiting)
    assert "Not marked yet" in feedback_page(waiting)
    unreadable = FeedbackView("s", "", "l", "T", "unreadable", None, 4, notes=("it is empty",))
    assert "It is empty" in feedback_page(unreadable)
    assert "/ 4" not in feedback_page(unreadable)


def test_a_flood_of_text_is_cut():
    assert (
        len(
            feedback_page(
                replace(VIEW, parts=(replace(WRONG, result=replace(SUM, answer="x" * 10**6)),))
            )
        )
        < 40_000
    )


@pytest.mark.parametrize("status", ["graded", "needs_marking", "unreadable", HOSTILE])
def test_no_text_becomes_markup(status):
    parts = {
        "parts": [hostile(p, part=hostile(p.part), result=hostile(p.result)) for p in VIEW.parts]
    }
    view = hostile(VIEW, status=status, notes=(HOSTILE,), link="javascript:x()", **parts)
    report = ReportView((view,), (Attention(*[HOSTILE] * 4),), ((HOSTILE, HOSTILE),))
    for page in map(Page, (feedback_page(view), report_page(report))):
        assert not page.tags & {"script", "img", "link", "iframe"}
        assert HOSTILE in page.text
        assert ("http-equiv", "Content-Security-Policy") in page.attributes
        assert not [name for name, _ in page.attributes if name.startswith(("on", "src"))]
        assert all(value.startswith("./") for name, value in page.attributes if name == "href")


ROWS = (
    replace(VIEW, student="a", score=4, parts=(RIGHT,)),
    replace(VIEW, student="b", score=1.2, link="feedback/b #2/x.html"),
    replace(VIEW, student="c", score=0, status="needs_marking", parts=(WRONG, UNMARKED)),
    replace(VIEW, student="d", score=None, status="missing", parts=()),
)


def test_summary_counts_only_work_that_has_a_score():
    [lesson] = summarise(ROWS)
    assert (lesson.median, lesson.mean) == (1.2, pytest.approx(5.2 / 3))
    assert lesson.histogram == [1, 0, 0, 1, 0, 0, 0, 0, 0, 1]
    assert lesson.pass_rates == [PassRate("distortion", 1, 0, 2, 0)]
    assert [[row.student for row in found.rows] for found in lesson.misconceptions] == [["b", "c"]]


def test_report_links_the_feedback_and_lists_what_needs_a_person():
    page = Page(report_page(ReportView(ROWS)))
    assert ("href", "./feedback/b%20%232/x.html") in page.attributes
    shown = ["33%", "This is the sum.", "Written answers to mark 1", "Nothing handed in 1"]
    assert [part for part in shown if part not in page.text] == []
    assert "every grade is final" in report_page(ReportView(ROWS[:2]))
    assert "0 students" in report_page(ReportView(()))
    assert "Missing" in report_page(ReportView(ROWS[3:]))


def test_csv_text_is_never_a_formula_and_numbers_stay_numbers():
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1"]
    text = csv_text(["a"], [formulas, ['a,"b"\nc', None, -1.5, 7.0, 100, -0.00001, 0.1 + 0.2]])
    assert list(csv.reader(io.StringIO(text, newline=""))) == [
        ["a"],
        [f"'{formula}" for formula in formulas],
        ['a,"b"\nc', "", "-1.5", "7", "100", "0", "0.3"],
    ]
