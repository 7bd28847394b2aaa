"""Orders that change what cells hold."""

import re
from datetime import date

from geda.edits.conditions import passing
from geda.edits.typed import Given
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.conditions import take_conditions
from geda.rules.orders.looks import take_target
from geda.rules.orders.order import AND, QUOTED, Order, call, unquoted
from geda.rules.orders.reader import reads
from geda.sheets import cell_address
from geda.tables.dates import month_number, parse_date
from geda.tables.text import fold, shown
from geda_functions import Filter, Unanswerable

_MARKS = {
    "commas?": ",", "semi-?colons?": ";", "colons?": ":", "(?:forward )?slash(?:es)?": "/", "back-?slash(?:es)?": "\\",
    "(?:dash(?:es)?|hyphens?)": "-", "underscores?": "_", "(?:pipes?|vertical bars?)": "|", "spaces?": " ",
    "(?:dots?|periods?|full stops?)": ".", "(?:at signs?|at symbols?)": "@",
}  # fmt: skip
_MARK = rf"(?P<mark>{'|'.join(_MARKS)}|<quoted>|(?<!\S)[,;:/|_@.\\-](?![^\s,]))"
_CASES = {
    "upper": r"upper[\s-]?case[ds]?|upper|(?:all |block )?(?:caps|capitals|capital letters)",
    "lower": r"lower[\s-]?case[ds]?|small letters",
    "sentence": r"sentence[\s-]case",
    "proper": r"(?:title|proper|name)[\s-]?case[ds]?|(?:each|every) word (?:starts|begins) with a capital(?: letter)?|capitali[sz]ed?(?: (?:only |just )?the first letter(?: of)?)?(?: (?:each|every) (?:word|name))?|initial (?:caps|capitals)",
}
_NAMED = r"(?:called|named|titled|headed|labell?ed)"
_NEW_COLUMN = rf"(?:an? )?(?:new|extra|separate|own|another) {words.COLUMN}|(?<=add) an? {words.COLUMN}|(?<=create) an? {words.COLUMN}|as an? {words.COLUMN}"
_EVERYWHERE = r"everywhere|throughout|wherever (?:it|they) (?:appears?|occurs?)|across the board|(?:in|across) (?:all|every|both)(?: of)?(?: the| my)?(?: open)? (?:workbook|file|sheet|tab)s?"


def _mark(text: str) -> str:
    return next(
        (own for cue, own in _MARKS.items() if re.fullmatch(cue, text, re.IGNORECASE)), unquoted(text)
    )


def typed(order: Order, text: str, like: str = "") -> Given:
    """`like` is the kind of what the cell's column holds."""
    text = text.strip()
    if re.fullmatch(QUOTED, text):
        return text[1:-1]
    text = re.sub(r"(?i)^(?:the (?:word|text|value|number)|an?(?= zero| 0))\s+", "", text)
    if match := re.fullmatch(r"[$€£]?(-?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?) ?(%?)", text):
        return float(match[1].replace(",", "")) / (100 if match[2] else 1)
    if re.fullmatch("(?i)zero(?:e?s)?|0s", text) and like != "text":
        return 0
    if (day := parse_date(text)) and day.grain == "day" and len(ways := {*day[:2]} - {None}) == 1:
        return f"{ways.pop():%Y-%m-%d}"
    if like in ("number", "date") and not re.fullmatch("(?i)n/?a|tb[cd]|unknown|none|-", text):
        raise Unanswerable(
            f"That holds numbers or dates. Write '{text}' like 1234.5 or 2024-03-15, or put it in quotes."
        )
    # Unquoted text that runs on is probably more of the sentence.
    order.is_sure &= (
        len(text.split()) <= 4
        and not re.search(
            r"(?i)\b(and|if|where|when|then|the|its|their|for|from|unless|except|but|average|mean|median)\b|[,;]",
            text,
        )
    ) or bool(order.find("^<value>$", text))
    order.is_sure &= not order.find("^<col>$", text)
    return unquoted(text)


