"""Changes of input whose effect on the right result is plain, such as a shift of all the data.

An answer that follows a wholly different method is like no listed mistake, and no edit mends it.
It can still be told which of these laws it breaks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checking.amounts import same

Effect = Callable[[np.ndarray], np.ndarray]
SHIFT = 7.0


@dataclass(frozen=True)
class Law:
    when: str
    advice: str
    effects: dict[str, Effect]  # what may become of a result, in words and in deed

    def effect(self, results: Sequence[Sequence[Any]]) -> str | None:
        """The words for the effect that fits every pair of results, from before and after."""
        # A result that cannot be compared is None, and so NaN here, which is the same as nothing.
        pairs = [(np.asarray(a, float), np.asarray(b, float)) for a, b in results]
        fitting = (w for w, f in self.effects.items() if all(same(b, f(a)) for a, b in pairs))
        return next(fitting, None)


STAYS: dict[str, Effect] = {"stay the same": np.asarray}
LAWS = {
    "depends_on_the_origin": Law(
        "the same number is added to all the data",
        "So something depends on where 0 is, as a dot product, an angle or a miscounted mean does.",
        STAYS | {"grow by that number": lambda a: a + SHIFT},
    ),
    "depends_on_the_order": Law(
        "the rows are given in reverse order",
        "So a row's place matters, as it does when an index is off, a value carries over from one "
        "pass of a loop to the next, or there is a tie to break.",
        STAYS | {"just be reversed": lambda a: np.atleast_1d(a)[::-1]},
    ),
    "wrong_power": Law(
        "every input but counts, shares and labels is doubled",
        "So the data's units matter in the wrong way, as they do with a square or a root too many "
        "or too few, a fixed number, a rounding, or a value where an index belongs.",
        STAYS | {"double": lambda a: 2 * a, "be 4 times as large": lambda a: 4 * a},
    ),
}
