"""GEDA's own functions, one to a file. A typed signature and a docstring are a function's whole definition."""

from collections.abc import Callable

from geda_functions.library.add_column import add_column
from geda_functions.library.add_sheet import add_sheet
from geda_functions.library.aggregate import aggregate
from geda_functions.library.compare import compare
from geda_functions.library.convert_currency import convert_currency
from geda_functions.library.find_unmatched import find_unmatched
from geda_functions.library.look_up import look_up
from geda_functions.library.plot import plot
from geda_functions.library.verify import verify
from geda_functions.result import Result

FUNCTIONS: tuple[Callable[..., Result], ...] = (
    look_up,
    aggregate,
    compare,
    verify,
    find_unmatched,
    convert_currency,
    plot,
    add_column,
    add_sheet,
)
