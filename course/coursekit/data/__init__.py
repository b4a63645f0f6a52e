"""The course's data sets. All load offline; NOTICE.md gives their sources and terms."""

import csv
from pathlib import Path

import numpy as np

from coursekit.data.table import Table

__all__ = ["Table", "five_blobs", "penguins"]


def _table(file: str, captions: dict[str, str], label_names: tuple[str, ...]) -> Table:
    with (Path(__file__).parent / file).open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines))
    X = np.array([[float(row[name]) for name in captions] for row in rows])
    labels = np.array([label_names.index(row["label"]) for row in rows])
    return Table(X, tuple(captions), tuple(captions.values()), labels, label_names)


def five_blobs() -> Table:
    """2,000 simulated points in five round blobs."""
    return _table("five_blobs.csv", {"x1": "$x_1$", "x2": "$x_2$"}, tuple("01234"))


def penguins() -> Table:
    """342 penguins, labelled by species."""
    captions = {
        "bill_length": "Bill length (mm)",
        "bill_depth": "Bill depth (mm)",
        "flipper_length": "Flipper length (mm)",
        "body_mass": "Body mass (g)",
    }
    return _table("penguins.csv", captions, ("Adelie", "Chinstrap", "Gentoo"))