@reads(r"space|\btrim|padding")
def trim(order: Order) -> list[Call] | None:
    if order.find(r"(?:all|every) (?:the )?spaces?") or not (
        order.take("trim(?:med)?")
        or order.take(rf"{words.DELETE}|strip|clean|clear|tidy|fix|cut|take|chop|shave|removed|stripped")
    ):
        return None
    stray = order.find(
        "leading|trailing|extra|stray|excess|surplus|unnecessary|unwanted|double|around|ends?|spare|surrounding|redundant|trim|white ?space|padding|start",
        order.text,
    )
    order.is_sure &= bool(stray)
    order.allow(
        "leading trailing extra stray excess surplus unnecessary unwanted double doubled around start end beginning front back before after spare surrounding redundant white whitespace space padding off away out up either both or side cell value text name entry blank some has got padded lot"
    )
    return call("clean_text", range=take_target(order) or order.sheet, how="trim")


@reads(r"case|caps|capital|upper|small letters")
def change_case(order: Order) -> list[Call] | None:
    how = next(
        (how for how, cue in sorted(_CASES.items(), key=lambda own: own[0] != "proper") if order.take(cue)),
        None,
    )
    order.take(
        rf"(?:is|are|from|instead of|rather than|not) (?:(?:all|in) )*(?:{_CASES['upper']}|{_CASES['lower']})"
    )  # as it is now
    order.allow(
        "convert change turn put set switch write written rewrite show fix value text cell name letter entry everything code properly capitalisation capitalization standardise standardize normalise normalize format"
    )
    if how and how != "sentence" and (order.take(_NEW_COLUMN)):
        order.allow(words.ADD, "showing containing version")
        name = order.take(rf"{_NAMED} (?P<text><text>)(?= (?:with|from|that)|$)")
        columns = order.take_columns()
        if len(columns) != 1:
            return None
        header = order.header(columns[0])
        formula = f"={how.upper()}(TRIM({cell_address(order.block.body.top, columns[0])}))"
        return call(
            "add_formula_column",
            table=order.table,
            header=unquoted(name["text"]) if name else f"{header} ({how} case)",
            formula=formula,
        )
    target = take_target(order) if how else None
    texts = [
        shown(cell)
        for column in order.columns_in((target or "").partition("[")[2])
        for cell in order.block.values(column)
    ]
    if (
        how == "proper"
        and texts
        and max(map(len, texts)) <= 3
        and order.find("capitali[sz]ed?(?! (?:the first|each|every))", order.text)
    ):
        how = "upper"  # of codes
    return None if target is None else call("clean_text", range=target, how=how)


