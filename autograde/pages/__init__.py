"""What people read: feedback pages, the class report and CSV tables."""

from autograde.pages.render import feedback_page, report_page
from autograde.pages.spreadsheet import csv_text
from autograde.pages.views import Attention, FeedbackView, ReportView, ScoredPart

__all__ = [
    "Attention",
    "FeedbackView",
    "ReportView",
    "ScoredPart",
    "csv_text",
    "feedback_page",
    "report_page",
]
