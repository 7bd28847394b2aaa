"""Orders about a sheet's layout: widths, frozen panes, merged cells and printing."""

import re

from geda.formulas.references import letters
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads
from geda.rules.orders.targets import take_target


@reads(r"auto.?(?:fit|size)|\bfit\b|wid(?:th|e|er|en)\b|height|resize")
def resize(order: Order) -> list[Call] | None:
    order.allow(
        "set change adjust resize auto autofit autosize fit fits size width widen wide wider enough "
        "content text column everything nothing character point height row automatically"
    )
    size = order.take(
        r"(?:to|of|=) ?(?P<n>\d+(?:\.\d+)?)|(?P<m>\d+) (?:characters )?wide|(?<=width )(?P<w>\d+)"
    )
    target = take_target(order) or (
        order.sheet if order.find("columns?|widths?|auto.?fit", order.text) else None
    )
    if target is None or (not size and order.find("height")):
        return None
    name = "height" if order.find("height") else "width"
    return call(
        "resize_cells", range=target, **{name: float(size["n"] or size["m"] or size["w"])} if size else {}
    )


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
        r"(?:when|while|as|if|during|on)(?:ever)? (?:i |you |we |i'm |people |users )?scroll(?:ing)?"
        r"(?: (?:down(?:wards)?|up|sideways|across|right|left|horizontally|vertically|to the right"
        r"|through|along|and|or))*|(?:do(?:es)?n'?t|do(?:es)? not|from|never) "
        r"(?:scroll(?:ing)?(?: (?:away|off|out of (?:view|sight)))?|mov(?:e|ing)|disappear(?:ing)?)"
    )
    staying = order.take(
        r"(?:stays?|remains?) (?:put|in place|in view|visible|on screen|fixed|at the top|on top"
        r"|still)|always (?:be )?(?:visible|shows?|in view|on screen)"
    )
    if not (
        plainly
        or scrolling
        or staying
        or order.find(rf"^keep .*{words.HEADER}.* (?:visible|in view|on screen)")
    ):
        return None
    order.allow(
        "lock locked keep fix fixed stay stays remain visible view screen place put always see still "
        "stick stop top left both show shows showing hold anchor below under anymore never sight"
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
    order.take("(?:everything )?(?:up|down) to(?: and including)?|through")
    columns = max([columns, *(column + 1 for column in order.take_columns())])
    return (
        call("freeze_panes", sheet=order.sheet, rows=rows or None, columns=columns or None)
        if rows or columns
        else None
    )


@reads(r"^(?:un)?merge")
def merge(order: Order) -> list[Call] | None:
    off = order.find("^unmerge")
    order.allow("merge unmerge merged cell centre center across together one everything title")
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
        "landscape": way and bool(way["wide"]),
        "fit": fit and ("width" if fit["wide"] else "page"),
        "area": area,
        "repeat_rows": repeats and str(order.block.box.top + 1),
        "page_numbers": order.take("page numbers") and True,
    }
    return (
        call("set_up_page", sheet=order.sheet, **said)
        if any(own is not None for own in said.values())
        else None
    )
