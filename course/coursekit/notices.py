"""What the tutor says: in a notebook it reflows and has colour, and elsewhere it is printed."""

import html
import re
import sys
import textwrap
from dataclasses import dataclass
from typing import Any

# Only the sign and the border are coloured, in shades that show on light and dark themes alike.
COLOURS = {"✓": "#2e9e5b", "✗": "#e5533d"}
NEUTRAL = "#8a8f98"
BOX = "border-left:4px solid {};padding:2px 10px;line-height:1.5;overflow-wrap:break-word"
CODE = "margin:4px 0;padding:6px 8px;background:#8882;white-space:pre-wrap;word-break:normal"


@dataclass(frozen=True)
class Code:
    """Text to show just as it is. Any other part of a notice is a sentence."""

    text: str


Notice = list[str | Code]


def as_text(notice: Notice) -> str:
    return "\n".join(
        textwrap.indent(part.text, "    ") if isinstance(part, Code) else part for part in notice
    )


def as_html(notice: Notice) -> str:
    signs = {part[:1] for part in notice if isinstance(part, str)} & {"✓", "✗", "○", "◐"}
    colour = COLOURS["✗"] if "✗" in signs else COLOURS["✓"] if signs == {"✓"} else NEUTRAL
    parts = "".join(map(_part, notice))
    # The classes keep MathJax from reading a student's dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{BOX.format(colour)}">{parts}</div>'


def _part(part: str | Code) -> str:
    if isinstance(part, Code):
        return f'<pre style="{CODE}">{html.escape(part.text)}</pre>'
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(part.strip(), quote=False))
    if opening := re.match(r"([✓✗○◐])( \w+:)?", text):
        sign, name = opening.groups("")
        coloured = f'<span style="color:{COLOURS.get(sign, NEUTRAL)}">{sign}</span>'
        text = f"<b>{coloured}{name}</b>{text[opening.end() :]}"
    return f"<div>{text}</div>"


def shell() -> Any:
    """IPython, if this is a notebook's kernel."""
    ipython = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return ipython if hasattr(ipython, "kernel") else None


def say(*parts: str | Code) -> None:
    notice = list(parts)
    if shell():
        from IPython.display import display

        display({"text/plain": as_text(notice), "text/html": as_html(notice)}, raw=True)
    else:
        print(as_text(notice))
