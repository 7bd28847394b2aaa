"""Orders for a column of profit, margin or markup. A firm has its own definitions, so these are only
offered.
"""

from geda.catalog.words import name_words
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads

_PER_UNIT = {"unit", "each", "per", "price"}


@reads(r"^(?:add|create|insert|make)\b.*\b(?:margin|mark-?up|profit)")
def margin(order: Order) -> list[Call] | None:
    said = order.take(
        r"(?:gross )?(?:(?P<markup>mark-?up)|(?P<margin>(?:profit )?margin)|profit)"
        r"(?P<share> ?%| percent(?:age)?)?"
    )
    if not said or not order.take(words.COLUMN) or order.find("<header>", said[0]):
        return None
    order.allow(words.ADD, rows=True)
    names = {column: set(name_words(order.header(column))) for column in order.of_kind("number")}
    # A price goes with the cost of one unit, and revenue with the cost of all.
    pairs = [
        (order.header(income), order.header(cost))
        for income in names
        for cost in names
        if "cost" in names[cost] - names[income]
        and names[income] & {"price", "revenue", "sale"}
        and bool(names[income] & _PER_UNIT) == bool(names[cost] & _PER_UNIT)
    ]
    if len(pairs) != 1 or order.leftover():
        return None
    income, cost = (f"[{name}]" for name in pairs[0])
    base = cost if said["markup"] else income if said["margin"] or said["share"] else None
    order.is_sure = False
    return call(
        "add_formula_column",
        table=order.table,
        header=said[0][0].upper() + said[0][1:],
        formula=f'=IF({base}=0,"",({income}-{cost})/{base})' if base else f"={income}-{cost}",
        number_format="0.0%" if base else None,
    )
