"""Orders to bring a column over from another table."""

from geda.catalog.words import name_words
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.links import Links, unquoted
from geda.rules.orders.order import Order, call, table_of
from geda.rules.orders.reader import reads
from geda.tables.text import fold, shown


@reads(
    r"look.?up|looking up|index.{0,3}match|^(?:pull|bring|fetch|get|add|copy|match|join|map|append"
    r"|fill|put|insert|grab|import|populate|enrich|attach|give|create|use|using|for)\b"
)
def look_up(order: Order) -> list[Call] | None:
    explicit = order.take(r"[vx]-?lookup|index ?(?:/|and|-)? ?match")
    if not (
        explicit
        or order.find(
            rf"{words.COLUMN}|next to|beside|alongside"
            r"|^(?:pull|bring|add|append|copy|fetch|match|join|fill|populate|grab|enrich|attach)"
        )
    ):
        return None
    order.take(r"look(?:ed|ing)?[\s-]?up")
    links, block, best = order.links, order.block, None
    for other in links.bench.every_block():
        if other.sheet is block.sheet and other.box == block.box:
            continue
        theirs = Order(Links(links.text, other, links.bench, links.prompt))
        theirs.rest = order.rest
        keys = [
            (here, there)
            for here in block.headers
            for there in other.headers
            if _is_key(order, here, theirs, there)
        ]
        wanted = [
            own
            for own in theirs.columns_in(order.rest)
            if own not in dict(keys).values()
            and fold(other.headers[own]) not in map(fold, block.headers.values())
        ]
        if len(keys) > 1:
            keys = [key for key in keys if key[0] in order.columns_in(order.rest)] or [
                key for key in keys if name_words(block.headers[key[0]]) == name_words(other.headers[key[1]])
            ]
        if len(keys) == 1 and wanted:
            order.is_sure &= best is None
            best = theirs, keys[0], wanted
    if best is None or not (order.is_sure or explicit):
        return None
    theirs, (here, there), wanted = best
    name = order.take(
        rf"{words.NAMED} (?P<text><text>)(?= (?:with|from|that|on|to|in|using|by|showing)\b|,| ?$)"
    )
    theirs.rest = order.rest
    theirs.take(r"(?:from|in|on|against|using|off) (?:the )?<sheet>")
    order.is_sure &= set(theirs.take_columns()) <= {there, *wanted}
    order.rest = theirs.rest
    order.allow(rows=True)
    order.is_sure &= set(order.take_columns(needed=False)) <= {here}
    order.allow(
        words.ADD,
        " ".join(theirs.links.own_words),
        (
            "pull fetch copy match matching matched join map fill grab import across over column next "
            "beside alongside based formula against corresponding right end extra through show showing "
            "where back return populate enrich attach find value according key via relevant"
        ),
        rows=True,
    )
    if order.leftover() and not explicit:
        return None  # a computed column, perhaps
    header = unquoted(name["text"]) if name and len(wanted) == 1 else None
    common = {
        "table": order.table,
        "key": order.header(here),
        "source": table_of(theirs.links),
        "source_key": theirs.header(there),
    }
    return [
        own
        for column in wanted
        for own in call("add_lookup_column", **common, column=theirs.header(column), header=header)
    ]


def _is_key(order: Order, here: int, theirs: Order, there: int) -> bool:
    """Unique over there, and holding most of what stands here."""
    keys = [fold(shown(cell)) for cell in theirs.block.values(there) if shown(cell)]
    own = {fold(shown(cell)) for cell in order.block.values(here, order.block.rows[:2_000])} - {""}
    alike = order.links.kinds[here] == "text" or name_words(order.header(here)) == name_words(
        theirs.header(there)
    )
    return alike and len(set(keys)) == len(keys) and len(own & set(keys)) >= 0.7 * len(own) > 0
