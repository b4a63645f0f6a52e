"""The examples in the docstrings and in the manual are run."""

import doctest
import re
from pathlib import Path

import pytest

import reference

WHOLE_ALGORITHMS = [
    name
    for name in reference.__all__
    if name.islower() and getattr(reference, name).__module__.startswith("reference.models")
]


@pytest.mark.parametrize("name", [*WHOLE_ALGORITHMS, "SparseRatings"])
def test_the_docstring_has_an_example_that_holds(name):
    public = {name: getattr(reference, name) for name in reference.__all__}
    (example, *_) = doctest.DocTestFinder().find(public[name], globs=public)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted and not failed


def test_the_manuals_code_runs():
    manual = (Path(__file__).parents[2] / "docs" / "reference.md").read_text(encoding="utf-8")
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    assert names["sweep"].silhouette_k == 4