@reads(
    r"replace|swap|substitute|change|switch|rename|relabel|recode|update|correct|turn|convert|should (?:be|read|say)|becomes?|instead of|wherever"
)
def replace(order: Order) -> list[Call] | None:
    everywhere = order.take(_EVERYWHERE)
    scope = order.find(r"^(?:in|for|under|within) (?P<cols><cols>),?") or order.find(
        r"(?:in|under|within|throughout|across) (?P<cols><cols>)(?= ?$| (?:with|to|by|for|into|should)\b|,)"
    )
    if scope:
        order.drop(*scope.span())
    order.take(
        r"(?:in|on|across|throughout|over) (?:the |this )?(?:whole |entire )?(?:<sheet>|sheet|table|workbook|file|data)(?= ?$)"
    )
    each = r"(?:(?:all|every|each|any)(?: of)? )?(?:the )?(?:(?:occurrences?|instances?|mentions?|cells?|entries|values?|word|text|name|label|spelling|typo) (?:of |saying |that says? |reading )?)?"
    old, new = rf"{each}(?P<old><quoted>|<value>|\S.*?)(?: (?:entries|values|cells))?", r"(?P<new><text>)"
    tail = r"(?: instead)?(?= ?$| (?:for|where|when|if) )"
    match = next(filter(None, map(order.find, (
        rf"^\W*find {old},? and (?:replace|change|swap) (?:it |them )?(?:with|by|to|for) {new}{tail}",
        rf"^\W*(?:find and |search and |find/)?(?:replace|swap(?: out)?|change|switch|rename|relabel|recode|update|correct|turn|convert) {old} (?:out )?(?:with|by|to (?:say|read)|to|for|into|as|->|→) {new}{tail}",
        rf"^\W*substitute {old} (?:with|by) {new}{tail}",
        rf"^\W*(?:substitute|use|write|put) {new} (?:for|instead of|in place of) {old}{tail}",
        rf"^\W*wherever (?:it|<col>) (?:says|is|reads) {old},? (?:write|put|use|make it|change it to|replace it with) {new}{tail}",
        rf"^\W*{old} should (?:be|read|say|become) {new}{tail}",
    ))), None)  # fmt: skip
    if not match:
        return None
    order.drop(*match.span())
    columns = order.columns_in(scope["cols"]) if scope else []
    if both := order.find(
        r"^(?:(?P<col><col>) (?:from |value )?(?P<old><value>)|(?P<value><value>) (?P<after><col>))$",
        match["old"],
    ):
        columns = columns or [order.column_in(both["col"] or both["after"])]
    find = unquoted((both["old"] or both["value"]) if both else match["old"])
    quoted = bool(re.fullmatch(QUOTED, match["old"]))
    if not quoted and re.fullmatch(f"(?i){'|'.join(_MARKS)}", find):
        find, quoted = _mark(find), True
    texts = {
        shown(cell) for column in columns or order.block.headers for cell in set(order.block.values(column))
    }
    whole = any(fold(find) == fold(text) for text in texts)
    inside = [
        text
        for text in texts
        if fold(text) != fold(find)
        and re.search(
            rf"(?i)(?<!\w){re.escape(find)}(?!\w)"
            if find[-1:].isalnum() and not (quoted and not whole)
            else f"(?i){re.escape(find)}",
            text,
        )
    ]
    if not find or not (whole or inside) or (not whole and not quoted and order.find("^<col>$", find)):
        return None
    to = (
        ""
        if re.fullmatch("(?i)nothing|blanks?|an empty string", match["new"])
        else _mark(re.sub("(?i)^an? ", "", match["new"]))
        if not find.isalnum() and not whole
        else typed(order, match["new"], "text")
    )
    to = match["new"] if not isinstance(to, str) else to
    if where := take_conditions(order):
        owners = order.links.values.get(fold(find), {})
        return (
            _set_values(
                order,
                next(iter(owners)),
                to,
                [*where, {"column": order.header(next(iter(owners))), "values": [find]}],
                True,
            )
            if len(owners) == 1
            else None
        )
    if whole and inside:
        order.notes.append(
            f"Only cells that hold just '{find}' change; longer texts such as '{min(inside)}' do not."
        )
    how = "cell" if whole else "part" if quoted else "word"
    if everywhere and re.search("(?i)all|every |both", everywhere[0]):
        return [
            own
            for sheet in order.sheets_holding(find)
            for own in call("replace_text", range=sheet, find=find, to=to, match=how)
        ]
    return call(
        "replace_text",
        range=order.cells(*columns) if columns else f"{order.table}[#Data]",
        find=find,
        to=to,
        match=how,
    )


@reads(r"^(?:remove|strip|delete|drop|take)\b.*\b(?:from|in|out of)\b")
def remove_text(order: Order) -> list[Call] | None:
    match = order.take(
        rf"^(?:remove|strip(?: out)?|delete|drop|take(?: out)?) (?:all |any |every )?(?:the )?(?:(?:text|word|prefix|suffix) )?{_MARK}(?: (?:prefix|suffix|characters?|signs?|symbols?))? (?:from|in|out of) (?P<cols><cols>)"
    )
    if not match or (_mark(match["mark"]) == " " and not order.find("all|every", order.text)):
        return None
    order.allow("value entry cell")
    return call(
        "replace_text", range=order.cells(*order.columns_in(match["cols"])), find=_mark(match["mark"]), to=""
    )


