"""Orders that clean, convert or clear cells."""

from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.conditions import take_conditions
from geda.rules.orders.links import unquoted
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads
from geda.rules.orders.targets import take_target
from geda.rules.orders.values import set_values
from geda.sheets import cell_address
from geda.tables.text import shown

_CASES = {
    "upper": r"upper[\s-]?case[ds]?|upper|(?:all |block )?(?:caps|capitals|capital letters)",
    "lower": r"lower[\s-]?case[ds]?|small letters",
    "sentence": r"sentence[\s-]case",
    "proper": (
        r"(?:title|proper|name)[\s-]?case[ds]?|(?:each|every) word (?:starts|begins) with a "
        r"capital(?: letter)?|a capital(?: letter)? at the start of each word|capitali[sz]ed?(?: (?:only "
        r"|just )?the first letter(?: of)?)?"
        r"(?: (?:each|every) (?:word|name))?|initial (?:caps|capitals)"
    ),
}
_NEW_COLUMN = (
    rf"(?:an? )?(?:new|extra|separate|own|another) {words.COLUMN}|(?<=add) an? {words.COLUMN}"
    rf"|(?<=create) an? {words.COLUMN}|as an? {words.COLUMN}"
)


@reads(r"space|\btrim|padding|blanks.*\b(?:ends?|start|around)\b")
def trim(order: Order) -> list[Call] | None:
    if order.find(r"(?:all|every) (?:the )?spaces?") or not (
        order.take("trim(?:med)?")
        or order.take(rf"{words.DELETE}|strip|clean|clear|tidy|fix|cut|take|chop|shave|removed|stripped")
    ):
        return None
    stray = order.find(
        (
            "leading|trailing|extra|stray|excess|surplus|unnecessary|unwanted|double|around|ends?|spare"
            "|surrounding|redundant|trim|white ?space|padding|start"
        ),
        order.text,
    )
    order.is_sure &= bool(stray)
    order.allow(
        "leading trailing extra stray excess surplus unnecessary unwanted double doubled around "
        "start end beginning front back before after spare surrounding redundant white whitespace "
        "space padding off away out up either both or side cell value text name entry blank some has "
        "got padded lot across round"
    )
    return call("clean_text", range=take_target(order) or order.sheet, how="trim")


@reads(r"case|caps|capital|upper|small letters")
def change_case(order: Order) -> list[Call] | None:
    order.take(r"(?:and |with )?(?:the )?rest (?:is |are |in )*(?:lower[\s-]?case|small)")
    how = next(
        (how for how, cue in sorted(_CASES.items(), key=lambda own: own[0] != "proper") if order.take(cue)),
        None,
    )
    order.take(
        rf"(?:is|are|from|instead of|rather than|not) (?:(?:all|in) )*(?:{_CASES['upper']}|{_CASES['lower']})"
    )  # as it is now
    order.allow(
        "convert change turn put set switch write written rewrite show fix value text cell name "
        "letter entry everything code properly capitalisation capitalization standardise standardize "
        "normalise normalize format"
    )
    if how and how != "sentence" and (order.take(_NEW_COLUMN)):
        order.allow(words.ADD, "showing containing version")
        name = order.take(rf"{words.NAMED} (?P<text><text>)(?= (?:with|from|that)|$)")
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


@reads(r"\b(?:to|into|as|real|proper|actual)\b.*\b(?:numbers?|numeric|dates?|text|values)\b|numeric")
def convert(order: Order) -> list[Call] | None:
    if not order.take("^(?:convert|turn|change|make|fix|paste|replace)|(?:needs? to|should) be"):
        return None
    order.take(
        r"(?:(?:numbers|dates|values) )?(?:that are )?(?:stored|saved|typed|held) as text"
        r"|(?:from )?text(?: (?:strings|values|dates|numbers))?(?= .*(?:number|date|numeric))"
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
        r"(?:(?:to|into|as) (?:an? )?(?:(?:real|proper|actual|true|excel) )*|(?:real|proper|actual) )"
        r"(?:(?P<number>numbers?|numeric)|(?P<date>dates?)|text)(?! format)|(?P<also>numeric"
        r"|(?<=\w )numbers$)"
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


@reads(r"^(?:clear|empty|wipe|erase|blank|remove|delete|strip|reset)\b")
def clear(order: Order) -> list[Call] | None:
    kinds = {
        "highlights": r"conditional[\s-]format\w*(?: rules?)?|highlight\w*|colou?r scales?|data bars",
        "formats": "formatting|formats",
        "validation": r"(?:data )?validation|drop[\s-]?downs?(?: lists?)?",
        "comments": "comments",
    }
    verb = order.take(r"^(?:(?P<plain>clear|empty|wipe|blank)|erase|remove|delete|strip|reset)(?: out)?")
    what = (
        None
        if order.find("<col> ?$") and not order.find("from|in|on")
        else next((kind for kind, cue in kinds.items() if order.take(cue)), None)
    )
    if not (what or order.take("contents?|values") or (verb and verb["plain"])):
        return None
    order.allow("cell")
    if not what and (where := take_conditions(order)):
        order.allow("say contain", rows=True)
        columns = order.take_columns(needed=False) or [order.block.column(where[0]["column"])]
        order.is_sure &= not order.find("rows?|lines?|entries|records") or len(where) < len(
            order.columns_in(order.text)
        )
        return set_values(order, columns[0], "", where, every=True) if len(columns) == 1 else None
    target = take_target(order)
    if target is None or (not what and "#All" in target):
        return call("clear_cells", range=order.sheet, what=what) if what else None
    return call("clear_cells", range=target, what=what)
