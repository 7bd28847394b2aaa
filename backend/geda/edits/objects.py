"""Finding a chart or pivot table by name, the series for a chart, and room for a new one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from geda.answers import Chart, Series, Value
from geda.answers.looks import ChartLook, ChartSeries
from geda.answers.steps import AddChart, AddPicture, AddPivot, ChangeChart
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.blocks import Block
from geda.edits.charting import absolute, chart_box
from geda.edits.host import Features, features_of
from geda.edits.kinds import unused_name
from geda.edits.ranges import ADDRESS, used_part
from geda.edits.wording import chart_words
from geda.formulas.parsing import parse
from geda.scene import Place
from geda.sheets import Box, CellError, Workbook
from geda.tables.text import fold, shown
from geda_functions import Result, Unanswerable
from geda_functions.chart import ChartType
from geda_functions.engine.wording import listing, plain

_SHOWN_POINTS = 5_000
_SHOWN_AS: dict[str, ChartType] = {
    "column": "bar", "bar": "bar", "line": "line", "area": "area", "scatter": "scatter", "pie": "pie",
    "doughnut": "pie",
}  # fmt: skip
Thing = TypeVar("Thing", bound=AddChart | AddPicture | AddPivot)


def find(
    bench: Bench, name: str, noun: str, among: Callable[[Features], Sequence[Thing]]
) -> tuple[Place, Thing]:
    """By name, title or sheet. Without one: the job's latest, or the only one."""
    every = [
        (Place(book, sheet, own.box), own)
        for book in bench.workbooks
        for sheet in book.sheets
        for own in among(features_of(book, sheet.name))
    ]

    def names(own: Thing) -> list[str]:
        title = own.look.title if isinstance(own, AddChart) else None
        return [fold(text) for text in (own.name, f"{own.sheet}!{own.name}", own.sheet, title) if text]

    found = [
        pair
        for pair in every
        if not name or fold(name.replace("'", "")) in names(pair[1]) or fold(name) in names(pair[1])
    ]
    made = [
        (step.sheet, step.name)
        for edit in bench.scene.earlier
        for step in getattr(edit, "steps", ())
        if hasattr(step, "name")
    ]
    ours = [pair for key in made for pair in found if key == (pair[1].sheet, pair[1].name)]
    if len(ours[-1:] or found) != 1:
        there = listing(f"{own.sheet}!{own.name}" for _, own in found or every)
        raise Unanswerable(f"Say which {noun}: {there}." if there else f"There is no {noun}.")
    return (ours[-1:] or found)[0]


def new_name(book: Workbook, stem: str, gap: str) -> str:
    """Chart 1, Chart 2: unlike any other in the workbook."""
    every = [features_of(book, sheet.name) for sheet in book.sheets]
    taken = [own.name for f in every for own in f.charts] + [own.name for f in every for own in f.pivots]
    taken += [region.name for sheet in book.sheets for region in sheet.regions] + list(book.names)
    return (
        unused_name(f"{stem}{gap}1", taken)
        if f"{stem}{gap}1" not in taken
        else unused_name(stem, [stem, *taken], gap=gap)
    )


def room_for_chart(at: Place) -> Place:
    """To the right of the cells, and below any chart that is there."""
    box = chart_box(max(min(at.box.top, 10), 0), cells.used(at.sheet).right + 2)
    features = features_of(at.workbook, at.sheet.name)
    for other in sorted(own.box for own in (*features.charts, *features.pictures)):
        box = chart_box(other.bottom + 2, box.left) if other.overlaps(box) else box
    return replace(at, box=box)


def chart_table(bench: Bench, text: str) -> Block:
    """A pivot table is charted without its grand totals."""
    at = bench.cells(text) if text or bench.scene.selected() else bench.sheet(text)
    pivots = [own for own in features_of(at.workbook, at.sheet.name).pivots if own.box.overlaps(at.box)]
    if (
        at.box == cells.used(at.sheet)
        and at.box not in (own.box for own in pivots)
        and bench.blocks(at.workbook, at.sheet)
    ):
        pivots = []  # a sheet stands for its data
    if len(pivots) == 1 and (cells.within(pivots[0].box, at.box) or at.box[:2] == at.box[2:]):
        box, across = pivots[0].box, bool(pivots[0].columns)
        return Block(
            at.workbook, at.sheet, Box(box.top + across, box.left, box.bottom - 1, box.right - across), True
        )
    if (
        at.box != cells.used(at.sheet)
        and at.box.height > 1
        and "[" not in text[1:]
        and at.box == used_part(at).box
    ):
        return Block(at.workbook, at.sheet, at.box, True)
    return bench.table(text)


