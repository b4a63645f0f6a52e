"""The ways in which a result can be right. Each is plain data, made from the reference's result."""

from coursekit.checking.expectations.base import Expectation
from coursekit.checking.expectations.draws import Draws
from coursekit.checking.expectations.merges import Merges
from coursekit.checking.expectations.partition import Partition
from coursekit.checking.expectations.parts import Parts
from coursekit.checking.expectations.quality import Quality
from coursekit.checking.expectations.ranking import Ranking
from coursekit.checking.expectations.split import Split
from coursekit.checking.expectations.threshold import Threshold
from coursekit.checking.expectations.values import Close, Directions, Exact, OneOf, Within

__all__ = [
    "Close",
    "Directions",
    "Draws",
    "Exact",
    "Expectation",
    "Merges",
    "OneOf",
    "Partition",
    "Parts",
    "Quality",
    "Ranking",
    "Split",
    "Threshold",
    "Within",
]
