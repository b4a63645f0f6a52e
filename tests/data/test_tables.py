import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from coursekit import data

# name: (shape, examples with each label)
TABLES = {
    "five_blobs": ((2000, 2), [400] * 5),
    "penguins": ((342, 4), [151, 68, 123]),
    "body_sizes": ((1629, 2), None),
    "countries": ((183, 14), [53, 32, 50, 39, 9]),
    "page_blocks": ((5472, 10), [4913, 559]),
    "shuttle": ((49097, 9), [45586, 3511]),
    "digits": ((1797, 64), [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]),
}


@cache
def load(name):
    return getattr(data, name)()


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_complete_and_described(name):
    table, (shape, counts) = load(name), TABLES[name]
    assert table.X.shape == shape
    assert table.X.dtype == np.float64
    assert np.isfinite(table.X).all()
    assert len(set(table.columns)) == len(set(table.captions)) == shape[1]
    if counts is None:
        assert (table.labels, table.label_names) == (None, ())
    else:
        assert np.bincount(table.labels).tolist() == counts
        assert len(table.label_names) == len(counts)


@pytest.mark.parametrize(
    ("name", "row", "label"),
    [
        ("penguins", [39.1, 18.7, 181, 3750], "Adelie"),
        ("page_blocks", [5, 7, 35, 1.4, 0.4, 0.657, 2.33, 14, 23, 6], "text"),
        ("shuttle", [50, 21, 77, 0, 28, 0, 27, 48, 22], "anomaly"),
    ],
)
def test_the_first_row_is_that_of_the_source(name, row, label):
    table = load(name)
    assert table.X[0].tolist() == row
    assert table.label_names[table.labels[0]] == label


def test_body_sizes_are_in_centimetres_and_kilograms():
    assert load("body_sizes").X.mean(axis=0) == pytest.approx([168.74, 71.05], abs=0.02)


def test_countries_have_their_own_names_and_figures():
    table = load("countries")
    assert len(set(table.row_names)) == len(table.X)
    assert {"Côte d'Ivoire", "United Arab Emirates"} <= set(table.row_names)
    assert (table.X > 0).all()
    brazil = table.row_names.index("Brazil")
    figures = table.select("area", "population", "labour_force", "gdp", "exports", "urban").X
    assert figures[brazil].tolist() == [8_515_770, 221_359_387, 106.79e6, 4.165e12, 388.333e9, 87.8]
    assert table.label_names[table.labels[brazil]] == "Americas"


def test_derived_page_block_columns_agree_with_their_definitions():
    table = load("page_blocks")
    height, length, area, eccen, p_black, p_and, mean_tr, black, smoothed, transitions = table.X.T
    assert (table.X > 0).all()
    assert (area == height * length).all()
    np.testing.assert_allclose(
        [eccen, p_black, p_and, mean_tr],
        [length / height, black / area, smoothed / area, black / transitions],
        atol=0.01,
    )


def test_five_blobs_give_the_published_inertia():
    X = load("five_blobs").X
    centroids = np.array([[-3, 3], [-3, 2], [-3, 1], [-1, 2], [0, 2]])
    for _ in range(20):
        squared = ((X[:, None] - centroids) ** 2).sum(axis=2)
        centroids = np.array([X[squared.argmin(axis=1) == j].mean(axis=0) for j in range(5)])
    assert squared.min(axis=1).sum() == pytest.approx(211.59853725816836, rel=1e-12)


def test_select_keeps_columns_in_the_order_asked_with_their_captions():
    table, rng = load("countries"), np.random.default_rng(0)
    for count in range(1, 15):
        kept = rng.permutation(14)[:count]
        chosen = table.select(*(table.columns[j] for j in kept))
        assert (table.X[:, kept] == chosen.X).all()
        assert chosen.columns == tuple(table.columns[j] for j in kept)
        assert chosen.captions == tuple(table.captions[j] for j in kept)
        assert (chosen.labels == table.labels).all()
        assert chosen.row_names == table.row_names


@pytest.mark.parametrize("name", ["Height", 0, ["height", "weight"]])
def test_select_lists_the_columns_when_given_something_else(name):
    with pytest.raises(ValueError, match=r"No column .* Choose from: height, weight\."):
        load("body_sizes").select(name)


def test_a_table_prints_as_one_line():
    assert repr(load("penguins").select("body_mass")) == (
        "Table(342 rows; columns: body_mass; labels: Adelie, Chinstrap, Gentoo)"
    )


def test_changing_a_table_leaves_the_next_one_alone():
    data.penguins().X[:] = 0
    assert data.penguins().X.min() > 0


def test_the_photo_is_colour_bytes_that_a_student_may_change():
    image = data.photo().image
    assert (image.shape, image.dtype) == ((427, 640, 3), np.uint8)
    assert image.flags.writeable


def test_extracts_load_without_the_slow_libraries():
    code = (
        "import sys; from coursekit import data; data.five_blobs();"
        "print(*{'sklearn', 'scipy', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_every_extract_is_in_a_notice():
    extracts = list(Path(data.__file__).parent.rglob("*.csv*"))
    assert extracts
    for extract in extracts:
        (notice,) = extract.parent.glob("*.md")
        assert f"`{extract.name}`" in notice.read_text(encoding="utf-8")
