"""The xlsx file that every engine loads: the formulas to calculate, the values they read, and nothing else.

Formulas that reach outside the workbook are never among them, so an engine has nothing to fetch.
"""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from io import BytesIO
from itertools import chain
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from geda.formulas import functions_of_excel as excel
from geda.formulas.graph import Area, Graph, Patch, stretches
from geda.formulas.linking import Block
from geda.formulas.parsing import Formula, Function, Piece, stored_form
from geda.formulas.references import Reference, letters
from geda.formulas.runs import Shape
from geda.formulas.values import cells_of, is_error, number_of
from geda.sheets import Box, Cell, CellError

PROBES = "GEDA probes"  # an added last sheet, with one formula a row

Grid = list[
    tuple[int, NDArray[np.int64], list[str]]
]  # stretches of a sheet: column, rows from 1, cells as XML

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
    grids: list[Grid] = [[] for _ in graph.sizes]
    for index, sheet in enumerate(graph.book.sheets):
        for box in stretches(needed.masks[index]):
            graph.progress.check()
            name, cells = letters(box.left), cells_of(sheet, box)
            # A formula's empty text is not an empty cell.
            filled = np.flatnonzero(
                graph.formulas.of(index, box)[:, 0] | [cell not in ("", None) for cell in cells]
            )
            written = [
                f'<c r="{name}{row}"><v>{cell!r}</v></c>'
                if type(cell) is float and cell - cell == 0
                else _value(f"{name}{row}", cell)
                for row, cell in zip(
                    (filled + box.top + 1).tolist(), map(cells.__getitem__, filled.tolist()), strict=True
                )
            ]
            grids[index].append((box.left, filled + box.top + 1, written))
    for number, patch in enumerate(patches):
        graph.progress.check()
        grids[patch.block.sheet] += _formulas(patch, number, manner)
    written = [f'<c r="A{row}" t="n"><f>{_text(text)}</f></c>' for row, text in enumerate(probes, 1)]
    grids.append([(0, np.arange(1, len(probes) + 1), written)])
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


def _formulas(patch: Patch, number: int, manner: Manner) -> Grid:
    block, box = patch
    shape, rows = Shape(block.linked, *block.box[:2]), range(box.top + 1, box.bottom + 2)
    flag = ' cm="1"' * (manner.open_ended or may_spill(block))

    def array(row: int, column: int) -> str:
        own, text = Box(row, column, row, column), _stored(shape.at(row, column), manner)
        fills = block.fills or own
        return f'<c r="{own.address}" t="n"{flag}><f t="array" ref="{fills.address}">{text}</f></c>'

    columns = range(box.left, box.right + 1)
    if block.shape.array or "AGGREGATE" in block.functions:
        cells = [[array(row - 1, column) for row in rows] for column in columns]
    else:
        rest = f'" t="n"><f t="shared" si="{number}"/></c>'
        cells = [[f'<c r="{name}{row}{rest}' for row in rows] for name in map(letters, columns)]
        shared = f' t="shared" ref="{box.address}" si="{number}"' * (box[:2] != box[2:])
        text = _stored(shape.at(*box[:2]), manner)
        cells[0][0] = f'<c r="{letters(box.left)}{rows[0]}" t="n"><f{shared}>{text}</f></c>'
    return [
        (column, np.arange(rows.start, rows.stop), own) for column, own in zip(columns, cells, strict=True)
    ]


def _stored(formula: Formula, manner: Manner) -> str:
    pieces: list[Piece] = []
    now = manner.now
    for piece in _without_aggregate(formula.pieces):
        last = pieces[-1] if pieces else None
        if piece == ")" and isinstance(last, Function) and last.name.upper() in excel.CLOCK:
            pieces[-1] = repr(number_of(now if last.name.upper() == "NOW" else now.date()))
        elif piece == last == "," and pieces[-3:-2] and str(pieces[-3]).upper().endswith("TEXTJOIN("):
            pieces.append("TRUE,")  # as Excel takes it when it is left out, and no engine does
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


def _sheet(grid: Grid, hidden: frozenset[int]) -> str:
    """The cells of all columns, and the tags around each row, are put in order by one sort."""
    rows = np.concatenate([np.zeros(0, np.int64), *(own for _, own, _ in grid)])
    columns = np.repeat([column for column, _, _ in grid], [len(own) for _, own, _ in grid])
    used = np.unique(rows)
    unseen = ' hidden="1"'
    openings = [f'</row><row r="{row}"{unseen if row - 1 in hidden else ""}>' for row in used.tolist()]
    parts = np.fromiter(chain(openings, *(cells for _, _, cells in grid)), object)
    order = np.lexsort((np.concatenate([np.full(len(used), -1), columns]), np.concatenate([used, rows])))
    body = "".join(parts[order].tolist()).removeprefix("</row>") + "</row>" * bool(openings)
    return f"<worksheet {_MAIN}><sheetData>{body}</sheetData></worksheet>"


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
