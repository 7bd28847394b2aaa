"""What a pivot table shows, worked out as Excel does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, ConfigDict

from geda.answers import steps as s
from geda.edits import cells
from geda.edits.blocks import Block
from geda.edits.kinds import format_at, unused_name, width_for
from geda.edits.reshaping import rank
from geda.scene import Place
from geda.sheets import UNCALCULATED, Box, Cell, CellError
from geda.tables.text import shown
from geda_functions import Unanswerable
from geda_functions.engine.periods import MONTHS, WEEKDAYS

Order = Literal["labels", "ascending", "descending"]
_TOTAL = "Grand Total"
_MOST_ITEMS = 100_000
# Excel sorts these in the order of the calendar.
_CALENDARS = [
    {name[:length].casefold(): at for at, name in enumerate(names)}
    for names in (MONTHS, (WEEKDAYS[-1], *WEEKDAYS[:-1]))
    for length in (3, None)
]


class Figure(BaseModel):
    """A column to summarise. With `share`, as a percentage of the grand total."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    column: str
    summary: s.Summary = "sum"
    share: bool = False


def pivot_steps(
    block: Block,
    at: Place,
    name: str,
    rows: Sequence[str],
    columns: Sequence[str],
    figures: Sequence[Figure],
    order: Order,
) -> tuple[Place, list[s.Step]]:
    headers = [shown(block.sheet.cell(block.box.top, column)) for column in block.headers]
    if not block.has_header or "" in headers or len({own.casefold() for own in headers}) < len(headers):
        raise Unanswerable(f"A pivot table needs a different header over each column of {block}.")
    if any(row < block.body.bottom for row in block.totals):
        raise Unanswerable(
            f"{block} has subtotals among its rows, which a pivot table would count twice; delete them first."
        )
    if not rows or not figures or len(columns) > 1 or (columns and len(figures) > 1):
        raise Unanswerable(
            "A pivot table needs rows and values. It can have one field across, and then one value."
        )
    axes = [block.column(own) for own in (*rows, *columns)]
    if len(set(axes)) < len(axes):
        raise Unanswerable("A column can be on one axis of a pivot table only.")
    fields = {column: _field(block, column) for column in block.headers}
    values: list[s.PivotValue] = []
    for figure in figures:
        values.append(_value(block, figure, [*fields.values(), *(own.name for own in values)]))
    data = [block.values(block.column(figure.column)) for figure in figures]
    layout = _layout(block, fields, axes, len(rows), values, data, order)
    top, left = at.box[:2]
    box = Box(top, left, top + len(layout.cells) - 1, left + len(layout.cells[0]) - 1)
    step = s.AddPivot(
        sheet=at.sheet.name,
        range=box.address,
        name=name,
        source_sheet=block.sheet.name,
        source=block.body._replace(top=block.box.top).address,
        rows=[fields[own] for own in axes[: len(rows)]],
        columns=[fields[own] for own in axes[len(rows) :]],
        values=values,
        order=order,
        layout=layout,
    )
    steps: list[s.Step] = [step]
    for column in range(box.width) if not at.sheet.rows else ():
        width = width_for(
            (cells.cell_of(line[column]) for line in layout.cells[:200]), values[0].number_format
        )
        steps.append(s.Size(sheet=step.sheet, axis="columns", spans=[(left + column,) * 2], size=width + 2))
    return replace(at, box=box), steps


def _field(block: Block, column: int) -> str:
    header = block.sheet.cell(block.box.top, column)
    return header if isinstance(header, str) else shown(header)


def _value(block: Block, figure: Figure, taken: Sequence[str]) -> s.PivotValue:
    column = block.column(figure.column)
    if figure.summary != "count" and not any(map(cells.is_number, block.values(column))):
        raise Unanswerable(f"{block.headers[column]} holds no numbers, so it can only be counted.")
    code = None if figure.summary == "count" else format_at(block.book, block.sheet, (block.rows[0], column))
    return s.PivotValue(
        field=_field(block, column),
        summary=figure.summary,
        name=unused_name(f"{figure.summary.capitalize()} of {block.headers[column]}", taken, 255),
        share=figure.share,
        number_format="0.00%"
        if figure.share
        else code or ("#,##0.00" if figure.summary == "average" else None),
    )


