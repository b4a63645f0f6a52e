"""Whether an error may come from a difference of versions, and is not the student's own slip.

The tables hold what differs among NumPy 1.24 to 2.6 and Python 3.11 to 3.14, less what a replay
supplies or NumPy itself calls removed. Any other name or keyword that these two lack was invented.
Of other libraries nothing is known, so whatever they lack here may exist at home.
"""

import builtins
import math
import re
from collections.abc import Collection

import numpy as np

VARYING_NAMES = (
    "AxisError ComplexWarning RankWarning TooHardError VisibleDeprecationWarning chararray compat "
    "cumulative_prod cumulative_sum device disp fma from_number is_integer itemset linalg math "
    "matlib matvec minmax msort newbyteorder ptp to_device top_k tostring unstack vecmat version"
)
VARYING_KEYWORDS = {  # with those of SciPy's functions of the same names
    "sort argsort partition argpartition": "stable descending",
    "array asanyarray astype zeros": "copy device ndmax",
    "reshape": "a shape newshape copy",
    "percentile quantile nanpercentile nanquantile": "interpolation",
    "clip": "min max",
    "corrcoef": "bias ddof",
    "trim_zeros": "axis",
    "unique": "sorted",
    "cholesky eigh eigvalsh inv pinv solve": "a assume_a cond eigvals lower rcond sym_pos turbo",
    "map replace nextafter": "strict count steps",
}

# What Python and NumPy say of code that another version of them accepts.
_CHANGED = re.compile(
    r"only 0-dimensional arrays can be converted|removed|deprecated"
    r"|setting an array element with a sequence\.$|real number is required, not numpy.ndarray"
    r"|Unable to avoid copy|out of bounds for u?int|InvalidParameterError"
)
_NO_NAME = (
    r"'(?P<owner>[\w.]+)'( object)? has no attribute '(?P<name>\w+)'",
    r"cannot import name '(?P<name>\w+)' from '(?P<owner>[\w.]+)'",
)
_NO_KEYWORD = (
    r"(?P<owner>[\w.]+)\(\) (got an unexp|got some positional|takes no keyw)[^']*'?(?P<name>\w*)",
    r"'(?P<name>\w+)' is an invalid keyword argument for (?P<owner>\w+)",
)
_KNOWN_OWNERS = re.compile(
    r"numpy(\.linalg|\.random(\.\w+\.\w+)?|\.ndarray|\.ufunc|\.bool_?|\.[a-z]+\d+)?|math"
    r"|NoneType|bool|int|float|list|tuple|dict\w*|set|str|range|\w*function\w*|generator|zip|map"
)
_KNOWN = (np, np.linalg, np.ndarray, np.random, np.random.Generator, math, builtins, list, dict)
_KNOWN_NAMES = {name for owner in _KNOWN for name in dir(owner) if not name.startswith("_")}


def may_be_version(error: str, own: Collection[str]) -> bool:
    """`own` holds the names of the student's functions and classes."""
    if _CHANGED.search(error):
        return True
    for owner, name in _find(_NO_NAME, error):
        if _KNOWN_OWNERS.fullmatch(owner):
            return name in VARYING_NAMES.split()
        return owner not in own
    for called, keyword in _find(_NO_KEYWORD, error):
        function = called.rpartition(".")[2].lstrip("_")
        if called.partition(".")[0] not in own:
            return function not in _KNOWN_NAMES or _varies(function, keyword)
    return False


def _find(patterns: tuple[str, ...], error: str) -> list[tuple[str, str]]:
    return [(found["owner"], found["name"]) for p in patterns if (found := re.search(p, error))]


def _varies(function: str, keyword: str) -> bool:
    """Some errors name no keyword."""
    return any(
        function in functions.split() and keyword in ("", *keywords.split())
        for functions, keywords in VARYING_KEYWORDS.items()
    )
