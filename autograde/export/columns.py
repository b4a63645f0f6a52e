"""Decide which lesson goes into which column of a gradebook."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations

from autograde.errors import UserError
from autograde.intake.gradebooks import NUMBER, Gradebook
from autograde.intake.names import folded, letters, moodle_alias
from autograde.intake.records import Receipt
from autograde.lessons import lesson_names, load_lesson


def choose_columns(
    book: Gradebook, receipts: Sequence[Receipt], column: str | None
) -> dict[str, int]:
    """A column for each graded lesson that has one. Doubt is an error that names the way out."""
    lessons = sorted({receipt.lesson for receipt in receipts})
    if book.platform == "moodle":
        return {_worksheet_lesson(book, receipts, lessons): book.columns[0]}
    header = book.table.header
    # A column that names an ungraded lesson must not be taken for a graded one's.
    titles = {name: load_lesson(name).title for name in lesson_names()}
    fits = {index: _best_lesson(header[index], titles) for index in book.columns}
    if column:
        index = _named_column(book, column)
        lesson = lessons[0] if len(lessons) == 1 else fits[index][0]
        if lesson not in lessons:
            raise UserError(f"Which lesson goes in {header[index]!r}? {_say_lesson(lessons)}")
        return {lesson: index}

    chosen = {}
    for lesson in lessons:
        found = [index for index, (name, _) in fits.items() if name == lesson]
        found = [index for index in found if fits[index][1]] or found
        if len(found) > 1:
            raise UserError(f"Several columns fit {lesson}. {_say_column(book, found)}")
        if found:
            chosen[lesson] = found[0]
    if chosen:
        return chosen
    if len(lessons) == len(book.columns) == 1:
        only = book.columns[0]
        if not fits[only][0] and not any(NUMBER.fullmatch(row[only]) for row in book.students):
            return {lessons[0]: only}
    raise UserError(
        f"No column of {book.table.path} is named after {' or '.join(lessons)}. "
        + _say_column(book, book.columns)
    )


def _best_lesson(heading: str, titles: Mapping[str, str]) -> tuple[str, bool]:
    """The lesson that a column's heading names, and whether it says nothing else.

    Only whole words match, so "Group case study" holds no "pca". The longest match wins, so
    "Faster k-means" is not taken for "k-means".
    """
    words = re.findall(r"[a-z]+|[^\W_]", _title_and_id(heading)[0])
    phrases = {"".join(words[i:j]) for i, j in combinations(range(len(words) + 1), 2)}
    matches = [
        (len(key), lesson, key == "".join(words))
        for lesson, title in titles.items()
        for full in (letters(lesson), letters(title))
        for key in (full, full.lstrip("0123456789"))
        if key in phrases
    ]
    return max(matches, default=(0, "", False))[1:]


def _named_column(book: Gradebook, wanted: str) -> int:
    """By its whole heading, its title or its id."""
    found = []
    for index in book.columns:
        heading = book.table.header[index]
        if letters(wanted) in map(letters, (heading, *_title_and_id(heading))):
            found.append(index)
    if len(found) != 1:
        count = "Several columns are" if found else "No assignment column is"
        raise UserError(f"{count} called {wanted!r}. {_say_column(book, found or book.columns)}")
    return found[0]


def _worksheet_lesson(book: Gradebook, receipts: Sequence[Receipt], lessons: list[str]) -> str:
    """A worksheet names no assignment, but its participant numbers belong to just one."""
    aliases = {alias for student in book.students.values() for alias in student.aliases}
    hits = {
        receipt.lesson
        for receipt in receipts
        for alias in aliases.intersection(receipt.student.aliases)
        if alias.endswith(moodle_alias("", receipt.account))
    }
    candidates = sorted(hits) or lessons
    if len(candidates) > 1:
        raise UserError(f"Which lesson is {book.table.path} for? {_say_lesson(candidates)}")
    return candidates[0]


def _title_and_id(heading: str) -> tuple[str, str]:
    return folded(heading).rpartition("(")[::2]


def _say_lesson(lessons: Sequence[str]) -> str:
    return f"Choose with --lesson: {', '.join(lessons)}."


def _say_column(book: Gradebook, columns: Sequence[int]) -> str:
    if not columns:
        return "Create the assignment in Canvas, then export its gradebook again."
    headings = ", ".join(repr(book.table.header[index]) for index in columns)
    return f"Choose with --column (and --lesson): {headings}."
