"""The table `cells`: every filled cell as it stands, for what tidying left out or got wrong."""

from collections.abc import Iterator, Sequence
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
from sqlglot import exp

from geda import limits
from geda.answers import Source
from geda.catalog.catalog import Catalog
from geda.plans.sandboxes.duckdb_process import Values
from geda.plans.sandboxes.sandbox import CodeFailed
from geda.plans.sources import row_runs
from geda.plans.sql.parsing import compared_texts, conjuncts
from geda.plans.sql.uses import Use, key_of
from geda.progress import Progress
from geda.scene import Place
from geda.sheets import Box, Cell, CellError, Sheet, Workbook, column_letters
from geda_functions.engine import wording

_SCHEMA = pa.schema(
    {"row": pa.int64(), "at": pa.int64(), "text": pa.string(), "number": pa.float64(), "formula": pa.string()}
)
_listed: WeakKeyDictionary[Sheet, pa.Table] = WeakKeyDictionary()


class CellsUse(Use):
    def __init__(self, node: exp.Table, workbooks: Sequence[Workbook], progress: Progress) -> None:
        super().__init__(node)
        self._sheets = [(book, sheet) for book in workbooks for sheet in book.sheets]
        for condition in conjuncts(node.parent_select):  # so that no other sheet need be listed
            found = None if isinstance(condition, exp.NEQ) else compared_texts(condition)
            if (
                found
                and found[0].table in ("", self.alias)
                and found[0].name.casefold() in ("workbook", "sheet")
            ):
                names, place = {text.name for text in found[1]}, found[0].name.casefold() == "sheet"
                self._sheets = [own for own in self._sheets if own[place].name in names]
        if not self._sheets:
            raise CodeFailed("No open sheet has that workbook and sheet name")
        if sum(len(s.rows) * len(s.rows[0]) for _, s in self._sheets if s.rows) > limits.SQL_RAW_CELLS:
            raise CodeFailed(f"That is over {limits.SQL_RAW_CELLS:,} cells; name one sheet, or use its table")
        parts = [_cells_of(sheet, progress) for _, sheet in self._sheets]
        self._all = pa.concat_tables(parts)
        self._owners = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        self.size, self.used = len(self._all), np.arange(len(self._all))
        key = " ".join(f"{key_of(sheet)}:{book.name}" for book, sheet in self._sheets)
        for name in ("workbook", "sheet", "row", "col", "text", "number", "formula"):
            self.columns[name] = Values(f"cells {name} {key}", partial(self._column, name))

    def sources(self) -> Iterator[Source]:
        for book, sheet, rows, columns in self._used_cells():
            for top, bottom in row_runs(rows):
                yield Place(book, sheet, Box(top, int(columns.min()), bottom, int(columns.max()))).source

    def holds_totals_and_parts(self, catalog: Catalog) -> bool:
        parts = [part for entry in catalog.entries.values() for part in entry.stack.parts]
        for _, sheet, rows, columns in self._used_cells():
            for table in (part.table for part in parts if part.sheet is sheet):
                own = rows[(table.box.left <= columns) & (columns <= table.box.right)]
                details = table.rows[~table.is_total]
                if np.isin(own, np.setdiff1d(table.rows, details)).any() and np.isin(own, details).any():
                    return True
        return False

    def _used_cells(self) -> Iterator[tuple[Workbook, Sheet, np.ndarray, np.ndarray]]:
        used = self.used if len(self.used) else np.arange(self.size)  # "none" rests on all of them
        rows, columns = self._all["row"].to_numpy()[used] - 1, self._all["at"].to_numpy()[used]
        owners = self._owners[used]
        for number in np.unique(owners).tolist():
            yield *self._sheets[number], rows[owners == number], columns[owners == number]

    def _column(self, name: str) -> pa.Array:
        if name in ("workbook", "sheet"):
            return pa.array([own[name == "sheet"].name for own in self._sheets]).take(self._owners)
        if name == "col":
            places = self._all["at"].to_numpy()
            return pa.array([*map(column_letters, range(places.max(initial=0) + 1))]).take(places)
        return self._all[name].combine_chunks()


def _cells_of(sheet: Sheet, progress: Progress) -> pa.Table:
    if sheet not in _listed:
        cells, formulas = [], sheet.formulas
        for row, line in enumerate(sheet.rows):
            progress.check()
            cells += [
                (
                    row + 1,
                    at,
                    _text(cell),
                    cell if type(cell) in (int, float) else None,
                    formulas.get((row, at)),
                )
                for at, cell in enumerate(line)
                if cell not in (None, "") or (row, at) in formulas
            ]
        columns = list(zip(*cells, strict=True)) or [()] * len(_SCHEMA)
        _listed[sheet] = pa.table([list(column) for column in columns], schema=_SCHEMA)
    return _listed[sheet]


def _text(cell: Cell) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell or None
    return cell.code if isinstance(cell, CellError) else str(wording.plain(cell))
