"""Orders to bring a column over from another table."""

import re

from geda.catalog.words import name_words, stem
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.links import WORD, Links, texts_of, unquoted
from geda.rules.orders.order import Order, call, table_of
from geda.rules.orders.reader import reads
from geda.rules.orders.sentence import FILLER, ROWS
from geda.tables.text import fold, shown

_BRINGING = (
    "pull fetch copy match matching matched join map fill grab import across over column next "
    "beside alongside based formula against corresponding right end extra through show showing "
    "where back return populate enrich attach find value according key via relevant"
)


@reads(
    r"look.?up|looking up|index.{0,3}match|^(?:pull|bring|fetch|get|add|copy|match|join|map|append"
    r"|fill|put|insert|grab|import|populate|enrich|attach|give|create|use|using|for)\b"
)
def look_up(order: Order) -> list[Call] | None:
    explicit = order.take(r"[vx]-?lookup|index ?(?:/|and|-)? ?match")
    if not (
        explicit
        or order.find(
            rf"{words.COLUMN}|next to|beside|alongside|for (?:each|every)|look[\s-]?up.* (?:using|by|on)"
            r"|^(?:pull|bring|add|append|copy|fetch|match|join|fill|populate|grab|enrich|attach)"
        )
    ):
        return None
    order.take(r"look(?:ed|ing)?[\s-]?up")
    links, block, best = order.links, order.block, None
    for each in re.finditer(r"(?i)\b(?:each|every) (\w+)", order.rest):
        if stem(each[1]) in links.own_words:
            order.drop(*each.span())  # "every load" names the rows, and not their Max Load
    if not (explicit or _only_names_things(order)):
        return None
    for other in links.sentence.blocks:
        if other.sheet is block.sheet and other.box == block.box:
            continue
        theirs, ours = Order(Links(links.sentence, other)), set(map(fold, block.headers.values()))
        theirs.rest = order.rest
        asked = re.sub(r"\w+'s\b", "", order.rest)  # "each product's origin" asks for no Product
        wanted = [own for own in theirs.columns_in(asked) if fold(other.headers[own]) not in ours]
        keys = [
            (here, there)
            for here in block.headers
            for there in other.headers
            if wanted and _is_key(order, here, theirs, there)
        ]
        wanted = [own for own in wanted if own not in dict(keys).values()]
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
    order.is_sure &= set(theirs.take_columns()) <= {
        there,
        *wanted,
        *theirs.columns_in(" ".join(re.findall(r"\w+(?='s\b)", order.text))),
    }
    order.rest = theirs.rest
    order.allow(rows=True)
    order.is_sure &= set(order.take_columns(needed=False)) <= {here}
    order.allow(
        words.ADD,
        " ".join(theirs.links.own_words),
        _BRINGING,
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


def _only_names_things(order: Order) -> bool:
    """A quick test, before any cell is read: most sentences that open with "add" or "put" work
    something out.
    """
    text = re.sub(rf"(?i){words.NAMED} .*|look(?:ed|ing)?[\s-]?up", "", order.text)
    known = {stem(word) for word in (*FILLER, *ROWS, *words.ADD.split(), *_BRINGING.split())}
    for block in order.links.sentence.blocks:
        for name in (*block.headers.values(), block.sheet.name, block.book.name):
            known.update(name_words(name))
    return not text.lower().startswith("add up") and all(stem(word) in known for word in WORD.findall(text))


def _is_key(order: Order, here: int, theirs: Order, there: int) -> bool:
    """Unique over there, and holding most of what stands here."""
    if order.links.kinds[here] != "text" and name_words(order.header(here)) != name_words(
        theirs.header(there)
    ):
        return False
    own, keys = texts_of(order.block, here), texts_of(theirs.block, there)
    if not len(own.keys() & keys.keys()) >= 0.7 * len(own) > 0:
        return False
    return len(keys) == sum(bool(shown(cell)) for cell in theirs.block.values(there))
