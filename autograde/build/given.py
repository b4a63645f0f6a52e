"""The module that gives later lessons the practice lesson's answers, and the names of shapes."""

import ast
import inspect

from reference import notation, squared_distances, standardize

PRACTICE = (squared_distances, standardize)
SHAPES = sorted(
    name for name in vars(notation) if name[0].isupper() and name not in ("Any", "NDArray")
)
HEADER = '''"""The answers to lesson 00, which later lessons may use, and the names of array shapes.

Derived by `autograde build`: edit the reference package instead.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

'''


def given_module() -> str:
    source = inspect.getsource(notation)
    first = next(node for node in ast.parse(source).body if isinstance(node, ast.Assign))
    shapes = "".join(source.splitlines(keepends=True)[first.lineno - 1 :])
    return HEADER + "\n\n".join([shapes, *(inspect.getsource(function) for function in PRACTICE)])
