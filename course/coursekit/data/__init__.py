"""The course's data sets. All load offline, and NOTICE.md gives their sources and terms.

Every call returns new arrays, so changing one in a notebook affects no other cell's copy.
"""

from pathlib import Path

from coursekit.data.images import Photo, digits, photo
from coursekit.data.measurements import (
    body_sizes,
    countries,
    five_blobs,
    page_blocks,
    penguins,
    shuttle,
)
from coursekit.data.ratings import Ratings, movielens
from coursekit.data.table import Table

__all__ = [
    "Photo",
    "Ratings",
    "Table",
    "body_sizes",
    "countries",
    "digits",
    "five_blobs",
    "movielens",
    "page_blocks",
    "path",
    "penguins",
    "photo",
    "shuttle",
]


def path(lesson: str, name: str) -> Path:
    """A file from a lesson's own data folder, as in `path("01_regression", "houses.csv")`."""
    return Path(__file__).parent / lesson / name
