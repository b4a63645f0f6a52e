"""The tables that are stored as CSV extracts."""

import gzip
from functools import partial
from pathlib import Path

import numpy as np

from coursekit.data.table import Table


def five_blobs() -> Table:
    """2,000 simulated points in five round blobs: two wide ones, and three tight ones close by.

    Columns: x1, x2. The labels say which blob a point was drawn from. These are the points of
    chapter 9 of Géron's *Hands-On Machine Learning*, to the last digit.
    """
    captions = {"x1": "$x_1$", "x2": "$x_2$"}
    return _read("five_blobs.csv", captions, tuple(f"blob {j}" for j in range(5)))


def penguins() -> Table:
    """342 penguins of the Palmer Archipelago, Antarctica, labelled by species.

    Columns: bill_length, bill_depth, flipper_length (all mm) and body_mass (g).
    """
    captions = {
        "bill_length": "Bill length (mm)",
        "bill_depth": "Bill depth (mm)",
        "flipper_length": "Flipper length (mm)",
        "body_mass": "Body mass (g)",
    }
    return _read("penguins.csv", captions, ("Adelie", "Chinstrap", "Gentoo"))


def body_sizes() -> Table:
    """1,629 US adults, measured in 1971. Columns: height (cm) and weight (kg). No labels."""
    return _read("body_sizes.csv", {"height": "Height (cm)", "weight": "Weight (kg)"})


def countries() -> Table:
    """183 countries and territories, named in `row_names` and labelled by continent.

    Five columns measure size: area, population, labour_force, gdp, exports. Nine describe how
    people live: gdp_per_person, infant_mortality, fertility, physicians, life_expectancy,
    median_age, urban, internet, electricity.

    Every value is positive. The first nine columns are skewed: take their logarithms.
    """
    captions = {
        "area": "Area (km²)",
        "population": "Population (people)",
        "labour_force": "Labour force (people)",
        "gdp": "GDP (US dollars, purchasing power parity)",
        "exports": "Exports (US dollars)",
        "gdp_per_person": "GDP per person (US dollars)",
        "infant_mortality": "Infant deaths (per 1,000 births)",
        "fertility": "Fertility (children per woman)",
        "physicians": "Physicians (per 1,000 people)",
        "life_expectancy": "Life expectancy (years)",
        "median_age": "Median age (years)",
        "urban": "Urban population (%)",
        "internet": "Internet users (%)",
        "electricity": "Access to electricity (%)",
    }
    return _read("countries.csv", captions, ("Africa", "Americas", "Asia", "Europe", "Oceania"))


def page_blocks() -> Table:
    """5,472 blocks cut from scanned pages. Label 0 is text; 1 is a line, picture or graphic.

    Columns: height, length, area, eccen, p_black, p_and, mean_tr, blackpix, blackand, wb_trans.
    Every value is positive. Five columns are products or ratios of others (area is height times
    length), so their logarithms are linearly dependent.
    """
    captions = {
        "height": "Height (pixels)",
        "length": "Length (pixels)",
        "area": "Area (pixels)",
        "eccen": "Length / height",
        "p_black": "Share of pixels that are black",
        "p_and": "Share of pixels that are black after smoothing",
        "mean_tr": "Black pixels per transition",
        "blackpix": "Black pixels (count)",
        "blackand": "Black pixels after smoothing (count)",
        "wb_trans": "White-to-black transitions (count)",
    }
    return _read("page_blocks.csv.gz", captions, ("text", "not text"))


def shuttle() -> Table:
    """49,097 sensor readings from a space shuttle. Label 0 is normal, and 1 an anomaly.

    Columns: f1 to f9, whole numbers of either sign. The source gives no units.
    """
    captions = {f"f{j}": f"Sensor f{j} (raw reading)" for j in range(1, 10)}
    return _read("shuttle.csv.gz", captions, ("normal", "anomaly"))


def _read(file: str, captions: dict[str, str], label_names: tuple[str, ...] = ()) -> Table:
    """The captioned columns of an extract, with its `label` and `name` columns if it has them."""
    stored = (Path(__file__).parent / file).read_bytes()
    first, *lines = (gzip.decompress(stored) if file.endswith(".gz") else stored).splitlines()
    header = first.decode().split(",")
    parse = partial(np.loadtxt, lines, delimiter=",", quotechar='"', encoding="utf-8")

    X = parse(usecols=[header.index(name) for name in captions])
    labels, row_names = None, ()
    if "label" in header:
        labels = parse(usecols=header.index("label"), converters=label_names.index).astype(np.int64)
    if "name" in header:
        row_names = tuple(parse(usecols=header.index("name"), dtype=object))
    return Table(X, tuple(captions), tuple(captions.values()), labels, label_names, row_names)
