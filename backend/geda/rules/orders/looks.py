"""Orders about how cells look: number formats, fonts, colours and borders."""

import re

from geda.edits.colors import COLOR
from geda.plans.plan import Call
from geda.rules.orders.links import unquoted
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads
from geda.rules.orders.targets import take_target
from geda.tables.dates import month_number

MAKING = (
    "set apply give put change turn format formatted formatting show shown display displayed appear look "
    "style switch add cell value text convert read"
)
_CURRENCIES = {
    "€": r"euros?|eur|€",
    "£": r"pounds?(?: sterling)?|sterling|gbp|£",
    "$": r"(?:us )?dollars?|usd|\$",
    "¥": r"yen|jpy|¥",
    "CHF": r"(?:swiss )?francs?|chf",
    "₹": r"rupees?|inr|₹",
}
_DATE_CODE = r"(?:d{1,4}|m{1,4}|y{2,4})(?:[-/.,\s]{1,2}(?:d{1,4}|m{1,4}|y{2,4})){1,3}"
_DATE_WORDS = {
    r"day[\s/-]+month[\s/-]+year|(?:uk|british|european)(?:[\s-]style)?|day first": "dd/mm/yyyy",
    (
        r"month[\s/-]+day[\s/-]+year|(?:us|american)(?:[\s-]style)?(?= (?:date|format|style))"
        r"|month first"
    ): "mm/dd/yyyy",
    r"year[\s/-]+month[\s/-]+day|iso": "yyyy-mm-dd",
    r"long(?= date)": "d mmmm yyyy",
    "month (?:and )?year": "mmm yyyy",
}
_FONTS = (
    "arial|calibri|aptos|cambria|verdana|tahoma|georgia|helvetica|segoe ui|times new roman|courier new"
    "|consolas"
)


@reads(
    (
        r"format|decimal|percent|%|currenc|money|account|separator|comma|whole number|integer|\bd\.?p\b"
        r"|yy|year|scientific|"
    )
    + "|".join(_CURRENCIES.values())
)
def format_numbers(order: Order) -> list[Call] | None:
    if order.find("^round") and not order.take("(?:for )?display(?: only)?"):
        return None  # the values
    order.allow(MAKING, "number figure amount sign symbol style place front shows round rounded")
    said: dict[str, object] = {}
    if code := order.take(
        r"(?:format|as|code|to) (?P<code>(?=[\"“'][^\"]*[#0])<quoted>|[#0][#0,]*\.0+%?|#,##0)"
    ) or order.take(f"(?P<code>{_DATE_CODE})"):
        said["code"] = unquoted(code["code"]) if re.search("[#0]", code["code"]) else code["code"].lower()
    elif order.find("dates?|format|style|year", order.text) and (
        found := next((own for cue, own in _DATE_WORDS.items() if order.take(cue)), None)
    ):
        said["code"] = found
    elif sample := order.take(
        r"(?:like|as|e\.g\.,?) [\"“']?(?:(?P<d>\d\d?)(?P<gap>[\s-]))?(?P<m>[a-z]{3,9})"
        r"(?P<after>[\s-])(?P<y>\d\d(?:\d\d)?)[\"”']?"
    ):
        day = "d" * len(sample["d"] or "") + (sample["gap"] or "")
        said["code"] = f"{day}{'m' * min(len(sample['m']), 4)}{sample['after']}{'y' * len(sample['y'])}"
        order.is_sure &= month_number(sample["m"]) is not None
    if "y" in str(said.get("code")):
        order.allow("date")
    if (places := take_decimals(order)) is not None:
        said["decimals"] = places
    percent = (
        r"(?:as|in|to|into|with) (?:an? )?(?:percent(?:age)?s?|per cent|%)|(?:percent(?:age)?|%) "
        r"(?:format|style|sign)\w*"
    )
    if order.find("(?:percent(?:age)?|%) (?:of|change|growth)"):
        return None
    if order.take(percent) or (not order.find("<header>", "%") and order.take("percent(?:age)?s?")):
        said["style"] = "percent"
    for sign, cue in _CURRENCIES.items():
        while order.take(rf"(?<!\()(?:{cue})"):
            said |= {"style": "currency", "currency": sign}
    for style, cue in (
        ("currency", "currency|money"),
        ("accounting", "accounting"),
        ("scientific", "scientific(?: notation)?"),
    ):
        if order.take(cue):
            said["style"] = style
    if order.take(
        r"(?:thousands?|1,?000s?|comma)[\s-](?:separators?|commas?|style)|commas(?: for (?:the )?thousands)?"
    ):
        said.setdefault("style", "number")
        said.setdefault("decimals", None if said["style"] != "number" else 0)
    if (
        not said
        and order.find("format", order.text)
        and (plain := order.take(r"as (?:an? )?(?:short )?(?P<style>date|time|text|number|general)s?"))
    ):
        said["style"] = plain["style"].lower()
    target = take_target(order) if said else None
    if target is None and "y" in str(said.get("code")) and order.of_kind("date"):
        target = order.cells(*order.of_kind("date"))
    if target is None or not said:
        return None
    columns = order.columns_in(target.partition("[")[2])
    order.is_sure &= said.get("style") == "text" or all(
        order.links.kinds[column] != "text" for column in columns
    )
    # "Show sales in euros" asks for a conversion.
    shows = order.find(r"format\w*|signs?|symbols?|style|decimals?|currency|money|column|should", order.text)
    held = [
        cell for column in columns for cell in order.block.values(column) if isinstance(cell, int | float)
    ]
    is_share = said.get("style") == "percent" and max(map(abs, held), default=9) <= 2
    if (
        said.get("style") in ("currency", "percent")
        and not (shows or is_share)
        and order.find("^(?:show|give|convert|get|express|change|turn)", order.text)
    ):
        return None
    return call("format_numbers", range=target, **said)


