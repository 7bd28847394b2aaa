"""Orders that make new columns from the text of others."""

import re

from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.links import AND, unquoted
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads
from geda.rules.orders.values import MARK, mark_of
from geda.tables.text import fold, shown


@reads(r"split|separate|text.to.columns|break|divide|parse")
def split(order: Order) -> list[Call] | None:
    if not order.take(
        r"^(?:split|separate|break|divide|parse)(?: (?:up|out|apart))?|text[\s-]to[\s-]columns"
    ):
        return None
    mark = order.take(
        r"(?:on|at|by|using|with|around|where there is|(?:separated|delimited) by"
        rf"|(?:separator|delimiter)(?: is)?:?) (?:the |each |an? |every )?(?:first )?{MARK}"
        r"(?: (?:character|sign|symbol))?"
    )
    mark = mark or order.take(rf"{MARK} (?:as (?:the )?)?(?:delimiter|separator|delimited|separated)")
    order.take(
        r"(?:in)?to (?:(?:two|three|four|2|3|4|separate|new|their own|its own) )*"
        r"(?:columns|parts|fields)|in two"
    )
    order.allow("separator delimiter run up apart value text column call name")
    source = order.take("(?P<col><col>)")
    names = order.take(
        rf"(?:into|to|{words.NAMED}|giving|:|(?:call|nam)(?:e|ing)? them) ?"
        rf"(?:(?:an?|separate|new|columns|{words.NAMED}) )*(?P<names>\S.*?{AND}.*?)"
        r"(?: columns)?[\s,]*$"
    )
    if not source or order.links.kinds[column := order.column_in(source["col"])] != "text":
        return None
    texts = [shown(cell) for cell in order.block.values(column, order.block.rows[:500]) if shown(cell)]
    common = [own for own in ",;|/_- " if sum(own in text for text in texts) >= 0.9 * len(texts)]
    if not mark and not (common and names):
        return None
    order.is_sure &= bool(mark) or len(set(common) - {" "}) < 2
    headers = (
        [unquoted(re.sub("(?i)^an? ", "", own)) for own in re.split(AND, names["names"])] if names else []
    )
    order.is_sure &= all(0 < len(own.split()) <= 3 for own in headers)
    if (
        len(headers) == 2
        and fold(headers[0]) in ("first", "last")
        and fold(headers[1]).endswith(("name", "names"))
    ):
        headers[0] += " name"
    # "Berg, Ola" has the family name first, whatever order the sentence names them in.
    order.is_sure &= not ("," in common and headers and re.match("(?i)first|given|fore", headers[0]))
    return call(
        "split_column",
        column=order.cells(column),
        separator=mark_of(mark["mark"]) if mark else common[0],
        headers=headers,
    )


@reads(r"^(?:combine|join|concat|merge)")
def join(order: Order) -> list[Call] | None:
    mark = order.take(
        rf"(?:with|using|separated by|by) (?:an? |the )?{MARK}(?P<space> and an? space)?(?: (?:in )?between"
        r"(?: them)?)?"
    )
    header = order.take_new_header()
    name = (
        None
        if header
        else order.take(
            r"(?:into|as|in) (?:(?:an?|one|single|new) )*"
            rf"(?:{words.COLUMN} {words.NAMED} (?P<a><text>)|{words.COLUMN}"
            rf"|(?P<b><text>)(?: {words.COLUMN})?)[\s,]*$"
        )
    )
    order.allow("combine join concatenate concat merge together separator new column")
    columns = list(map(order.header, order.take_columns()))
    if name and (said := name["a"] or name["b"]):
        header = unquoted(said)
        order.is_sure &= header != said or not re.search(r",|\s\s|\band\b", said)  # more of the sentence
    separator = mark and {",": ", ", ";": "; "}.get(mark_of(mark["mark"]), mark_of(mark["mark"]))
    if separator and mark and mark["space"]:
        separator = separator.strip() + " "
    return (
        call(
            "join_columns",
            table=order.table,
            columns=columns,
            header=header,
            separator=separator,
        )
        if len(columns) > 1
        else None
    )


@reads(
    r"domain|(?:first|last|given|family).?name|surname|(?:first|last) "
    r"(?:word|\w+ (?:char|letter|digit))|(?:before|after) the|^extract|digits"
)
def extract(order: Order) -> list[Call] | None:
    if not (order.find("^(?:extract|pull|take|get)") and order.find("column|extract")) and not order.find(
        rf"^(?:add|create|insert|make|put|i need|i want)\b.*{words.COLUMN}"
    ):
        return None
    name = order.take_new_header()
    parts: list[tuple[str, str, str]] = [
        ("domain(?: name)?s?", "after", "@"),
        ("(?:first|given) ?names?|first word", "first word", ""),
        ("(?:last|family) ?names?|surnames?|last word", "last word", ""),
        ("first (?P<n><number>) (?:characters|chars|letters|digits)", "first characters", ""),
        ("last (?P<n><number>) (?:characters|chars|letters|digits)", "last characters", ""),
        (rf"before (?:the )?{MARK}", "before", ""),
        (rf"after (?:the )?{MARK}", "after", ""),
        ("numbers?(?= (?:from|out of|in))|digits", "number", ""),
    ]
    found = next(((match, part, of) for cue, part, of in parts if (match := order.take(cue))), None)
    order.allow(
        words.ADD,
        (
            "extract pull take out column part text everything just only containing showing address own "
            "separate bit"
        ),
    )
    columns = order.take_columns()
    if not found or len(columns) != 1:
        return None
    (match, part, of), said = found, found[0].groupdict()
    of = of or (
        f"{order.number(said['n']):g}" if said.get("n") else mark_of(said["mark"]) if said.get("mark") else ""
    )
    if "name" in match[0].lower() and any(
        "," in shown(cell) for cell in order.block.values(columns[0], order.block.rows[:50])
    ):
        part, of = {"first word": "after", "last word": "before"}.get(part, part), of or ","
    header = name or (
        match[0][0].upper() + match[0][1:] if part.endswith("word") or of in ("@", ",") else None
    )
    return call("extract_text", column=order.cells(columns[0]), part=part, of=of or None, header=header)
