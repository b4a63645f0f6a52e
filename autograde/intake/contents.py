"""Look inside a student's files: which are notebooks, and of which lesson."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from autograde.course import Course
from autograde.intake.archive import MAX_FILE_BYTES, MB, File, Refused, is_zip, unzip
from autograde.intake.claims import Claim, is_work
from autograde.intake.layouts import lms_layout
from autograde.submission import Cell, Notebook, Unreadable, read_notebook
from autograde.submission.recognition import is_untouched, recognise

MAX_ZIP_NESTING = 2  # a student's zip, and a zip inside that
MAX_UNZIPPED_BYTES = 200 * MB  # of what has to be read in one student's zip, nested ones included

LITTER = "it is a system file"
# A dot and a space begin no hidden file, but the Moodle folder of someone who has a single name.
_LITTER = re.compile(r"(?i)\.\S.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|.*:Zone\.Identifier")
# Browsers and Colab also save notebooks as .json, as .txt and with no extension.
_WORTH_READING = re.compile(r"(?is).*\.ipynb.*|.*\.(zip|json|txt)|[^.]*")


@dataclass(frozen=True)
class Item:
    """A handed-in file, or a member of a handed-in zip. It keeps none of the file's bytes."""

    claim: Claim
    path: str
    filename: str
    read: Callable[[], bytes]
    lesson: str | None = None  # a guess, if there is a problem
    problem: str = ""  # why it cannot be graded
    broken: bool = False  # it was meant as a notebook, but is none
    blanks: int = 0  # exercises left as they were handed out
    untouched: bool = False  # the whole notebook is as it was handed out


def is_litter(file: File) -> bool:
    """Whether an operating system or an editor made the file."""
    return any(map(_LITTER.fullmatch, file.parts))


def inspect(claim: Claim, course: Course) -> list[Item]:
    """What the claimed file holds: one item at least."""
    whole = Item(claim, claim.file.path, claim.filename, claim.file.read)
    items = []
    waiting = [(whole, claim.file, 0)]
    unzipped = 0
    while waiting:
        item, file, nesting = waiting.pop()
        try:
            if is_litter(file):
                items.append(replace(item, problem=LITTER))
            elif not _WORTH_READING.fullmatch(item.filename):
                items.append(replace(item, read=bytes, problem="it is not a notebook (.ipynb)"))
            elif not is_zip(item.filename):
                items.append(_notebook(item, file.read(), course))
            else:
                members = _student_zip(file, nesting)
                unzipped += sum(map(_cost, members))
                if unzipped > MAX_UNZIPPED_BYTES:
                    raise Refused(f"it unpacks to more than {MAX_UNZIPPED_BYTES // MB} MB")
                for index, member in enumerate(members):
                    later = partial(_read_from_zip, item.read, index)
                    inner = Item(claim, f"{item.path}/{member.path}", member.name, later)
                    waiting.append((inner, member, nesting + 1))
        except Refused as cause:
            refused = replace(item, read=bytes, problem=str(cause), broken=is_work(item.filename))
            items.append(refused)
    return items


def _notebook(item: Item, data: bytes, course: Course) -> Item:
    try:
        notebook = read_notebook(data)
    except Unreadable as cause:
        # What is left of a cut-off notebook usually still names its lesson's functions.
        remains = Notebook((Cell("code", data[: 4 * MB].decode(errors="replace")),))
        broken = is_work(item.filename)
        return replace(item, lesson=recognise(remains, course), problem=str(cause), broken=broken)
    if not (lesson := recognise(notebook, course)):
        return replace(item, problem="it is not a notebook of this course")
    blanks = data.count(b"raise NotImplementedError")
    return replace(
        item, lesson=lesson, blanks=blanks, untouched=is_untouched(notebook, course.lessons[lesson])
    )


def _student_zip(file: File, nesting: int) -> list[File]:
    if nesting == MAX_ZIP_NESTING:
        raise Refused(f"it is a zip nested more than {MAX_ZIP_NESTING} deep")
    members = unzip(file.read())
    own = [member for member in members if not is_litter(member)]
    if not own:
        raise Refused("it is an empty zip")
    layout = lms_layout(own)
    if layout and len({claim.owner for claim in layout.claims}) > 1:
        raise Refused("it is a whole class's download; grade that zip by itself")
    return members


def _cost(member: File) -> int:
    is_read = _WORTH_READING.fullmatch(member.name) and not is_litter(member)
    return member.size if is_read and member.size <= MAX_FILE_BYTES else 0


def _read_from_zip(read_zip: Callable[[], bytes], index: int) -> bytes:
    return unzip(read_zip())[index].read()
