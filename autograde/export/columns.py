"""Decide which lesson goes into which column of a gradebook.

A guess never costs a grade: a column that holds any but our own is filled only once it is named.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations

from autograde.errors import UserError
from autograde.export.history import History, entry
from autograde.export.matching import by_participant, in_worksheet
from autograde.gradebook.rows import GradeRow
from autograde.intake.gradebooks import Gradebook, points_in, title_and_id
from autograde.intake.names import letters, words

NOT_COUNTED = ("EX", "EXCUSED", "N/A")
_EXAMS = frozenset({"exam", "midterm", "final", "quiz", "test"})  # often named after a topic too


def canvas_columns(
    book: Gradebook,
    lessons: Sequence[str],
    titles: Mapping[str, str],
    history: History,
    column: str | None,
) -> dict[str, int | str]:
    """For each graded lesson its column, or why it has none. `titles` has the whole course's, so
    that an ungraded lesson's column is not taken for a graded one's."""
    header = book.table.header
    named = {
        i: history.lessons[key] for i in book.columns if (key := book.key(i)) in history.lessons
    }
    fits = {i: _best_lesson(header[i], titles) for i in book.columns if i not in named}
    if column:
        index = _named_column(book, column)
        lesson = lessons[0] if len(lessons) == 1 else named.get(index) or fits[index][0]
        if lesson not in lessons:
            raise UserError(f"Which lesson goes in {header[index]!r}? {_say_lesson(lessons)}")
        for earlier in (i for i in named if named[i] == lesson):
            del history.lessons[book.key(earlier)]
        history.lessons[book.key(index)] = lesson
        return {lesson: index}
    if len(lessons) == len(book.columns) == len(fits) == 1 and not fits[book.columns[0]][0]:
        fits[book.columns[0]] = lessons[0], False
    chosen = {lesson: index for index, lesson in named.items()}
    return {
        lesson: chosen[lesson] if lesson in chosen else _guess(book, lesson, fits, history)
        for lesson in lessons
    }


def worksheet_lesson(
    book: Gradebook, grades: Mapping[str, Sequence[GradeRow]], history: History, is_named: bool
) -> str:
    """A worksheet names no assignment. Its participant numbers belong to just one; teams do not."""
    key = book.key(book.columns[0])
    if is_named:
        [history.lessons[key]] = grades
    if history.lessons.get(key) in grades:
        return history.lessons[key]
    found = {lesson: in_worksheet(book, work) for lesson, work in grades.items()}
    certain = [
        name for name in grades if found[name] and found[name] == by_participant(book, grades[name])
    ]
    lessons = certain or [name for name in grades if found[name]] or list(grades)
    if len(lessons) > 1:
        raise UserError(f"Which lesson is {book.table.path} for? {_say_lesson(lessons)}")
    [lesson], doubt = lessons, ""
    other_sheets = [at for at in history.grades if at.startswith("moodle") and at != key]
    if _holds_other_grades(book, book.columns[0], lesson, history):
        doubt = "holds grades already"
    elif any(lesson in history.lessons_in(at) for at in other_sheets):
        doubt = f"is not the worksheet that {lesson} went into before"
    if doubt and not certain:
        raise UserError(
            f"{book.table.path} {doubt}, and may be another assignment's. "
            f"To fill it, add --lesson {lesson}."
        )
    return lesson


def _guess(
    book: Gradebook, lesson: str, fits: Mapping[int, tuple[str, bool]], history: History
) -> int | str:
    found = [index for index, (name, _) in fits.items() if name == lesson]
    found = [index for index in found if fits[index][1]] or found
    if len(found) > 1:
        return f"Several columns fit {lesson}. {_say_column(book, found, lesson)}"
    if not found:
        return f"No column is named after {lesson}. {_say_column(book, list(fits), lesson)}"
    [index], heading = found, book.table.header[found[0]]
    if _holds_other_grades(book, index, lesson, history):
        doubt = "holds grades already"
    elif not fits[index][1] and _EXAMS.intersection(words(heading)):
        doubt = "sounds like an exam"
    else:
        return index
    return f"{heading!r} may be for {lesson}, but {doubt}. {_say_column(book, list(fits), lesson)}"


def _holds_other_grades(book: Gradebook, column: int, lesson: str, history: History) -> bool:
    """Those that we exported of another lesson count, though this copy may lack them."""
    ours = set(history.grades.get(book.key(column), ()))
    return bool(history.lessons_in(book.key(column)) - {lesson}) or any(
        (points := points_in(row[column])) is None or entry(lesson, student.id, points) not in ours
        for row, student in book.students.items()
        if row[column].upper() not in ("", "-", *NOT_COUNTED)
    )


def _best_lesson(heading: str, titles: Mapping[str, str]) -> tuple[str, bool]:
    """The lesson that a column's heading names, and whether it says nothing else.

    Only whole words match, so "Group case study" holds no "pca". The longest match wins, so
    "Faster k-means" is not taken for "k-means".
    """
    words = re.findall(r"[a-z]+|[^\W_]", title_and_id(heading)[0])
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
        if words(wanted) in filter(None, map(words, (heading, *title_and_id(heading)))):
            found.append(index)
    if len(found) != 1:
        count = "Several columns are" if found else "No assignment column is"
        raise UserError(f"{count} called {wanted!r}. {_say_column(book, found or book.columns)}")
    return found[0]


def _say_lesson(lessons: Sequence[str]) -> str:
    return f"Choose with --lesson: {', '.join(lessons)}."


def _say_column(book: Gradebook, columns: Sequence[int], lesson: str = "NAME") -> str:
    if not columns:
        return "Create the assignment in Canvas, then export its gradebook again."
    headings = ", ".join(repr(book.table.header[index]) for index in columns)
    return f"Name its column once, with --lesson {lesson} --column and one of: {headings}."
