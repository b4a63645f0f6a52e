"""Small notebooks, downloads and receipts. Every student here is artificial."""

import io
import json
import zipfile

from autograde.course import built_in_course
from autograde.intake import download
from autograde.intake.names import moodle_alias
from autograde.intake.records import Receipt, Student

START, KMEANS = "00_getting_started", "01_kmeans"
FUNCTIONS = {START: "squared_distances", KMEANS: "assign_clusters"}


def notebook(lesson=KMEANS, body="return 0"):
    source = f"def {FUNCTIONS.get(lesson, 'unrelated')}(a, b):\n    {body}"
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}).encode()


GOOD = notebook()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def as_zip(folder, files):
    path = folder / "download.zip"
    path.write_bytes(zipped(files))
    return path


def as_folder(folder, files):
    for name, content in files.items():
        path = folder / "download" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return folder / "download"


def take_in(path, **options):
    return download.take_in(path, built_in_course(), **options)


def taken(path, **options):
    """The uploads by student, for a download of one lesson; their bytes; and the unused files."""
    with take_in(path, **options) as intake:
        uploads = {upload.receipt.student.id: upload for upload in intake.uploads}
        assert len(uploads) == len(intake.uploads)
        data = {student: upload.read() for student, upload in uploads.items()}
        return uploads, data, {file.path: file for file in intake.unused}


def receipts(path, **options):
    with take_in(path, **options) as intake:
        return [upload.receipt for upload in intake.uploads]


def receipt(id="alpha", platform="folder", account=None, name="", lesson=KMEANS, **more):
    aliases = {"canvas": (account,), "moodle": (moodle_alias(name, account),)}.get(platform, ())
    student = Student(id, name, aliases=aliases)
    return Receipt(student, lesson, platform, account or id, "path", "file.ipynb", **more)
