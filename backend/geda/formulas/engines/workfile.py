"""The xlsx file that every engine loads: the formulas to calculate, the values they read, and nothing else.

Formulas that reach outside the workbook are never among them, so an engine has nothing to fetch.
"""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from io import BytesIO
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZipFile

from geda.formulas import functions_of_excel as excel
from geda.formulas.graph import Area, Graph, Patch, stretches
from geda.formulas.linking import Block
from geda.formulas.parsing import Formula, Function, Piece, stored_form
from geda.formulas.references import Reference, letters
from geda.formulas.runs import Shape
from geda.formulas.values import cells_of, is_error, number_of
from geda.sheets import Box, Cell, CellError

PROBES = "GEDA probes"  # an added last sheet, with one formula a row

_FORMATS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_FORMATS}/spreadsheetml/2006/main"'
_KIND = f"{_FORMATS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
_PART = f"{_TYPE}officedocument.spreadsheetml"
_FIXED_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_FORMATS}/package/2006/content-types">'
    f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
    f'<Default Extension="xml" ContentType="{_PART}.worksheet+xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_PART}.sheet.main+xml"/>'
    "</Types>",
    "xl/styles.xml": f"<styleSheet {_MAIN}><fonts><font/></fonts><fills><fill><patternFill/></fill></fills>"
    '<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf xfId="0"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0"/></cellStyles></styleSheet>',
}
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def may_spill(block: Block) -> bool:
    """Whether the size of its result depends on values. Other array formulas keep the cells they have."""
    growing = block.functions & excel.RETURN_ARRAYS - {
        "TRANSPOSE",
        "MMULT",
        "FREQUENCY",
        "OFFSET",
        "INDIRECT",
    }
    return block.shape.array and bool(growing) and block.linked.outermost not in excel.AGGREGATES


class Manner(NamedTuple):
    """How formulas are written."""

    now: datetime  # the clock is fixed, so that engines can be compared
    open_ended: bool = False  # every array formula spills as far as it needs
    last_row: int | None = None  # where whole columns end, for an engine that would visit a million rows


def workfile(graph: Graph, patches: Sequence[Patch], probes: Sequence[str], manner: Manner) -> bytes:
    needed = graph.marks(area for patch in patches for _, area in graph.read_by(patch))
    needed -= graph.marks(patch.area for patch in patches)
    grids: list[dict[int, dict[int, str]]] = [{} for _ in graph.sizes]  # sheet, column, row → a cell's XML
    for index, sheet in enumerate(graph.book.sheets):
        for box in stretches(needed.masks[index]):
            graph.progress.check()
            formulas, name = graph.formulas.of(index, box)[:, 0].tolist(), letters(box.left)
            grids[index].setdefault(box.left, {}).update(
                (
                    row,
                    f'<c r="{name}{row}"><v>{cell!r}</v></c>'
                    if type(cell) is float and cell - cell == 0
                    else _value(f"{name}{row}", cell),
                )
                for row, cell, formula in zip(
                    range(box.top + 1, box.bottom + 2), cells_of(sheet, box), formulas, strict=True
                )
                if formula or (cell != "" and cell is not None)
            )
    for number, patch in enumerate(patches):
        graph.progress.check()
        _write_formulas(grids[patch.block.sheet], patch, number, manner)
    grids.append({0: {row: f'<c r="A{row}" t="n"><f>{_text(f)}</f></c>' for row, f in enumerate(probes, 1)}})
    used = {key for patch in patches for key in patch.block.names}
    names = "".join(
        f"<definedName name={quoteattr(name)}"
        + ("" if scope is None else f' localSheetId="{scope}"')
        + f">{_stored(formula, manner)}</definedName>"
        for scope, name, formula in (graph.linker.names[key] for key in sorted(used))
    )
    titles = [*(sheet.name for sheet in graph.book.sheets), PROBES]
    hidden = [*(sheet.hidden_rows for sheet in graph.book.sheets), frozenset[int]()]
    return _packed(titles, list(map(_sheet, grids, hidden)), names)


def size_probe(graph: Graph, area: Area) -> list[str]:
    """Formulas that give the height and width of a spill."""
    title = graph.book.sheets[area.sheet].name.replace("'", "''")
    return [f"{side}(_xlfn.ANCHORARRAY('{title}'!{area.first.box.address}))" for side in ("ROWS", "COLUMNS")]


def _write_formulas(grid: dict[int, dict[int, str]], patch: Patch, number: int, manner: Manner) -> None:
    block, box = patch
    shape = Shape(block.linked, *block.box[:2])
    if not (block.shape.array or "AGGREGATE" in block.functions):
        for column in range(box.left, box.right + 1):
            name = letters(column)
            rest = f'" t="n"><f t="shared" si="{number}"/></c>'
            grid.setdefault(column, {}).update(
                {r: f'<c r="{name}{r}{rest}' for r in range(box.top + 1, box.bottom + 2)}
            )
        first, text = Box(*box[:2], *box[:2]).address, _stored(shape.at(*box[:2]), manner)
        shared = f' t="shared" ref="{box.address}" si="{number}"' * (box[:2] != box[2:])
        grid[box.left][box.top + 1] = f'<c r="{first}" t="n"><f{shared}>{text}</f></c>'
        return
    spills = manner.open_ended or may_spill(block)
    for spot in Area(block.sheet, box).spots():
        text, fills = _stored(shape.at(spot.row, spot.column), manner), block.fills or spot.box
        flag = ' cm="1"' * spills
        grid.setdefault(spot.column, {})[spot.row + 1] = (
            f'<c r="{spot.box.address}" t="n"{flag}><f t="array" ref="{fills.address}">{text}</f></c>'
        )


