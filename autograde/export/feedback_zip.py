"""Zip feedback pages under the names by which an LMS returns them to their students."""

from collections.abc import Iterable
from pathlib import Path

from autograde.export.grades import Grade
from autograde.intake.names import letters, safe_id
from autograde.intake.records import Receipt
from autograde.zips import save_zip


def zip_feedback(output: Path, pages: Iterable[tuple[Grade, Path]]) -> int:
    """Write the pages and count them. Work that awaits a person's mark is left out."""
    ready = {
        feedback_name(grade.receipt): page.read_bytes()
        for grade, page in pages
        if grade.status == "unreadable" or not grade.objection
    }
    save_zip(output, ready, replaces=lambda names: all("feedback-" in name for name in names))
    return len(ready)


def feedback_name(receipt: Receipt) -> str:
    student, page = receipt.student, f"feedback-{receipt.lesson}.html"
    if receipt.platform == "canvas":
        # Canvas takes the first two numbers between underscores as the user and the attachment.
        name = letters(student.name).strip("0123456789") or ("student" if student.name else "anon")
        return f"{name}_{receipt.account}_{receipt.attempt}_{page}"
    if receipt.platform == "moodle":
        # Moodle splits at underscores too. Every version reads this flat form.
        name = safe_id(student.name).replace("_", " ")
        return f"{name}_{receipt.account}_assignsubmission_file_{page}"
    if receipt.platform == "brightspace":
        folder = next(
            part for part in receipt.path.split("/") if " - " in part and part[0].isdigit()
        )
        return f"{' - '.join(folder.split(' - ')[:3])} - {page}"
    return f"{student.id}/{page}"
