"""Write a zip that the instructor asked for."""

import io
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path

from autograde.errors import UserError
from autograde.files import write


def save_zip(path: Path, files: Mapping[str, bytes], replaces: Callable[[list[str]], bool]) -> None:
    """The same files always give the same bytes. An existing file is overwritten only if
    `replaces` approves its member names: a slip must not cost the class's download."""
    if path.suffix.lower() != ".zip":
        raise UserError(f"{path} would be a zip, so its name must end in .zip.")
    if path.is_file() and path.stat().st_size and not replaces(_member_names(path)):
        raise UserError(f"{path} exists and holds something else: choose another name.")
    write(path, zipped(files))


def zipped(files: Mapping[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in sorted(files.items()):
            member = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            member.create_system, member.external_attr = 3, 0o100644 << 16  # Unix, rw-r--r--
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _member_names(path: Path) -> list[str]:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return [path.name]
