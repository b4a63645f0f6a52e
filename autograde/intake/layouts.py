"""Tell from its file names which platform a download is from, and whose each file is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import takewhile

import yaml

from autograde.errors import UserError
from autograde.intake.archive import File, Refused
from autograde.intake.claims import Claim, Layout, Owner, head_of, is_work, parse_time
from autograde.intake.names import moodle_alias, tidied

# A look-ahead, so that every place where the ids could stand is found.
CANVAS = re.compile(
    r"(?=(?:(?:^|(?<=^LATE)_)anon_(?P<anon>[A-Za-z0-9]+)|_(?P<user>[1-9]\d*))_"
    r"(?:(?P<attachment>[1-9]\d{0,19})_(?P<file>.+)|(?P<entry>(?:text|link)(?:-[\w-]+)?\.html)$))"
)
MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(
    r"(?P<head>[^_]*_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<day>[^-]*\d{4}),? "
    r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?P<half>\s?[AP]M)?(?: - (?P<file>.+))?"
)


def lms_layout(files: Sequence[File]) -> Layout | None:
    """The platform that accounts for at least half of the work, if any does."""
    work = {file for file in files if is_work(file.name)} or set(files)
    readers: list[Callable[[Sequence[File]], Layout]]
    readers = [_gradescope, _moodle, _blackboard, _brightspace, _canvas]
    for reader in readers:
        layout = reader(files)
        if layout.claims and 2 * len(work & {claim.file for claim in layout.claims}) >= len(work):
            return layout
    return None


def _canvas(files: Sequence[File]) -> Layout:
    readings = {file: ways for file in files if (ways := list(CANVAS.finditer(file.name)))}
    usual = Counter(_id_lengths(ways[0]) for ways in readings.values() if len(ways) == 1)
    claims = []
    owners_in = defaultdict(set)
    for file, candidates in readings.items():
        # A name may end in numbers and a file's name begin with them. The ids are the pair that
        # looks like the classmates' ids, or else the first pair that is long enough.
        found = max(candidates, key=lambda m: (usual[_id_lengths(m)], min(*_id_lengths(m), 3)))
        before, user = f"_{file.name[: found.start()]}", found["anon"] or found["user"]
        name = tidied(before.removesuffix("_LATE")[1:]) if found["user"] else ""
        name = "" if name in ("anon", "LATE_anon") else name
        owner = Owner(user, f"{name[:24] or 'anon'}_{user}", name, aliases=(user,))
        late = before.endswith("_LATE") or file.name.startswith("LATE_anon_")
        attempt = int(found["attachment"] or 0)
        claims.append(Claim(file, owner, found["file"] or found["entry"], None, late, attempt))
        owners_in[file.parts[:-1]].add(owner)
    # People name files like `kim_2025_10_final.ipynb` too. Then one "user id" has several names,
    # or a whole class has a single one, or each has a folder to itself.
    groups = owners_in.values()
    clash = any(len({owner.account for owner in group}) < len(group) for group in groups)
    lonely = all(len(group) == 1 for group in groups) and (len(groups) > 1 or len(claims) > 3)
    return Layout("canvas", () if clash or lonely else claims)


def _id_lengths(found: re.Match[str]) -> tuple[int, int]:
    return len(found["user"] or ""), len(found["attachment"] or "")


def _moodle(files: Sequence[File]) -> Layout:
    claims = []
    for file in files:
        if found := _first_match(MOODLE, file):
            name, number = tidied(found["name"]), found["number"]
            owner = Owner(number, "_".join(name.split()), name, "", (moodle_alias(name, number),))
            claims.append(Claim(file, owner, _own_name(found, file)))
    return Layout("moodle", claims)


def _brightspace(files: Sequence[File]) -> Layout:
    claims = []
    for file in files:
        if found := _first_match(BRIGHTSPACE, file):
            name, user = tidied(found["name"]), found["user"]
            account = "_".join([*name.split(), user])
            time = parse_time(
                f"{found['day']} {found['hour']}:{found['minute']}{found['half'] or ''}"
            )
            owner = Owner(account, account, name, aliases=(user,))
            claims.append(Claim(file, owner, _own_name(found, file), time))
    return Layout("brightspace", claims, [file for file in files if file.name == "index.html"])


def _blackboard(files: Sequence[File]) -> Layout:
    matches = [(file, found) for file in files if (found := BLACKBOARD.fullmatch(file.name))]
    # Both title and user may hold "_". The receipt tells them apart; so does the common title.
    columns = zip(*(found["head"].split("_")[:-1] for _, found in matches))
    title_words = len(list(takewhile(lambda words: len(set(words)) == 1, columns))) or 1
    receipts = {found["head"]: file for file, found in matches if not found["file"]}
    worked = {found["head"] for _, found in matches if found["file"]}
    claims, records = [], []
    for file, found in matches:
        head = found["head"]
        if not found["file"] and head in worked:
            records.append(file)
            continue
        user, name = head.split("_", title_words)[-1], ""
        named = re.match(r"[^:\n]+: *(.*) \((.+)\)\s*\n", head_of(receipts.get(head)))
        if named and head.endswith(f"_{named[2]}"):
            name, user = named.groups()
        time = parse_time("{}-{}-{} {}:{}:{}".format(*found["time"].split("-")))
        owner = Owner(tidied(user), user, tidied(name), aliases=(user,))
        claims.append(Claim(file, owner, found["file"] or file.name, time))
    return Layout("blackboard", claims, records)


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
        return Layout("gradescope", ())
    claims = []
    try:
        # The base loader leaves the student id 00123 as text.
        submissions = yaml.load(index.read(), yaml.CBaseLoader)
        for file in inside:
            submission = submissions.get(file.parts[depth], {})
            time = parse_time(submission.get(":created_at", ""))
            for person in submission.get(":submitters", ()):
                name, sid, email = (person.get(key, "") for key in (":name", ":sid", ":email"))
                # Students type their own sid, so two may share one; an address is theirs alone.
                account = email or sid or f"{name}_{file.parts[depth]}"
                owner = Owner(account, sid or account, tidied(name), email, (sid,) * bool(sid))
                claims.append(Claim(file, owner, file.name, time))
    except (Refused, yaml.YAMLError, AttributeError, TypeError):
        raise UserError(f"{index.path} is damaged: download it from Gradescope again.") from None
    return Layout("gradescope", claims, [index])


def _first_match(pattern: re.Pattern[str], file: File) -> re.Match[str] | None:
    """The outermost match, so that nobody can pose as another by how they name a file."""
    return next(filter(None, map(pattern.fullmatch, file.parts)), None)


def _own_name(found: re.Match[str], file: File) -> str:
    return found["file"] if found["file"] and found.string == file.name else file.name
