"""Orders for conditional formats."""

import re

from geda.catalog.words import stem
from geda.edits.colors import COLOR
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.conditions import take_conditions
from geda.rules.orders.looks import MAKING, take_colors
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads
from geda.rules.orders.sentence import ROWS
from geda.rules.orders.targets import take_target
from geda.tables.text import fold


@reads(
    r"highlight|conditional|^(?:mark|flag|colou?r|shade|tint|paint|fill|light up|call out|pick "
    rf"out)\b|stand out|\b(?:{COLOR})\b|bold"
)
def highlight(order: Order) -> list[Call] | None:
    if order.find("^flag", order.text) and not order.find("<color>|colou?r"):
        return None  # a column of flags
    if order.find("^mark .*(?<!marked) as <value>") and not order.find("<color>"):
        return None  # a value to write
    order.take(
        r"conditional(?:ly)?[\s-]format\w*(?: rule)?|stand out|colou?r[\s-]code"
        r"|^(?:light up|call out|pick out|mark|flag|colou?r|shade|tint|paint|fill|highlight)"
    )
    order.allow(
        MAKING,
        (
            "highlight highlighted highlighting mark shade colour color coloured colored fill background "
            "font go goes turns up rule number figure amount column across"
        ),
        rows=True,
    )
    said: dict[str, object] = dict(take_colors(order, as_text=bool(order.find("font|text"))))
    said |= {"bold": True} if order.take("bold") else {}
    of_rows = order.find(r"rows?|lines?|entries|records|every(?:one|body)|any(?:one|body)", order.text)
    picks = {
        "duplicates": "duplicates?|duplicated|dupes|repeat(?:s|ed)?",
        "highest": "highest|largest|biggest|top|max(?:imum)?",
        "lowest": "lowest|smallest|bottom|min(?:imum)?",
        "above average": r"(?:above|over)[\s-](?:the )?average",
        "below average": r"(?:below|under)[\s-](?:the )?average",
        "errors": "errors?",
    }
    for pick, cue in picks.items():
        if not order.find(f"(?:{cue}) row") and (
            found := order.take(rf"(?:(?P<n><number>) )?(?:{cue})(?: (?P<m><number>)(?! ?%))?")
        ):
            count = found["n"] or found["m"]
            target = take_target(order)
            order.is_sure &= not of_rows and "%" not in found[0] and "#All" not in (target or "")
            return (
                call(
                    "highlight_cells",
                    range=target,
                    pick=pick,
                    count=count and int(order.number(count)),
                    **said,
                )
                if target
                else None
            )
    address = order.take_address()
    if not (where := take_conditions(order)):
        return None
    tested = list(dict.fromkeys(order.block.column(own["column"]) for own in where))
    named = order.take_columns(needed=False)
    named = [
        own
        for own in named
        if own in tested
        or order.find(f"(?-i:{re.escape(order.header(own))})|{words.COLUMN}|cells?", order.text)
    ]
    order.is_sure &= set(named) <= set(tested) or bool(
        order.find(
            r"<cols>(?: (?:cells?|values?))?(?: (?:in )?<color>)? (?:where|when|whenever|if|for|of|on|in)",
            order.text,
        )
    )
    nouns = any(stem(word) in ROWS for word in order.rest.split() if fold(word) != "one")
    nouns |= bool(set(order.columns_in(order.rest)) - set(tested))
    whole = not named and (of_rows or nouns or len(tested) > 1)
    target = address or (
        f"{order.table}[#Data]"
        if whole or order.find("(?:whole|entire|full) (?:row|line)", order.text)
        else order.cells(*named or tested)
    )
    return [
        own
        for part in target.split("],")
        for own in call(
            "highlight_cells",
            range=part + "]" * (not part.endswith("]") and "[" in part[1:]),
            where=where,
            **said,
        )
    ]


@reads(r"colou?r.?scale|heat.?map|gradient|data.?bars?|icon|traffic")
def color_scale(order: Order) -> list[Call] | None:
    found = order.take(
        r"(?P<bar>data[\s-]?bars?)|(?P<icons>icon sets?|icons|traffic[\s-]lights?)"
        r"|(?:[23][\s-])?colou?r[\s-]?(?:scale|gradient)s?|gradient|(?P<map>heat[\s-]?map)"
    )
    order.allow(MAKING, "conditional colour color shade")
    colors = []
    while color := order.take("<color>"):
        colors.append(color[0])
    target = take_target(order)
    if not (found and target) or (found["map"] and not order.find("column|cells|conditional", order.text)):
        return None
    kind = "bar" if found["bar"] else "icons" if found["icons"] else None
    return [
        own
        for part in re.split(r"(?<=\]),", target)
        for own in call("add_color_scale", range=part, kind=kind, colors=colors)
    ]
