"""A new column from months that stand across a table. The planner of tables sees those as rows."""

import re

from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads
from geda.tables.dates import month_number

_SIGN = r" ?(?:\+|-|plus|minus|less) ?"


@reads(rf"^(?:add|create|insert|make|put|new)\b.*\b{words.COLUMN}")
def from_months(order: Order) -> list[Call] | None:
    months = [at for at in order.of_kind("number") if month_number(order.block.headers[at])]
    if len(months) < 2:
        return None
    named = order.take(r"(?<=column )(?P<text><quoted>|\S+(?: \S+)?) ?=")
    header = named["text"].strip("\"'“”") if named else order.take_new_header()
    order.take("at the end")
    order.allow(words.ADD, "column showing", rows=True)
    if chain := order.take(rf"<header>(?:{_SIGN}<header>)+"):
        used = order.columns_in(chain[0])
        signs = re.split(order.links.slot("<header>"), chain[0], flags=re.IGNORECASE)[1:-1]
        terms = [f"[{order.header(own)}]" for own in used]
        order.is_sure &= not (len(used) == 2 and signs == ["-"])  # "Jan-Mar" may be a stretch
        formula = terms[0] + "".join(
            ("+" if own.strip().lower() in ("+", "plus") else "-") + term
            for own, term in zip(signs, terms[1:], strict=False)
        )
        is_whole = len(terms) == len(signs) + 1
    elif order.take("totals?|totall?ing|summing|sum|adding up") or re.search("(?i)total", header or ""):
        ends = order.take("(?P<first><header>) (?:to|through) (?P<last><header>)")
        first, last = map(order.column_in, (ends["first"], ends["last"])) if ends else (months[0], months[-1])
        used, is_whole = list(range(first, last + 1)), True
        order.allow("month across" if ends else "month across full year yearly annual")
        formula, header = f"SUM([{order.header(first)}]:[{order.header(last)}])", header or "Total"
    else:
        return None
    if not (is_whole and used and set(used) <= set(months)):
        return None
    name = header or re.sub(r"[\[\]]", " ", formula).strip()
    return call("add_formula_column", table=order.table, header=name, formula="=" + formula)
