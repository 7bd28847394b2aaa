"""Which of a table's columns of money says what a row is worth."""

from itertools import combinations

import numpy as np

from geda.catalog import concepts
from geda.catalog.abbreviations import written_out
from geda.catalog.stack import Stack

_MOST_COLUMNS = 8  # tried as parts of a sum
_ROWS = 50
_BILLED = {"invoiced", "billed", "price", "tuition", "charged"}


def money_columns(stack: Stack) -> list[str]:
    """Those that add up. Where some state a currency, the others are not money."""
    sums = [name for name in stack.columns if stack.fields[name].additive and name not in stack.hidden]
    sums = [name for name in sums if stack.fields[name].kind == "number"]
    named = [name for name in sums if concepts.header_concepts(name) & (concepts.MONEY | {"like fee"})]
    return [name for name in sums if stack.fields[name].currency] or named


def main_amount(stack: Stack) -> str | None:
    """The only one, the one called Total, the one that is the sum of others, or what was billed."""
    names = money_columns(stack)
    totals = [name for name in names if "total" in written_out(name)[0]]
    billed = [name for name in names if _BILLED.intersection(written_out(name)[0])]
    charged = [name for name in names if "cost" not in concepts.header_concepts(name)]
    billed = billed or [
        name for name in charged if len(charged) == 1 and "like fee" in concepts.header_concepts(name)
    ]
    found = names if len(names) < 2 else totals or _sums_of_others(stack, names[:_MOST_COLUMNS]) or billed
    return found[0] if len(found) == 1 else None


def _sums_of_others(stack: Stack, names: list[str]) -> list[str]:
    """Only the last of its parts, since the Gross before Tax and Net is no likelier meant than the Net."""
    values = [stack.fields[name].load().iloc[:_ROWS].fillna(0).to_numpy() for name in names]
    return [
        name
        for n, name in enumerate(names)
        if values[n].any()
        and not {"gross", "net"} & {word for other in names for word in written_out(other)[0]}
        and any(
            np.allclose(sum(parts), values[n], atol=0.02)
            for size in range(2, n + 1)
            for parts in combinations(values[:n], size)
        )
    ]