@reads(
    rf"bold|italic|underlin|\b(?:{COLOR})\b|#[0-9a-f]{{6}}|cent(?:er|re)|align|justif|wrap|font|size"
    rf"|{_FONTS}|fill|shad"
)
def format_cells(order: Order) -> list[Call] | None:
    order.allow(
        MAKING,
        (
            "font face letter lettering type colour color coloured colored stand out highlight paint "
            "shade shaded shading fill filled background tint"
        ),
    )
    off = bool(order.take(r"^(?:remove|clear|take off|turn off|drop|undo)"))
    said: dict[str, object] = {}
    for name, cue in (
        ("bold", "(?:em)?bold(?:ed|en|face)?"),
        ("italic", "italics?|italici[sz]ed?"),
        ("underline", "underlined?"),
        ("wrap", r"(?:word[\s-]?)?wrap(?:ped|ping)?"),
    ):
        if found := order.take(rf"(?P<no>un-?|not |non-)?(?:{cue})"):
            said[name] = not (found["no"] or off)
    if (
        found := order.take(
            r"cent(?:er|re)(?:e?d)?(?:[\s-]align(?:ed)?)?|(?P<side>left|right)[\s-](?:align|justif)\w*"
        )
        or order.take(r"(?<=align)\s.*?(?P<side>left|right)(?!-)", keep=True)
        or order.find(r"align\w* .*(?P<side>left|right)$")
    ):
        said["align"] = (found["side"] or "center").lower()
        order.allow("align aligned alignment horizontally", found["side"] or "")
    if found := order.take(
        r"(?:font )?size (?:of |to )?(?P<n>\d+)(?: ?(?:pt|points?))?|(?P<m>\d+)[\s-]*(?:pt|points?)"
    ) or (order.take("(?:font|text) size") and order.take(r"to (?P<n>\d+)(?P<m>)")):
        said["size"] = int(found["n"] or found["m"])
    if found := order.take(_FONTS):
        said["font"] = found[0].title().replace("Ui", "UI")
    said |= take_colors(
        order,
        as_text=bool(
            order.find("font|text|lettering")
            or (
                said.keys() & {"bold", "italic"}
                and order.find("bold,? (?:and )?<color>|<color>,? (?:and )?bold", order.text)
                and not order.find("shade|fill|background")
            )
        ),
    )
    if off and not said and order.find("fill|shading|background"):
        said["fill"] = "none"
    elif off and not all(value is False for value in said.values()):
        return None
    target = take_target(order) if said else None
    return None if target is None else call("format_cells", range=target, **said)


def take_decimals(order: Order) -> int | None:
    places = order.take(
        r"(?:rounded )?(?:to |with |at )?(?:just |only |exactly )?(?:(?P<n>\d)|(?P<word><number>)"
        r"|(?P<one>a single)|no)[\s-]*"
        r"(?:decimals?(?: (?:places?|points?|digits?))?|d\.?p\.?|places|digits? after the "
        r"(?:decimal )?point)|(?:without|drop|hide) "
        r"(?:any |the )?(?:decimals?(?: places)?|cents|pence)|no (?:cents|pence)"
        r"|(?:nearest )?(?:whole(?= \w)(?! (?:col|tab|sheet|row))|integers?)"
    )
    return places and int(
        places["n"] or (order.number(places["word"]) if places["word"] else bool(places["one"]))
    )


def take_colors(order: Order, as_text: bool) -> dict[str, str]:
    said = {}
    for name, nouns in (
        ("color", "text|font|letters|lettering|writing|type"),
        ("fill", "fill|background|shading"),
    ):
        if found := order.take(
            rf"(?P<a><color>)(?: (?:bold|italic))? (?:{nouns})"
            rf"|(?:{nouns})(?: colou?r)?(?: (?:to|of|in|is))? (?P<b><color>)"
        ):
            said[name] = found["a"] or found["b"]
    if found := order.take(r"(?P<a><color>) on (?:an? )?(?P<b><color>)"):
        return {"color": found["a"], "fill": found["b"]}
    if len(said) < 2 and (
        found := order.take(
            r"(?:in )?(?P<a><color>)(?= ?$| (?:when|where|if|for|any|all|every|the|and|with)\b)"
        )
        or order.take("(?P<a><color>)")
    ):
        said["color" if "fill" in said or (as_text and "color" not in said) else "fill"] = found["a"]
    return said


@reads(r"border|outline|\bbox\b")
def borders(order: Order) -> list[Call] | None:
    off = order.take("^(?:remove|clear|delete|take off)")
    line = order.take("thin|medium|thick|dashed|dotted|double")
    edge = order.take(
        "(?P<own>top|bottom|left|right|inside|outside)(?= border)|(?P<under>under(?:neath)?|below)"
        "|(?P<round>outer|outline|box)"
    )
    order.allow(MAKING, "border draw around round line grid")
    color, target = order.take("<color>"), take_target(order)
    around = order.find("a (?:\\w+ )?border a?round", order.text) and not order.find(
        "each|every|all", order.text
    )
    edges = "outside" if around or (edge and edge["round"]) else edge and (edge["own"] or "bottom").lower()
    return (
        None
        if target is None
        else call(
            "add_borders",
            range=target,
            edges=edges,
            line="none" if off else line and line[0].lower(),
            color=color and color[0],
        )
    )
