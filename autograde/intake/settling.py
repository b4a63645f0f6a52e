"""Whose work counts: one pure function of the downloads, so undoing one is leaving it out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograde.intake.identity import identify
from autograde.intake.names import letters
from autograde.intake.records import Download, Key, Receipt, Sender, Student, Unused
from autograde.intake.teams import Teams, superseded, teams_by_lesson

OVERTAKEN = "the class already holds later work of this student"
OUTDATED = "no named student has this upload: they uploaded again, and need marking anew"


@dataclass(frozen=True)
class Settled:
    handins: dict[Key, Receipt]
    students: dict[str, Student]  # all who have handed in, by id
    roster: tuple[Student, ...]
    teams: dict[str, Teams]  # by lesson, as a roster names them
    superseded: dict[Key, Key]  # a member's hand-in, and the one that counts for their team
    unused: list[list[Unused]]  # of each download
    senders: dict[tuple[Sender, str], Key]  # whose each sender's work on a lesson is


def settle(downloads: Sequence[Download]) -> Settled:
    downloads = without_corrected_guesses(downloads)
    students = identify(downloads)
    uploads: dict[Key, Receipt] = {}
    named: dict[Key, Receipt] = {}
    instead: dict[Key, dict[str, Receipt]] = defaultdict(dict)  # by the digest of the upload
    senders, unused = {}, []
    for download in downloads:
        unused.append(list(download.unused))
        seen: dict[Key, Receipt] = {}
        for new in download.receipts:
            if new.sender not in students:
                if download.kind != "edits":
                    unused[-1].append(Unused(new.path, OUTDATED))
                continue
            key = senders[new.sender, new.lesson] = students[new.sender].id, new.lesson
            held = uploads.get(key)
            if not new.digest:
                uploads.pop(key, None)
                instead.pop(key, None)
            elif new.replaces:
                instead[key][new.replaces] = new
            elif held and _stands_in(new, held, download):
                note = f"{new.filename} was graded in place of the upload."
                instead[key][held.digest] = replace(new, notes=(*new.notes, note))
            elif held and _is_overtaken(new, held):
                unused[-1].append(Unused(new.path, OVERTAKEN))
            else:
                if key in seen and download.kind == "download":
                    unused[-1].append(Unused(seen[key].path, f"{new.path} is the same student's"))
                uploads[key] = seen[key] = new
            if not new.anonymous and new.platform != "folder":
                named[key] = new

    roster = next((download.roster for download in reversed(downloads) if download.roster), ())
    teams = teams_by_lesson(downloads)
    handins = {}
    for key, upload in sorted(uploads.items()):
        receipt = _with_file(upload, instead[key].get(upload.digest)) if key in instead else upload
        if upload.anonymous and key in named:  # the export goes by the named account
            receipt = replace(receipt, account=named[key].account, anonymous=False)
        members = teams[key[1]].get(letters(upload.student.name))
        team = receipt.team or (members[0].team if members else "")
        handins[key] = replace(receipt, student=students[upload.sender], team=team)
    by_id = {receipt.student.id: receipt.student for receipt in handins.values()}
    # Format 1 had partners marked one by one, and each keeps their mark.
    apart = {(r.lesson, r.upload) for d in downloads if d.kind == "upgrade" for r in d.receipts}
    shared = superseded(
        {k: r for k, r in handins.items() if (r.lesson, r.upload) not in apart}, teams
    )
    handins = {key: receipt for key, receipt in handins.items() if key not in shared}
    senders = {sent: shared.get(key, key) for sent, key in senders.items()}
    return Settled(handins, by_id, roster, teams, shared, unused, senders)


def without_corrected_guesses(downloads: Sequence[Download]) -> list[Download]:
    """Giving a download again with --lesson takes back what was guessed of it."""
    named = {download.digest: n for n, download in enumerate(downloads) if download.named_lesson}
    return [
        replace(download, receipts=(), unused=())
        if not download.named_lesson and n < named.get(download.digest, -1)
        else download
        for n, download in enumerate(downloads)
    ]


def _is_by_hand(receipt: Receipt) -> bool:
    return receipt.platform == "folder" and not receipt.submitted_at


def _stands_in(new: Receipt, held: Receipt, download: Download) -> bool:
    """Whether the instructor means it for this upload: it came by mail, or is an earlier attempt
    that they singled out because the latest is unreadable."""
    if _is_by_hand(new):
        return not _is_by_hand(held)
    return download.kind == "notebook" and bool(held.problem) and new.is_older_than(held)


def _is_overtaken(new: Receipt, held: Receipt) -> bool:
    """The LMS's order decides, and where it gives none the last given wins."""
    if held.assignment != held.lesson:  # format 1 took such work in passing
        return False
    version = new.attempt, new.submitted_at
    if any(version) and version == (held.attempt, held.submitted_at):
        return bool(new.problem) and not held.problem  # a bad copy of the same upload
    return new.is_older_than(held)


def _with_file(upload: Receipt, other: Receipt | None) -> Receipt:
    """A file in place of an upload is as late as that, and is returned like it."""
    if not other or (other.digest, other.files) == (upload.digest, upload.files):
        return upload
    if other.is_older_than(upload):
        upload = replace(other, digest=upload.digest)
    files = other.files if other.replaces else other.files or upload.files
    upload = replace(upload, replaces=upload.digest, files=files)
    return replace(upload, digest=other.digest, problem=other.problem, notes=other.notes)
