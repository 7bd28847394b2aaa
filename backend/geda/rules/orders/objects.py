"""Orders for pivot tables and for charts in the workbook. A chart that is only asked for shows in the
pane.
"""

import re

from geda.edits import cells
from geda.edits.charting import absolute
from geda.edits.kinds import format_at, free_sheet_name
from geda.edits.reshaping import rank
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.links import unquoted
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads
from geda.sheets import Box
from geda.tables.text import fold, shown

_TYPES = {
    "bar": "horizontal bar|bar",
    "column": "vertical bar|(?:clustered )?column",
    "line": "line",
    "area": "area",
    "pie": "pie",
    "doughnut": "doughnut|donut",
    "scatter": r"(?:xy )?scatter",
    "radar": "radar",
}
_TYPE = "|".join(f"(?P<{name}>{cue})" for name, cue in _TYPES.items())
_CHART = r"(?:chart|graph|plot|diagram)"
_SUMMARIES = {
    "average": "average|mean|avg",
    "count": "count(?: of)?|counts|number of|how many|counting",
    "max": "max(?:imum)?|highest|largest",
    "min": "min(?:imum)?|lowest|smallest",
    "sum": "totals?|totall?(?:ed|ing)|sum(?:s|med|ming)?(?: of)?",
}
_BY = (
    r"(?:by|per|for (?:each|every)|across|against|over|of each|in each|at each"
    r"|(?:broken down|split|grouped) by)"
)
_NEW_SHEET = (
    r"(?:on|in|to|onto|into) (?:an? |its )?(?:new|separate|own) "
    rf"{words.SHEET}(?: (?:called|named) (?P<name><quoted>|\w+(?:(?: (?-i:[A-Z\d])\w*)+(?= ?$))?))?"
)
_MAKING = (
    "draw plot chart show showing shows summarise summarize summarising summarizing comparing compare "
    "display displaying giving gives see share value"
)


def _take_figures(order: Order) -> tuple[list[int], list[int], str | None]:
    """The columns to summarise, those to group by, and the summary if one is named."""
    summary = next((name for name, cue in _SUMMARIES.items() if order.take(rf"(?-i:{cue})")), None)
    groups: list[int] = []
    while by := order.take(rf"{_BY} (?P<cols><cols>)(?! (?:by|per|for each))"):
        groups += order.columns_in(by["cols"])
    if summary == "count":
        order.allow("there", rows=True)
    figures = order.take_columns()
    if not groups:
        groups = [own for own in figures if order.links.kinds[own] != "number"]
    return [own for own in figures if own not in groups], groups, summary


def _pivot(
    order: Order, figures: list[int], rows: list[int], columns: list[int], summary: str | None, sheet: str
) -> list[Call] | None:
    if summary == "count":
        order.is_sure &= not any(
            order.links.kinds[own] == "number" for own in figures
        )  # "the number of Units"
        figures = figures or rows[:1]
    if (
        not rows
        or not figures
        or any(order.links.kinds[own] != "number" for own in figures if summary != "count")
    ):
        return None
    order.is_sure &= summary is not None or all(cells.adds_up(order.header(own), None) for own in figures)
    values = [{"column": order.header(own), "summary": summary or "sum"} for own in figures]
    names = [list(map(order.header, own)) for own in (rows, columns)]
    return call(
        "add_pivot_table",
        table=order.table,
        rows=names[0],
        columns=names[1],
        values=values,
        to=order.elsewhere(sheet),
    )


