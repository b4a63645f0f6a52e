"""The feedback page and the class report, as self-contained HTML."""

from autograde.pages.views import FeedbackView, ReportView


def feedback_page(view: FeedbackView) -> str:
    raise NotImplementedError


def report_page(view: ReportView) -> str:
    raise NotImplementedError
