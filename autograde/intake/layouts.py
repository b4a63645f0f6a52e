"""Tell from its file names which platform a download is from, and whose each file is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import takewhile
from typing import Any

from autograde.errors import UserError
from autograde.intake.archive import File, Refused, head_of, is_work
from autograde.intake.names import letters, moodle_alias, tidied
from autograde.intake.records import Platform, Receipt, Student
from autograde.intake.times import parse_time, parse_written_time

# For each file, a receipt for each who handed it in. The platform's own records have none.
Layout = dict[File, list[Receipt]]

# A look-ahead, so that every place where the ids could stand is found.
CANVAS = re.compile(
    r"(?=(?:(?:^|(?<=^LATE)_)anon_(?P<anon>[A-Za-z0-9]+)|_(?P<user>[1-9]\d*))_"
    r"(?:(?P<attachment>[1-9]\d{0,19})_(?P<file>.+)|(?P<entry>(?:text|link)(?:-[\w-]+)?\.html)$))"
)
# The team of those who are in no group has no number.
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
# The word before the time is "attempt", in the instructor's language.
BLACKBOARD = re.compile(
    r"(?P<head>[^_]*_.+?)_[^_\d]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<time>(?:(?! - ).)*\d{4}.*?)(?: - (?P<file>.+))?"
)
BLIND_NAMES = (
    *("participant", "participante", "partecipante", "teilnehmerin", "deelnemer", "uczestnik"),
    *("deltagare", "deltager", "deltaker", "участник", "참여자", "참가자", "参加者", "参与者"),
)


def lms_layout(files: Sequence[File]) -> Layout | None:
    """That of the platform that accounts for at least half of the work, if any does."""
    work = {file for file in files if is_work(file.name)} or set(files)
    readers: list[Callable[[Sequence[File]], Layout]]
    readers = [_gradescope, _moodle, _blackboard, _brightspace, _canvas]
    for reader in readers:
        layout = reader(files)
        claimed = {file for file, receipts in layout.items() if receipts}
        if claimed and 2 * len(work & claimed) >= len(work):
            return layout
    return None


def new_receipt(
    file: File, platform: Platform, account: str, student: Student, name: str = "", **more: Any
) -> Receipt:
    """A receipt with all that a file's name and place tell. `name` is the student's own for it."""
    return Receipt(student, "", platform, account, file.path, name or file.name, **more)


def _canvas(files: Sequence[File]) -> Layout:
    readings = {file: ways for file in files if (ways := list(CANVAS.finditer(file.name)))}
    usual = Counter(_id_lengths(ways[0]) for ways in readings.values() if len(ways) == 1)
    layout = {}
    students_in = defaultdict(set)
    for file, candidates in readings.items():
        # A name may end in numbers and a file's name begin with them. The ids are the pair that
        # looks like the classmates' ids, or else the first pair that is long enough.
        found = max(candidates, key=lambda m: (usual[_id_lengths(m)], min(*_id_lengths(m), 3)))
        before, user = f"_{file.name[: found.start()]}", found["anon"] or found["user"]
        name = tidied(before.removesuffix("_LATE")[1:]) if found["user"] else "anon"
        anonymous = name in ("anon", "LATE_anon")
        name = "" if anonymous else name
        student = Student(f"{name[:24] or 'anon'}_{user}", name, aliases=(user,))
        said = {
            "late": before.endswith("_LATE") or file.name.startswith("LATE_anon_"),
            "attempt": int(found["attachment"] or 0),
            "anonymous": anonymous,
        }
        layout[file] = [
            new_receipt(file, "canvas", user, student, found["file"] or found["entry"], **said)
        ]
        students_in[file.parts[:-1]].add(student)
    # People name files like `kim_2025_10_final.ipynb` too. Then one "user id" has several names,
    # or a whole class has a single one, or each has a folder to itself.
    groups = students_in.values()
    clash = any(len({student.aliases for student in group}) < len(group) for group in groups)
    is_a_class = len(groups) > 1 or sum(is_work(file.name) for file in layout) > 3
    lonely = is_a_class and all(len(group) == 1 for group in groups)
    return {} if clash or lonely else layout


def _id_lengths(found: re.Match[str]) -> tuple[int, int]:
    return len(found["user"] or ""), len(found["attachment"] or "")


def _moodle(files: Sequence[File]) -> Layout:
    layout = {}
    for file in files:
        if found := _first_match(MOODLE, file):
            name, number = tidied(found["name"]), found["number"] or ""
            student = Student("_".join(name.split()), name, "", (moodle_alias(name, number),))
            layout[file] = [new_receipt(file, "moodle", number, student, _own_name(found, file))]
    students = {receipt.student for [receipt] in layout.values()}
    names = {student.name for student in students}
    # Under blind marking everyone is called "Participant", in some language.
    if len(names) == 1 and (len(students) > 2 or letters(min(names)) in BLIND_NAMES):
        return {file: [replace(receipt, anonymous=True)] for file, [receipt] in layout.items()}
    return layout


def _brightspace(files: Sequence[File]) -> Layout:
    layout: Layout = {file: [] for file in files if file.name == "index.html"}
    for file in files:
        if found := _first_match(BRIGHTSPACE, file):
            name, user = tidied(found["name"]), found["user"]
            student = Student("_".join([*name.split(), user]), name, aliases=(user,))
            time = parse_written_time(found["time"])
            own_name = _own_name(found, file)
            layout[file] = [
                new_receipt(file, "brightspace", user, student, own_name, submitted_at=time)
            ]
    return layout


def _blackboard(files: Sequence[File]) -> Layout:
    matches = [(file, found) for file in files if (found := BLACKBOARD.fullmatch(file.name))]
    # Both title and user may hold "_". The receipt tells them apart; so does the common title.
    columns = zip(*(found["head"].split("_")[:-1] for _, found in matches))
    title_words = len(list(takewhile(lambda words: len(set(words)) == 1, columns))) or 1
    notes = {found["head"]: head_of(file) for file, found in matches if not found["file"]}
    worked = {found["head"] for _, found in matches if found["file"]}
    layout: Layout = {}
    for file, found in matches:
        head = found["head"]
        user, name = head.split("_", title_words)[-1], ""
        named = re.match(r"[^:\n]+: *(.*) \((.+)\)\s*\n", notes.get(head, ""))
        if named and head.endswith(f"_{named[2]}"):
            name, user = named.groups()
        student = Student(user, tidied(name), aliases=(user,))
        time = _blackboard_time(found["time"])
        receipt = new_receipt(
            file, "blackboard", tidied(user), student, found["file"], submitted_at=time
        )
        layout[file] = [receipt] if found["file"] or head not in worked else []
    return layout


def _blackboard_time(text: str) -> datetime | None:
    return parse_time("{}-{}-{} {}:{}:{}".format(*text.split("-")))


def _gradescope(files: Sequence[File]) -> Layout:
    indexes = [file for file in files if file.name == "submission_metadata.yml"]
    index = min(indexes, key=lambda file: len(file.parts), default=None)
    depth = len(index.parts) - 1 if index else 0
    inside = [
        file
        for file in files
        if len(file.parts) > depth + 1 and re.fullmatch(r"submission_\d+", file.parts[depth])
    ]
    if not index or not inside:
        return {}
    import yaml

    layout: Layout = {index: []}
    try:
        # The base loader leaves the student id 00123 as text.
        submissions = yaml.load(index.read(), yaml.CBaseLoader)
        for file in inside:
            folder = file.parts[depth]
            people = submissions.get(folder, {}).get(":submitters", ())
            for person in people:
                name, sid, email = (person.get(key, "") for key in (":name", ":sid", ":email"))
                # Students type their own sid, so two may share one; an address is theirs alone.
                account = email or sid or f"{name}_{folder}"
                student = Student(sid or account, tidied(name), email, (sid,) if sid else ())
                time = parse_time(submissions[folder].get(":created_at", ""))
                team = folder if len(people) > 1 else ""
                receipt = new_receipt(
                    file, "gradescope", account, student, submitted_at=time, team=team
                )
                layout.setdefault(file, []).append(receipt)
    except (Refused, yaml.YAMLError, AttributeError, TypeError):
        raise UserError(f"{index.path} is damaged: download it from Gradescope again.") from None
    return layout


def _first_match(pattern: re.Pattern[str], file: File) -> re.Match[str] | None:
    """The outermost match, so that nobody can pose as another by how they name a file."""
    return next(filter(None, map(pattern.fullmatch, file.parts)), None)


def _own_name(found: re.Match[str], file: File) -> str:
    return found["file"] if found["file"] and found.string == file.name else file.name
