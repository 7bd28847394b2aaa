"""GEDA's own functions, one to a file. A typed signature and a docstring are the whole definition."""

from collections.abc import Callable

from geda_functions.library.add_column import add_column
from geda_functions.library.add_sheet import add_sheet
from geda_functions.library.aggregate import aggregate
from geda_functions.library.check_data import check_data
from geda_functions.library.clean_copy import clean_copy
from geda_functions.library.compare import compare
from geda_functions.library.convert_currency import convert_currency
from geda_functions.library.correlate import correlate
from geda_functions.library.describe import describe
from geda_functions.library.explain_change import explain_change
from geda_functions.library.find_highlights import find_highlights
from geda_functions.library.find_outliers import find_outliers
from geda_functions.library.find_unmatched import find_unmatched
from geda_functions.library.forecast import forecast
from geda_functions.library.look_up import look_up
from geda_functions.library.plot import plot
from geda_functions.library.reconcile import reconcile
from geda_functions.library.set_values import set_values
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
    describe,
    correlate,
    find_outliers,
    forecast,
    explain_change,
    find_highlights,
    check_data,
    reconcile,
    add_column,
    add_sheet,
    set_values,
    clean_copy,
)
