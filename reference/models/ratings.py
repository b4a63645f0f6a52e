"""Ratings as a list of (movie, user, value), which never needs the dense table."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from reference.models.inputs import (
    as_indices,
    as_numbers,
    check_count,
    check_names,
    column_names,
    row_names,
)
from reference.notation import Indices, Vector

MAX_SIDE = 10**8  # a model has a row for every number up to the largest, rated or not


@dataclass(frozen=True, eq=False)
class SparseRatings:
    """Build one with `from_triples`, `from_table` or `from_sparse`. A rating may be 0.

    >>> ratings = SparseRatings.from_triples(movies=[0, 2], users=[1, 0], values=[5, 0])
    >>> ratings.shape, ratings.values.tolist()
    ((3, 2), [5.0, 0.0])
    """

    table: Any  # a scipy.sparse CSR array, (movies, users), whose stored cells are the ratings

    @classmethod
    def from_triples(
        cls,
        movies: ArrayLike,
        users: ArrayLike,
        values: ArrayLike,
        shape: tuple[int, int] | None = None,
    ) -> Self:
        """User users[i] gave film movies[i] the rating values[i]. shape is (movies, users)."""
        from scipy import sparse  # here, because it takes longer to import than all the rest

        if shape is not None:
            if len(shape) != 2:
                raise ValueError(f"shape is {shape}: give the numbers of movies and of users")
            check_count(shape[0], "the number of movies")
            check_count(shape[1], "the number of users")
        movies = as_indices(movies, "movies", shape[0] if shape else np.inf)
        users = as_indices(users, "users", shape[1] if shape else np.inf)
        values = as_numbers(values, "values")
        if values.ndim != 1 or not movies.shape == users.shape == values.shape:
            raise ValueError("movies, users and values differ in shape: give three flat lists")
        if len(values) == 0:
            raise ValueError("there are no ratings: give at least one")
        if max(shape or (movies.max() + 1, users.max() + 1)) > MAX_SIDE:
            raise ValueError(
                f"there are over {MAX_SIDE:,} films or users: renumber them from 0, "
                "with np.unique(ids, return_inverse=True)"
            )
        table = sparse.csr_array((values, (movies, users)), shape=shape)
        if table.nnz < len(values):
            raise ValueError("a user rated the same film twice: keep one rating for each pair")
        return cls(table)

    @classmethod
    def from_table(cls, Y: ArrayLike, R: ArrayLike) -> Self:
        """The lessons' form: Y and R are (movies, users), and Y counts only where R is True."""
        check_names(row_names(R), row_names(Y), "R")
        check_names(column_names(R), column_names(Y), "R")
        Y, rated = np.asarray(Y), as_numbers(R, "R") != 0
        if Y.ndim != 2 or Y.shape != rated.shape:
            raise ValueError(f"Y is {Y.shape} and R is {rated.shape}: make both (movies, users)")
        movies, users = rated.nonzero()
        return cls.from_triples(
            movies, users, as_numbers(np.where(rated, Y, 0), "Y")[rated], Y.shape
        )

    @classmethod
    def from_sparse(cls, table: Any) -> Self:
        """A scipy.sparse matrix, (movies, users), in which every stored cell is a rating."""
        if not hasattr(table, "tocoo"):
            raise ValueError("the table is not sparse: use SparseRatings.from_table(Y, R)")
        cells = table.tocoo()
        return cls.from_triples(cells.row, cells.col, cells.data, cells.shape)

    @property
    def shape(self) -> tuple[int, int]:
        return self.table.shape

    @property
    def movies(self) -> Indices:
        return np.repeat(np.arange(self.shape[0]), np.diff(self.table.indptr))

    @property
    def users(self) -> Indices:
        return self.table.indices

    @property
    def values(self) -> Vector:
        return self.table.data

    def with_values(self, values: Vector) -> Any:
        """The sparse table, with other values in the same cells."""
        return type(self.table)((values, self.users, self.table.indptr), shape=self.shape)


def check_ratings(ratings: object) -> None:
    if not isinstance(ratings, SparseRatings):
        raise ValueError(
            f"ratings is a {type(ratings).__name__}: wrap it with SparseRatings.from_table, "
            "SparseRatings.from_triples or SparseRatings.from_sparse"
        )
