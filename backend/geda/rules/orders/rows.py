"""Orders about a table's rows: sorting, filtering, deleting, totalling and copying them."""

import re

from geda.edits.kinds import free_sheet_name
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.conditions import opposite, take_conditions
from geda.rules.orders.links import unquoted
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads

_BIG = (
    r"(?:largest|biggest|highest|greatest|high|most|big|large|best|top|newest|latest|new|most recent"
    r"|recent|longest|heaviest|z|(?:most )?expensive|dearest|max(?:imum)?)"
)
_SMALL = (
    r"(?:smallest|lowest|least|low|small|fewest|oldest|earliest|soonest|old|shortest|lightest|a|cheapest"
    r"|min(?:imum)?)"
)
_ROWS = "|".join(words.ROWS.split())
_NOUN = (
    rf"(?: (?:values?|numbers?|dates?|entries|figures?|amounts?|(?:{_ROWS})s?))?"
    r"(?: (?:is|are|comes?|go|goes|appears?|sits?))?"
)
_FIRST, _LAST = r"(?:first|(?:at|on|to) (?:the )?top|up top)", r"(?:last|(?:at|to) the (?:bottom|end))"
_TO = r" ?(?:to|-|–|→|down to|up to) ?(?:the )?"
_DOWN = (
    rf"best to worst|{_BIG}{_NOUN}{_TO}{_SMALL}|{_BIG}{_NOUN} {_FIRST}|{_SMALL}{_NOUN} {_LAST}"
    r"|desc(?:ending)?"
    r"|decreasing|revers(?:e|ed)(?: (?:alphabetical|chronological)(?:ly)?)?|(?:starting|beginning) with "
    rf"the {_BIG}|from (?:the )?{_BIG} down|downwards?"
)
_UP = (
    rf"{_SMALL}{_NOUN}{_TO}{_BIG}|{_SMALL}{_NOUN} {_FIRST}|{_BIG}{_NOUN} {_LAST}|asc(?:ending)?"
    rf"|increasing|(?:starting|beginning) with the {_SMALL}|from (?:the )?{_SMALL} up|upwards?"
)
_SORTING = (
    r"(?:re-?)?(?:sort(?:ed|ing)?|order(?:ed)?|arranged?|organi[sz]ed?|sequence|shuffle|line)|rearrange"
    r"|alphabeti[sz]ed?|line up"
)
_SUMMARIES = {
    "average": "averages?|mean|avg",
    "count": "count",
    "max": "max(?:imum)?",
    "min": "min(?:imum)?",
    "sum": "(?:grand )?totals?|totall?ed|sums?|summed|autosum|add up|tot up",
}