def series_of(
    bench: Bench, block: Block, x: str | None, y: Sequence[str], by_rows: bool
) -> list[ChartSeries]:
    """`x` and each of `y` is a header, a row's label if `by_rows`, or a range."""
    sheet, body = block.sheet, block.body
    if by_rows:
        lines = {
            row: Box(row, body.left + 1, row, body.right)
            for row in range(block.box.top, block.box.bottom + 1)
        }
        headings = {row: (row, body.left) for row in lines}
    else:
        lines = {column: body._replace(left=column, right=column) for column in block.headers}
        headings = {column: (block.box.top, column) for column in lines}

    def has_numbers(line: int) -> bool:
        return any(
            cells.is_number(sheet.cell(*at))
            for at in cells.positions(
                cells.common(lines[line], lines[line]._replace(bottom=lines[line].top + 200))
            )
        )

    def one(name: str) -> ChartSeries:
        line = next((own for own, at in headings.items() if fold(shown(sheet.cell(*at))) == fold(name)), None)
        return of_line(line) if line is not None else of_range(name)

    def of_line(line: int) -> ChartSeries:
        heading = Box(*headings[line], *headings[line])
        name = shown(sheet.cell(*heading[:2]))
        return ChartSeries(
            name=name or "Series",
            values=absolute(sheet.name, lines[line]),
            name_cell=absolute(sheet.name, heading) if name else None,
        )

    def of_range(text: str) -> ChartSeries:
        if not by_rows and not ADDRESS.fullmatch(text.rpartition("!")[2]) and "[" not in text:
            return of_line(block.column(text))
        at = used_part(bench.cells(text if "!" in text or "[" in text else f"'{sheet.name}'!{text}"))
        top, left, is_row = at.box.top, at.box.left, at.box.height == 1
        before = (top, max(left - 1, 0)) if is_row else (max(top - 1, 0), left)
        name = shown(at.sheet.cell(*before)) if isinstance(at.sheet.cell(*before), str) else ""
        return ChartSeries(name=name or "Series", values=absolute(at.sheet.name, at.box))

    first = next(iter(lines))
    categories = one(x).values if x else of_line(first).values if len(lines) > 1 else None
    series = [one(name) for name in y] or [
        own
        for line in lines
        if has_numbers(line)
        and (own := of_line(line)).values != categories
        and line not in (block.totals if by_rows else ())
    ]
    if not series:
        raise Unanswerable(f"{block} has no numbers to chart; summarise it in a pivot table first.")
    return [
        own.model_copy(update={"categories": None if own.values == categories else categories})
        for own in series
    ]


def changed_chart(
    bench: Bench, name: str, look: ChartLook, series: list[ChartSeries] | None = None
) -> Result:
    at, chart = find(bench, name, "chart", lambda features: features.charts)
    what = ", ".join(
        filter(None, (chart_words(look), f"showing {listing(own.name for own in series)}" if series else ""))
    )
    if not what:
        raise Unanswerable(f"Say what to change about {chart.name}.")
    step = ChangeChart(sheet=chart.sheet, name=chart.name, look=look, series=series)
    return bench.propose(at, f"Changes {chart.name} on {chart.sheet}: {what}.", [step])


def as_shown(book: Workbook, chart: AddChart, x_name: str) -> Chart | None:
    """For the answer itself to show, if it is of a kind and size that the pane draws."""

    def values(cells_at: str | None) -> list[Value]:
        (reference,) = parse(cells_at or "A1").references
        sheet = next((own for own in book.sheets if own.name == reference.sheet), None)
        if sheet is None or reference.box.height * reference.box.width > _SHOWN_POINTS:
            return []
        found = (sheet.cell(*at) for at in cells.positions(reference.box))
        return [None if isinstance(cell, CellError) or cell == "" else plain(cell) for cell in found]

    series = [
        Series(name=own.name, values=values(own.values), axis="right" if own.secondary else "left")
        for own in chart.series
    ]
    x, kind = values(chart.series[0].categories), _SHOWN_AS.get(chart.look.type or "column")
    if kind is None or not x or any(len(own.values) != len(x) for own in series):
        return None
    fields = [x_name, *(own.name for own in series)]
    return Chart(
        type=kind,
        fields=fields,
        x=x,
        series=series,
        title=chart.look.title or "",
        horizontal=chart.look.type == "bar",
    )


def following_charts(book: Workbook, old: AddPivot, new: AddPivot) -> list[ChangeChart]:
    """The charts of a pivot table are given its new cells."""
    assert new.layout is not None
    box, name, depth = new.box, new.sheet, len(new.rows)
    body = Box(
        box.top + new.layout.header_rows, box.left + depth, box.bottom - 1, box.right - bool(new.columns)
    )
    labels = absolute(name, body._replace(left=box.left, right=body.left - 1))
    headings = new.layout.cells[new.layout.header_rows - 1]
    series = [
        ChartSeries(
            name=shown(cells.cell_of(headings[at - box.left])),
            values=absolute(name, body._replace(left=at, right=at)),
            categories=labels,
        )
        for at in range(body.left, body.right + 1)
    ]
    found = []
    for chart in (chart for sheet in book.sheets for chart in features_of(book, sheet.name).charts):
        read = [own for each in chart.series if each.values for own in parse(each.values).references]
        if read and all(own.sheet == name and cells.within(own.box, old.box) for own in read):
            found.append(ChangeChart(sheet=chart.sheet, name=chart.name, series=series))
    return found
