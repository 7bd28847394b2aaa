"""A new column as a live formula in each row."""

from dataclasses import replace

import numpy as np

from geda.catalog.catalog import Entry
from geda.plans.proving.blocks import Block, Viewpoint, details_of
from geda.plans.proving.syntax import TOO_INVOLVED, Inexpressible
from geda.plans.proving.terms import Term, Writer
from geda_functions import Data
from geda_functions.engine.expressions import Name, Node
from geda_functions.result import NewColumn

_ROW = "\0"  # stands for the row's number


def column_formulas(entry: Entry, data: Data, edit: NewColumn, number: int) -> list[str | None] | None:
    """One for each detail row of a part, or None where the values must stand as they are."""
    part = entry.stack.parts[number]
    if edit.expression is None:
        return None
    view = Viewpoint(part.workbook_id, part.table.sheet)
    block = Block(
        entry, replace(data, notes=[], doubts=[]), view, number, np.flatnonzero(~part.table.is_total)
    )
    chosen = np.zeros(entry.dataset.size, dtype=bool)
    chosen[edit.rows] = True
    chosen = chosen[block.index]
    writer = _RowWriter(block, whole=len(edit.rows) == len(chosen) and bool(chosen.all()))
    try:
        pieces = f"={writer.or_blank(writer.term(edit.expression))}".split(_ROW)
    except Inexpressible:
        return None
    if view.named.keys() - {part.workbook_id}:  # a link to another workbook breaks when the file is sent on
        return None
    rows = (part.table.rows[block.local] + 1).tolist()
    return [
        str(row).join(pieces) if wanted else None for row, wanted in zip(rows, chosen.tolist(), strict=True)
    ]


class _RowWriter(Writer):
    def __init__(self, block: Block, whole: bool) -> None:
        super().__init__(block, lambda name: block.letters(name)[0] + _ROW)
        self._whole = whole  # the column was computed over just this table's rows

    def across_rows(self, op: str, operand: Node) -> Term:
        block = self._block
        blocks = details_of(block.entry, block.data, block.view, block.number)
        if not (self._whole and isinstance(operand, Name)) or len(blocks) > (
            30 if op in ("TOTAL", "AVERAGE") else 1
        ):
            raise Inexpressible(TOO_INVOLVED)
        cells, own = ",".join(one.plain(operand.name) for one in blocks), self._term(operand)
        if op == "RUNNING":
            return Term(f"SUM({cells.partition(':')[0]}:{own.text})")
        if op == "RANK":
            return Term(f"RANK({own.text},{cells})", guards=own.guards)
        return Term(f"{'SUM' if op == 'TOTAL' else op}({cells})")