def _summary(order: Order, figures: list[int], by: int, summary: str | None, sheet: str) -> list[Call] | None:
    """A small table of formulas, which keeps up with the data. None where only a pivot table would be
    right.
    """
    block, is_count = order.block, summary == "count"
    labels = sorted({fold(shown(cell)): cell for cell in block.values(by)}.values(), key=rank)
    # SUMIFS reads these signs as patterns, and tells apart what a stray space or an accent does.
    is_plain = all(isinstance(own, str) and re.fullmatch(r"[^\W\d][^*?~]*", own) for own in labels)
    if (
        not is_plain
        or len(labels) > 60
        or len(labels) < len({str(own).casefold() for own in block.values(by)})
    ):
        return None
    if is_count == bool(figures) or any(order.links.kinds[own] != "number" for own in figures):
        return None
    order.is_sure &= summary is not None or all(cells.adds_up(order.header(own), None) for own in figures)
    keys, page, steps = absolute(block.sheet.name, block.cells_of(by).box), order.elsewhere(sheet)[:-2], []
    for at, column in enumerate(figures or [by], 1):
        values = "" if is_count else absolute(block.sheet.name, block.cells_of(column).box) + ","
        code = None if is_count else format_at(block.book, block.sheet, (block.rows[0], column))
        formula = f"={(summary or 'sum').upper()}IFS({values}{keys},$A2)"
        steps += call(
            "write_formula",
            range=page + Box(1, at, len(labels), at).address,
            formula=formula,
            number_format=code,
        )
    headers = [order.header(by), *(map(order.header, figures) if figures else ["Count"])]
    rows = [headers, *([own] for own in labels)]
    return [
        *call("new_sheet", name=order.book + sheet, results=True),
        *call("write_cells", range=page + "A1", values=rows, as_text=True),
        *steps,
        *call("resize_cells", range=page[:-1]),
    ]


def _take_axes(order: Order) -> tuple[str, str] | None:
    """The columns along x and y."""
    x, y = (
        order.take(rf"(?P<col><col>) ?(?:\({own}\)|(?:on|along|as) (?:the )?{own}(?:[\s-]axis)?)")
        for own in "xy"
    )
    if x and y:
        order.allow("vs versus against")
        return x["col"], y["col"]
    order.is_sure &= not (x or y)
    versus = order.take(r"(?P<y><col>) (?:vs\.?|versus|against) (?P<x><col>)")
    return versus and (versus["x"], versus["y"])


def _new_sheet(order: Order, wish: str) -> tuple[bool, str]:
    said = order.take(_NEW_SHEET)
    name = unquoted(said["name"]) if said and said["name"] else wish
    return bool(said), free_sheet_name(name, (own.name for own in order.block.book.sheets))


@reads(r"(?<!un)pivot")
def pivot(order: Order) -> list[Call] | None:
    if order.take(r"^(?:refresh|update)") and order.take(r"pivot[\s-]?(?:table)?"):
        return call("change_pivot_table")
    is_table = order.find(
        r"pivot[\s-]?table|(?:as|in|need|want|like) a pivot|^(?:create|build|add|insert|make|set up"
        r"|put)\b"
    )
    order.take(r"pivot[\s-]?(?:table)?")
    order.allow(words.ADD, _MAKING, "native")
    sheet = _new_sheet(order, "Pivot")[1]
    across = order.take(r"(?P<col><col>) (?:(?:as|in|on|across|along) (?:the )?(?:columns|top)|across)")
    down = order.take(r"(?P<cols><cols>) (?:as|in|on|down) (?:the )?(?:rows|side)")
    figures, groups, summary = _take_figures(order)
    rows = [*order.columns_in(down and down["cols"]), *groups]
    columns = order.columns_in(across and across["col"])
    if not is_table or order.find(_CHART):
        return None  # "pivot sales by region" asks for the figures
    return _pivot(order, figures, rows, columns, summary, sheet)


