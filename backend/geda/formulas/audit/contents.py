"""What cells hold that they should not: errors, numbers as text, and constants buried in formulas."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from geda.formulas import functions_of_excel as excel
from geda.formulas.audit.findings import Finding
from geda.formulas.graph import Area, Marks, Patch, Spot, stretches
from geda.formulas.layout import layout_of
from geda.formulas.linking import Block
from geda.formulas.model import Model
from geda.formulas.parsing import Formula, Number
from geda.formulas.references import Reference
from geda.formulas.tracing import error_cause, has_lost_reference
from geda.formulas.values import is_error, number_of
from geda.tables.cells import ERROR, STRING
from geda.tables.cells import cells_of as packed
from geda.tables.numbers import parse_number
from geda_functions.engine import wording

# Conversions and small counts, which do not change with the assumptions.
_HARMLESS = frozenset(
    {
        0,
        0.5,
        1,
        2,
        3,
        4,
        7,
        10,
        12,
        24,
        30,
        52,
        60,
        100,
        360,
        365,
        365.25,
        366,
        1e3,
        1440,
        3600,
        86400,
        1e6,
        1e9,
    }
)
_CALCULATING = {
    "",
    "IF",
    "IFERROR",
    "MIN",
    "MAX",
    "ABS",
    "SUM",
    "SUMPRODUCT",
    "AVERAGE",
    "POWER",
    "EXP",
    "INT",
}
_FIRST_ARGUMENT = {"ROUND", "ROUNDUP", "ROUNDDOWN", "NPV", "XNPV", "PMT", "PV", "FV", "IPMT", "PPMT"}
_SUMMING = excel.AGGREGATES - {"COUNTA"} | {"NPV", "IRR", "SUMPRODUCT"}
_MOST_FIXED = 50_000  # cells in the fix of one finding


def scan(model: Model) -> tuple[Marks, Marks, Marks]:
    """The cells with an error, the formulas without a value, and the typed texts that read as numbers."""
    graph = model.graph
    errors, missing, texts = graph.marks(), graph.marks(), graph.marks()
    for index, sheet in enumerate(model.book.sheets):
        model.progress.check()
        cells = packed(sheet.rows).padded(*graph.sizes[index])
        for marks, kind, test in (
            (errors, ERROR, is_error),
            (missing, ERROR, bool),
            (texts, STRING, lambda text: text.strip()[-1:] in "0123456789%" and _read(text) is not None),
        ):
            own = cells.types == kind
            places, each = np.unique(cells.values[own], return_inverse=True)
            passing = np.array([test(cell) for cell in cells.pool[places.astype(np.intp)].tolist()], np.bool_)
            marks.masks[index][own] = passing[each]
    filled = graph.marks(patch.area for patch in graph.patches(graph.formulas))
    return errors, missing - errors, texts - filled


def _read(text: str) -> float | None:
    found = parse_number(text) if text[:1] in "0123456789 -+.$€£(\xa0" and text.strip() else None
    return (
        None
        if found is None or found.code or found.unit or (text.isdigit() and len(text) > 10)
        else found.point
        if found.point is not None
        else found.comma
    )


def errors(model: Model, marks: Marks) -> Iterator[Finding]:
    """Only where they start."""
    graph = model.graph
    passed_on = graph.marks(
        Area(patch.block.sheet, patch.box)
        for area in marks.areas()
        for read, patch in graph.readers(area)
        if not read.loose and not has_lost_reference(patch.block) and not _looks_up(read.reference)
    )
    causes: dict[tuple[object, ...], list[Area]] = defaultdict(list)
    starts = marks - passed_on
    for area in (starts or marks).areas():
        model.progress.check()
        for patch in graph.inside(area):
            causes[patch.block.shape, model.cell(patch.area.first)].append(patch.area)
    for area in (starts - graph.marks(patch.area for patch in graph.patches(graph.formulas))).areas():
        causes[area.sheet, area.box.left, model.cell(area.first)].append(area)
    for areas in causes.values():
        first, block = areas[0].first, graph.block_at(areas[0].first)
        if block is None or not block.outside:
            reason = f"It gives {model.shown(first)} because {error_cause(model, first)}."
            yield Finding("Error value", joined(list(dict.fromkeys(areas))), reason)
    for block in graph.blocks:
        if has_lost_reference(block) and not marks.of(block.sheet, block.box).any():
            reason = "It refers to cells that were deleted (#REF!), though no error shows."
            yield Finding("Error value", [Area(block.sheet, block.box)], reason)


def _looks_up(reference: Reference) -> bool:
    """An error among the cells that are searched or counted does not spread."""
    return reference.form != "cell" and reference.call.function in (
        "MATCH",
        "COUNT",
        "COUNTA",
        "COUNTIF",
        "COUNTIFS",
    )


def joined(areas: list[Area]) -> list[Area]:
    """Neighbours in a row as one."""
    found: list[Area] = []
    for sheet, box in sorted(areas):
        last = found[-1] if found else None
        if last and (last.sheet, last.box.top, last.box.bottom, last.box.right + 1) == (
            sheet,
            box.top,
            box.bottom,
            box.left,
        ):
            found[-1] = Area(sheet, last.box._replace(right=box.right))
        else:
            found.append(Area(sheet, box))
    return found


def numbers_as_text(model: Model, marks: Marks) -> Iterator[Finding]:
    """Those that a formula calculates with, or that stand among real numbers."""
    graph = model.graph
    reads = [
        pair for block in graph.blocks for pair in graph.read_by(Patch(block, block.box)) if not pair[0].loose
    ]
    summed = graph.marks(area for read, area in reads if read.reference.call.function in _SUMMING)
    used = summed | graph.marks(
        area
        for block in graph.blocks
        if "&" not in block.linked.pieces and "=" not in block.linked.pieces
        for read, area in graph.read_by(Patch(block, block.box))
        if read.reference.form == "cell" and _calculates(read.reference)
    )
    for index, mask in enumerate(marks.masks):
        sheet, by_line = model.book.sheets[index], defaultdict[object, list[Area]](list)
        for box in stretches(mask):
            area = Area(index, box._replace(top=box.top + (box.top in layout_of(sheet).headers)))
            (top, column, bottom, _), first = area.box, area.first
            down = [number_of(sheet.cell(row, column)) is not None for row in (max(0, top - 1), bottom + 1)]
            across = [number_of(sheet.cell(top, own)) is not None for own in (max(0, column - 1), column + 1)]
            if top <= bottom and (used.of(*area).any() or all(down) or (any(down) and top == bottom)):
                # Labelled inputs are each their own cause; those in a column of data share one.
                own_line = top == bottom and (graph.sizes[index][0] < 100 or all(across))
                by_line[(top, None) if own_line else column].append(
                    area if own_line else Area(first.sheet, area.box)
                )
        for areas in by_line.values():
            spots = [spot for area in areas for spot in area.spots()]
            harm = (
                "SUM and its like pass over it"
                if any(summed.of(*a).any() for a in areas)
                else "sums and look-ups would miss it"
            )
            count = f" and {len(spots) - 1:,} more are" if len(spots) > 1 else " is"
            fix: dict[Spot, str | float] = {
                spot: _read(str(model.cell(spot))) or 0.0 for spot in spots[:_MOST_FIXED]
            }
            clear = all(
                len({n.point, n.comma} - {None}) == 1
                for spot in fix
                if (n := parse_number(str(model.cell(spot))))
            )
            yield Finding(
                "Number stored as text",
                joined(areas),
                f"{model.shown(spots[0])}{count} text, so {harm}.",
                fix if clear and len(fix) == len(spots) else {},
            )


def _calculates(piece: Reference | Number) -> bool:
    return piece.call.function in _CALCULATING or (
        piece.call.function in _FIRST_ARGUMENT and piece.call.argument == 0
    )


def constants(model: Model) -> Iterator[Finding]:
    """One finding for each number, however many formulas have it."""
    inputs: dict[float, dict[Spot, None]] = defaultdict(dict)
    for item in model.items:
        if (
            len(item.cells) == 1
            and not model.formula(item.first)
            and type(model.cell(item.first)) in (float, int)
        ):
            inputs[model.number(item.first) or 0][item.first] = None
    by_number: dict[float, list[tuple[Block, int]]] = defaultdict(list)
    for block in model.graph.blocks:
        pieces = block.linked.pieces
        for at, piece in enumerate(pieces if block.reads else ()):
            if isinstance(piece, Number) and _calculates(piece):
                percent = pieces[at + 1 : at + 2] == ("%",)
                number = float(f"{float(piece.text) / (100 if percent else 1):.12g}")
                near = {str(own).strip() for own in pieces[max(0, at - 2) : at + 3] if isinstance(own, str)}
                compared = bool(near & {"=", "<>", ">", "<", ">=", "<="}) or (
                    piece.call.function == "IF" and not near & {"*", "/", "+", "-"} and number == int(number)
                )
                power = pieces[at - 1 : at] == ("^",) and number == int(number)
                if (
                    number not in _HARMLESS
                    and not power
                    and (number in inputs or not compared)
                    and abs(number) > 1e-4
                ):
                    by_number[number].append((block, at))
    for number, places in by_number.items():
        areas = [Area(block.sheet, block.box) for block in dict.fromkeys(block for block, _ in places)]
        twins = list(inputs.get(number, ()))
        reason = f"It has {wording.plain(number)} typed in, where no one will see it or change it."
        fix: dict[Spot, str | float] = {}
        if len(twins) == 1:
            reason = (
                f"It has {wording.plain(number)} typed in, the value of {model.title(twins[0])}, and will "
                "not follow that."
            )
            if sum(area.box.height * area.box.width for area in areas) <= _MOST_FIXED:
                fix = _linked_to(model, places, twins[0])
        yield Finding("Constant in a formula", joined(areas), reason, fix)


def _linked_to(model: Model, places: list[tuple[Block, int]], cell: Spot) -> dict[Spot, str | float]:
    fix: dict[Spot, str | float] = {}
    for block in dict.fromkeys(block for block, _ in places):
        if len(block.linked.pieces) != len(block.shape.formula.pieces) or cell in model.graph.downstream(
            [Area(block.sheet, block.box)]
        ):
            return {}
        sheet = None if block.sheet == cell.sheet else model.book.sheets[cell.sheet].name
        for spot in Area(block.sheet, block.box).spots():
            pieces = list(block.shape.at(*spot[1:]).pieces)
            for at in (at for own, at in places if own is block):
                pieces[at] = Reference(sheet, cell.box, form="cell")
                pieces[at + 1 : at + 2] = ["" if piece == "%" else piece for piece in pieces[at + 1 : at + 2]]
            fix[spot] = str(Formula(tuple(pieces)))
    return fix
