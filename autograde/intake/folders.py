"""Whose each file is, in a folder that no platform has named."""

import re
from collections.abc import Sequence

from autograde.intake.archive import File
from autograde.intake.claims import Claim, Layout, Owner, head_of, is_work, parse_time
from autograde.intake.names import composed


def folder_layout(files: Sequence[File], lessons: list[str]) -> Layout:
    """`<student>.ipynb`, `<student>/<anything>`, or nbgrader's `submitted/<student>/<lesson>/`."""
    root = _class_folder(files, lessons)
    stamps = {file.parts[:-1]: file for file in files if file.name == "timestamp.txt"}
    named = []
    for file in files:
        if file.parts[: len(root)] == root and file.name != "timestamp.txt":
            parts = file.parts[len(root) :]
            if len(parts) > 1 and parts[0] in lessons:  # a term, kept in a folder a lesson
                parts = parts[1:]
            stem = re.sub(r"(?i)(\.ipynb)?(\.\w+)?$", "", file.name, count=1)
            named.append((file, parts[0] if len(parts) > 1 else stem, len(parts) == 1))
    spelled = {name for _, name, _ in named}
    claims = []
    for file, name, alone in named:
        # Side by side, a composed and a decomposed name are two people.
        account = name if composed(name) in spelled else composed(name)
        time = parse_time(head_of(stamps.get(file.parts[:-1])))
        loose = alone and not is_work(file.name)
        claims.append(Claim(file, Owner(account, account), file.name, time, loose=loose))
    return Layout("folder", claims, list(stamps.values()))


def _class_folder(files: Sequence[File], lessons: list[str]) -> tuple[str, ...]:
    """The folder whose children are students, below any wrappers."""
    root: tuple[str, ...] = ()
    paths = [file.parts for file in files if len(file.parts) > 1 or is_work(file.name)]
    while paths:
        tops = {path[0] for path in paths}
        top = "submitted" if "submitted" in tops else min(tops)
        below = [path[1:] for path in paths if path[0] == top]
        if top not in ("submitted", "submissions") and top not in lessons:
            work = [path for path in below if path and is_work(path[-1])]
            names = {path[0].removeprefix("Copy of ") for path in work}
            one_file = len(work) == 1 and len(work[0]) == 1
            if one_file or all(name.startswith(tuple(lessons)) for name in names):
                break  # one student's own folder
        if len(tops) > 1 and top != "submitted":
            break
        root = (*root, top)
        paths = [path for path in below if len(path) > 1 or (path and is_work(path[0]))]
    return root
