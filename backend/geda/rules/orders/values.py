"""Orders that put other values into cells."""

import re
from datetime import date

from geda.edits.conditions import passing
from geda.edits.typed import Given
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.conditions import take_conditions
from geda.rules.orders.links import QUOTED, unquoted
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads
from geda.tables.dates import month_number, parse_date
from geda.tables.text import fold, shown
from geda_functions import Filter, Unanswerable

MARKS = {
    "commas?": ",",
    "semi-?colons?": ";",
    "colons?": ":",
    "(?:forward )?slash(?:es)?": "/",
    "back-?slash(?:es)?": "\\",
    "(?:dash(?:es)?|hyphens?)": "-",
    "underscores?": "_",
    "(?:pipes?|vertical bars?)": "|",
    "spaces?": " ",
    "(?:dots?|periods?|full stops?)": ".",
    "(?:at signs?|at symbols?)": "@",
}
MARK = rf"(?P<mark>{'|'.join(MARKS)}|<quoted>|(?<!\S)[,;:/|_@.\\-](?![^\s,]))"
_EVERYWHERE = (
    r"everywhere|throughout|wherever (?:it|they) (?:appears?|occurs?)|across the board|(?:in|across) "
    r"(?:all|every|both)(?: of)?(?: the| my)?(?: open)? (?:workbook|file|sheet|tab)s?"
)


def mark_of(text: str) -> str:
    return next((own for cue, own in MARKS.items() if re.fullmatch(cue, text, re.IGNORECASE)), unquoted(text))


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
            (
                r"(?i)\b(and|if|where|when|then|the|its|their|for|from|unless|except|but|average|mean"
                r"|median)\b|[,;]"
            ),
            text,
        )
    ) or bool(order.find("^<value>$", text))
    order.is_sure &= not order.find("^<col>$", text)
    return unquoted(text)