@reads(rf"{words.BLANK}|fill.?down|\bno\b|nothing|not filled")
def fill_blanks(order: Order) -> list[Call] | None:
    above = order.take(
        r"(?:with|from|using) (?:the )?(?:(?:value|cell|one|entry|row)s? (?:from )?(?:the row )?above|previous (?:value|row)|above)|(?<=fill) down|down(?:wards)?$"
    )
    verbs = r"(?:write|put(?: in)?|enter|type|insert|use|fill(?: (?:it|them))?(?: in)?(?: with)?|(?:set|change|default) (?:it|them) to|make (?:it|them)|mark (?:it|them) as|add)"
    blank = rf"(?:{words.BLANK}|(?:has|have) no(?: value)?|has nothing|(?:is )?not filled in)"
    match = None if above else next(filter(None, map(order.find, (
        rf"^(?:where(?:ver)?|if|when(?:ever)?|for|any(?:where)?)\b.*?\b(?:{blank}|no <col>).*?,? {verbs} (?P<new><text>)(?: (?:in )?(?:there|instead)| in)? ?$",
        rf"^(?:write|put|enter|type|insert|use|add|fill in) (?!(?:the|all|any|every) |{words.BLANK})(?P<new><text>) (?:in(?:to)?|for|where(?:ver)?|if|when(?:ever)?|to|as) .*(?:{blank}|no <col>)",
        rf"^(?:fill|set|replace|change|populate|default|turn|make|mark|label|convert|give|swap|update)\b.*?{blank}.*? (?:with|to|as|by|into) (?P<new><text>)(?= ?$| (?:in|under) <col> ?$)",
        rf"^(?:set|fill|default)(?: in)? <col> (?:to|with|as) (?P<new><text>) (?:where(?:ver)?|if|when(?:ever)?) .*{blank}",
        rf"{blank}.* (?:should|must|need to) (?:be(?:come)?|say|read|show|get)(?: (?:set to|filled with))? (?P<new><text>) ?$",
    ))), None)  # fmt: skip
    if not (match or (above and order.find("^fill"))):
        return None
    if match:
        order.drop(*match.span("new"))
    while order.take(blank + "|no(?= <col>)"):
        pass
    order.allow(
        words.WHERE,
        "fill filled set replace change populate default turn mark label convert give swap update write put enter type insert add say read show become cell value entry space spot field left anywhere one row under",
    )
    columns = order.take_columns()
    target = order.cells(*columns) if columns else order.take_address() or f"{order.table}[#Data]"
    order.is_sure &= len(columns) < 2 or not order.find(
        "where(?:ver)?|if|when", order.text
    )  # one to test, and one to fill?
    value = match and typed(order, match["new"], order.links.kinds[columns[0]] if columns else "")
    return [Call(function="fill_blanks", arguments={"range": target} | ({"value": value} if match else {}))]


@reads(r"^(?:set|change|update|overwrite|make|put|write|enter|type|correct)\b")
def set_cell(order: Order) -> list[Call] | None:
    order.allow("value cell", rows=True)
    at = (
        r"(?:the value (?:of|in) )?(?:the )?(?:cells? )?(?:\S+!)?\$?[a-z]{1,3}\$?\d+(?::[a-z]{1,3}\d+)?|"
        + words.SELECTION
    )
    match = order.find(
        rf"^(?:set|change|update|overwrite|make|correct) (?P<at>{at})(?: (?:on|in|of) <sheet>)? ?(?:to|=|with|equal to) ?(?P<new>\S.*?) ?$"
    )
    match = match or order.find(
        rf"^(?:put|write|enter|type) (?:the formula )?(?P<new>\S.*?) (?:in|into) (?P<at>{at})(?: (?:on|in|of) <sheet>)? ?$"
    )
    if not match:
        return None
    order.drop(0, match.start("at"))
    order.drop(match.end("at"), len(order.rest))
    target = "" if order.take(words.SELECTION) else order.take_address()
    if target is None:
        return None
    if match["new"].startswith("="):
        return call("write_formula", range=target, formula=match["new"])
    if order.find("^(?:<color>|bold|italics?|currency|percent(?:age)?)$", match["new"]):
        return None
    place = order.links.bench.cells(target)
    order.is_sure &= place.formula is None
    like = "date" if isinstance(place.cell, date) else "number" if isinstance(place.cell, int | float) else ""
    return call("write_cells", range=target, values=[[typed(order, match["new"], like)]])


