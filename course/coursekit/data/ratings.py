"""Film ratings from MovieLens. The data has terms of its own: see movielens/TERMS.md."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).parent / "movielens"


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """Who gave which film how many stars.

    Y            (movies, users) stars, from 0.5 to 5 in halves; 0 where there is no rating
    R            (movies, users) True where the user rated the film
    titles       a different one for each film, with its year: "The Matrix (1999)"
    years        (movies,) year of release
    genres       (movies, len(genre_names)) 1.0 where the film has the genre, else 0.0
    genre_names  in alphabetical order
    """

    Y: NDArray[np.float64]
    R: NDArray[np.bool_]
    titles: tuple[str, ...]
    years: NDArray[np.int64]
    genres: NDArray[np.float64]
    genre_names: tuple[str, ...]

    def __repr__(self) -> str:
        movies, users = self.Y.shape
        return f"Ratings({movies} movies, {users} users, {self.R.sum()} ratings)"


def movielens() -> Ratings:
    """69,104 ratings by 671 users, of the 1,303 films that have 20 ratings or more.

    From GroupLens at the University of Minnesota. Commercial use needs their permission.
    """
    with (FOLDER / "movies.csv").open(encoding="utf-8", newline="") as lines:
        movies = list(csv.DictReader(lines))
    movie_ids, user_ids, stars = np.loadtxt(FOLDER / "ratings.csv.gz", delimiter=",", skiprows=1).T

    # movies.csv is sorted by id, so a film's row there is the rank of its id.
    rows = np.unique(movie_ids, return_inverse=True)[1]
    users, columns = np.unique(user_ids, return_inverse=True)
    Y = np.zeros((len(movies), len(users)))
    Y[rows, columns] = stars

    genres = [movie["genres"].split("|") for movie in movies]
    genre_names = tuple(sorted(set().union(*genres)))
    return Ratings(
        Y=Y,
        R=Y > 0,
        titles=tuple(f"{movie['title']} ({movie['year']})" for movie in movies),
        years=np.array([int(movie["year"]) for movie in movies]),
        genres=np.array([[name in own for name in genre_names] for own in genres], dtype=float),
        genre_names=genre_names,
    )
