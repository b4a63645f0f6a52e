"""What a download says about its files: whose they are, and when they came."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from dateutil import parser, tz

from autograde.intake.archive import File, Refused, is_zip
from autograde.intake.records import Platform


@dataclass(frozen=True)
class Owner:
    """A student as one download knows them."""

    account: str
    wanted_id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Claim:
    """A file that a student handed in."""

    file: File
    owner: Owner
    filename: str
    submitted_at: datetime | None = None
    late: bool = False
    attempt: int = 0
    loose: bool = False  # `notes.txt` beside the notebooks is not the work of a student "notes"


@dataclass(frozen=True)
class Layout:
    platform: Platform
    claims: Sequence[Claim]
    records: Sequence[File] = ()  # the platform's own receipts and indexes


def is_work(name: str) -> bool:
    """Whether a file is named as a notebook, or as a zip that may hold one."""
    return name.lower().endswith(".ipynb") or is_zip(name)


def head_of(file: File | None) -> str:
    """The start of a receipt or a time stamp; empty if it is missing or cannot be read."""
    try:
        return file.read()[:1000].decode("utf-8-sig", errors="replace") if file else ""
    except Refused:
        return ""


def parse_time(text: str) -> datetime | None:
    """A time, perhaps ending in a zone's name as nbgrader writes it. None if it is no time."""
    clock, _, last = text.strip().rpartition(" ")
    zone = tz.gettz(last) if re.fullmatch(r"[A-Z]\w+(/[\w+-]+)+|[A-Z]{2,4}T", last) else None
    try:
        time = parser.parse(clock).replace(tzinfo=zone) if zone else parser.parse(text)
        return time if 2000 <= time.year < 3000 and time.timestamp() else None
    except (ValueError, OverflowError):
        return None
