"""The pictures that come with scikit-learn, which is slow to import and so is imported late."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from coursekit.data.table import Table


@dataclass(frozen=True, eq=False)
class Photo:
    """A colour photograph.

    image   (height, width, 3) uint8: red, green and blue, from 0 to 255
    credit  the line that its licence asks you to show with it
    """

    image: NDArray[np.uint8] = field(repr=False)
    credit: str


def photo() -> Photo:
    """A Chinese pavilion above a lake, 427 pixels high and 640 wide."""
    from sklearn.datasets import load_sample_image

    return Photo(load_sample_image("china.jpg").copy(), "Photo: danielbuechele, CC BY 2.0")


def digits() -> Table:
    """1,797 handwritten digits, labelled 0 to 9.

    A row holds 64 ink levels from 0 (blank) to 16: `X[i].reshape(8, 8)` is its picture.
    """
    from sklearn.datasets import load_digits

    X, labels = load_digits(return_X_y=True)
    pixels = list(np.ndindex(8, 8))
    return Table(
        X=np.ascontiguousarray(X),
        columns=tuple(f"pixel_{row}_{column}" for row, column in pixels),
        captions=tuple(f"Ink at row {row}, column {column} (0 to 16)" for row, column in pixels),
        labels=labels,
        label_names=tuple("0123456789"),
    )
