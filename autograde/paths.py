"""Where the notebooks are: beside the packages in a checkout, inside this one in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "bundled"
IN_CHECKOUT = not _BUNDLED.is_dir()
_ROOT = _PACKAGE.parent if IN_CHECKOUT else _BUNDLED

SOLUTIONS = _ROOT / "solutions"
LESSON_TEXTS = SOLUTIONS / "lessons"
COURSE = _ROOT / "course"
COURSEKIT = (COURSE if IN_CHECKOUT else _PACKAGE.parent) / "coursekit"