@reads(
    rf"^(?:{_SORTING})|sort(?:ed)?\b|ordered|arranged|alphabeti"
    r"|\b(?:put|get|want|have|be|move|bring|rank)\b.*\b"
    rf"(?:order|first|top|to|a-z|z-a|ascending|descending)\b|^{_BIG}\b.*\bfirst|^{_SMALL}\b.*\bfirst"
)
def sort(order: Order) -> list[Call] | None:
    if order.take("^rank") and not order.find("rows|entries|records|sheet|tab|list|data", order.text):
        return None  # a question
    if not order.take(
        rf"^(?:{_SORTING})|sort(?:ed)?|ordered|arranged|alphabeti[sz]ed"
        r"|(?<!^)order(?= of| by|,| ?$| \W)|(?<=ing) order|(?<=al) order"
    ) and not order.find(f"{_DOWN}|{_UP}|order|{_FIRST}"):
        return None
    order.allow(
        (
            "up put move bring run go order sorted arranged then next after within first second secondly "
            "followed based according group ties break value come comes appear keeping together"
        ),
        rows=True,
    )
    subject = order.find(r"^\W*(?:the |all |my )*(?P<what>\w+) (?:by|on|according to|based on)")
    if subject and order.columns_in(order.rest[subject.end() :]) and order.columns_in(subject["what"]):
        order.drop(*subject.span("what"))  # "the tickets by price"
    ways: list[tuple[int, bool, str]] = []
    while way := order.take(
        rf"(?P<down>{_DOWN})|{_UP}|alphabetical(?:ly)?|chronological(?:ly)?|numerical(?:ly)?"
    ):
        ways.append((way.start(), bool(way["down"]), way[0].lower()))
    for big, down in ((_BIG, True), (_SMALL, False)):  # "highest Amount first"
        if (
            way := order.find(
                rf"(?P<word>{big}) (?:<col>|\w+)(?: (?:is|are|comes?|goes|appears?|sits?))? {_FIRST}"
            )
        ) and len(way["word"]) > 1:
            ways.append((way.end() - 1, down, way[0]))
            order.drop(*way.span("word"))
            order.allow("top goes sit")
        other = _SMALL if down else _BIG  # "from the highest Amount to the lowest"
        if way := order.find(rf"(?P<word>{big}) <col>(?P<end>{_TO}{other})"):
            ways.append((way.start("end"), down, way[0]))
            order.drop(*way.span("word"))
            order.drop(*way.span("end"))
    before, columns = order.rest, order.take_columns()
    if not columns and re.search("big|large|small", "".join(way[2] for way in ways)):
        columns = order.only_figure()
    if (
        not columns
        and len(order.of_kind("date")) == 1
        and re.search("new|old|late|earl|recent|chron", "".join(way[2] for way in ways))
    ):
        columns = order.of_kind("date")
    if not columns or not (ways or order.find(f"{_SORTING}|alphabeti[sz]ed", order.text)):
        return None
    starts = [
        next(
            (
                m.start()
                for m in re.finditer(order.links.slot("<header>"), before, re.IGNORECASE)
                if order.column_in(m[0]) == own
            ),
            0,
        )
        for own in columns
    ]
    descending: list[bool | None] = [None] * len(columns)
    leads = bool(ways) and min(ways)[0] < starts[0]  # "descending by Date, ascending by Name"
    for at, down, _ in sorted(ways):
        number = (
            min(sum(start < at for start in starts), len(starts) - 1)
            if leads
            else max(sum(start < at for start in starts) - 1, 0)
        )
        order.is_sure &= descending[number] in (None, down) or "alpha" in order.text.lower()
        descending[number] = down or bool(descending[number])
    if len(ways) == 1 and order.find(rf"(?:both|all|each) (?:in )?{re.escape(ways[0][2])}", order.text):
        order.allow("both")
        descending = [ways[0][1]] * len(columns)
    elif (
        len(columns) > 1
        and len(ways) == 1
        and ways[0][1]
        and not order.find("then|within|,")
        and descending[0] is None
    ):
        order.is_sure = False  # "by A and B descending"
    return call(
        "sort_rows",
        table=order.table,
        by=list(map(order.header, columns)),
        descending=list(map(bool, descending)) if any(descending) else None,
    )


@reads(
    r"filter|\b(?:show|display|see|view|leave|keep)\b.*\b(?:only|just)\b"
    r"|\b(?:only|just)\b.*\b(?:show|display|see|visible|keep)|^(?:hide|narrow|restrict|limit)\b|show "
    r"all"
)
def filter_(order: Order) -> list[Call] | None:
    order.allow(
        (
            "filter filtered autofilter auto apply add set up put turn switch enable show display see "
            "view only just visible down narrow restrict limit leave remain showing shown appear look focus "
            "pick select out of view"
        ),
        rows=True,
    )
    if order.take(
        r"^(?:clear|remove|reset|drop|delete|turn off|switch off|take off|get rid of|cancel|undo)"
        r"(?= (?:\w+ ){0,3}(?:auto-?)?filter)|^unfilter|off"
    ):
        order.allow("button arrow again back bring")
        return call(
            "filter_rows", table=order.table, remove=not order.find("^(?:clear|reset)", order.text) or None
        )
    hides = bool(order.take(r"^hide|filter (?:out|away)|exclude|leave out")) and not order.take(
        "(?<=hide )(?:(?:the|all) (?:rest|others)|everything else)"
    )
    if hides:
        order.take("(?:see|show|leave|leaving|showing) (?:the rest|everything else)")
    order.take(
        r"(?:and )?(?:hide|hiding) (?:the|all) (?:rest|others)"
        r"|(?:without deleting|(?:but )?(?:don'?t|do not) delete)"
        r"(?: (?:any(?:thing)?|the (?:rest|others)))?"
    )
    if order.take("^(?:only )?keep"):
        order.is_sure &= bool(order.find("filter|visible|hid(?:e|ing)|in view", order.text))
    where = take_conditions(order)
    if not where:
        order.allow("button arrow dropdown drop header heading")
        return (
            call("filter_rows", table=order.table)
            if order.find("(?:auto-?)?filters?") and not hides and not order.leftover()
            else None
        )
    if set(map(order.header, order.take_columns(needed=False))) - {own["column"] for own in where}:
        return None
    return (
        call("filter_rows", table=order.table, where=chosen)
        if (chosen := opposite(where) if hides else where)
        else None
    )


