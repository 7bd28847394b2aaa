"""The cells of one LibreOffice sheet, read and written as Excel would."""

import functools
import itertools
import re

import uno

from .syntax import COLUMNS, ROWS, Box, ExcelError, to_excel, to_excel_format, to_libreoffice, typed

_ERROR_RESULTS = 4
_CONTENTS, _FORMULAS = 1 | 2 | 4 | 16, 16  # com.sun.star.sheet.CellFlags
_ERROR_CODES = {503: "#NUM!", 521: "#NULL!", 524: "#REF!", 525: "#NAME?", 532: "#DIV/0!", 32767: "#N/A"}
_LOOK = [
    "CellBackColor",
    "CharColor",
    "CharFontName",
    "CharHeight",
    "CharWeight",
    "HoriJustify",
    "NumberFormat",
]
_OVER_ARRAYS = re.compile(r"\bIF\([^;()]*:")
_ids = itertools.count(1)


class Error(str):
    """An error value. It is text in `values`, and told apart in `valueTypes`."""


class Sheet:
    def __init__(self, document, native):
        from .api_rules import Filter
        from .api_sheet import Page

        self.document, self.native = document, native
        self.id = f"{{00000000-0001-0000-0000-{next(_ids):012}}}"
        self.name = native.Name
        self.functions = {}  # the cells with a custom function, by position
        # What LibreOffice is not asked to keep.
        self.shapes, self.charts, self.pivots, self.rules, self.validations = [], [], [], [], []
        self.links, self.comments, self.tables = {}, {}, {}
        self.filter, self.page = Filter(self), Page(self)
        self.frozen, self.tab_color, self.gridlines = None, "", True
        self.formatted = Box(0, 0, 0, 0)  # as in Excel, it never shrinks
        for part in native.getCellFormatRanges():
            self.note_format(Box.of(part.RangeAddress))
        self.sizes = {}  # of rows and columns, as far as they have been asked for since one changed
        self.sized = 0  # rows and columns well past this one have never been given a size
        self.results = self._results()
        self.left_behind = {}  # the old results of formulas that Excel has failed to calculate

    def at(self, box):
        return self.native.getCellRangeByPosition(box.left, box.top, box.right, box.bottom)

    def used(self, values_only=True):
        boxes = self._filled(Box(0, 0, ROWS - 1, COLUMNS - 1), _CONTENTS)
        boxes += [table.box for table in self.document.tables(self)]
        boxes += [] if values_only else [self.formatted]
        return functools.reduce(Box.joined, boxes) if boxes else None

    def note_format(self, box):
        """Cells with a format count as used, but not whole rows or columns with one."""
        if box.bottom < ROWS - 1 and box.right < COLUMNS - 1:
            self.formatted = self.formatted.joined(box)

    def resized(self, box):
        self.sizes, self.sized = {}, max(self.sized, box.top + 1, box.left + 1)

    def read(self, box):
        """Values and formulas, as Range.values and Range.formulas give them."""
        values = [list(row) for row in self.at(box).getDataArray()]
        formulas = [row.copy() for row in values]
        for area in self._filled(box, _FORMULAS):
            texts, codes = self.at(area).getFormulaArray(), self._native_formats(area)
            for row, column in area.positions():
                r, c = row - box.top, column - box.left
                formula = to_excel(texts[row - area.top][column - area.left].strip("{}"))
                is_constant = formula in ("=TRUE()", "=FALSE()") or formula.startswith("=#")
                if values[r][c] is None:
                    code = self.native.getCellByPosition(column, row).getError()
                    values[r][c] = Error(_ERROR_CODES.get(code, "#VALUE!"))
                elif is_constant or (
                    codes[row - area.top][column - area.left] == "BOOLEAN" and values[r][c] in (0, 1)
                ):
                    values[r][c] = bool(values[r][c])
                formulas[r][c] = values[r][c] if is_constant else formula
        for (row, column), value in self.left_behind.items():
            if box.holds(row, column):
                values[row - box.top][column - box.left] = value
        for (row, column), function in self.functions.items():
            if spilled := function.spill and function.spill.shared(box):
                for r, c in spilled.positions():
                    formulas[r - box.top][c - box.left] = ""
            if box.holds(row, column):
                formulas[row - box.top][column - box.left] = function.formula
                if function.error:
                    values[row - box.top][column - box.left] = Error(function.error)
        return values, formulas

    def count(self, box, only_shown=False):
        hidden = self.hidden_rows(box) if only_shown else set()
        return sum(
            area.width * (area.height - sum(area.top <= row <= area.bottom for row in hidden))
            for area in self._filled(box, _CONTENTS)
        )

    def sum(self, box):
        # Quicker, though it leaves hidden rows out, and fails on an error that SUMIF passes over.
        if box.height > 1_000 and not self.at(box).queryFormulaCells(_ERROR_RESULTS).Count:
            return self.at(box).computeFunction(uno.Enum("com.sun.star.sheet.GeneralFunction", "SUM"))
        areas = self._filled(box, 1 | 2 | _FORMULAS)
        values = (value for area in areas for row in self.at(area).getDataArray() for value in row)
        return sum(value for value in values if isinstance(value, float))

    def leave_behind(self, box):
        """Call it before the box changes: only the formulas that name its cells will follow."""
        direct, every = (
            {
                at
                for area in self.at(box).queryDependents(deep).RangeAddresses
                for at in Box.of(area).positions()
            }
            for deep in (False, True)
        )
        self.left_behind = {at: self.results[at] for at in every - direct if at in self.results}

    def formats(self, box):
        return self._native_formats(box, to_excel_format)

    def enter(self, box, entries):
        """As if typed. Nothing is written unless all of it can be."""
        self.check_unprotected()
        if any(entry is None for line in entries for entry in line):  # which leaves a cell as it is
            for row, column in box.positions():
                if (entry := entries[row - box.top][column - box.left]) is not None:
                    self.enter(Box(row, column, row, column), [[entry]])
            return
        codes = self._native_formats(box)
        cells = [
            [typed(entry, code == "@", self.document.day_zero) for entry, code in zip(*line, strict=True)]
            for line in zip(entries, codes, strict=True)
        ]
        calls = self.document.functions.take_calls(box, cells)
        formulas = [[cell.formula and to_libreoffice(cell.formula) for cell in line] for line in cells]
        self.document.functions.make_way(self, box)
        headers = self._headers(box)
        for row, column in box.positions():
            cell, code = cells[row - box.top][column - box.left], codes[row - box.top][column - box.left]
            if code == "BOOLEAN" or (cell.format and code == "General"):
                self.set_format(Box(row, column, row, column), cell.format or "General")
        self.at(box).setDataArray([[cell.value for cell in line] for line in cells])
        self._set_formulas(box, formulas)
        for (table, at), header in self._headers(box).items() if headers else ():
            self.document.respell(f"{table}[{headers[table, at]}]", f"{table}[{header}]")
        self.document.functions.start(self, calls)
        self.document.changed(self, box)

    def put(self, box, values):
        """Values as they are, for the results of custom functions."""
        self.at(box).setDataArray([[float(v) if isinstance(v, int) else v for v in line] for line in values])
        truths = [
            [f"={str(value).upper()}()" if isinstance(value, bool) else "" for value in line]
            for line in values
        ]
        self._set_formulas(box, truths)

    def set_format(self, box, code):
        # LibreOffice takes cells of mixed formats for General ones, and would not change them to it.
        for part in list(self.at(box).getCellFormatRanges()):
            part.NumberFormat = self.document.format_key(code)

    def spread_look(self, box):
        first = self.native.getCellByPosition(box.left, box.top)
        for part in list(self.at(box).getCellFormatRanges()):
            for name in _LOOK:
                part.setPropertyValue(name, first.getPropertyValue(name))

    def hide(self, box, hidden):
        self.at(box).Rows.IsVisible = not hidden
        self.resized(box)
        self.document.tell("RowHiddenChanged", self, box, changeType="Hidden" if hidden else "Unhidden")

    def is_filtered(self):
        return any(own.criteria for own in (self.filter, *(table.filter for table in self.tables.values())))

    def sources(self):
        series = [own for chart in self.charts for own in chart.Series.items]
        return [
            *(source for own in series for source in (own.x, own.y)),
            *(own.source for own in self.pivots),
        ]

    def fill_headers(self):
        """Excel leaves no header of a Table empty."""
        for table in self.document.tables(self):
            header = table.box._replace(bottom=table.box.top)
            for at, value in enumerate(self.read(header)[0][0] if table.native.ContainsHeader else ()):
                if value == "":
                    self.enter(Box(*(header.top, header.left + at) * 2), [[f"Column{at + 1}"]])

    def tables_grow_over(self, box):
        for native, own in self.document.tables(self):
            is_below = box.top == own.bottom + 1 and own.left <= box.left and box.right <= own.right
            if is_below and not native.TotalsRow and self.count(box._replace(bottom=box.top)):
                native.DataArea = self.at(own.joined(box)).RangeAddress
        self.fill_headers()

    def merged(self, box):
        areas = []
        for part in self.at(box).getCellFormatRanges():
            if part.getIsMerged():  # its cells may belong to several areas
                for row, column in Box.of(part.RangeAddress).positions():
                    cursor = self.native.createCursorByRange(self.at(Box(row, column, row, column)))
                    cursor.collapseToMergedArea()
                    areas.append(Box.of(cursor.RangeAddress))
        return sorted({area for area in areas if area.height * area.width > 1})

    def hidden_rows(self, box):
        shown = [
            Box.of(area)
            for area in self.at(box._replace(left=COLUMNS - 1, right=COLUMNS - 1))
            .queryVisibleCells()
            .RangeAddresses
        ]
        return set(range(box.top, box.bottom + 1)).difference(*(range(a.top, a.bottom + 1) for a in shown))

    def check_unprotected(self):
        if self.native.isProtected():
            raise ExcelError("AccessDenied")

    def recalculated(self):
        """The cells whose formulas have a new result since this was last asked."""
        before, self.results = self.results, self._results()
        changed = [Box(*at, *at) for at, value in self.results.items() if before.get(at, self) != value]
        if len(changed) > 20:
            columns = itertools.groupby(
                sorted(changed, key=lambda box: (box.left, box.top)), lambda box: box.left
            )
            changed = [cells[0].joined(cells[-1]) for cells in (list(group) for _, group in columns)]
        return changed

    def _headers(self, box):
        """Of the Tables' columns whose header is in the box."""
        found = {}
        for native, own in self.document.tables(self):
            if cells := own._replace(bottom=own.top).shared(box):
                found |= {(native.Name, at): text for at, text in enumerate(self.at(cells).getDataArray()[0])}
        return found

    def respell(self, old, new):
        for area in self._filled(Box(0, 0, ROWS - 1, COLUMNS - 1), _FORMULAS):
            if old in str(texts := self.at(area).getFormulaArray()):
                self.at(area).setFormulaArray([[text.replace(old, new) for text in line] for line in texts])
                self.document.tell("Calculated", self, area)

    def _results(self):
        results = {}
        for area in self._filled(Box(0, 0, ROWS - 1, COLUMNS - 1), _FORMULAS):
            results.update(zip(area.positions(), itertools.chain(*self.at(area).getDataArray()), strict=True))
        return results

    def _filled(self, box, flags):
        # Asked about columns past the last used one, LibreOffice answers for that one.
        found = (Box.of(area).shared(box) for area in self.at(box).queryContentCells(flags).RangeAddresses)
        return [area for area in found if area]

    def _set_formulas(self, box, formulas):
        for column, line in enumerate(zip(*formulas, strict=True), box.left):
            for has_formula, run in itertools.groupby(enumerate(line, box.top), lambda item: bool(item[1])):
                if has_formula:
                    rows, texts = zip(*run, strict=True)
                    self.at(Box(rows[0], column, rows[-1], column)).setFormulaArray(
                        [[text] for text in texts]
                    )
                    for row, text in zip(rows, texts, strict=True):
                        if _OVER_ARRAYS.search(text):  # today's Excel needs no Ctrl+Shift+Enter
                            self.at(Box(row, column, row, column)).setArrayFormula(text)

    def _native_formats(self, box, respell=str):
        codes = [["General"] * box.width for _ in range(box.height)]
        for part in self.at(box).getCellFormatRanges():
            if key := part.NumberFormat:
                code, area = respell(self.document.format_code(key)), Box.of(part.RangeAddress)
                for line in codes[area.top - box.top : area.bottom - box.top + 1]:
                    line[area.left - box.left : area.right - box.left + 1] = [code] * area.width
        return codes
