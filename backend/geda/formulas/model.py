"""A workbook as its author thinks of it: labelled inputs, the formulas between, and results."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from weakref import WeakKeyDictionary, ref

from geda.answers import Source, Value
from geda.formulas.graph import Area, Graph, Marks, Patch, Spot, overlap
from geda.formulas.layout import joined, layout_of, names_of
from geda.formulas.parsing import BadFormula, parse
from geda.formulas.references import Reference
from geda.formulas.values import number_of
from geda.progress import SILENT, Progress
from geda.sheets import UNCALCULATED, Box, Cell, CellError, Sheet, Workbook
from geda.tables.numbers import bare_format, format_currency, parse_number
from geda_functions.engine import wording
from geda_functions.result import Heading

_RATE = re.compile(r"(?i)%|\b(?:rate|growth|margin|share|percent\w*|irr|wacc|yield|churn|inflation)\b")
_RESULT = re.compile(
    r"(?i)\b(?:npv|irr|present value|(?:equity|enterprise) value|profit|net income|ebit\w*|payback|cash)\b"
)
MOST_RESULTS = 12


@dataclass(frozen=True, eq=False)
class Item:
    """A labelled cell, or a row or column of them."""

    label: str
    cells: dict[Spot, str]  # each with its period, or whatever else tells it from the others
    around: str = ""  # its section and sheet
    unit: str = ""
    down: bool = False  # a column under its header
    defined: bool = False  # the label is a defined name
    text: bool = False  # it holds a word; only if a formula reads that is it an input
    adds_up: bool = False  # its last cell is the sum of the others, whatever its header says

    @property
    def first(self) -> Spot:
        return next(iter(self.cells))

    @property
    def total(self) -> Spot | None:
        sums = self._sums
        grand = sums and self.cells[sums[-1]].casefold() in ("total", "grand total")
        return (
            sums[-1]
            if len(sums) == 1 or (grand and sum(self.cells[s] == self.cells[sums[-1]] for s in sums) == 1)
            else None
        )

    @cached_property
    def periods(self) -> list[Spot]:
        """Without its totals."""
        return [spot for spot in self.cells if spot not in self._sums] or list(self.cells)

    @cached_property
    def _sums(self) -> list[Spot]:
        named = [spot for spot, key in self.cells.items() if "total" in key.casefold()]
        return named or list(self.cells)[-1:] * self.adds_up


class Items(list[Item]):
    """Compared by identity, so that an index of them can be kept."""

    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]


_known: WeakKeyDictionary[Sheet, tuple[object, Items]] = WeakKeyDictionary()


class Model:
    def __init__(self, book: Workbook, progress: Progress = SILENT) -> None:
        self.book, self.progress = book, progress

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.book, self.progress)

    @cached_property
    def items(self) -> Items:
        """The same object for as long as no sheet or name changes."""
        sheets, names = self.book.sheets, dict(self.book.names)
        if not sheets:
            return Items()
        state = list(map(ref, sheets)), names
        known = _known.get(sheets[0])
        if known is None or known[0] != state:
            known = _known[sheets[0]] = state, self._found_items()
        return known[1]

    def _found_items(self) -> Items:
        found = Items()
        for index, sheet in enumerate(self.book.sheets):
            self.progress.check()
            for line in layout_of(sheet).lines:
                cells = {Spot(index, *at): key for at, key in line.cells.items()}
                ends = list(line.cells)
                whole = len(ends) > 2 and f"=SUM({Box(*ends[0], *ends[-2]).address})"
                adds_up = sheet.formulas.get(ends[-1], "").replace("$", "") == whole
                around = f"{line.around} {sheet.name}"
                found.append(Item(line.label, cells, around, line.unit, line.down, False, line.text, adds_up))
        numbers = {sheet.name.casefold(): index for index, sheet in enumerate(self.book.sheets)}
        for name, text in self.book.names.items():
            try:
                only, *more = parse(text).pieces or [""]
            except BadFormula:
                continue
            if not more and isinstance(only, Reference) and only.box[:2] == only.box[2:]:
                bare, home = name.rpartition("!")[2], numbers.get((only.sheet or "").casefold())
                if home is not None and not bare.startswith("_"):
                    found.append(Item(bare, {Spot(home, *only.box[:2]): ""}, defined=True))
        return found

    @cached_property
    def read(self) -> Marks:
        """The cells that some formula refers to."""
        graph = self.graph
        every = (pair for block in graph.blocks for pair in graph.read_by(Patch(block, block.box)))
        return graph.marks(area for read, area in every if not read.loose)

    @cached_property
    def named(self) -> Marks:
        """The cells that a formula singles out, as it does an assumption."""
        return self.graph.marks(
            Area(read.sheet, read.reference.box)
            for block in self.graph.blocks
            for read in block.reads
            if read.reference.form == "cell" and (all(read.reference.fixed) or block.box[:2] == block.box[2:])
        )

    @cached_property
    def headlines(self) -> list[Spot]:
        """Single calculated figures that feed no row or column: first those that sound like a result, then
        those that nothing reads.
        """
        labels = {i.first: i.label for i in self.items[::-1] if len(i.cells) == 1 and not (i.down or i.text)}
        found = [
            spot
            for spot in sorted(labels)
            if self.formula(spot)
            and all(p.block.box[:2] == p.block.box[2:] for _, p in self.graph.readers(spot.area))
        ]
        return sorted(found, key=lambda spot: (not _RESULT.search(labels[spot]), spot in self.read))

    @cached_property
    def results(self) -> list[Spot]:
        """The figures that the workbook is there to give, the likeliest first."""
        own = [
            item for item in self.items if not (item.defined or item.text) and self.formula(item.periods[-1])
        ]
        ends = [item.total or item.periods[-1] for item in sorted(own, key=lambda item: not item.down)][::-1]
        final = [spot for spot in ends if spot not in self.read]
        last = [Spot(b.sheet, b.box.bottom, b.box.right) for b in self.graph.blocks[::-1]]
        ranked = [*self.headlines, *final[: 2 if len(self.headlines) > 2 else None]]
        return list(dict.fromkeys(ranked or [spot for spot in last if spot not in self.read] or last))

    def cell(self, spot: Spot) -> Cell:
        return self.book.sheets[spot.sheet].cell(spot.row, spot.column)

    def number(self, spot: Spot) -> float | None:
        """Also of a number that is stored as text."""
        cell = self.cell(spot)
        return (found := parse_number(cell)) and found.point if isinstance(cell, str) else number_of(cell)

    def formula(self, spot: Spot) -> str | None:
        return self.book.sheets[spot.sheet].formulas.get(spot[1:])

    def place(self, where: Spot | Area) -> str:
        return f"{self.book.sheets[where.sheet].name}!{where.box.address}"

    def source(self, where: Spot | Area) -> Source:
        book, box = self.book, self.used(Area(where.sheet, where.box)).box
        return Source(
            workbook=book.name, workbook_id=book.id, sheet=book.sheets[where.sheet].name, range=box.address
        )

    def used(self, area: Area) -> Area:
        """A whole column or row, as far as the sheet is filled."""
        rows = self.book.sheets[area.sheet].rows
        if rows and (area.box.height > 1_000_000 or area.box.width > 16_000):
            end = Box(0, 0, max(area.box.top, len(rows) - 1), max(area.box.left, len(rows[0]) - 1))
            return Area(area.sheet, overlap(area.box, end))
        return area

    def name(self, where: Spot | Area) -> str:
        """In the sheet's own labels; empty if it has none."""
        sheet, box = self.book.sheets[where.sheet], self.used(Area(where.sheet, where.box)).box
        top = box.top + (box.height > 1 and box.top in layout_of(sheet).headers)
        first, last = names_of(sheet, top, box.left), names_of(sheet, box.bottom, box.right)
        if first == last:
            defined = (
                item.label for item in self.items if item.defined and item.first.area == (where.sheet, box)
            )
            return joined(*first) or next(defined, "")
        if first[0] == last[0]:
            whole = box.height > 12 or not (first[1] and last[1])
            return first[0] if whole else f"{first[0]} from {first[1]} to {last[1]}".strip()
        span = f"{first[0]} to {last[0]}" if first[0] and last[0] else ""
        return joined(span, first[1] if span and first[1] == last[1] else "")

    def title(self, where: Spot | Area) -> str:
        """Its name with its address, or only its address."""
        name = self.name(where)
        return f"{name} ({self.place(where)})" if name else self.place(where)

    def short(self, where: Spot | Area) -> str:
        return self.name(where) or self.place(where)

    def heading(self, spot: Spot) -> Heading:
        sheet = self.book.sheets[spot.sheet]
        if code := sheet.formats.get(spot[1:]):
            return Heading(currency=format_currency(code), percent="%" in bare_format(code))
        number = self.number(spot)
        rate = number is not None and 0 < abs(number) < 1 and _RATE.search(names_of(sheet, *spot[1:])[0])
        return Heading(percent=bool(rate))

    def shown(self, spot: Spot, value: Cell = UNCALCULATED) -> str:
        """The cell's value, or another in its format."""
        value = self.cell(spot) if value is UNCALCULATED else value
        if isinstance(value, CellError):
            return "not calculated" if value == UNCALCULATED else value.code
        if isinstance(value, str | bool | None):
            return (
                "empty"
                if value is None
                else f'"{value}"'
                if isinstance(value, str) and value
                else str(value).upper() or "empty"
            )
        if isinstance(value, date) or not isinstance(value, float | int):
            return str(wording.plain(value))
        heading = self.heading(spot)
        if heading.percent:
            return f"{value * 100:,.2f}".rstrip("0").rstrip(".") + "%"
        return wording.figure(round(value, 9) + 0.0, heading)

    def affected(self, marks: Marks) -> list[Spot]:
        """The results among these cells."""
        return [spot for spot in self.results if spot in marks][:MOST_RESULTS]

    def sources(self, spots: Iterable[Spot]) -> list[Source]:
        """Neighbours in a row or column as one range."""
        areas: list[Area] = []
        for spot in dict.fromkeys(spots):
            last = areas[-1].box if areas and areas[-1].sheet == spot.sheet else Box(-9, -9, -9, -9)
            if (last.height == 1 and spot[1:] == (last.top, last.right + 1)) or (
                last.width == 1 and spot[1:] == (last.bottom + 1, last.left)
            ):
                areas[-1] = Area(spot.sheet, Box(last.top, last.left, spot.row, spot.column))
            else:
                areas.append(spot.area)
        return [self.source(area) for area in areas]


def value_of(cell: Cell) -> Value:
    """As an answer holds it."""
    if isinstance(cell, CellError):
        return None if cell == UNCALCULATED else cell.code
    return None if cell == "" else wording.plain(cell)