@reads(rf"\b(?:{words.DELETE}|take|cut|keep|retain|deleted|removed|dropped|can go|should go)\b")
def delete_rows(order: Order) -> list[Call] | None:
    keeps = bool(order.take("^(?:only )?(?:keep|retain)"))
    deletes = order.take(
        rf"^(?:{words.DELETE})|(?:deleted|removed|dropped|can go|should go)$"
        rf"|(?:deleting|removing|dropping|{words.DELETE})"
    )
    if (
        not keeps
        and not deletes
        and not (order.take("^cut") or (order.take("^take") and order.take("out|off|away")))
    ):
        return None
    order.allow("out completely entirely permanently altogether", rows=True)
    if keeps:
        order.is_sure &= bool(
            deletes and order.take("(?:the|all) (?:rest|others?)|everything else|everyone else")
        )
        order.allow("only just")
    elif order.take(
        rf"(?:(?:completely|fully|totally) )?{words.BLANK} (?:rows?|lines?)|(?:rows|lines) "
        r"(?:that|which) are (?:completely )?(?:blank|empty)"
    ):
        return call(
            "delete_rows", range=order.table if order.table != order.sheet else order.sheet, empty=True
        )
    elif order.find(r"rows? \d+") and (lines := order.take_lines()):
        return call("delete_rows", range=lines)
    elif end := order.take(r"(?:(?P<top>first|top)|last|bottom) (?:(?P<n><number>) )?(?:rows?|lines?)"):
        rows, count = order.block.rows, int(order.number(end["n"])) if end["n"] else 1
        rows = rows[:count] if end["top"] else rows[-count:]
        order.is_sure &= not (end["top"] or order.block.totals)  # the header or the total may be meant
        return call("delete_rows", range=f"{order.sheet}!{rows[0] + 1}:{rows[-1] + 1}") if rows else None
    elif order.take(r"(?:grand )?totals? (?:row|line)") and len(order.block.totals) == 1:
        return call(
            "delete_rows", range=f"{order.sheet}!{max(order.block.totals) + 1}:{max(order.block.totals) + 1}"
        )
    is_of_rows = bool(
        order.find(
            r"rows?|lines?|entries|records|where|whose|who|with(?:out)?|that|if|every\w*|any\w*|all",
            order.text,
        )
    )
    if order.find(rf"(?:<quoted>|<value>|{words.BLANK}|negatives?) (?:from|in) <col>") and not order.find(
        "rows?|lines?|entries|records|where|with"
    ):
        order.is_sure = False  # the text, or its rows?
    where = take_conditions(order)
    if not where or (
        not is_of_rows
        and order.find("^\\W*$")
        and where[0]["column"].casefold() in order.text.casefold()
        and len(order.text.split()) < 4
    ):
        return None
    return (
        call("delete_rows", range=order.table, where=chosen)
        if (chosen := opposite(where) if keeps else where)
        else None
    )