@reads(r"^(?:set|change|update|correct)\b")
def set_by_row(order: Order) -> list[Call] | None:
    """Set the price of Widget to 12."""
    match = order.find(
        r"^(?:set|change|update|correct) .*? to (?P<new><text>)(?= ?$| (?:for|where|when|if|on) )"
    )
    if not match or order.find(words.BLANK):
        return None
    order.drop(match.start("new") - 3, match.end())
    order.take("^(?:set|change|update|correct)")
    order.allow("value", rows=True)
    subject = order.take(r"^\W*(?:the |all |every )*(?P<col><col>)(?= (?:of|for|on|where|when|if|in)\b)")
    where = take_conditions(order)
    columns = [order.column_in(subject["col"])] if subject else order.take_columns()
    for word in re.finditer(r"\w+", order.rest) if not columns else ():  # February, under the header Feb
        if (month := month_number(word[0])) and (
            columns := [at for at, own in order.block.headers.items() if month_number(own) == month]
        ):
            order.drop(*word.span())
            break
    if len(columns) != 1 or not where:
        return None
    every = bool(order.find("where|when|if|all|every", order.text))
    return _set_values(
        order, columns[0], typed(order, match["new"], order.links.kinds[columns[0]]), where, every
    )


def _set_values(
    order: Order, column: int, value: Given, where: list[dict[str, object]], every: bool
) -> list[Call] | None:
    rows = passing(order.block, [Filter.model_validate(own) for own in where])
    if not rows:
        return None
    order.is_sure &= len(rows) == 1 or every
    order.is_sure &= not any((row, column) in order.block.sheet.formulas for row in rows)
    return call("update_rows", table=order.table, column=order.header(column), value=value, where=where)


@reads(r"\b(?:to|into|as|real|proper|actual)\b.*\b(?:numbers?|numeric|dates?|text|values)\b|numeric")
def convert(order: Order) -> list[Call] | None:
    if not order.take("^(?:convert|turn|change|make|fix|paste|replace)"):
        return None
    order.take(
        r"(?:(?:numbers|dates|values) )?(?:that are )?(?:stored|saved|typed|held) as text|(?:from )?text(?: (?:strings|values|dates|numbers))?(?= .*(?:number|date|numeric))"
    )
    order.allow("value cell entry")
    if order.take("formulas?") and order.take(
        "(?:to|into|as|with) (?:their )?(?:static |plain |fixed )?values"
    ):
        target = take_target(order)
        return (
            call("copy_cells", range=target, to=target, what="values")
            if target and "," not in target
            else None
        )
    goal = order.take(
        r"(?:(?:to|into|as) (?:an? )?(?:(?:real|proper|actual|true|excel) )*|(?:real|proper|actual) )(?:(?P<number>numbers?|numeric)|(?P<date>dates?)|text)(?! format)|(?P<also>numeric)"
    )
    target = take_target(order)
    return (
        call(
            "convert_cells",
            range=target,
            to="number" if goal["number"] or goal["also"] else "date" if goal["date"] else "text",
        )
        if goal and target
        else None
    )


@reads(r"split|separate|text.to.columns|break|divide|parse")
def split(order: Order) -> list[Call] | None:
    if not order.take(
        r"^(?:split|separate|break|divide|parse)(?: (?:up|out|apart))?|text[\s-]to[\s-]columns"
    ):
        return None
    mark = order.take(
        rf"(?:on|at|by|using|with|around|where there is|(?:separated|delimited) by|(?:separator|delimiter)(?: is)?:?) (?:the |each |an? |every )?(?:first )?{_MARK}(?: (?:character|sign|symbol))?"
    )
    order.take(
        r"(?:in)?to (?:(?:two|three|four|2|3|4|separate|new|their own|its own) )*(?:columns|parts|fields)|in two"
    )
    order.allow("separator delimiter run up apart value text column call name")
    source = order.take("(?P<col><col>)")
    names = order.take(
        rf"(?:into|to|{_NAMED}|giving|:|(?:call|nam)(?:e|ing)? them) ?(?:(?:an?|separate|new|columns|{_NAMED}) )*(?P<names>\S.*?{AND}.*?)(?: columns)?[\s,]*$"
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
        separator=_mark(mark["mark"]) if mark else common[0],
        headers=headers,
    )


