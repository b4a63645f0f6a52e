"""What `coursekit` holds for some lessons: the common part, and each lesson's own files."""

import re
from collections.abc import Iterable

from autograde.course import built_in_course
from autograde.files import files_in
from autograde.lesson import CASES, Lesson
from autograde.paths import COURSEKIT

COPIED = "# Copied by `autograde build` from {}: edit that.\n"


def kit_files(lessons: Iterable[Lesson]) -> dict[str, bytes]:
    """By path in the kit. One lesson's figures may draw on those of a built-in lesson."""
    built_in = built_in_course().lessons.values()
    theirs = tuple(place for lesson in built_in for place in places_of(lesson))
    names = (path.relative_to(COURSEKIT).as_posix() for path in files_in(COURSEKIT))
    files = {name: (COURSEKIT / name).read_bytes() for name in names if not name.startswith(theirs)}
    unused = {lesson.topic: lesson for lesson in built_in}
    for lesson in lessons:
        files |= lesson_files(lesson)
        unused.pop(lesson.topic, None)
    while wanted := unused.keys() & figures_imported(files):
        for topic in wanted:
            files |= figure_files(unused.pop(topic))
    return files


def places_of(lesson: Lesson) -> tuple[str, ...]:
    """How the paths of a lesson's own files in the kit begin."""
    topic, name = lesson.topic, lesson.name
    return f"cases/{name}.json", f"figures/{topic}.py", f"figures/{topic}/", f"data/{name}/"


def lesson_files(lesson: Lesson) -> dict[str, bytes]:
    cases = {f"cases/{lesson.name}.json": (lesson.bundle / CASES).read_bytes()}
    return cases | figure_files(lesson) | data_files(lesson)


def figure_files(lesson: Lesson) -> dict[str, bytes]:
    files = {}
    for path in [*lesson.folder.glob("figures.py"), *files_in(lesson.folder / "figures")]:
        rest = path.relative_to(lesson.folder).as_posix().removeprefix("figures")
        notice = COPIED.format(f"{lesson.name}/figures{rest}") * (path.suffix == ".py")
        files[f"figures/{lesson.topic}{rest}"] = notice.encode() + path.read_bytes()
    return files


def data_files(lesson: Lesson) -> dict[str, bytes]:
    folder = lesson.folder / "data"
    return {
        f"data/{lesson.name}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for path in files_in(folder)
    }


def figures_imported(files: dict[str, bytes]) -> set[str]:
    code = b"\n".join(data for name, data in files.items() if name.endswith(".py"))
    pattern = rb"(?m)^\s*(?:from|import) coursekit\.figures(?:\.| import )(\w+)"
    return {topic.decode() for topic in re.findall(pattern, code)}
