import numpy as np
import pytest

from coursekit.data import movielens


@pytest.fixture(scope="module")
def ratings():
    return movielens()


def test_every_film_has_twenty_ratings_and_every_user_some(ratings):
    assert ratings.Y.shape == ratings.R.shape == (1303, 671)
    assert ratings.R.dtype == bool
    assert ratings.R.sum(axis=1).min() == 20
    assert ratings.R.any(axis=0).all()
    assert repr(ratings) == "Ratings(1303 movies, 671 users, 69104 ratings)"


def test_ratings_are_half_stars_and_zero_where_missing(ratings):
    assert np.unique(ratings.Y[ratings.R]).tolist() == [n / 2 for n in range(1, 11)]
    assert (ratings.Y[~ratings.R] == 0).all()


def test_every_film_has_its_own_title_a_year_and_a_genre(ratings):
    assert len(set(ratings.titles)) == len(ratings.years) == 1303
    assert {"WALL·E (2008)", "Sabrina (1954)", "Sabrina (1995)"} <= set(ratings.titles)
    assert ratings.genres.shape == (1303, len(ratings.genre_names)) == (1303, 19)
    assert ratings.genres.any(axis=1).all()


@pytest.mark.parametrize(
    ("title", "year", "genres", "user", "stars"),
    [
        ("Dumbo", 1941, "Animation Children Drama Musical", 0, 3.0),
        ("The Matrix Reloaded", 2003, "Action Adventure IMAX Sci-Fi Thriller", 670, 4.0),
    ],
)
def test_titles_genres_and_ratings_line_up(ratings, title, year, genres, user, stars):
    movie = ratings.titles.index(f"{title} ({year})")
    assert ratings.years[movie] == year
    assert [ratings.genre_names[j] for j in np.flatnonzero(ratings.genres[movie])] == genres.split()
    assert ratings.Y[movie, user] == stars
