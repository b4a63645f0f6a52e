"""Where the built-in course is: beside the packages in a checkout, inside this one in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
IN_WHEEL = _PACKAGE / "built_in"
IN_CHECKOUT = not IN_WHEEL.is_dir()

BUILT_IN = _PACKAGE.parent if IN_CHECKOUT else IN_WHEEL
COURSEKIT = (BUILT_IN / "course" if IN_CHECKOUT else _PACKAGE.parent) / "coursekit"
