"""A cell's precedents and dependents as trees, and where an error starts."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import pairwise

from geda.answers import Branch
from geda.formulas.graph import Area, Patch, Spot
from geda.formulas.linking import Block
from geda.formulas.model import Model
from geda.formulas.values import cells_of, is_error, number_of
from geda.sheets import CellError
from geda_functions.engine import wording

MOST_LINES = 80  # of each tree
_MOST_BRANCHES = 12
_DEPTH = 8

_CAUSES = {
    "#DIV/0!": "it divides by zero or by an empty cell",
    "#N/A": "a look-up finds no match",
    "#REF!": "it refers to cells that were deleted",
    "#NAME?": "it uses a name that Excel does not know",
    "#VALUE!": "it calculates with text",
    "#NUM!": "a number is out of range",
    "#SPILL!": "the cells that it would fill are in use",
    "#CALC!": "its result is an empty list",
}


def precedents(model: Model, area: Area) -> list[Area]:
    """What its formulas refer to, in their order."""
    graph = model.graph
    reads = (pair for patch in graph.inside(area) for pair in graph.read_by(patch))
    return list(dict.fromkeys(model.used(own) for read, own in reads if not read.loose))


def dependents(model: Model, area: Area) -> list[Area]:
    """The formulas that refer to it. A run that goes on from there, as a balance does, comes whole."""
    found = []
    for read, (block, box) in model.graph.readers(area):
        if not read.loose:
            onward = any(patch.block is block for _, patch in model.graph.readers(Area(block.sheet, box)))
            found.append(
                Area(
                    block.sheet,
                    box._replace(bottom=block.box.bottom, right=block.box.right) if onward else box,
                )
            )
    return sorted(set(found) - {area})


def tree(model: Model, root: Area, step: Callable[[Model, Area], Sequence[Area]]) -> list[Branch]:
    """Nearer cells come first, so a large tree is cut at its far ends. A cell is followed only once."""
    top = Branch(label="")
    waiting, seen, lines = deque([(top, root, 0)]), {root}, 0
    while waiting:
        parent, area, depth = waiting.popleft()
        following = step(model, area)
        room = min(_MOST_BRANCHES, MOST_LINES - lines) if depth < _DEPTH else 0
        for own in following[:room]:
            label = f"{model.title(own)}: {holds(model, own)}"
            parent.branches.append(branch := Branch(label=label, source=model.source(own)))
            lines += 1
            if own not in seen:
                seen.add(own)
                waiting.append((branch, own, depth + 1))
        if len(following) > room:
            parent.branches.append(Branch(label=f"{'and ' * (room > 0)}{len(following) - room:,} more"))
    return top.branches


def holds(model: Model, area: Area) -> str:
    if area == area.first.area:
        return model.shown(area.first)
    cells = [cell for cell in cells_of(model.book.sheets[area.sheet], area.box) if cell not in (None, "")]
    numbers = [number for cell in cells if (number := number_of(cell)) is not None]
    if not numbers or len(numbers) < len(cells) - 1:
        return wording.counted(len(cells), "filled cell")
    last = Spot(area.sheet, area.box.bottom, area.box.right)
    low, high = (
        model.shown(last, next(c for c in cells if number_of(c) == end))
        for end in (min(numbers), max(numbers))
    )
    return (
        f"{wording.counted(len(numbers), 'number')} {f'of {low}' if low == high else f'from {low} to {high}'}"
    )


def error_origin(model: Model, spot: Spot) -> Spot:
    """The cell where the error in this one starts."""
    seen = {spot}
    while (block := model.graph.block_at(spot)) and not has_lost_reference(block):
        model.progress.check()
        sheets, error = model.book.sheets, model.cell(spot)
        earlier = (
            Spot(area.sheet, area.box.top + index // area.box.width, area.box.left + index % area.box.width)
            for area in precedents(model, spot.area)
            for index, cell in enumerate(cells_of(sheets[area.sheet], area.box))
            if cell == error
        )
        if (following := next((own for own in earlier if own not in seen), None)) is None:
            break
        seen.add(spot := following)
    return spot


def has_lost_reference(block: Block) -> bool:
    return any(isinstance(piece, str) and piece.endswith("#REF!") for piece in block.linked.pieces)


def error_cause(model: Model, spot: Spot) -> str:
    """Of an error that starts in this cell."""
    error, block = model.cell(spot), model.graph.block_at(spot)
    assert isinstance(error, CellError) and is_error(error)
    if block is None:
        return "the error value was typed or pasted there"
    if block.outside or (error.code == "#NAME?" and block.barred):
        return block.barred or ""
    if "NA" in block.functions and error.code == "#N/A":
        return "its formula says so, with NA()"
    pieces = [piece for piece in block.linked.pieces if not str(piece).isspace()]
    for read, area in model.graph.read_by(Patch(block, spot.box)):
        cell, single = model.cell(area.first), area == area.first.area
        divides = any(a == "/" and b is read.reference for a, b in pairwise(pieces))
        if single and error.code == "#DIV/0!" and divides and not cell:
            return f"it divides by {model.title(area)}, which is {model.shown(area.first)}"
        if (
            single
            and error.code == "#VALUE!"
            and isinstance(cell, str)
            and cell
            and not read.reference.call.function
        ):
            return f"it calculates with the text {model.shown(area.first)} in {model.place(area)}"
        if single and error.code == "#N/A" and read.reference.call[:2] in _SOUGHT:
            return f"a look-up finds no match for {model.shown(area.first)} in {model.place(area)}"
    return _CAUSES.get(error.code, "Excel cannot calculate it")


_SOUGHT = {(name, 0) for name in ("VLOOKUP", "HLOOKUP", "XLOOKUP", "MATCH", "XMATCH", "LOOKUP")}
