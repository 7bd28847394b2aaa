"""The conditions in an order: "Stage is Design", "fewer than 15 in stock", "who hasn't paid"."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from geda.rules.orders import words
from geda.rules.orders.links import unquoted
from geda.rules.orders.order import Order
from geda.tables.text import fold, shown
from geda_functions.engine import periods

Condition = dict[str, Any]  # a `Filter`, as JSON

_SIGNS = {
    ">=": (
        r">=|≥|=>|at least|no(?:t)? (?:less|fewer|lower) than|(?:greater|more|higher) than or equal to"
        r"|at or (?:above|over)|a minimum of"
    ),
    "<=": (
        r"<=|≤|at most|no(?:t)? (?:more|greater|higher) than|(?:less|fewer|lower) than or equal to|at or "
        r"(?:below|under)|up to|a maximum of"
    ),
    ">": (
        r">|(?:greater|more|higher|bigger|larger|longer|older) than|over|above|exceed(?:s|ing)?|in "
        r"excess of|beyond|tops?"
    ),
    "<": r"<|(?:less|fewer|lower|smaller|shorter|younger) than|under|below|beneath|short of",
    "!=": r"!=|<>|≠|(?:other than|different from|anything but|anything other than)",
    "=": r"==?|equals?(?: to)?|exactly",
}
_DATED = {
    ">=": r"on or after|since|from|starting",
    "<=": r"on or before|until|up to|through|by",
    ">": r"after|later than|newer than|>",
    "<": r"before|earlier than|older than|prior to|<",
}
_SIGN = "|".join(_SIGNS.values())
_IS = (
    r"(?:is|are|was|were|has been|reads?|says?|shows?|falls?|drops?|goes|comes? in"
    r"|(?:is |are )?(?:set to|marked(?: as)?|listed as)|of|:)"
)
_NOT = (
    r"(?:not|isn'?t|aren'?t|wasn'?t|doesn'?t|don'?t|hasn'?t|haven'?t|didn'?t|does not|do not|has not"
    r"|have not|did not|never)"
)
_VERB = (
    rf"(?: (?:values?|cells?|figures?|amounts?|entries|numbers?))?(?: (?:that|which))?(?: ?{_IS})?"
    rf"(?: (?:still|currently))?(?: (?P<not>{_NOT}))?(?: {_IS})?"
)
_EXCEPT = r"(?:except(?: for)?|apart from|other than|but|besides|excluding|outside(?: of)?|non)"
_BEFORE = (
    rf"(?:(?P<except>{_EXCEPT}|{_NOT})[\s-]+(?:(?:the|those|ones|rows|in|from|for|a|an|marked|yet|been) )*)?"
)
_ROWS_EXCEPT = rf"{_EXCEPT} (?:(?:the|those|ones|rows|for|where|when|with|whose) )*$"
_YES, _NO = ("yes", "y", "true"), ("no", "n", "false")


def take_conditions(order: Order, bare: bool = True) -> list[Condition]:
    """In the order said. Without `bare`, a cell's text counts only beside its column's name."""
    found: list[tuple[int, int, Condition]] = []
    for pattern, build in _PATTERNS:
        start = 0
        while match := order.find(pattern, " " * start + order.rest[start:]):
            start = match.end()
            if (bare or match.groupdict().get("col")) and (condition := build(order, match)):
                begin, negate = (
                    match.start(),
                    bool(match.groupdict().get("not")) != bool(match.groupdict().get("except")),
                )
                if outer := order.find(_ROWS_EXCEPT, order.rest[:begin]):
                    begin, negate = outer.start(), not negate
                order.drop(begin, match.end())
                negate ^= condition.pop("negate", False)
                found.append((begin, match.end(), condition | ({"negate": True} if negate else {})))
    found.sort(key=lambda own: own[0])
    conditions = [own for _, _, own in found]
    for at in range(1, len(found)):
        gap = slice(found[at - 1][1], found[at][0])
        same = all(
            conditions[at].get(key) == conditions[at - 1].get(key) for key in ("column", "op", "negate")
        )
        if either := re.search(r"(?i)\bor\b", order.rest[gap]):
            order.drop(gap.start + either.start(), gap.start + either.end())
        if either or (same and conditions[at]["op"] in ("=", "during") and not conditions[at].get("negate")):
            conditions[at]["or_previous"] = True
    if len(conditions) > 2 and len({bool(own.get("or_previous")) for own in conditions[1:]}) > 1:
        order.is_sure = False  # and, or: which binds first?
    if len(conditions) > 1 and re.search(rf"(?i)\b{_EXCEPT}\b", order.text):
        order.is_sure = False  # how far does it reach?
    if found and re.search(r"[.!?] ", order.rest[: found[-1][0]]):
        order.is_sure = False  # in a sentence of its own it may name the rows to spare
    order.allow(words.WHERE + " value cell either both it goes" if conditions else "")
    return conditions


def opposite(conditions: list[Condition]) -> list[Condition] | None:
    """None where that needs brackets."""
    joins = {bool(own.get("or_previous")) for own in conditions[1:]}
    flipped = [
        own | {"negate": not own.get("negate"), "or_previous": bool(at) and joins == {False}}
        for at, own in enumerate(conditions)
    ]
    return (
        [{key: value for key, value in own.items() if value is not False} for own in flipped]
        if len(joins) < 2
        else None
    )


def _sign(text: str | None, signs: dict[str, str]) -> str:
    return next(
        (op for op, own in signs.items() if re.fullmatch(own, " ".join((text or "").split()), re.IGNORECASE)),
        "=",
    )


def _subject(order: Order, match: re.Match[str], kind: str) -> int | None:
    """Its own column; else the one of that kind that the sentence names elsewhere; else the table's
    only one.
    """
    if text := match.groupdict().get("col"):
        column = order.column_in(text)
        return column if order.links.kinds[column] == kind else None
    for found in (
        [own for own in order.columns_in(order.text) if order.links.kinds[own] == kind],
        order.of_kind(kind),
        order.only_figure() if kind == "number" and re.search("[$€£]", match[0]) else [],
    ):
        if len(found) == 1:
            return found[0]
    return None


def _condition(order: Order, column: int | None, op: str, *values: object) -> Condition | None:
    return None if column is None else {"column": order.header(column), "op": op, "values": list(values)}


def _compared(order: Order, match: re.Match[str]) -> Condition | None:
    said = match.groupdict()
    column, op = _subject(order, match, "number"), _sign(said.get("sign"), _SIGNS)
    if end := said.get("end"):
        op = "<=" if re.search("(?i)less|fewer|below|under|lower", end) else ">="
    elif word := said.get("word"):
        op = {"negative": "<", "positive": ">"}.get(word.lower().rstrip("s"), "=")
    numbers = [order.number(said[name]) for name in ("n", "m") if said.get(name)] or [0]
    if column is not None and re.search("%|per ?cent", match[0]):  # a column may hold 15 or 0.15 for 15%
        sizes = [
            abs(cell)
            for cell in order.block.values(column, order.block.rows[:300])
            if isinstance(cell, int | float)
        ]
        numbers = [
            number * 100 if max(sizes, default=0) > 5 and abs(number) < 5 else number for number in numbers
        ]
    return _condition(order, column, "between" if len(numbers) > 1 else op, *sorted(numbers))


def _dated(order: Order, match: re.Match[str]) -> Condition | None:
    column, said = _subject(order, match, "date"), match.groupdict()
    texts = [order.period(said[name]) for name in ("when", "until") if said.get(name)]
    if column is None or any(text.title() in periods.WEEKDAYS for text in texts):
        return None
    years = {cell.year for cell in order.block.values(column) if isinstance(cell, date)}
    spans = [periods.parse(text) for text in texts]
    if any(span.yearless for span in spans):
        if len(years) != 1:
            return None
        (year,) = years
        spans = [
            periods.parse(
                f"{year}-{span.first:%m-%d}..{year}-{span.last:%m-%d}".replace(
                    "02-29", "02-28" if year % 4 else "02-29"
                )
            )
            if span.yearless
            else span
            for span in spans
        ]
    op, first, last = _sign(said.get("sign"), _DATED), spans[0].first, spans[-1].last
    if op == "=" or len(spans) > 1 or (fold(said.get("sign") or "") == "from" and first != last):
        return _condition(
            order,
            column,
            "during",
            texts[0] if texts[0][:4].isdigit() and len(texts) == 1 else f"{first}..{last}",
        )
    return _condition(order, column, op, str(last if op in (">", "<=") else first))


def _two_columns(order: Order, match: re.Match[str]) -> Condition | None:
    one, other = order.column_in(match["col"]), order.column_in(match["other"])
    kind = order.links.kinds[one]
    op = _sign(match["sign"], _DATED if kind == "date" else _SIGNS)
    return (
        _condition(order, one, op, f"[{order.header(other)}]")
        if one != other and kind == order.links.kinds[other] != "text"
        else None
    )


def _blank(order: Order, match: re.Match[str]) -> Condition | None:
    column = order.column_in(match["col"])
    if _answers(order, column) and fold(match.groupdict().get("word") or "") in ("no", "without"):
        return None
    found = _condition(order, column, "blank")
    return found and found | {"negate": bool(match.groupdict().get("filled"))}


def _within(order: Order, match: re.Match[str]) -> Condition | None:
    how = fold(match["how"])
    op = "starts" if how.startswith(("start", "begin")) else "ends" if how.startswith("end") else "contains"
    return _condition(order, order.column_in(match["col"]), op, unquoted(match["text"]))


def _valued(order: Order, match: re.Match[str]) -> Condition | None:
    values = order.values_in(match["values"])
    columns = set.intersection(*map(set, values))
    if text := match.groupdict().get("col"):
        columns &= {order.column_in(text)}
    elif (
        fold(unquoted(match["values"])) in (*words.FILLER.split(), *_YES, *_NO, *order.links.columns)
        and match["values"][0].isalnum()
    ):
        return None  # "a", "in" and "no" are words first
    elif not match.start("values") and not order.find("should|must|needs?|can go", order.text):
        return None  # the verb
    if len(columns) != 1:
        return None
    (column,) = columns
    return _condition(
        order,
        column,
        "!=" if _sign(match.groupdict().get("sign"), _SIGNS) == "!=" else "=",
        *(own[column] for own in values),
    )


def _answers(order: Order, column: int) -> dict[bool, str]:
    """How a column of yes and no spells them."""
    spelled = {shown(cell) for cell in order.block.values(column, order.block.rows[:2_000])} - {""}
    return (
        {fold(own) in _YES: own for own in spelled}
        if spelled and all(fold(own) in _YES + _NO for own in spelled)
        else {}
    )


def _yes_or_no(order: Order, match: re.Match[str]) -> Condition | None:
    column = order.column_in(match["col"])
    answers = _answers(order, column)
    if True not in answers:
        return None
    found = _condition(order, column, "=", answers[True])
    return found and found | {"negate": bool(match.groupdict().get("no"))}


def _undone(order: Order, match: re.Match[str]) -> Condition | None:
    """Unpaid, where there is a column Paid."""
    for column, header in order.block.headers.items():
        if fold(header).rstrip("?") == fold(match["word"]) and True in (answers := _answers(order, column)):
            return {"column": order.header(column), "op": "=", "values": [answers[True]], "negate": True}
    return None


def _patterns() -> Iterator[tuple[str, Any]]:
    col, dated = "(?P<col><col>)", "|".join(_DATED.values())
    when = (
        r"(?:between (?P<when><when>) and (?P<until><when>))",
        (
            rf"(?P<sign>{dated}|in|on|during|for|to|=) ?(?P<when><when>)"
            r"(?: (?:to|until|through) (?P<until><when>))?"
        ),
    )
    between = r"(?:between|from) (?P<n><number>) ?(?:and|to|-) ?(?P<m><number>)(?: inclusive)?"
    end = (
        r"(?P<n><number>) ?(?P<end>\+|(?:or|and) (?:more|above|over|higher|greater|up|less|fewer|below"
        r"|under|lower))"
    )
    signed = rf"(?P<sign>{_SIGN}) ?(?P<n><number>)"
    yield (
        (
            rf"{col}{_VERB} (?P<how>contain(?:s|ing)?|includ(?:es?|ing)|mentions?"
            r"|(?:starts?|starting|begins?|beginning|ends?|ending) (?:with|in)) "
            r"(?:the (?:word|text|letters?) )?(?P<text><quoted>|<value>|[^\s,]+)"
        ),
        _within,
    )
    for own in when:
        yield rf"{col}{_VERB} {own}", _dated
    yield (
        (
            rf"{col}{_VERB} ?(?P<sign>{_SIGN}|after|before|later than|earlier than) ?(?:its |their )?"
            r"(?P<other><col>)"
        ),
        _two_columns,
    )
    for own in (between, end, signed):
        yield rf"{col}{_VERB} ?{own}", _compared
        yield rf"(?:(?P<not>{_NOT}) )?{own} (?:(?:in|on|of|for) )?{col}", _compared
    yield rf"{col}{_VERB} (?:left )?(?:{words.BLANK}|(?:been )?(?P<filled>filled(?: in)?))", _blank
    yield (
        (
            rf"(?P<word>no|without|lacking|{words.BLANK})(?: (?:an?|any))?"
            rf"(?: (?:cells?|values?|entries) (?:in|for|under))? {col}"
        ),
        _blank,
    )
    yield rf"(?P<word>nothing|nobody|no one)(?: is)? (?:(?:in|for|under) )?{col}", _blank
    yield (
        (
            rf"{col}{_VERB} ?(?:(?P<sign>{_SIGNS['!=']}|{_SIGNS['=']}) ?)?"
            r"(?:(?:to|either|for|on|by|an?) )?(?P<values><values>)"
        ),
        _valued,
    )
    yield rf"{col}{_VERB} (?P<word>negative|positive)", _compared
    yield (
        (
            r"(?P<word>negatives?|positives?|zeros?|zeroes) "
            rf"(?:(?:values|numbers|figures) )?(?:(?:in|under) )?{col}"
        ),
        _compared,
    )
    yield rf"{_BEFORE}(?P<values><values>) (?:(?:in|as|under|for) (?:their |its )?)?{col}", _valued
    yield rf"{col}{_VERB} (?P<n><number>)(?! ?(?:dec|d\.?p|pt|point))", _compared
    yield rf"(?:with|have|has) (?P<n><number>) (?:(?:in|on) )?{col}", _compared
    for own in when:
        yield rf"(?:(?:dated|placed|made|logged|recorded|entered|booked) )?(?:(?P<not>{_NOT}) )?{own}", _dated
    for own in (between, end, signed, r"(?P<word>negatives?)"):
        yield rf"(?:(?P<not>{_NOT}) )?{own}", _compared
    yield rf"{_BEFORE}(?P<values><values>)", _valued
    yield (
        (
            rf"(?:(?P<no>{_NOT}|no|without|non)[\s-]+(?:(?:yet|been|an?|marked(?: as)?) )*)?"
            rf"(?P<col><header>)(?! {words.COLUMN})(?: yet)?"
        ),
        _yes_or_no,
    )
    yield r"(?:un|in|non-?)(?P<word>\w{3,})", _undone


_PATTERNS = list(_patterns())
