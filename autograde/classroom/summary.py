"""What a command tells the instructor in the terminal."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograde.classroom.workflow import Summary
from autograde.export.grades import Export

MAX_LISTED = 15
_STATUSES = {
    "graded": "graded",
    "needs_marking": "to mark",
    "unreadable": "unreadable",
    "missing": "missing",
}


def describe(summary: Summary, root: Path) -> Iterator[str]:
    handed_in = sum(bool(row.receipt) for row in summary.rows)
    unchanged = handed_in - len(summary.graded)
    yield f"Graded {len(summary.graded)} now; {unchanged} had not changed."
    views = [row.view for row in summary.rows]
    counts = Counter((view.lesson, view.status) for view in views)
    for lesson in dict.fromkeys(view.lesson for view in views):
        found = [
            f"{n} {word}" for status, word in _STATUSES.items() if (n := counts[lesson, status])
        ]
        yield f"  {lesson}: {', '.join(found)}"
    unreadable = [view for view in views if view.status == "unreadable"]
    attention = [f"{view.student}, {view.lesson}: {view.notes[0]}" for view in unreadable]
    attention += map(str, summary.attention)
    yield from _listed("To look at", attention, MAX_LISTED)
    unused = sorted(summary.unused, key=lambda file: file.routine)
    yield from _listed("Files not used", [f"{f.path}: {f.reason}" for f in unused], MAX_LISTED)
    yield f"See {root / 'report.html'}, and grades.csv, scores.csv and feedback/ beside it."
    to_mark = any(view.status == "needs_marking" for view in views)
    command = "mark" if to_mark else "export --into FILE.csv --output OUT.csv"
    yield f"Next: autograde {command} --class-dir {shlex.quote(str(root))}"


def describe_export(export: Export, output: Path) -> Iterator[str]:
    yield f"Wrote {output} with {export.filled} grades filled in."
    yield from (f"  {column}" for column in export.columns)
    for heading, lines in [
        ("Held back", export.held_back),
        ("In the file, with no work here", export.without_work),
        ("Graded here, but not in the file", export.not_in_file),
        ("To look at before you upload", export.warnings),
    ]:
        yield from _listed(heading, lines, len(lines))


def _listed(heading: str, lines: Sequence[str], most: int) -> Iterator[str]:
    if lines:
        yield f"{heading} ({len(lines)}):"
        yield from (f"  {line}" for line in lines[:most])
    if len(lines) > most:
        yield f"  and {len(lines) - most} more, all in the report"