def _stored(formula: Formula, manner: Manner) -> str:
    pieces: list[Piece] = []
    now = manner.now
    for piece in _without_aggregate(formula.pieces):
        last = pieces[-1] if pieces else None
        if piece == ")" and isinstance(last, Function) and last.name.upper() in excel.CLOCK:
            pieces[-1] = repr(number_of(now if last.name.upper() == "NOW" else now.date()))
        elif manner.last_row and isinstance(piece, Reference) and piece.form == "columns":
            pieces.append(piece._replace(box=piece.box._replace(bottom=manner.last_row), form="cells"))
        else:
            pieces.append(piece)
    return _text(stored_form(Formula(tuple(pieces))))


def called(block: Block) -> set[str]:
    """The functions that an engine must know for it."""
    spared = (
        "AGGREGATE" not in Formula(tuple(_without_aggregate(block.linked.pieces))).functions
        and not block.names
    )
    return block.functions - {"AGGREGATE"} if spared else block.functions


def _without_aggregate(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """No engine knows the idiom AGGREGATE(15,6,list,k), the k-th smallest without errors. SMALL does the same
    once the errors are text, and LARGE serves for 14.
    """
    depth, at = 0, 0
    lists: list[int] = []  # the depths at which such a list is open
    while at < len(pieces):
        opening = "".join(map(str, pieces[at : at + 5])).upper().removeprefix("_XLFN.")
        if isinstance(pieces[at], Function) and opening in ("AGGREGATE(14,6,", "AGGREGATE(15,6,"):
            yield from (Function("LARGE" if "14" in opening else "SMALL"), Function("IFERROR"))
            depth, at = depth + 1, at + 5
            lists.append(depth)
            continue
        piece, at = pieces[at], at + 1
        depth += (isinstance(piece, Function) or piece in ("(", "{")) - (piece in (")", "}"))
        if piece == "," and lists[-1:] == [depth]:
            lists.pop()
            yield ',"")'
        yield piece


def _value(address: str, cell: Cell) -> str:
    if isinstance(cell, str) or cell is None:
        return f'<c r="{address}" t="inlineStr"><is><t xml:space="preserve">{_text(cell or "")}</t></is></c>'
    if isinstance(cell, bool):
        return f'<c r="{address}" t="b"><v>{cell:d}</v></c>'
    number = number_of(cell)
    if number is not None and math.isfinite(number):
        return f'<c r="{address}"><v>{number!r}</v></c>'
    code = cell.code if isinstance(cell, CellError) and is_error(cell) else "#NUM!"
    return f'<c r="{address}" t="e"><v>{_text(code if code in excel.OLD_ERRORS else "#VALUE!")}</v></c>'


def _text(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", escape(text)).replace("\r", "&#13;")


def _sheet(grid: dict[int, dict[int, str]], hidden: frozenset[int]) -> str:
    rows: dict[int, list[str]] = {row: [] for row in sorted(set().union(*grid.values()))}
    for column in sorted(grid):
        for row, cell in grid[column].items():
            rows[row].append(cell)
    unseen = ' hidden="1"'
    body = [
        f'<row r="{r}"{unseen if r - 1 in hidden else ""}>{"".join(cells)}</row>' for r, cells in rows.items()
    ]
    return f"<worksheet {_MAIN}><sheetData>{''.join(body)}</sheetData></worksheet>"


def _packed(titles: Sequence[str], sheets: Sequence[str], names: str) -> bytes:
    def links(*targets: tuple[str, str]) -> str:
        each = [
            f'<Relationship Id="r{n}" Type="{_KIND}/{k}" Target="{t}"/>'
            for n, (k, t) in enumerate(targets, 1)
        ]
        return f'<Relationships xmlns="{_FORMATS}/package/2006/relationships">{"".join(each)}</Relationships>'

    paths = [f"worksheets/sheet{n}.xml" for n in range(1, len(titles) + 1)]
    listed = "".join(
        f'<sheet name={quoteattr(t)} sheetId="{n}" r:id="r{n}"/>' for n, t in enumerate(titles, 1)
    )
    parts = _FIXED_PARTS | {
        "_rels/.rels": links(("officeDocument", "xl/workbook.xml")),
        "xl/_rels/workbook.xml.rels": links(*(("worksheet", path) for path in paths)),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_KIND}"><sheets>{listed}</sheets>'
        f"<definedNames>{names}</definedNames></workbook>",
        **{f"xl/{path}": sheet for path, sheet in zip(paths, sheets, strict=True)},
    }
    data = BytesIO()
    with ZipFile(data, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return data.getvalue()
