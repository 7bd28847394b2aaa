"""What each run of formulas reads, with names, Excel Tables and spills looked up in its workbook."""

from dataclasses import dataclass, field
from typing import NamedTuple

from geda.formulas import functions_of_excel as excel
from geda.formulas.parsing import BadFormula, Formula, Function, Piece, parse
from geda.formulas.references import EVERYWHERE, Name, Reference, TablePart, in_other_file
from geda.formulas.runs import Run, Shape
from geda.formulas.values import cells_of
from geda.sheets import Box, Region, Workbook

_SIZED_BY_FIRST = ("SUMIF", "AVERAGEIF")  # their last range counts as large as their first


class Read(NamedTuple):
    sheet: int
    reference: Reference  # as the run's first cell has it
    loose: bool = False  # it may read anything in there, as OFFSET may
    name: str = ""  # the name or table that leads there


@dataclass(eq=False)
class Block:
    """A run in its workbook."""

    sheet: int
    box: Box
    shape: Shape
    fills: Box | None = None  # of an array formula with several cells
    linked: Formula = Formula(())  # noqa: RUF009  (of its first cell, with tables and spills as addresses)
    reads: list[Read] = field(default_factory=list)
    functions: set[str] = field(default_factory=set)  # those in its names too
    names: set[str] = field(default_factory=set)  # as keys of `Linker.names`
    barred: str | None = None  # why it is never calculated
    outside: bool = False


