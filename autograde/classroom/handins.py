"""The work in submitted/: each student's latest file for each lesson, with its receipt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from pathlib import Path, PurePosixPath

from autograde.classroom.directory import ClassDirectory
from autograde.files import digest, write, write_json
from autograde.intake.download import Unused, Upload
from autograde.intake.records import Receipt

RECEIPT_FILE = ".receipt.json"
Key = tuple[str, str]  # a student's id and a lesson


@dataclass(frozen=True)
class HandIn:
    """`digest` is of the file as it came: the instructor may have mended it since."""

    receipt: Receipt
    digest: str
    problem: str = ""
    notes: tuple[str, ...] = ()
    instead_of: str = ""  # the name of a later, unreadable upload that the instructor set aside

    @property
    def timestamp(self) -> str | None:
        """The time as nbgrader stores it: in UTC, if the zone is known."""
        time = self.receipt.submitted_at
        if time and time.tzinfo:
            time = time.astimezone(UTC)
        return time.strftime("%Y-%m-%d %H:%M:%S.%f") if time else None


def key_of(receipt: Receipt) -> Key:
    return receipt.student.id, receipt.lesson


def submitted(directory: ClassDirectory, key: Key) -> Path:
    return directory.notebook("submitted", key[1], key[0])


def read_handins(directory: ClassDirectory) -> tuple[dict[Key, HandIn], bool]:
    """The hand-ins, and whether other work lies there too, as `nbgrader collect` leaves it."""
    handins, strays, lessons = {}, False, directory.course.lessons
    for folder in directory.root.glob("submitted/*/*/"):
        key = folder.parent.name, folder.name
        stored = directory.load((folder / RECEIPT_FILE).absolute(), None)
        receipt = stored and Receipt.from_json(stored["receipt"])
        if receipt and key_of(receipt) == key and submitted(directory, key).exists():
            if receipt.lesson in lessons:
                handins[key] = HandIn(**stored | {"receipt": receipt, "notes": (*stored["notes"],)})
        elif folder.name in lessons and any(folder.glob("*.ipynb")):
            strays = True
    return handins, strays


def receive(
    directory: ClassDirectory,
    uploads: Sequence[Upload],
    handins: dict[Key, HandIn],
    singled_out: bool = False,
) -> list[Unused]:
    """Store the uploads and add them to `handins`. Returns those that must not replace one.

    A notebook that the instructor `singled_out` is accepted in place of a later unreadable one.
    """
    overtaken = []
    brought = {key_of(upload.receipt) for upload in uploads}
    for upload in uploads:
        data, receipt, key = upload.read(), upload.receipt, key_of(upload.receipt)
        new, held = HandIn(receipt, digest(data), upload.problem, upload.notes), handins.get(key)
        if held and _came_with_another_lesson(receipt, held.receipt):
            reason = f"it came with {receipt.asked_for}, and the class holds this lesson already"
            is_spare = new.digest == held.digest and (key[0], receipt.asked_for) in brought
            overtaken.append(Unused(receipt.path, reason, is_spare))
            continue
        if held and singled_out and held.problem and receipt.is_older_than(held.receipt):
            new = replace(new, instead_of=PurePosixPath(held.receipt.path).name)
        elif held and _is_overtaken(directory, new, held):
            reason = "the class already holds later work of this student"
            overtaken.append(Unused(receipt.path, reason))
            continue
        if held and _is_by_hand(receipt) and held.receipt.platform != "folder":
            # A file sent by mail stands in for the upload: as late as that, and returned like it.
            note = f"{receipt.filename} was graded in place of the upload."
            notes = held.notes if new.digest == held.digest else (*new.notes, note)
            new = replace(new, receipt=held.receipt, notes=notes)
        if held and new.digest == held.digest:
            new = replace(new, instead_of=held.instead_of)
        else:
            _store_file(directory, key, data)
        if new != held:
            _store_receipt(submitted(directory, key).parent, new)
        handins[key] = new
    return overtaken


def _is_by_hand(receipt: Receipt) -> bool:
    return receipt.platform == "folder" and not receipt.submitted_at


def _came_with_another_lesson(new: Receipt, held: Receipt) -> bool:
    """An upload to one assignment must not replace, or make late, what was handed in to another."""
    return new.asked_for not in ("", new.lesson, held.asked_for)


def _is_overtaken(directory: ClassDirectory, new: HandIn, held: HandIn) -> bool:
    if new.receipt.asked_for and _came_with_another_lesson(held.receipt, new.receipt):
        return False
    if new.receipt.is_older_than(held.receipt):
        return True
    if new.problem and PurePosixPath(new.receipt.path).name == held.instead_of:
        return True
    if _is_by_hand(new.receipt) or held.receipt.is_older_than(new.receipt):
        return False
    # Moodle gives no times, but a file that was once replaced can only be from an old download.
    was_replaced = _replaced(directory, key_of(new.receipt), new.digest).exists()
    return was_replaced and new.digest != held.digest


def _replaced(directory: ClassDirectory, key: Key, file_digest: str) -> Path:
    return directory.root / "replaced" / key[0] / f"{key[1]}-{file_digest}.ipynb"


def _store_file(directory: ClassDirectory, key: Key, data: bytes) -> None:
    path = submitted(directory, key)
    if path.exists() and (earlier := path.read_bytes()) != data:
        write(_replaced(directory, key, digest(earlier)), earlier)
    write(path, data)


def _store_receipt(folder: Path, handin: HandIn) -> None:
    time, stamp = handin.receipt.submitted_at, folder / "timestamp.txt"
    if not time:
        stamp.unlink(missing_ok=True)
    elif (folder / RECEIPT_FILE).exists() or not stamp.exists():  # or it is nbgrader's own
        write(stamp, f"{handin.timestamp}{' UTC' if time.tzinfo else ''}")
    write_json(folder / RECEIPT_FILE, vars(handin) | {"receipt": handin.receipt.to_json()})
