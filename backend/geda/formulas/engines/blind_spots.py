"""Formulas that formualizer and IronCalc often get wrong in the same way, so that their agreeing proves
nothing.

They were found by calculating other people's workbooks from scratch: see benchmarks/recalculation.py.
"""

import re
from collections.abc import Sequence

from geda.formulas import functions_of_excel as excel
from geda.formulas.graph import Graph, Patch, overlap
from geda.formulas.linking import Block
from geda.formulas.parsing import Function
from geda.formulas.references import Name
from geda.formulas.values import cells_of, number_of
from geda.sheets import Box, Cell

# These work on arrays in both. Most others see only an array's first value.
_ALSO = "SUMPRODUCT IF IFERROR INDEX ROWS COLUMNS LARGE SMALL TEXTJOIN LET AND OR XLOOKUP ABS"
_ON_ARRAYS = excel.AGGREGATES | excel.RETURN_ARRAYS | set(_ALSO.split())
_PICK = {"INDEX", "LARGE", "SMALL", "XLOOKUP"}  # from an array, by a single value
# Conditional sums over arrays, which LibreOffice calculates as Excel does.
_SUMS = (
    "SUM SUMPRODUCT IF ISNUMBER ISERROR ISBLANK NOT SEARCH FIND MATCH COUNTIF COUNTIFS SUMIF SUMIFS MMULT "
    "TRANSPOSE LEN ROW YEAR MONTH EDATE ABS"
)
_FROM_TEXT = {"VALUE", "DATEVALUE", "TIMEVALUE", "NUMBERVALUE"}
_TAKE_DATES = excel.GIVE_DATES - excel.CLOCK | {"YEAR", "MONTH", "DAY", "WEEKDAY", "WEEKNUM", "DATEDIF"}
_DAY_AND_MONTH = re.compile(r"(?<![0-9/.-])[0-9]{1,2}[/.-][0-9]{1,2}[/.-][0-9]{2}")
_MAKE_TEXT = {"LEFT", "MID", "RIGHT", "REPLACE", "SUBSTITUTE", "CONCAT", "CONCATENATE"}


def mishandles_arrays(block: Block) -> bool:
    def single(name: Name) -> bool:
        return all(read.reference.form == "cell" for read in block.reads if read.name == name.name)

    if "LOOKUP" in block.functions or _passes_made_array(block):
        return True
    if not block.linked.has_loose_range(single, _takes):
        return False
    # Where it is no array formula, Excel takes one cell of the range, except inside SUMPRODUCT.
    intersects = not block.shape.array and ("IF" in block.functions or "SUMPRODUCT" not in block.functions)
    return intersects or not block.functions <= _ON_ARRAYS


def _takes(function: str, argument: int) -> bool:
    return excel.takes_range(function, argument) or (function == "XLOOKUP" and argument in (1, 2))


def _passes_made_array(block: Block) -> bool:
    """Whether what TEXTSPLIT, UNIQUE or the like gives reaches an argument that is meant for one value."""
    makers = block.functions & excel.RETURN_ARRAYS
    if "SUMPRODUCT" not in block.functions:
        makers -= {"OFFSET", "INDIRECT"}  # elsewhere they mostly stand for one cell
    if not makers:
        return False
    if makers - block.linked.functions or "LET" in block.functions:  # under a name, it may go anywhere
        return not block.functions <= _ON_ARRAYS
    calls: list[tuple[str, int]] = []  # those that are open, each with the argument it has got to
    for piece in block.linked.pieces:
        if isinstance(piece, Function):
            if piece.name.upper() in makers and _wants_one_value(calls):
                return True
            calls.append((piece.name.upper(), 0))
        elif piece in ("(", "{"):
            calls.append(("", 0))
        elif calls and piece in (")", "}"):
            calls.pop()
        elif calls and piece == ",":
            calls[-1] = calls[-1][0], calls[-1][1] + 1
    return False


def _wants_one_value(calls: Sequence[tuple[str, int]]) -> bool:
    """From the innermost call outwards, until one has used the array up."""
    for function, argument in reversed(calls):
        if _takes(function, argument):
            return False
        if function in _PICK or (function and function not in _ON_ARRAYS):
            return True
    return False


def is_for_libreoffice(block: Block) -> bool:
    """Whether its value will do alone, where the others are blind. Not for an approximate MATCH."""
    exact = sum(n.call[:2] == ("MATCH", 2) and n.text == "0" for n in block.linked.numbers)
    matches = sum(str(piece).upper() == "MATCH(" for piece in block.linked.pieces)
    summing = block.linked.outermost in ("SUM", "SUMPRODUCT") and block.functions <= set(_SUMS.split())
    return summing and exact == matches and mishandles_arrays(block)


def converts_text(block: Block) -> bool:
    """Excel reads many more texts as dates and numbers than they do."""
    built = "&" in block.linked.pieces or block.functions & _MAKE_TEXT
    return bool(block.functions & _FROM_TEXT or (built and block.functions & _TAKE_DATES))


def cuts_text(block: Block) -> bool:
    """Excel may calculate with such a piece where they give #VALUE!."""
    return bool(block.functions & _MAKE_TEXT)


def reads_local_dates(graph: Graph, block: Block) -> bool:
    """Whether 11/05/1999 is in May depends on settings that a workbook does not hold."""
    dating = block.functions & (_FROM_TEXT | _TAKE_DATES | {"TEXT"})
    areas = (
        [area for read, area in graph.read_by(Patch(block, block.box)) if not read.loose] if dating else []
    )
    boxes = [(sheet, overlap(box, Box(0, 0, box.top + 200, box.left + 20))) for sheet, box in areas]
    cells = [
        *block.linked.pieces,
        *(c for sheet, box in boxes for c in cells_of(graph.book.sheets[sheet], box)),
    ]
    return any(isinstance(cell, str) and _DAY_AND_MONTH.search(cell) for cell in cells)


def says_little(cells: Sequence[Cell]) -> bool:
    """Whether these are all what a failing formula would give too: nothing, zero, or an error."""
    return not any(number_of(cell) or cell is True or (isinstance(cell, str) and cell) for cell in cells)