class Linker:
    def __init__(self, book: Workbook) -> None:
        self._book = book
        self.sheets = {sheet.name.casefold(): index for index, sheet in enumerate(book.sheets)}
        self.tables = {
            region.name.casefold(): (index, region)
            for index, sheet in enumerate(book.sheets)
            for region in sheet.regions
            if region.kind == "table"
        }
        self._defined: dict[tuple[int | None, str], str] = {}
        for key in book.names:
            owner, _, name = key.rpartition("!")
            owner = owner[1:-1].replace("''", "'") if owner.startswith("'") else owner
            self._defined[self.sheets.get(owner.casefold(), -1) if owner else None, name.casefold()] = key
        self.names: dict[str, tuple[int | None, str, Formula]] = {}  # those in use: sheet, name, formula

    def block(self, sheet: int, run: Run) -> Block:
        fills = self._book.sheets[sheet].arrays.get(run.box[:2])
        block = Block(sheet, run.box, run.shape, fills if fills and fills[:2] != fills[2:] else None)
        block.barred = run.shape.fault
        block.linked = self._linked(block, run.shape.at(*run.box[:2]), "")
        if beyond := sorted(block.functions & excel.BEYOND_CELLS):
            block.barred = f"only Excel can calculate {beyond[0].replace('TABLE', 'a data table')}"
        if any(name.partition(".")[0] == "GEDA" or "_GEDA" in name for name in block.functions):
            block.barred = "GEDA's own functions run only in Excel"
        if "INDIRECT" in block.functions or run.shape.fault:
            block.reads += [Read(other, Reference(None, EVERYWHERE), True) for other in self.sheets.values()]
        elif "OFFSET" in block.functions:
            bases = {read.sheet for read in block.reads if read.reference.call[:2] == ("OFFSET", 0)}
            bases = bases or {read.sheet for read in block.reads}
            block.reads += [Read(other, Reference(None, EVERYWHERE), True) for other in bases]
        return block

    def _linked(self, block: Block, formula: Formula, through: str) -> Formula:
        """Notes on the block what the formula reads. `through` is the name whose formula it is."""
        block.functions |= formula.functions
        if reason := formula.outside:
            block.barred, block.outside = reason, True
        pieces: list[Piece] = []
        for piece in formula.pieces:
            if isinstance(piece, Name) and piece.name.casefold() in self.tables:
                piece = TablePart(piece.sheet, piece.name, "[]", piece.call)
            if isinstance(piece, TablePart) and not in_other_file(piece.sheet):
                table, piece = str(piece).removesuffix("[]"), self._table_part(block, piece)
                self._read(block, piece, table)
            elif piece == "#" and pieces and isinstance(pieces[-1], Reference):
                piece = self._spill(block, pieces[-1])
                pieces.pop()
            elif (
                piece == ")"
                and "".join(map(str, pieces[-2:-1])).upper().endswith("ANCHORARRAY(")
                and isinstance(pieces[-1], Reference)
            ):
                piece = self._spill(block, pieces[-1])
                del pieces[-2:]
            elif isinstance(piece, Name | Function):
                self._name(block, piece)
            else:
                self._read(block, piece, through)
                if through and isinstance(piece, Reference) and not all(piece.fixed):
                    block.barred = f"the name {through} moves with the cell that uses it"
            pieces.append(piece)
        self._widen(block, pieces)
        return Formula(tuple(pieces))

    def _read(self, block: Block, piece: Piece, through: str, loose: bool = False) -> None:
        if not isinstance(piece, Reference) or in_other_file(piece.sheet):
            return
        ends = (
            [self.sheets.get(end.casefold(), -1) for end in piece.sheet.split(":")]
            if piece.sheet
            else [block.sheet]
        )
        if min(ends) < 0:
            block.barred = block.barred or f"GEDA cannot see the sheet {piece.sheet}"
        else:
            block.reads += [Read(sheet, piece, loose, through) for sheet in range(min(ends), max(ends) + 1)]

    def _widen(self, block: Block, pieces: list[Piece]) -> None:
        """For what a formula reads beyond the ranges that it names."""
        references = [piece for piece in pieces if isinstance(piece, Reference)]
        if ":" in pieces:  # as in B2:INDEX(D:D,5), which holds column C
            for sheet in {read.sheet for read in block.reads}:
                tops, lefts, bottoms, rights = zip(
                    *(r.reference.box for r in block.reads if r.sheet == sheet), strict=True
                )
                hull = Box(
                    min(tops),
                    min(lefts),
                    max(bottoms) + block.box.height - 1,
                    max(rights) + block.box.width - 1,
                )
                block.reads.append(Read(sheet, Reference(None, hull), True))
        for last in (r for r in references if r.call.function in _SIZED_BY_FIRST and r.call.argument == 2):
            first = next((r.box for r in references if r.call == last.call._replace(argument=0)), last.box)
            if first.height > last.box.height or first.width > last.box.width:
                box = EVERYWHERE._replace(left=last.box.left, right=last.box.left + first.width - 1)
                self._read(block, last._replace(box=box, fixed=(True, last.fixed[1]) * 2), "", True)

    def _name(self, block: Block, piece: Name | Function) -> None:
        sheet = piece.sheet if isinstance(piece, Name) else None
        owner = self.sheets.get(sheet.casefold(), -1) if sheet else block.sheet
        scope = next((s for s in (owner, None) if (s, piece.name.casefold()) in self._defined), -1)
        if scope == -1:
            if isinstance(piece, Name) and not block.outside:
                block.barred = f"the name {piece.name} is not defined"
            return
        key = self._defined[scope, piece.name.casefold()]
        if isinstance(piece, Function):
            block.functions.discard(piece.name.upper())
        if key in block.names:
            return
        block.names.add(key)
        try:
            if len(block.names) > 200:
                raise BadFormula
            formula = parse(self._book.names[key])
        except BadFormula:
            block.barred = f"the name {piece.name} cannot be read"
            return
        if len(formula.pieces) == 1 and isinstance(only := formula.pieces[0], Reference | TablePart):
            formula = Formula((only._replace(call=piece.call),)) if isinstance(piece, Name) else formula
        self.names[key] = scope, piece.name, self._linked(block, formula, piece.name)

    def _table_part(self, block: Block, part: TablePart) -> Piece:
        def around(found: tuple[int, Region]) -> bool:
            return found[0] == block.sheet and found[1].box.holds(*block.box[:2])

        found = (
            self.tables.get(part.table.casefold())
            if part.table
            else next(filter(around, self.tables.values()), None)
        )
        if found is None:
            block.barred = f"there is no table {part.table or 'around it'}"
            return part
        sheet, table = self._book.sheets[found[0]], found[1]
        (top, left, bottom, right), (areas, columns) = table.box, part.items
        headers = [_header(cell) for cell in cells_of(sheet, table.box._replace(bottom=top))]
        if missing := [column for column in columns if _header(column) not in headers]:
            block.barred = f"the table {table.name} has no column {missing[0]}"
            return part
        if columns:
            ends = [left + headers.index(_header(column)) for column in columns]
            left, right = min(ends), max(ends)
        first, last = (
            top + (1 if table.header_rows is None else table.header_rows),
            bottom - table.totals_rows,
        )
        spans = {
            "#all": (top, bottom),
            "#data": (first, last),
            "#headers": (top, first - 1),
            "#totals": (last + 1, bottom),
            "#this row": (block.box.top, block.box.top),
        }
        chosen = [spans.get(area, (1, 0)) for area in areas or ["#data"]]
        box = Box(min(a for a, _ in chosen), left, max(b for _, b in chosen), right)
        if box.top > box.bottom:
            return "#REF!"
        fixed = "#this row" not in areas
        form = "cell" if box[:2] == box[2:] else "cells"
        return Reference(sheet.name, box, (fixed, True, fixed, True), form, part.call)

    def _spill(self, block: Block, anchor: Reference) -> Reference:
        index = self.sheets.get(anchor.sheet.casefold(), block.sheet) if anchor.sheet else block.sheet
        if block.box[:2] != block.box[2:] and not all(anchor.fixed):
            block.barred = "its copies each read another spill"
        box = self._book.sheets[index].arrays.get(anchor.box[:2], anchor.box)
        whole = Reference(anchor.sheet, box, call=anchor.call)
        self._read(block, whole, "")
        return whole


def _header(cell: object) -> str:
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    return " ".join(text.replace("_x000a_", " ").casefold().split())
