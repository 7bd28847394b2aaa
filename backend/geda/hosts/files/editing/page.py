"""One worksheet's XML. Its cells stay bytes until they are touched, since a tree of them would take
gigabytes.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain

from lxml import etree

from geda.hosts.files.editing import xml
from geda.hosts.files.editing.row import Row, Stored
from geda.hosts.files.xlsx.package import Element
from geda.sheets import Box, Position

_AHEAD = 1_000  # rows that are split off at a time
_DATA = re.compile(rb"<sheetData\s*(/?)>")
_ROW = re.compile(rb'<row r="(\d+)"([^>]*?)(/?)>')


class Page:
    def __init__(self, part: str, markup: bytes) -> None:
        data = _DATA.search(markup)
        if data is None:
            raise ValueError("a worksheet without cells")
        end = data.end() if data[1] else markup.rindex(b"</sheetData")
        after = data.end() if data[1] else markup.index(b">", end) + 1
        self.part = part
        self.root: Element = xml.parsed(markup[: data.start()] + b"<sheetData/>" + markup[after:])
        self._was = etree.tostring(self.root)
        self._source, self._at, self._end = markup, data.end(), end  # what is still unread
        self._start = data.end()
        self._rows: dict[int, Row] = {}
        self._last_read = -1
        self.is_changed = False

    def row(self, number: int) -> Row | None:
        if number > self._last_read and self._at < self._end:
            self._read(number + _AHEAD)
        return self._rows.get(number)

    def row_to_change(self, number: int) -> Row:
        self.is_changed = True
        return self.row(number) or self._rows.setdefault(number, Row(number + 1))

    def rows(self, last: float = float("inf")) -> dict[int, Row]:
        """At least those up to `last`."""
        self._read(last)
        return self._rows

    def renumber(self, place: Callable[[int], int | None]) -> None:
        self._rows = {new: row for old, row in self.rows().items() if (new := place(old)) is not None}
        self.is_changed = True

    def get(self, at: Position) -> Stored | None:
        row = self._rows.get(at[0]) or self.row(at[0])
        return row.get(at[1]) if row else None

    def put(self, at: Position, cell: Stored | None) -> None:
        self.is_changed = True
        (self._rows.get(at[0]) or self.row_to_change(at[0])).changed[at[1]] = cell

    def style(self, at: Position) -> int:
        cell = self.get(at)
        return cell.style if cell else self.style_of_line(at)

    def style_of_line(self, at: Position) -> int:
        """A cell that is not stored has the style of its row or column."""
        row = self._rows.get(at[0])
        own = row.style if row and b"customFormat" in row.options else None
        return self._column_styles.get(at[1], 0) if own is None else own

    @cached_property
    def _column_styles(self) -> dict[int, int]:
        return {at: int(own["style"]) for at, own in self.columns().items() if "style" in own}

    @cached_property
    def _last_formula(self) -> int:
        return self._source.rfind(b"<f", self._start, self._end)

    def has_ranged_formulas(self) -> bool:
        """Whether it may have shared ones or arrays, which one cell stores for a range."""
        written = (cell.content for row in self._rows.values() for cell in row.changed.values() if cell)
        moved = (row.raw for row in self._rows.values())
        return self._last_formula >= 0 or any(b"ref=" in own for own in chain(moved, written))

    def columns(self) -> dict[int, dict[str, str]]:
        return {
            number - 1: {key: value for key, value in spec.items() if key not in ("min", "max")}
            for spec in self.root.iterfind("{*}cols/{*}col")
            for number in range(int(spec.get("min")), min(int(spec.get("max")), 16_384) + 1)
        }

    def set_columns(self, columns: dict[int, dict[str, str]]) -> None:
        xml.remove(*self.root.findall("{*}cols"))
        self.__dict__.pop("_column_styles", None)
        defaults = self.root.find("{*}sheetFormatPr")
        plain = {"width": "9.140625" if defaults is None else defaults.get("defaultColWidth", "9.140625")}
        last = None
        for at in sorted(at for at, own in columns.items() if own):
            if last is not None and columns.get(at - 1) == columns[at]:
                last.set("max", str(at + 1))
            else:  # without a width it would have none
                last = xml.add(xml.child(self.root, "cols"), "col", min=at + 1, max=at + 1)
                last.attrib.update(plain | columns[at])

    def within(self, box: Box) -> Iterator[tuple[Position, Stored]]:
        """The cells that there are."""
        for number, row in list(self.rows(box.bottom).items()):
            if box.top <= number <= box.bottom:
                cells = (
                    row.cells()
                    if box.width > 3
                    else {at: row.get(at) for at in range(box.left, box.right + 1)}
                )
                yield from (
                    ((number, at), cell) for at, cell in cells.items() if cell and box.left <= at <= box.right
                )

    def formula_cells(self, mark: bytes = b"<f") -> list[tuple[Position, Stored]]:
        """With another `mark`, those formulas that may be of its kind."""
        last = self._last_formula
        if last >= self._at and (row := _ROW.match(self._source, self._source.rfind(b"<row ", 0, last))):
            self._read(int(row[1]) - 1)
        return [
            ((number, column), cell)
            for number, row in self._rows.items()
            for column, cell in row.holding(mark)
        ]

    def markup(self) -> bytes | None:
        """None if nothing has changed."""
        xml.tidy(
            self.root,
            "mergeCells",
            "dataValidations",
            "hyperlinks",
            "tableParts",
            "ignoredErrors",
            "protectedRanges",
        )
        if not self.is_changed and etree.tostring(self.root) == self._was:
            return None
        if self.is_changed:
            self._set_dimension()
        head, _, tail = etree.tostring(
            self.root, xml_declaration=True, encoding="UTF-8", standalone=True
        ).partition(b"<sheetData/>")
        rows = (self._rows[number].markup(number + 1) for number in sorted(self._rows))
        rest = memoryview(self._source)[self._at : self._end]
        return b"".join([head, b"<sheetData>", *rows, rest, b"</sheetData>", tail])

    def _set_dimension(self) -> None:
        """It only grows, which does no harm. Streaming readers stop where it ends."""
        stated = self.root.find("{*}dimension")
        if stated is not None and self._rows:
            box = Box.parse(stated.get("ref", "A1"))
            right = max(row.reach for row in self._rows.values())
            stated.set("ref", Box(0, 0, max(box.bottom, *self._rows), max(box.right, right)).address)

    def _read(self, last: float) -> None:
        source = self._source
        while self._at < self._end:
            found = _ROW.search(source, self._at, self._end)
            if found is None:
                self._at = self._end
                return
            number = int(found[1])
            if number - 1 > last:
                self._last_read = number - 2
                return
            end = found.end() if found[3] else source.index(b"</row>", found.end())
            self._rows[number - 1] = Row(number, found[2], source[found.end() : end])
            self._at, self._last_read = end if found[3] else end + len(b"</row>"), number - 1
