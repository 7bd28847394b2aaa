"""GEDA's functions, and the types with which a team writes its own. See docs/extending.md."""

from geda_functions.arguments import Column, Currency, Expression, Filter, Group, Measure
from geda_functions.data import Data
from geda_functions.errors import Ambiguous, Unanswerable
from geda_functions.result import Result
from geda_functions.rows import Rows

__all__ = [
    "Ambiguous",
    "Column",
    "Currency",
    "Data",
    "Expression",
    "Filter",
    "Group",
    "Measure",
    "Result",
    "Rows",
    "Unanswerable",
]
