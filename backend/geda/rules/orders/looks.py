"""Orders about how cells look: formats, highlights, widths, frozen panes and printing."""

import re

from geda.edits.colors import COLOR
from geda.formulas.references import letters
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.conditions import take_conditions
from geda.rules.orders.order import Order, call, unquoted
from geda.rules.orders.reader import reads
from geda.sheets import cell_address
from geda.tables.dates import month_number

_MAKING = "set apply give put change turn format formatted formatting show shown display displayed appear look style switch add cell value text convert read"
_CURRENCIES = {
    "€": r"euros?|eur|€", "£": r"pounds?(?: sterling)?|sterling|gbp|£", "$": r"(?:us )?dollars?|usd|\$", "¥": r"yen|jpy|¥",
    "CHF": r"(?:swiss )?francs?|chf", "₹": r"rupees?|inr|₹",
}  # fmt: skip
_DATE_CODE = r"(?:d{1,4}|m{1,4}|y{2,4})(?:[-/.,\s]{1,2}(?:d{1,4}|m{1,4}|y{2,4})){1,3}"
_DATE_WORDS = {
    r"day[\s/-]+month[\s/-]+year|(?:uk|british|european)(?:[\s-]style)?|day first": "dd/mm/yyyy",
    r"month[\s/-]+day[\s/-]+year|(?:us|american)(?:[\s-]style)?(?= (?:date|format|style))|month first": "mm/dd/yyyy",
    r"year[\s/-]+month[\s/-]+day|iso": "yyyy-mm-dd", r"long(?= date)": "d mmmm yyyy", "month (?:and )?year": "mmm yyyy",
}  # fmt: skip
_FONTS = "arial|calibri|aptos|cambria|verdana|tahoma|georgia|helvetica|segoe ui|times new roman|courier new|consolas"


def take_target(order: Order) -> str | None:
    """The cells that the order is about."""
    block, sheet = order.block, order.sheet
    if order.take(words.SELECTION):
        return "" if order.links.bench.scene.selected() else None
    if order.take(rf"(?:{words.HEADER}|titles|labels)\W+(?:(?:in|on) )?row {block.box.top + 1}\)?"):
        return f"{order.table}[#Headers]"
    if found := order.take_address() or order.take_lines():
        return found
    if order.take(r"(?:grand )?totals? (?:row|line)|(?:last|bottom) row"):
        return f"{sheet}!{block.box._replace(top=block.box.bottom).address}"
    if end := order.take(rf"(?P<which>first|last|left-?most|right-?most) {words.COLUMN}"):
        return order.cells(block.box.left if end["which"].lower()[:2] in ("fi", "le") else block.box.right)
    if header := order.take(words.HEADER):
        order.is_sure &= block.box.top == 0 or "head" in header[0].lower() or "column" in header[0].lower()
        if columns := order.take_columns():
            return f"{sheet}!" + ",".join(cell_address(block.box.top, column) for column in columns)
        order.allow("row column")
        return f"{order.table}[#Headers]"
    if columns := order.take_columns():
        return order.cells(*columns)
    if (
        order.take(
            rf"everything|table|data|all (?:the |of the )?(?:cells|columns)|every (?:cell|column)|columns|{words.SHEET}|<sheet>"
        )
        or order.names_sheet
    ):
        return f"{order.table}[#All]"
    return None


