"""Orders to calculate in place: "put prices up 5%", "take 2 off every mark", "round Cost to one decimal"."""

import re

from geda.plans.plan import Call
from geda.rules.orders.conditions import take_conditions
from geda.rules.orders.looks import take_decimals
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads

_N = "(?P<n><number>)"
# The verb, the rest of its phrase, and what the two do with the number.
_WAYS = (
    ("increase|raise|uplift|bump(?: up)?|put up|mark up", rf"(?:up )?by {_N}", "more"),
    ("put|bump|mark", rf"up (?:by )?{_N}", "more"),
    ("decrease|reduce|lower|cut|discount|mark down", rf"by {_N}", "less"),
    ("add", rf"^\W*{_N}(?: (?:points?|marks?))? (?:to|onto)", "more"),
    (
        "subtract|deduct|take|knock",
        rf"^\W*{_N}(?: (?:points?|marks?))? (?:off(?: of)?|(?:away )?from)",
        "less",
    ),
    ("multiply", rf"by {_N}", "times"),
    ("divide", rf"by {_N}", "over"),
)


@reads(rf"^(?:{'|'.join(verb for verb, _, _ in _WAYS)}|double|halve|round)\b(?! (?:an? |new )*col)")
def adjust(order: Order) -> list[Call] | None:
    change = _take_change(order)
    decimals = take_decimals(order)
    if decimals is not None:
        order.take("round(?:ed|ing)?(?: off)?")
        order.allow("number")
    if change is None or (not change and decimals is None):
        return None
    subject = order.take(r"^\W*(?:(?:the|all|every|each|of|everyone's) )*(?P<col><col>)")
    order.take("across the board|in place|overwriting (?:what's there|them|the old values)")
    order.allow("value figure cell column", rows=True)
    where = take_conditions(order)
    columns = order.columns_in(subject["col"]) if subject else order.take_columns()
    if len(columns) != 1 or order.links.kinds[columns[0]] != "number":
        return None
    # "Add 5% to Discount" may mean five points.
    held = (abs(own) for own in order.block.values(columns[0]) if isinstance(own, int | float))
    order.is_sure &= not (re.search("%|per ?cent", order.text) and max(held, default=0) <= 1)
    return call(
        "adjust_numbers",
        table=order.table,
        column=order.header(columns[0]),
        **change,
        decimals=decimals,
        where=where,
    )


def _take_change(order: Order) -> dict[str, float] | None:
    """Empty where the order only rounds."""
    if word := order.take("^(?:double|halve|round(?: off)?)"):
        return {"d": {"times": 2.0}, "h": {"times": 0.5}}.get(word[0][0].lower(), {})
    for verb, phrase, way in _WAYS:
        opening = order.find(f"^(?:{verb})")
        rest = opening and " " * opening.end() + order.rest[opening.end() :]
        if opening and (said := order.find(phrase, rest)):
            order.drop(*opening.span())
            order.drop(*said.span())
            number = order.number(said["n"])
            if way in ("times", "over"):
                return {"times" if way == "times" else "divided_by": number} if number else None
            number *= -1 if way == "less" else 1
            return {"times": round(1 + number, 12)} if re.search("%|cent", said["n"]) else {"plus": number}
    return None