@reads(
    r"de-?dup|duplicate|\bdupes?\b|\brepeat|\bunique\b|\bone (?:row|entry|record|line) "
    r"(?:per|for each)|\bonce\b|twice|\bsame\b|identical|copies|double"
)
def remove_duplicates(order: Order) -> list[Call] | None:
    repeats = (
        r"(?:exact |identical |full |complete )?(?:duplicates?|duplicated|dupes?|repeats?|repeated)"
        r"|(?:(?:appear|occur|listed|entered|show up|in here|in there)s? )?(?:twice|more than once)"
        r"|identical|(?:extra |second )?copies|double entries|(?:share|sharing|have|with) the same"
    )
    if not (
        order.take(r"^de-?dup(?:e|licate)?")
        or order.take(
            r"(?:appears?|is listed|shows up|occurs?) (?:only |just )once|only "
            r"(?:appears?|occurs?|shows up) once"
        )
        or (
            order.take(repeats)
            and order.take(rf"{words.DELETE}|removed|deleted|clear|clean(?: them)? (?:up|out)|take|collapse")
        )
        or (order.take("^(?:keep|leave)") and order.take(rf"unique|one (?=\w+ (?:per|for each))|{repeats}"))
    ):
        return None
    while order.take(repeats):
        pass
    last = order.take(r"keep(?:ing)? (?:only |just )?(?:the )?last")
    order.take(
        r"keep(?:ing)? (?:only |just )?(?:the )?first|(?:keep|leav)(?:ing|e)? (?:only |just )?one"
        r"|(?:appears?|is listed|shows up) (?:only |just )?once"
    )
    order.allow(
        (
            "out delete remove only just per based same matching match going according judged occurrence "
            "copy instance "
            "exact identical share sharing where value duplicate compare some extra later earlier has "
            "other another"
        ),
        rows=True,
    )
    keyed = order.find(r"(?:by|based on|per|same|for each|using|according to|matching) <cols>")
    said = order.find(r"(?:on|in) <cols>") or order.find(r"<cols>(?! (?:list|sheet|table|data))")
    by = (
        order.take_columns(needed=bool(order.find("by|per|each|on|same", order.text)))
        if keyed or (said and set(order.links.own_words).isdisjoint(said[0].lower().rstrip("s").split()[-1:]))
        else []
    )
    return call(
        "remove_duplicates", table=order.table, by=list(map(order.header, by)), keep="last" if last else None
    )


@reads(
    r"\b(?:row|line|bottom|below|beneath|under(?:neath)?|foot|footer|end)\b|autosum|^add "
    r"(?:the |column )?totals"
)
def total_row(order: Order) -> list[Call] | None:
    name = "|".join(_SUMMARIES.values())
    label = order.take(
        r"(?:called|named|labell?ed|titled) (?P<text><text>)(?= (?:at|under|below|for|with)|$)"
    )
    row = order.take(
        rf"(?P<kind>{name}|summary) (?:row|line|footer)|(?:row|line) (?:of|with|for|showing) "
        rf"(?:the )?(?:column )?(?P<other>{name})"
    )
    place = order.take(
        r"(?:right |just |directly )?(?:(?:below|beneath|under(?:neath)?|after) "
        rf"(?:the )?(?:last|final) (?:{_ROWS})|(?:at|to|along|on) the "
        r"(?:very )?(?:bottom|foot|end)|below|beneath|under(?:neath)?"
        r"|(?:in )?(?:a |the )?(?:new|last|final|bottom) (?:row|line))"
    )
    said = [row["kind"] or row["other"]] if row else []
    while word := order.take(rf"^(?:{name})(?: up)?|(?-i:{name}|summing|totall?ing|averaging)|SUM|AVERAGE"):
        said.append(word[0])
    if not said and (word := order.take(name)):
        said.append(word[0])
    kinds = {
        next(
            (
                kind
                for kind, own in _SUMMARIES.items()
                if re.match(own, word.replace("aging", "age"), re.IGNORECASE)
            ),
            "sum",
        )
        for word in said
    }
    kinds = kinds - {"sum"} if row and len(kinds) > 1 else kinds
    if len(kinds) != 1 or not (
        row or place or order.find("autosum|^add (?:the |column )?totals", order.text)
    ):
        return None
    order.allow(
        words.ADD,
        (
            "show showing giving formula column value figure up work out calculate stick tack drop pop "
            "numeric "
            "number row line covering finish overall both"
        ),
    )
    (kind,) = kinds
    columns = list(map(order.header, order.take_columns()))
    return call(
        "add_total_row",
        table=order.table,
        columns=columns,
        summary=None if kind == "sum" else kind,
        label=label and unquoted(label["text"]),
    )


@reads(rf"^(?:copy|extract|pull)\b.*\b{words.SHEET}")
def copy_rows(order: Order) -> list[Call] | None:
    goal = order.take(
        r"(?:to|into|onto|on) (?:an? |their )?(?:new|separate|own|another) "
        rf"{words.SHEET}(?: (?:called|named) (?P<name><text>)$)?"
    )
    if not goal:
        return None
    order.allow("copy extract pull out over only just across", rows=True)
    where = take_conditions(order)
    columns = list(map(order.header, order.take_columns(needed=False)))
    name = free_sheet_name(
        unquoted(goal["name"] or "Copy"), (sheet.name for sheet in order.block.book.sheets)
    )
    return (
        call("copy_rows", table=order.table, to=order.elsewhere(name), where=where, columns=columns)
        if where or columns
        else None
    )
