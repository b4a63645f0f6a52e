"""The shape that every table of examples in the course shares."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """m examples of n features, one example a row.

    X            (m, n) floats, none missing
    columns      n short names, as `select` takes them
    captions     n axis captions, with units
    labels       (m,) integers counting from 0, or None if the data has no labels
    label_names  what each label stands for; empty if the data has no labels
    row_names    m names; empty if the examples have none
    """

    X: NDArray[np.float64]
    columns: tuple[str, ...]
    captions: tuple[str, ...]
    labels: NDArray[np.int64] | None = None
    label_names: tuple[str, ...] = ()
    row_names: tuple[str, ...] = ()

    def select(self, *columns: str) -> "Table":
        """The same examples with only these columns, in the order given."""
        for name in columns:
            if name not in self.columns:
                raise ValueError(f"No column {name!r}. Choose from: {', '.join(self.columns)}.")
        kept = [self.columns.index(name) for name in columns]
        captions = tuple(self.captions[j] for j in kept)
        return replace(self, X=self.X.take(kept, axis=1), columns=columns, captions=captions)

    def __repr__(self) -> str:
        labels = f"; labels: {', '.join(self.label_names)}" if self.label_names else ""
        return f"Table({len(self.X)} rows; columns: {', '.join(self.columns)}{labels})"
