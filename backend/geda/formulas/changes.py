"""What was written between two states of a workbook, found by comparing them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from geda.formulas import functions_of_excel as excel
from geda.formulas.graph import Area, Graph, Patch, Spot, stretches
from geda.formulas.parsing import BadFormula, needs_array
from geda.formulas.references import EVERYWHERE
from geda.formulas.runs import runs_of
from geda.formulas.writing import with_sheet, with_values
from geda.sheets import Box, Cell, Position, Sheet, Workbook
from geda.tables.cells import BLANK, STRING, CellRows


class Changed(NamedTuple):
    graph: Graph  # of the later state
    values: list[Area]
    formulas: list[Area]  # those that are new, or now mean something else
    cleared: dict[Spot, Cell]  # where a formula that is gone had spilled


def what_changed(old: Graph, after: Workbook) -> Changed:
    olds = {sheet.name: sheet for sheet in old.book.sheets}
    changed: list[Area] = []
    written: list[Area] = []
    cleared: dict[Spot, Cell] = {}
    for index, sheet in enumerate(after.sheets):
        was = olds.get(sheet.name) or Sheet(sheet.name, [])
        if sheet is not was:
            old.progress.check()
            new, lost = _written(was, sheet)
            changed += [Area(index, box) for box in _changed(was, sheet)]
            written += [Spot(index, *at).area for at in new]
            if lost or new:
                after = with_sheet(after, index, _with_arrays(sheet, new, lost, after.names))
            for anchor in (at for at in lost if at in was.arrays):
                spilled = Area(index, was.arrays[anchor]).spots()[1:]
                untouched = (
                    s
                    for s in spilled
                    if s[1:] not in sheet.formulas and sheet.cell(*s[1:]) == was.cell(*s[1:])
                )
                cleared |= dict.fromkeys(untouched, "")
    graph = Graph(with_values(after, cleared), old.progress)
    changed += [spot.area for spot in cleared]
    written += _relinked(old, graph)
    return Changed(graph, changed, written, cleared)


def _written(was: Sheet, sheet: Sheet) -> tuple[list[Position], list[Position]]:
    """The cells with a formula that they did not have, and those that have lost the one they had."""
    if sheet.formulas is was.formulas:
        return [], []
    old, new = dict(was.formulas.items()), dict(sheet.formulas.items())
    return [at for at in new if old.get(at) != new[at]], [at for at in old if new.get(at) != old[at]]


def _changed(was: Sheet, sheet: Sheet) -> list[Box]:
    """The cells with other values, joined downwards."""
    if isinstance(was.rows, CellRows) and isinstance(sheet.rows, CellRows):
        size = max(was.height, sheet.height), max(was.width, sheet.width)
        old, new = was.rows.cells.padded(*size), sheet.rows.cells.padded(*size)
        differs = old.types != new.types
        pooled = (old.types >= STRING) & ~differs
        differs |= (old.values != new.values) & ~pooled & (old.types != BLANK)
        differs[pooled] = old[pooled].objects() != new[pooled].objects()
        return stretches(differs)
    spans: dict[int, list[list[int]]] = defaultdict(list)
    for row, (a, b) in enumerate(
        zip_longest(was.rows, sheet.rows, fillvalue=()) if sheet.rows is not was.rows else ()
    ):
        if a is b or (a == b and list(map(type, a)) == list(map(type, b))):
            continue
        for column, (x, y) in enumerate(zip_longest(a, b, fillvalue="")):
            if (x != y or (type(x) is bool) != (type(y) is bool)) and not (
                x in ("", None) and y in ("", None)
            ):
                own = spans[column]
                if own and own[-1][1] == row - 1:
                    own[-1][1] = row
                else:
                    own.append([row, row])
    return [Box(top, column, bottom, column) for column, own in spans.items() for top, bottom in own]


def _with_arrays(sheet: Sheet, new: list[Position], lost: list[Position], names: Mapping[str, str]) -> Sheet:
    """New formulas that may spill start as arrays of one cell."""
    gone = {*new, *lost}
    arrays = {at: box for at, box in sheet.arrays.items() if at not in gone}
    fresh = set(new)
    for run in runs_of(sheet) if new else ():
        spots = [spot for spot in Area(0, run.box).spots() if spot[1:] in fresh]
        try:
            if spots and needs_array(str(run.shape.formula), names):
                arrays |= {spot[1:]: spot.box for spot in spots}
        except BadFormula:
            continue
    return sheet if arrays == sheet.arrays else replace(sheet, arrays=arrays)


def _relinked(old: Graph, graph: Graph) -> list[Area]:
    """Formulas whose text is the same, though their names, tables, sheets or hidden rows are not."""
    before, after = old.book, graph.book

    def links(book: Workbook) -> object:
        return book.names, [(sheet.name, list(sheet.regions), sheet.hidden_rows) for sheet in book.sheets]

    def meaning(of: Graph, spot: Spot) -> object:
        if (block := of.block_at(spot)) is None:
            return None
        sheets = of.book.sheets
        reads = [
            (sheets[s].name, box) for _, (s, box) in of.read_by(Patch(block, spot.box)) if box != EVERYWHERE
        ]
        hidden = [sheets[read.sheet].hidden_rows for read in block.reads if block.functions & excel.SUBTOTALS]
        return reads, hidden, block.barred, [of.book.names[key] for key in sorted(block.names)]

    if links(before) == links(after):
        return []
    found = []
    for block in graph.blocks:
        first, index = (
            Area(block.sheet, block.box).first,
            old.linker.sheets.get(after.sheets[block.sheet].name.casefold()),
        )
        if index is None or meaning(graph, first) != meaning(old, first._replace(sheet=index)):
            found.append(Area(block.sheet, block.box))
    return found