@reads(
    r"replace|swap|substitute|change|switch|rename|relabel|recode|update|correct|turn|convert|should "
    r"(?:be|read|say)|becomes?|instead of|where"
)
def replace(order: Order) -> list[Call] | None:
    everywhere = order.take(_EVERYWHERE)
    scope = order.find(r"^(?:in|for|under|within) (?P<cols><cols>),?") or order.find(
        r"(?:in|under|within|throughout|across) (?P<cols><cols>)(?= ?$| (?:with|to|by|for|into|should)\b|,)"
    )
    if scope:
        order.drop(*scope.span())
    order.take(
        r"(?:in|on|across|throughout|over) (?:the |this )?(?:whole |entire )?"
        r"(?:<sheet>|sheet|table|workbook|file|data)(?= ?$)"
    )
    each = (
        r"(?:(?:all|every|each|any)(?: of)? )?(?:the )?"
        r"(?:(?:occurrences?|instances?|mentions?|cells?|entries|values?|word|text|name|label|spelling"
        r"|typo) (?:of |saying |that says? |reading )?)?"
    )
    old, new = rf"{each}(?P<old><quoted>|<value>|\S.*?)(?: (?:entries|values|cells))?", r"(?P<new><text>)"
    tail = r"(?: instead)?(?= ?$| (?:for|where|when|if) )"
    match = order.first(
        (
            rf"^\W*find {old}(?:,| and|, and) (?:replace|change|swap) (?:it |them )?(?:with|by|to|for) "
            rf"{new}{tail}"
        ),
        (
            r"^\W*(?:find and |search and |find/)?"
            r"(?:replace|swap(?: out)?|change|switch|rename|relabel|recode|update|correct"
            rf"|turn|convert) {old} (?:out )?(?:with|by|to (?:say|read)|to|for|into|as|->|→) "
            rf"{new}{tail}"
        ),
        rf"^\W*substitute {old} (?:with|by) {new}{tail}",
        rf"^\W*(?:substitute|use|write|put) {new} (?:for|instead of|in place of) {old}{tail}",
        (
            r"^\W*(?:wherever|where|anywhere|everywhere|whenever) (?:it|<col>) "
            rf"(?:says|is|reads) {old},? "
            rf"(?:write|put|use|make it|change it to|replace it with) {new}{tail}"
        ),
        rf"^\W*{old} (?:is now|has become) (?:called )?{new} ?[,;:–-] ?(?:replace|change|update|fix) it ?$",
        rf"^\W*{old} should (?:be|read|say|become) {new}{tail}",
    )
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
    if not quoted and re.fullmatch(f"(?i){'|'.join(MARKS)}", find):
        find, quoted = mark_of(find), True
    held = {cell for column in columns or order.block.headers for cell in order.block.values(column)}
    may_be_figure = not find.replace(" ", "").isalpha() or fold(find) in ("true", "false")
    texts = {shown(cell) for cell in held if may_be_figure or isinstance(cell, str)}
    texts = {text for text in texts if fold(find) in fold(text)}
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
        else mark_of(re.sub("(?i)^an? ", "", match["new"]))
        if not find.isalnum() and not whole
        else typed(order, match["new"], "text")
    )
    to = match["new"] if not isinstance(to, str) else to
    if where := take_conditions(order):
        owners = order.links.values.get(fold(find), {})
        return (
            set_values(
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
        r"^(?:remove|strip(?: out)?|delete|drop|take(?: out)?) "
        rf"(?:all |any |every )?(?:the )?(?:(?:text|word|prefix|suffix) )?{MARK}"
        r"(?: (?:prefix|suffix|characters?|signs?|symbols?))? (?:from|in|out of) (?P<cols><cols>)"
    )
    if not match or (mark_of(match["mark"]) == " " and not order.find("all|every", order.text)):
        return None
    order.allow("value entry cell")
    return call(
        "replace_text",
        range=order.cells(*order.columns_in(match["cols"])),
        find=mark_of(match["mark"]),
        to="",
    )


@reads(rf"{words.BLANK}|fill.?down|\bno\b|nothing|not filled")
def fill_blanks(order: Order) -> list[Call] | None:
    above = order.take(
        r"(?:with|from|using) (?:the )?(?:whatever is in the )?(?:(?:value|cell|one|entry"
        r"|row)s? (?:from )?(?:the row )?above"
        r"|previous (?:value|row)|above)|(?<=fill) down|down(?:wards)?$"
    )
    verbs = (
        r"(?:write|put(?: in)?|enter|type|insert|use|fill(?: (?:it|them))?(?: in)?(?: with)?"
        r"|(?:set|change|default) (?:it|them) to|make (?:it|them)|mark (?:it|them) as|add)"
    )
    blank = rf"(?:{words.BLANK}|(?:has|have) no(?: value)?|has nothing|(?:is )?not filled in)"
    match = (
        None
        if above
        else order.first(
            (
                r"^(?:where(?:ver)?|if|when(?:ever)?|for|any(?:where)?)\b.*?\b"
                rf"(?:{blank}|no <col>).*?,? {verbs} "
                r"(?P<new><text>)(?: (?:in )?(?:there|instead)| in)? ?$"
            ),
            (
                r"^(?:write|put|enter|type|insert|use|add|fill in) "
                rf"(?!(?:the|all|any|every) |{words.BLANK})(?P<new><text>) "
                r"(?:in(?:to)?|for|where(?:ver)?|if|when(?:ever)?|to|as) "
                rf".*(?:{blank}|no <col>)"
            ),
            (
                r"^(?:fill|set|replace|change|populate|default|turn|make|mark|label|convert"
                rf"|give|swap|update)\b.*?{blank}.*? (?:with|to|as|by|into) "
                r"(?P<new><text>)(?= ?$| (?:in|under) <col> ?$)"
            ),
            (
                r"^(?:set|fill|default)(?: in)? <col> (?:to|with|as) (?P<new><text>) "
                rf"(?:where(?:ver)?|if|when(?:ever)?) .*{blank}"
            ),
            rf"{blank}[^,;:-]*[,;:-] ?(?:so |please )?{verbs} (?P<new><text>) ?$",
            rf"^{blank} <col> (?:to|gets?|=) (?:an? )?(?P<new><text>) ?$",
            (
                rf"(?:{blank}|no <col>).* (?:should|must|need to) "
                r"(?:be(?:come)?|say|read|show|get)(?: (?:set to|filled with))? "
                r"(?P<new><text>) ?$"
            ),
        )
    )
    if not (match or (above and order.find("^fill"))):
        return None
    if match:
        order.drop(*match.span("new"))
    while order.take(blank + "|no(?= <col>)"):
        pass
    order.allow(
        words.WHERE,
        (
            "fill filled set replace change populate default turn mark label convert give swap update "
            "write put enter type insert add say read show become cell value entry space spot field left "
            "anywhere one row under"
        ),
        rows=True,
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
    order.allow("value cell text heading header title label", rows=True)
    at = (
        r"(?:the (?:value|text|heading|header|title|label) (?:of"
        r"|in) )?(?:the )?(?:cells? )?(?:\S+!)?\$?[a-z]{1,3}\$?\d+(?::[a-z]{1,3}\d+)?|" + words.SELECTION
    )
    match = order.find(
        r"^(?:set|change|update|overwrite|make|correct) "
        rf"(?P<at>{at})(?: (?:on|in|of) <sheet>)? ?(?:to|=|with|equal to) ?(?P<new>\S.*?) ?$"
    )
    match = match or order.find(
        r"^(?:put|write|enter|type) (?:the formula )?(?P<new>\S.*?) (?:in|into) "
        rf"(?P<at>{at})(?: (?:on|in|of) <sheet>)? ?$"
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


@reads(r"^(?:put|write|enter|type|mark|zero)\b")
def set_in_rows(order: Order) -> list[Call] | None:
    """Write "late" in Status where Days is over 30; mark the York rows as Closed."""
    if match := order.take(r"^(?:put|write|enter|type) (?P<new><text>) (?:in|into|under|as) (?P<col><col>)"):
        column = order.column_in(match["col"])
        value = typed(order, match["new"], order.links.kinds[column])
    elif match := order.take(r"^zero(?: out)? (?P<col><col>)"):
        column, value = order.column_in(match["col"]), 0
    elif order.take("^mark") and (match := order.take(r"as (?P<new><value>)(?= ?$| (?:where|when|if) )")):
        (column, value), *others = order.values_in(match["new"])[0].items()
        order.is_sure &= not others
    else:
        return None
    order.allow("cell", rows=True)
    where = take_conditions(order)
    is_a_gap = where == [{"column": order.header(column), "op": "blank", "values": []}]  # for `fill_blanks`
    return set_values(order, column, value, where, every=True) if where and not is_a_gap else None


@reads(r"^(?:set|change|update|correct|bump)\b")
def set_by_row(order: Order) -> list[Call] | None:
    """Set the price of Widget to 12."""
    match = order.find(
        r"^(?:set|change|update|correct|bump) .*? to (?P<new><text>)(?= ?$| (?:for|where|when|if|on) )"
    )
    if not match or order.find(words.BLANK):
        return None
    order.drop(match.start("new") - 3, match.end())
    order.take("^(?:set|change|update|correct|bump)")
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
    plural = any(fold(own).endswith("s") for own in re.findall(r"\w+", order.text[match.end() :])[-1:])
    every = plural or bool(order.find("where|when|if|all|every(?:one|body)?|any(?:one|body)?", order.text))
    return set_values(
        order, columns[0], typed(order, match["new"], order.links.kinds[columns[0]]), where, every
    )


def set_values(
    order: Order, column: int, value: Given, where: list[dict[str, object]], every: bool
) -> list[Call] | None:
    rows = passing(order.block, [Filter.model_validate(own) for own in where])
    if not rows:
        return None
    order.is_sure &= len(rows) == 1 or every
    order.is_sure &= not any((row, column) in order.block.sheet.formulas for row in rows)
    return call("update_rows", table=order.table, column=order.header(column), value=value, where=where)