@reads(r"^(?:combine|join|concat|merge)")
def join(order: Order) -> list[Call] | None:
    mark = order.take(rf"(?:with|using|separated by|by) (?:an? |the )?{_MARK}(?: (?:in )?between(?: them)?)?")
    name = order.take(
        rf"(?:into|as|in) (?:(?:an?|one|single|new) )*(?:{words.COLUMN} {_NAMED} (?P<a><text>)|{words.COLUMN}|(?P<b><text>)(?: {words.COLUMN})?)[\s,]*$"
    )
    order.allow("combine join concatenate concat merge together separator")
    columns = list(map(order.header, order.take_columns()))
    header = name and (name["a"] or name["b"])
    separator = mark and {",": ", ", ";": "; "}.get(_mark(mark["mark"]), _mark(mark["mark"]))
    return (
        call(
            "join_columns",
            table=order.table,
            columns=columns,
            header=header and unquoted(header),
            separator=separator,
        )
        if len(columns) > 1
        else None
    )


@reads(
    r"domain|(?:first|last|given|family).?name|surname|(?:first|last) (?:word|\w+ (?:char|letter|digit))|(?:before|after) the|^extract"
)
def extract(order: Order) -> list[Call] | None:
    if not (order.find("^(?:extract|pull|take|get)") and order.find("column|extract")) and not order.find(
        rf"^(?:add|create|insert|make|put)\b.*{words.COLUMN}"
    ):
        return None
    name = order.take(rf"{_NAMED} (?P<text><text>)(?= (?:with|from|that|containing)|$)")
    parts: list[tuple[str, str, str]] = [
        ("domain(?: name)?s?", "after", "@"), ("(?:first|given) ?names?|first word", "first word", ""),
        ("(?:last|family) ?names?|surnames?|last word", "last word", ""),
        ("first (?P<n><number>) (?:characters|chars|letters|digits)", "first characters", ""),
        ("last (?P<n><number>) (?:characters|chars|letters|digits)", "last characters", ""),
        (rf"before (?:the )?{_MARK}", "before", ""), (rf"after (?:the )?{_MARK}", "after", ""),
        ("numbers?(?= (?:from|out of|in))|digits", "number", ""),
    ]  # fmt: skip
    found = next(((match, part, of) for cue, part, of in parts if (match := order.take(cue))), None)
    order.allow(
        words.ADD,
        "extract pull take out column part text everything just only containing showing address own separate bit",
    )
    columns = order.take_columns()
    if not found or len(columns) != 1:
        return None
    (match, part, of), said = found, found[0].groupdict()
    of = of or (
        f"{order.number(said['n']):g}" if said.get("n") else _mark(said["mark"]) if said.get("mark") else ""
    )
    if "name" in match[0].lower() and any(
        "," in shown(cell) for cell in order.block.values(columns[0], order.block.rows[:50])
    ):
        part, of = {"first word": "after", "last word": "before"}.get(part, part), of or ","
    header = (
        unquoted(name["text"])
        if name
        else match[0][0].upper() + match[0][1:]
        if part.endswith("word") or of in ("@", ",")
        else None
    )
    return call("extract_text", column=order.cells(columns[0]), part=part, of=of or None, header=header)


@reads(r"^(?:clear|empty|wipe|erase|blank|remove|delete|strip|reset)\b")
def clear(order: Order) -> list[Call] | None:
    kinds = {
        "highlights": r"conditional[\s-]format\w*(?: rules?)?|highlight\w*|colou?r scales?|data bars", "formats": "formatting|formats",
        "validation": r"(?:data )?validation|drop[\s-]?downs?(?: lists?)?", "comments": "comments",
    }  # fmt: skip
    verb = order.take(r"^(?:(?P<plain>clear|empty|wipe|blank)|erase|remove|delete|strip|reset)(?: out)?")
    what = (
        None
        if order.find("<col> ?$") and not order.find("from|in|on")
        else next((kind for kind, cue in kinds.items() if order.take(cue)), None)
    )
    if not (what or order.take("contents?|values") or (verb and verb["plain"])):
        return None
    order.allow("cell")
    target = take_target(order)
    if target is None or (not what and "#All" in target):
        return call("clear_cells", range=order.sheet, what=what) if what else None
    return call("clear_cells", range=target, what=what)
