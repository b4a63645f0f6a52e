"""CSV that a spreadsheet cannot mistake for formulas."""

import csv
import io
from collections.abc import Iterable, Sequence

Cell = str | float | None

FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def number(value: float, places: int = 4) -> str:
    """7.5 as "7.5" and 7.0 as "7"."""
    return f"{value:z.{places}f}".rstrip("0").rstrip(".")


def csv_text(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """The table as CSV, to be saved as it is (`newline=""`). None is an empty cell."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)
    return out.getvalue()


def _cell(value: Cell) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return number(value)
    return f"'{value}" if value.lstrip().startswith(FORMULA_SIGNS) else value
