"""Make a worker enough like a notebook's kernel, and the same on every run."""

import builtins
import random
import site
import sys
import time
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

# What is defined here would otherwise be reported as an answer's use of the autograder.
__name__ = "stand_ins"


def _nothing(*args: Any, **keywords: Any) -> None:
    pass


class _ProgressBar:
    """tqdm, which Colab has and the grader may not, without the bar."""

    write = staticmethod(_nothing)

    def __init__(self, iterable: Iterable[Any] = (), *args: Any, **keywords: Any) -> None:
        self.iterable, self.n, self.total = iterable, 0, keywords.get("total")

    def __iter__(self) -> Iterator[Any]:
        return iter(self.iterable)

    def __enter__(self) -> "_ProgressBar":
        return self

    __exit__ = _nothing

    def __getattr__(self, name: str) -> Any:
        return _nothing


def install() -> None:
    site.setquit()
    vars(builtins).update(display=_nothing, get_ipython=_nothing)
    bars = ModuleType("tqdm")
    vars(bars).update(tqdm=_ProgressBar, tqdm_notebook=_ProgressBar, __path__=[])
    vars(bars).update(trange=lambda *bounds, **keywords: _ProgressBar(range(*bounds)))
    sys.modules["tqdm"] = bars
    for flavour in ("auto", "autonotebook", "notebook", "std"):
        vars(bars)[flavour] = sys.modules[f"tqdm.{flavour}"] = bars


def make_repeatable() -> None:
    """Seed every generator, `default_rng()` included, and skip pauses meant for a viewer."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
    vars(time)["sleep"] = _nothing
