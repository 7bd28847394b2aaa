"""References that miss their mark: a range that stops short, and an empty cell."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from geda.formulas import functions_of_excel as excel
from geda.formulas.audit.findings import Finding
from geda.formulas.graph import Area, Patch, Spot, reach
from geda.formulas.layout import layout_of, names_of
from geda.formulas.linking import Block, Read
from geda.formulas.model import Model
from geda.formulas.parsing import Function, parse, shifted
from geda.formulas.references import Name, Reference
from geda.sheets import Box

_OVER_ALL = excel.AGGREGATES | {
    "NPV",
    "IRR",
    "XNPV",
    "XIRR",
    "SUMPRODUCT",
    "SUMIF",
    "SUMIFS",
    "COUNTIF",
    "COUNTIFS",
    "AVERAGEIF",
    "AVERAGEIFS",
    "VLOOKUP",
}
_MOST_LEFT_OUT = 50
# A label that says the figure is about a part.
_PARTIAL = re.compile(
    r"(?i)\b(?:first|last|ytd|ltm|ttm|to date|excl\w*|without|before|rolling|moving|half|[hq][1-4])\b"
)
_TOTAL = re.compile(r"(?i)total|\bsum\b|average|\bnet\b")


def short_ranges(model: Model) -> Iterator[Finding]:
    for block in model.graph.blocks:
        model.progress.check()
        longer = {
            read.reference.box: (read, box)
            for read in block.reads
            if read.reference.form == "cells" and not read.name and read.reference.call.function in _OVER_ALL
            if (box := _completed(model, block, read))
        }
        first = Area(block.sheet, block.box).first
        if not longer or _PARTIAL.search(" ".join(names_of(model.book.sheets[block.sheet], *first[1:]))):
            continue
        read, box = next(iter(longer.values()))
        own = read.reference.box
        left_out = (
            box._replace(top=own.bottom + 1)
            if box.bottom > own.bottom
            else box._replace(left=own.right + 1)
            if box.right > own.right
            else box._replace(bottom=own.top - 1)
            if box.top < own.top
            else box._replace(right=own.left - 1)
        )

        def lengthened(reference: Reference, own: Box = own, box: Box = box, read: Read = read) -> Reference:
            """The ranges of one call, such as those of SUMIFS, must stay as long as each other."""
            axis = 0 if box.height > own.height else 1
            if reference.call[::2] != read.reference.call[::2] or reference.box[axis::2] != own[axis::2]:
                return reference
            return reference._replace(
                box=Box(*(a + b - c for a, b, c in zip(reference.box, box, own, strict=True)))
            )

        fixed = "=" + parse(model.formula(first) or "").with_references(lengthened)
        fix: dict[Spot, str | float] = {
            spot: shifted(fixed, spot.row - first.row, spot.column - first.column)
            for spot in Area(block.sheet, block.box).spots()
        }
        function = read.reference.call.function
        reason = (
            f"{function} takes {own.address}, which leaves out {model.title(Area(read.sheet, left_out))}."
        )
        yield Finding("Range stops short", [Area(block.sheet, block.box)], reason, fix)


def _completed(model: Model, block: Block, read: Read) -> Box | None:
    """The range with the cells beside its ends that belong to it, if there are any."""
    box, fixed, function = read.reference.box, read.reference.fixed, read.reference.call.function
    axis = 1 if box.height == 1 else 0
    size = box[axis + 2] - box[axis] + 1
    sliding = block.box[axis] != block.box[axis + 2] and not (fixed[axis] and fixed[axis + 2])
    if (
        size < 2
        or sliding
        or fixed[axis] != fixed[axis + 2]
        or (axis == 0 and box.width > 1 and function != "VLOOKUP")
    ):
        return None

    def at(place: int) -> Spot:
        return Spot(read.sheet, box.top, place) if axis else Spot(read.sheet, place, box.left)

    for step, end in ((1, box[axis + 2]), (-1, box[axis])):
        count = 0
        while count <= _MOST_LEFT_OUT and (place := end + step * (count + 1)) >= 0:
            if not _belongs(model, block, read, at(end), at(place), step):
                break
            count += 1
        beyond = at(end + step * (count + 1))
        # All that stands between a sum and its range belongs to it.
        between = step == 1 and beyond == Area(block.sheet, block.box).first
        alike = (
            model.graph.block_at(at(end)) is not None or step == 1 or (count == 1 and size > 3 and axis == 0)
        )
        if not count or count > _MOST_LEFT_OUT or not (between or (alike and count * 2 < size)):
            continue
        if step == -1 and (
            function in ("NPV", "XNPV") or (min(beyond) >= 0 and type(model.cell(beyond)) is float)
        ):
            continue
        if not _taken_elsewhere(model, block, read, at(end + step)):
            sides = list(box)
            sides[axis + 1 + step] = end + step * count
            return Box(*sides)
    return None


def _belongs(model: Model, block: Block, read: Read, last: Spot, spot: Spot, step: int) -> bool:
    sheet, cell = model.book.sheets[spot.sheet], model.cell(spot)
    if cell in ("", None) or type(cell) is not type(model.cell(last)) or spot.row in layout_of(sheet).headers:
        return False
    if isinstance(cell, str) and (
        step < 0 or read.reference.call.function in excel.AGGREGATES or _TOTAL.search(cell)
    ):
        return False
    own, usual = model.graph.block_at(spot), model.graph.block_at(last)
    if own is block or model.heading(spot).percent != model.heading(last).percent:
        return False
    if any(
        _TOTAL.search(a) and not _TOTAL.search(b)
        for a, b in zip(names_of(sheet, *spot[1:]), names_of(sheet, *last[1:]), strict=True)
    ):
        return False
    if own is None or (usual and own.shape is usual.shape):
        return (own is None) == (usual is None) or _just_before(block, spot)
    summed = Area(read.sheet, read.reference.box)
    derived = any(
        area.sheet == summed.sheet and area.box.overlaps(summed.box)
        for _, area in model.graph.read_by(Patch(own, spot.box))
    )
    return not derived and _just_before(block, spot)


def _just_before(block: Block, spot: Spot) -> bool:
    return spot.sheet == block.sheet and (block.box.top - spot.row, block.box.left - spot.column) in (
        (1, 0),
        (0, 1),
    )


def _taken_elsewhere(model: Model, block: Block, read: Read, spot: Spot) -> bool:
    """By the same formula, or by another sum that goes on where this one stops, as quarters do."""
    box = read.reference.box
    for other, patch in model.graph.readers(spot.area):
        theirs = reach(other.reference, patch.block.box, Box(*patch.box[:2], *patch.box[:2]))
        parallel = (theirs.height > 1, theirs.width > 1) == (box.height > 1, box.width > 1)
        if not other.loose and (patch.block is block or (parallel and not theirs.overlaps(box))):
            return True
    # The cell is added later on: a subtotal above "other income", say.
    later = {patch.block for _, patch in model.graph.readers(Area(block.sheet, block.box))}
    return any(
        other.reference.form == "cell"
        and patch.block in later
        and not patch.block.functions
        and "/" not in patch.block.linked.pieces
        for other, patch in model.graph.readers(spot.area)
    )


def empty_references(model: Model) -> Iterator[Finding]:
    """Only a cell that the formula calculates with, and does not test first. Blanks in a column of data are
    usual.
    """
    by_target: dict[Spot, list[Block]] = defaultdict(list)
    for block in model.graph.blocks:
        pieces = [piece for piece in block.linked.pieces if not str(piece).isspace()]
        single = block.box[:2] == block.box[2:]
        tested = {
            str(p)
            for a, b in pairwise(pieces)
            for p, q in ((a, b), (b, a))
            if q in ("=", "<>", ">", "<", ">=", "<=", "&")
            or (isinstance(q, Function) and q.name.upper().startswith(("IS", "IF")))
        }
        for before, piece, after in zip(["", *pieces], pieces, [*pieces[1:], ""], strict=False):
            reads = [
                r
                for r in block.reads
                if r.reference is piece or (isinstance(piece, Name) and r.name == piece.name)
            ]
            if len(reads) != 1 or str(piece) in tested or not (single or all(reads[0].reference.fixed)):
                continue
            target, signs = Area(reads[0].sheet, reads[0].reference.box), {str(before), str(after)}
            if (
                target != target.first.area
                or model.cell(target.first) not in ("", None)
                or model.graph.block_at(target.first)
            ):
                continue
            unlabelled = not names_of(model.book.sheets[target.sheet], *target.first[1:])[0]
            if signs & {"*", "/", "^"} or (unlabelled and (signs & {"+", "-"} or signs == {""})):
                by_target[target.first].append(block)
    for spot, blocks in by_target.items():
        areas = [Area(block.sheet, block.box) for block in dict.fromkeys(blocks)]
        yield Finding(
            "Reference to an empty cell", areas, f"It calculates with {model.place(spot)}, which is empty."
        )
