"""A first-edition notebook in a clone runs beside today's kit, so its calls must still fit."""

import inspect
from importlib import import_module
from pathlib import Path

import pytest

# Each line has a topic, a function, its number of positional arguments, and its keywords.
CALLS = Path(__file__).parent.parent / "first_edition" / "figure_calls.txt"


@pytest.mark.parametrize("call", CALLS.read_text().splitlines())
def test_a_call_still_fits(call):
    topic, name, count, *keywords = call.split()
    signature = inspect.signature(getattr(import_module(f"coursekit.figures.{topic}"), name))
    bound = signature.bind(*range(int(count)), **dict.fromkeys(keywords))
    assert len(bound.args) >= int(count)