def _items(values: Sequence[Cell]) -> tuple[list[Cell], list[int]]:
    """In ascending order with the empty one last, and each row's place among them."""
    if any(isinstance(cell, CellError) for cell in values):
        raise Unanswerable("A column to group by holds an error; mend it first.")
    keys = [
        None if cells.is_blank(cell) else cell.casefold() if isinstance(cell, str) else rank(cell)
        for cell in values
    ]
    first = dict(zip(reversed(keys), reversed(values), strict=True))
    if len(first) > _MOST_ITEMS:
        raise Unanswerable(f"That column has more than {_MOST_ITEMS:,} different values; group by another.")
    calendar = next((own for own in _CALENDARS if first.keys() - {None} <= own.keys()), {})
    ordered = sorted(first, key=lambda key: (key is None, calendar.get(str(key), 0), rank(first[key])))
    places = {key: at for at, key in enumerate(ordered)}
    return [first[key] for key in ordered], [places[key] for key in keys]


def _summed(summary: s.Summary, values: Sequence[Cell]) -> float | None:
    if summary == "count":
        return sum(not cells.is_blank(cell) for cell in values) or None
    if error := next((cell for cell in values if isinstance(cell, CellError)), None):
        cause = "a formula that could not be calculated" if error == UNCALCULATED else error.code
        raise Unanswerable(f"The column to summarise holds {cause}; mend it first.")
    numbers = [cell for cell in values if isinstance(cell, int | float) and not isinstance(cell, bool)]
    if not numbers:
        return None
    return (
        sum(numbers)
        if summary == "sum"
        else fmean(numbers)
        if summary == "average"
        else sorted(numbers)[-(summary == "max")]
    )


def _layout(
    block: Block, fields: dict[int, str], axes: Sequence[int], depth: int, values: Sequence[s.PivotValue],
    data: Sequence[Sequence[Cell]], order: Order,
) -> s.PivotLayout:  # fmt: skip
    items, places = zip(*(_items(block.values(column)) for column in axes), strict=True)
    groups: dict[tuple[tuple[int, ...], tuple[int, ...]], list[int]] = defaultdict(list)
    for number, key in enumerate(zip(*places, strict=True)):
        for down in {key[:depth], key[:1], ()}:
            for across in {key[depth:], ()}:
                groups[down, across].append(number)

    def figure(down: tuple[int, ...], across: tuple[int, ...], at: int) -> float | None:
        return _summed(values[at].summary, [data[at][number] for number in groups.get((down, across), ())])

    firsts = list(range(len(items[0])))
    if order != "labels":
        firsts.sort(key=lambda item: figure((item,), (), 0) or 0, reverse=order == "descending")
    position = {item: at for at, item in enumerate(firsts)}
    downs = sorted(
        {down for down, _ in groups if len(down) == depth}, key=lambda key: (position[key[0]], key)
    )
    acrosses = sorted({across for _, across in groups if across})
    wholes = [figure((), (), at) if value.share else 1 for at, value in enumerate(values)]

    def label(level: int, item: int) -> s.Entry:
        return "(blank)" if cells.is_blank(items[level][item]) else cells.entry_of(items[level][item])

    def figures(down: tuple[int, ...]) -> list[s.Entry]:
        found = [
            (figure(down, across, at), wholes[at]) for across in (*acrosses, ()) for at in range(len(values))
        ]
        return [own / whole if own is not None and whole else None for own, whole in found]

    names, blanks = list[s.Entry](fields[column] for column in axes), list[s.Entry]([None] * (depth - 1))
    lines: list[list[s.Entry]] = [[*names, *(value.name for value in values)]]
    if acrosses:
        above = [values[0].name, *blanks, names[-1], *[None] * len(acrosses)]
        lines = [above, [*names[:-1], *(label(depth, across[0]) for across in acrosses), _TOTAL]]
    header_rows = len(lines)
    for down, before in zip(downs, [(), *downs], strict=False):
        labels = [
            None if down[: level + 1] == before[: level + 1] else label(level, down[level])
            for level in range(depth)
        ]
        lines.append([*labels, *figures(down)])
    lines.append([_TOTAL, *blanks, *figures(())])
    shown_items = [[items[0][item] for item in firsts], *items[1:]]
    return s.PivotLayout(
        fields=list(fields.values()),
        items={
            fields[column]: list(map(cells.entry_of, own))
            for column, own in zip(axes, shown_items, strict=True)
        },
        row_keys=[[position[down[0]], *down[1:]] for down in downs],
        column_keys=list(map(list, acrosses)),
        header_rows=header_rows,
        cells=lines,
    )
