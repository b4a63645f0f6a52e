"""The feedback page and the class report, as self-contained HTML."""

import re
from collections import defaultdict
from functools import cache
from html.entities import name2codepoint
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from autograde.pages.spreadsheet import number
from autograde.pages.summary import standing, summarise
from autograde.pages.views import Attention, FeedbackView, ReportView

MAX_SHOWN_CHARACTERS = 20_000


def feedback_page(view: FeedbackView) -> str:
    return _templates().get_template("feedback.html").render(view=view)


def report_page(view: ReportView) -> str:
    attention = defaultdict(list)
    rows = sorted(view.rows, key=lambda row: row.status, reverse=True)  # unreadable ones first
    for item in [*view.attention, *filter(None, map(_attention_for, rows))]:
        attention[item.kind].append(item)
    return (
        _templates()
        .get_template("report.html")
        .render(
            lessons=summarise(view.rows),
            students=len({row.student for row in view.rows}),
            attention=attention,
            skipped=view.skipped,
        )
    )


def _attention_for(row: FeedbackView) -> Attention | None:
    who = row.name or row.student
    if row.status == "unreadable":
        return Attention("Unreadable files", who, f"{row.lesson}: {' '.join(row.notes)}", row.link)
    if any(question.score is None for question in row.questions):
        return Attention("Written answers to mark", who, row.lesson, row.link)
    if row.status == "missing":
        return Attention("Nothing handed in", who, row.lesson)
    return None


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("autograde.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "points": lambda value: "–" if value is None else number(value, 2),
        "href": lambda path: f"./{quote(path)}",
        "shortened": _shortened,
        "sentence": _sentence,
        "prompt": _prompt,
        "standing": standing,
    }
    return templates


def _shortened(text: str) -> str:
    extra = len(text) - MAX_SHOWN_CHARACTERS
    return f"{text[:MAX_SHOWN_CHARACTERS]}\n… and {extra:,} more characters" if extra > 0 else text


def _sentence(message: str) -> Markup:
    """A check's message, which starts in lower case and quotes code in backticks."""
    if re.match(r"[a-z]{2,} |a ", message):
        message = message[0].upper() + message[1:]
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(_shortened(message)))))


@cache
def _prompt(markdown: str) -> Markup:
    """A lesson's question. There is no script to typeset formulas, so they become italic text."""

    def symbol(command: re.Match[str]) -> str:
        name = command[1].removeprefix("var")
        return chr(name2codepoint[name]) if name in name2codepoint else command[0]

    def formula(found: re.Match[str]) -> str:
        return "*" + re.sub(r"\\([A-Za-z]+)", symbol, found[1]).strip() + "*"

    text = re.sub(r"\$([^$]+)\$", formula, markdown)
    return Markup(MarkdownIt("commonmark", {"html": False}).disable("image").render(text))