@reads(
    r"format|decimal|percent|%|currenc|money|account|separator|comma|whole number|integer|\bd\.?p\b|yy|scientific|"
    + "|".join(_CURRENCIES.values())
)
def format_numbers(order: Order) -> list[Call] | None:
    order.allow(_MAKING, "number figure amount sign symbol style place front shows rounded")
    said: dict[str, object] = {}
    if code := order.take(
        r"(?:format|as|code|to) (?P<code>(?=[\"“'][^\"]*[#0])<quoted>|[#0][#0,]*\.0+%?|#,##0)"
    ) or order.take(f"(?P<code>{_DATE_CODE})"):
        said["code"] = unquoted(code["code"]) if re.search("[#0]", code["code"]) else code["code"].lower()
    elif order.find("dates?|format|style") and (
        found := next((own for cue, own in _DATE_WORDS.items() if order.take(cue)), None)
    ):
        said["code"] = found
    elif sample := order.take(
        r"(?:like|as|e\.g\.,?) [\"“']?(?:(?P<d>\d\d?)(?P<gap>[\s-]))?(?P<m>[a-z]{3,9})(?P<after>[\s-])(?P<y>\d\d(?:\d\d)?)[\"”']?"
    ):
        day = "d" * len(sample["d"] or "") + (sample["gap"] or "")
        said["code"] = f"{day}{'m' * min(len(sample['m']), 4)}{sample['after']}{'y' * len(sample['y'])}"
        order.is_sure &= month_number(sample["m"]) is not None
    if "y" in str(said.get("code")):
        order.allow("date")
    if places := order.take(
        r"(?:rounded )?(?:to |with |at )?(?:just |only |exactly )?(?P<n><number>|no|a single)[\s-]*(?:decimals?(?: (?:places?|points?|digits?))?|d\.?p\.?|places|digits? after the (?:decimal )?point)|(?:without|drop|hide) (?:any |the )?(?:decimals?(?: places)?|cents|pence)|no (?:cents|pence)|(?:whole|round)(?= \w)(?! (?:col|tab|sheet|row))|integers?"
    ):
        said["decimals"] = (
            1
            if places["n"] == "a single"
            else int(order.number(places["n"]))
            if places["n"] not in (None, "no")
            else 0
        )
    percent = r"(?:as|in|to|into|with) (?:an? )?(?:percent(?:age)?s?|per cent|%)|(?:percent(?:age)?|%) (?:format|style|sign)\w*"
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
    rf"bold|italic|underlin|\b(?:{COLOR})\b|#[0-9a-f]{{6}}|cent(?:er|re)|align|justif|wrap|font|size|{_FONTS}|fill|shad"
)
def format_cells(order: Order) -> list[Call] | None:
    order.allow(
        _MAKING,
        "font face letter lettering type colour color coloured colored stand out highlight paint shade shaded shading fill filled background tint",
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
    said |= _take_colors(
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


def _take_colors(order: Order, as_text: bool) -> dict[str, str]:
    said = {}
    for name, nouns in (
        ("color", "text|font|letters|lettering|writing|type"),
        ("fill", "fill|background|shading"),
    ):
        if found := order.take(
            rf"(?P<a><color>)(?: (?:bold|italic))? (?:{nouns})|(?:{nouns})(?: colou?r)?(?: (?:to|of|in|is))? (?P<b><color>)"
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


@reads(
    rf"highlight|conditional|^(?:mark|flag|colou?r|shade|tint|paint|fill|light up|call out|pick out)\b|stand out|\b(?:{COLOR})\b|bold"
)
def highlight(order: Order) -> list[Call] | None:
    if order.find("^flag", order.text) and not order.find("<color>|colou?r"):
        return None  # a column of flags
    order.take(
        r"conditional(?:ly)?[\s-]format\w*(?: rule)?|stand out|colou?r[\s-]code|^(?:light up|call out|pick out|mark|flag|colou?r|shade|tint|paint|fill|highlight)"
    )
    order.allow(
        _MAKING,
        "highlight highlighted highlighting mark shade colour color coloured colored fill background font go goes turns rule number figure amount column across",
        rows=True,
    )
    said: dict[str, object] = dict(_take_colors(order, as_text=bool(order.find("font|text"))))
    said |= {"bold": True} if order.take("bold") else {}
    of_rows = order.find(r"rows?|lines?|entries|records|every(?:one|body)|any(?:one|body)", order.text)
    picks = {
        "duplicates": "duplicates?|duplicated|dupes|repeat(?:s|ed)?", "highest": "highest|largest|biggest|top|max(?:imum)?",
        "lowest": "lowest|smallest|bottom|min(?:imum)?", "above average": r"(?:above|over)[\s-](?:the )?average",
        "below average": r"(?:below|under)[\s-](?:the )?average", "errors": "errors?",
    }  # fmt: skip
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
    nouns = [word for word in order.rest.lower().split() if word.rstrip("s") in words.ROWS.split()[5:]] or [
        own for own in order.columns_in(order.rest) if own not in tested
    ]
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
        r"(?P<bar>data[\s-]?bars?)|(?P<icons>icon sets?|icons|traffic[\s-]lights?)|(?:[23][\s-])?colou?r[\s-]?(?:scale|gradient)s?|gradient|(?P<map>heat[\s-]?map)"
    )
    order.allow(_MAKING, "conditional colour color shade")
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


@reads(r"border|outline|\bbox\b")
def borders(order: Order) -> list[Call] | None:
    off = order.take("^(?:remove|clear|delete|take off)")
    line = order.take("thin|medium|thick|dashed|dotted|double")
    edge = order.take(
        "(?P<own>top|bottom|left|right|inside|outside)(?= border)|(?P<under>under(?:neath)?|below)|(?P<round>outer|outline|box)"
    )
    order.allow(_MAKING, "border draw around round line grid")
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


@reads(r"auto.?(?:fit|size)|\bfit\b|wid(?:th|e|er|en)\b|height|resize")
def resize(order: Order) -> list[Call] | None:
    order.allow(
        "set change adjust resize auto autofit autosize fit fits size width widen wide wider enough content text column everything nothing character point height row automatically"
    )
    size = order.take(r"(?:to|of|=) ?(?P<n>\d+(?:\.\d+)?)|(?P<m>\d+) (?:characters )?wide")
    target = take_target(order) or (
        order.sheet if order.find("columns?|widths?|auto.?fit", order.text) else None
    )
    if target is None or (not size and order.find("height")):
        return None
    name = "height" if order.find("height") else "width"
    return call("resize_cells", range=target, **{name: float(size["n"] or size["m"])} if size else {})


@reads(
    r"freez|frozen|\bpin\b|^(?:lock|anchor)|sticky|\bstick\b|scroll|stays?\b|\bin view\b|visible|on screen"
)
def freeze(order: Order) -> list[Call] | None:
    order.allow("pane panes")
    if order.take(r"^(?:unfreeze|unpin)|^(?:remove|clear|turn off|undo) (?:the )?(?:freeze|frozen|freezing)"):
        order.take(words.HEADER)
        order.allow("row column everything")
        return call("freeze_panes", sheet=order.sheet)
    plainly = order.take(r"freeze|frozen|pin(?:ned)?|sticky|anchor") or order.find(
        rf"^lock .*(?:{words.HEADER}|in place)"
    )
    scrolling = order.take(
        r"(?:when|while|as|if|during|on)(?:ever)? (?:i |you |we |i'm |people |users )?scroll(?:ing)?(?: (?:down(?:wards)?|up|sideways|across|right|left|horizontally|vertically|to the right|through|along|and|or))*|(?:do(?:es)?n'?t|do(?:es)? not|from|never) (?:scroll(?:ing)?(?: (?:away|off|out of (?:view|sight)))?|mov(?:e|ing)|disappear(?:ing)?)"
    )
    staying = order.take(
        r"(?:stays?|remains?) (?:put|in place|in view|visible|on screen|fixed|at the top|on top|still)|always (?:be )?(?:visible|shows?|in view|on screen)"
    )
    if not (
        plainly
        or scrolling
        or staying
        or order.find(rf"^keep .*{words.HEADER}.* (?:visible|in view|on screen)")
    ):
        return None
    order.allow(
        "lock locked keep fix fixed stay stays remain visible view screen place put always see still stick stop top left both show shows showing hold anchor below under anymore never sight"
    )
    box, rows, columns = order.block.box, 0, 0
    for axis in ("rows?", words.COLUMN):
        count = order.take(rf"(?:first|top|left(?:-?most)?) (?P<n><number>) {axis}")
        rows, columns = (
            (int(order.number(count["n"])), columns)
            if count and axis == "rows?"
            else (rows, int(order.number(count["n"])) if count else columns)
        )
    if header := order.take(words.HEADER):
        rows = 1 if re.match("(?i)top|first", header[0]) else box.top + 1
    if order.take(rf"(?:first|left(?:-?most|[\s-]hand)?) {words.COLUMN}"):
        columns = box.left + 1
    if above := order.take(r"(?:everything |the rows )?above row (?P<n>\d+)"):
        rows = int(above["n"]) - 1
    while lines := order.take_lines():
        last = re.split("[:!]", lines)[-1]
        rows, columns = (
            (int(last), columns)
            if last.isdigit()
            else (rows, next(at + 1 for at in range(800) if letters(at) == last))
        )
    if corner := order.find("at") and order.take_address():
        rows, columns = order.links.bench.cells(corner).box[:2]
    order.take("up to(?: and including)?|through")
    columns = max([columns, *(column + 1 for column in order.take_columns())])
    return (
        call("freeze_panes", sheet=order.sheet, rows=rows or None, columns=columns or None)
        if rows or columns
        else None
    )


@reads(r"^(?:un)?merge")
def merge(order: Order) -> list[Call] | None:
    off = order.find("^unmerge")
    order.allow("merge unmerge merged cell centre center across together one everything")
    target = order.take_address() or ("" if order.take(words.SELECTION) else order.sheet if off else None)
    return None if target is None else call("merge_cells", range=target, merged=False if off else None)


@reads(r"landscape|portrait|print|one page|page numbers")
def page(order: Order) -> list[Call] | None:
    order.allow(
        "set print prints printing printed page orientation mode fit fits change switch up add layout"
    )
    way, fit = (
        order.take("(?P<wide>landscape)|portrait"),
        order.take("(?:one|a single|1) page(?P<wide> (?:wide|across))?"),
    )
    area = order.take("print area") and order.take_address()
    repeats = order.take("repeat") and order.take(words.HEADER)
    said = {
        "landscape": way and bool(way["wide"]), "fit": fit and ("width" if fit["wide"] else "page"), "area": area,
        "repeat_rows": repeats and str(order.block.box.top + 1), "page_numbers": order.take("page numbers") and True,
    }  # fmt: skip
    return (
        call("set_up_page", sheet=order.sheet, **said)
        if any(own is not None for own in said.values())
        else None
    )