@reads(r"chart|graph|plot|diagram")
def chart(order: Order) -> list[Call] | None:
    is_new, sheet = _new_sheet(order, "Chart")
    in_workbook = order.take(
        r"(?:in|into|to|on|onto|inside|within) (?:the |this |my )?"
        rf"(?:workbook|spreadsheet|file|{words.SHEET}|excel)|(?:next to|beside) the (?:data|table)"
    )
    native = order.find("native|excel|embed(?:ded)?|^insert|editable")
    if not (
        is_new
        or in_workbook
        or native
        or order.names_sheet
        or order.find(r"^(?:add|put|place)\b.*(?:to|on) <sheet>")
    ):
        return None
    title = order.take(
        r"(?:titled|called|named|(?:with|and) (?:the |a )?title(?: it)?(?: of)?:?) (?P<text><text>) ?$"
    )
    kind = order.take(rf"(?:{_TYPE})(?:[\s-]?{_CHART})") or order.take(rf"as (?:an? )?(?:{_TYPE})s?")
    order.allow(words.ADD, _MAKING, "native embed embedded editable graph diagram real proper trend time")
    versus = _take_axes(order) if kind and kind["scatter"] else None
    figures, groups, summary = _take_figures(order)
    if versus:
        figures, groups = [order.column_in(versus[1])], [order.column_in(versus[0])]
    block, first = order.block, order.block.box.left
    if not groups and figures and first not in figures and len(set(block.values(first))) == len(block.rows):
        groups = [first]
    if len(groups) != 1:
        return None
    name = kind.lastgroup if kind else "line" if order.links.kinds[groups[0]] == "date" else "column"
    if name == "bar" and kind and "horizontal" not in kind[0].lower():
        name = "bar" if order.links.kinds[groups[0]] == "text" else "column"
    look = {"type": name, "title": title and unquoted(title["text"])}
    is_summed = name != "scatter" and (
        len(set(block.values(groups[0]))) < len(block.rows) or summary == "count"
    )
    if not is_summed:
        y = list(map(order.header, figures))
        return (
            call(
                "add_chart",
                table=order.table,
                x=order.header(groups[0]),
                y=y,
                to=order.elsewhere(sheet) if is_new else None,
                **look,
            )
            if y
            else None
        )
    steps = _summary(order, figures, groups[0], summary, sheet) or _pivot(
        order, figures, groups, [], summary, sheet
    )
    how = "total" if summary in (None, "sum") else summary
    what = f"{str(how).capitalize()} {' and '.join(map(order.header, figures))}".strip()
    look["title"] = look["title"] or f"{what} by {order.header(groups[0])}"
    beside = order.sheet if order.names_sheet and not is_new else None
    return steps and steps + call("add_chart", table=order.elsewhere(sheet)[:-3], to=beside, **look)


@reads(
    r"legend|data labels|trend.?line|(?:chart|graph)(?:'s)? title|title of the (?:chart|graph)|axis"
    r"|\bthe (?:chart|graph)\b"
)
def change_chart(order: Order) -> list[Call] | None:
    if not order.has_charts():
        return None
    off = order.take(rf"^(?:{words.DELETE}|hide)|off")
    order.allow(words.ADD, "chart graph change turn switch show move convert")
    if said := order.take(
        r"(?:(?P<axis>[xy])[\s-]axis )?(?:title|label(?= to))(?: (?:of|on) the (?:chart|graph))? "
        r"(?:to|as) (?P<text><text>) ?$"
    ):
        return call(
            "change_chart",
            **{f"{said['axis'].lower()}_title" if said["axis"] else "title": unquoted(said["text"])},
        )
    if order.take("legend"):
        side = order.take("top|bottom|left|right")
        return call("change_chart", legend="none" if off else side[0].lower() if side else "bottom")
    if order.take("(?:data )?labels"):
        return call("change_chart", labels="none" if off else "value")
    if order.take(r"(?:linear )?trend[\s-]?line"):
        return call("change_chart_type", trend="none" if off else "linear")
    if not off and (kind := order.take(rf"(?:an?|to|into) (?P<stacked>stacked )?(?:{_TYPE})")):
        return call("change_chart_type", type=kind.lastgroup, stacking=kind["stacked"] and "stacked")
    return call("delete_object", kind="chart") if off and re.match("(?i)delete|remove", off[0]) else None
