from dataclasses import replace

from geda_functions.arguments import Comparison
from geda_functions.data import Data
from geda_functions.engine.evaluate import COMPARE
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading, Result


def verify(data: Data, op: Comparison, value: float | str) -> Result:
    """Answer yes or no: test the previous call's value against a number or a name.

    Args:
        op: The comparison.
        value: What to compare with.

    Examples:
        Is the total greater than a number?
        Is there any row in that category?
        Are all values below a number?
        Did this category have more than that category?
        Is that item the one with the highest amount?
    """
    before = data.previous
    if before is None or before.value is None:
        raise Unanswerable("That has no single figure to answer yes or no about.")
    if isinstance(before.value, int | float) and not isinstance(value, str):
        holds = COMPARE[op](round(before.value, 9), value)
    elif op in ("=", "!="):
        holds = COMPARE[op](str(before.value).casefold(), str(value).casefold())
    else:
        raise Unanswerable(f"{before.value} cannot be compared by size with {value}.")
    text = f"{'Yes' if holds else 'No'}. {before.text}"
    return replace(before, text=text, value=bool(holds), heading=Heading(), show="text")
