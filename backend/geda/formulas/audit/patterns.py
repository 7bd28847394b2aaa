"""Cells that break a run of formulas: a number typed over it, or a formula unlike its neighbours."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geda.catalog.words import phrase
from geda.formulas import functions_of_excel as excel
from geda.formulas.audit.findings import Finding
from geda.formulas.finding import Finder, key_words
from geda.formulas.graph import Area, Marks, Patch, Spot, reach
from geda.formulas.layout import layout_of, names_of
from geda.formulas.linking import Block
from geda.formulas.model import Model
from geda.formulas.parsing import Number, Piece, parse, shifted
from geda.formulas.references import Name, Reference, Target
from geda.sheets import Box

_LONGEST = 3  # cells in a row that can be the exception
MOST_ODDITIES = 2_000

Ints = NDArray[np.int32]


class _Gap(NamedTuple):
    """A stretch of a row or column that differs from the run beside it."""

    area: Area
    axis: int  # 0 if the run goes down, 1 if across
    before: int  # the length of the run on each side; 0 where there is none
    after: int

    def step(self, along: int, aside: int = 0) -> Spot:
        """From its first cell."""
        sheet, row, column = self.area.first
        return Spot(sheet, row + (aside if self.axis else along), column + (along if self.axis else aside))

    @property
    def length(self) -> int:
        return self.area.box.height * self.area.box.width

    @property
    def neighbour(self) -> Spot:
        return self.step(-1 if self.before else self.length)


def oddities(model: Model) -> list[Finding]:
    found: dict[Spot, Finding] = {}
    for sheet in range(len(model.book.sheets)):
        for gap in sorted(_gaps(model, sheet), key=lambda gap: -gap.before - gap.after):
            model.progress.check()
            if (
                gap.area.first not in found
                and len(found) < MOST_ODDITIES
                and (finding := _judged(model, gap))
            ):
                found |= dict.fromkeys(gap.area.spots(), finding)
    return list(dict.fromkeys(found.values()))


def blocked_flows(model: Model, inputs: Sequence[Spot], reached: Marks, outputs: Sequence[Spot]) -> list[str]:
    """Notes on cells that keep a change of these inputs from passing on as it does beside them."""
    notes: list[str] = []
    for finding in oddities(model):
        area = finding.areas[0]
        cut_off = area.first not in reached or any(
            own == spot.area
            for _, own in _reads(model, finding.model)
            for spot in inputs
            if own not in [a for _, a in _reads(model, area.first)]
        )
        if finding.model and finding.model in reached and cut_off and area.first not in inputs:
            further = model.graph.downstream([area]).add([area])
            if any(spot in further for spot in outputs) and len(notes) < 3:
                notes.append(f"{model.title(area)} does not follow this change. {finding.reason}")
    return notes


def stand_in(finder: Finder, cell: Spot, period: str) -> tuple[Spot, float | None] | None:
    """The formula that should use an input in this period, with any number that it has in its place."""
    model, wanted = finder.model, key_words(phrase(period))

    def then(spot: Spot) -> bool:
        return key_words(phrase(names_of(model.book.sheets[spot.sheet], *spot[1:])[1])) == wanted

    for finding in oddities(model):
        spot = finding.areas[0].first
        if then(spot) and any(area == cell.area for _, area in _reads(model, finding.model)):
            if any(area == cell.area for _, area in _reads(model, spot)):
                continue
            changes = _differing(model.formula(spot) or "=", str(finding.fix[spot]))
            typed = [own.text for own, _ in changes or () if isinstance(own, Number)]
            return (spot, float(typed[0])) if len(typed) == len(changes or ()) == 1 else None
    readers = (spot for _, patch in model.graph.readers(cell.area) for spot in patch.area.spots()[:1_000])
    return next(((spot, None) for spot in readers if then(spot)), None)


def _reads(model: Model, spot: Spot | None) -> list[tuple[object, Area]]:
    block = spot and model.graph.block_at(spot)
    return list(model.graph.read_by(Patch(block, spot.box))) if spot and block else []


def _gaps(model: Model, sheet: int) -> Iterator[_Gap]:
    blocks = [block for block in model.graph.blocks if block.sheet == sheet]
    if not blocks:
        return
    boxes = np.array([block.fills or block.box for block in blocks])
    top, left = (max(0, int(side) - 1) for side in boxes[:, :2].min(axis=0))
    grid = np.zeros(boxes[:, 2:].max(axis=0) + 2 - (top, left), np.int32)
    numbers: dict[object, int] = {}
    for block, (a, b, c, d) in zip(blocks, (boxes - (top, left, top, left)).tolist(), strict=True):
        grid[a : c + 1, b : d + 1] = -1 if block.fills else numbers.setdefault(block.shape, len(numbers) + 1)
    stretches = [_stretches(grid.T), _stretches(grid)]
    for axis, lines in enumerate((grid.T, grid)):
        shape, start, length = stretches[axis]
        line, place = np.divmod(start, lines.shape[1])
        # How long its own run is in the other direction: a whole row that differs is no exception.
        _, other_start, other_length = stretches[1 - axis]
        across = other_length[np.searchsorted(other_start, place * lines.shape[0] + line, "right") - 1]
        same_line = np.diff(line, prepend=-1, append=-1) == 0
        shape_before, shape_after = np.roll(shape, 1) * same_line[:-1], np.roll(shape, -1) * same_line[1:]
        before, after = np.roll(length, 1) * (shape_before > 0), np.roll(length, -1) * (shape_after > 0)
        lone = (shape == 0) | ((shape > 0) & (across <= 2))
        amid = (
            lone
            & (length <= _LONGEST)
            & (shape_before == shape_after)
            & (before > 0)
            & (before + after > length)
        )
        edge = lone & ~amid & ((shape == 0) | ((length == 1) & (across == 1)))
        ends = [
            (amid, 0, True, True),
            (edge & (before > 2), 0, True, False),
            (edge & (after > 2), 1, False, True),
        ]
        for chosen, from_end, has_before, has_after in ends:
            for at in np.flatnonzero(
                chosen & _beside_runs(lines, line, place, length, shape, from_end, has_before and has_after)
            ).tolist():
                count = int(length[at]) if has_before and has_after else 1
                first = int(place[at] + from_end * (length[at] - 1))
                box = Box(int(line[at]), first, int(line[at]), first + count - 1)
                box = box if axis else Box(box.left, box.top, box.right, box.bottom)
                area = Area(sheet, Box(box.top + top, box.left + left, box.bottom + top, box.right + left))
                yield _Gap(area, axis, int(before[at]) * has_before, int(after[at]) * has_after)


def _beside_runs(
    lines: Ints, line: Ints, place: Ints, length: Ints, shape: Ints, from_end: int, amid: bool
) -> NDArray[np.bool_]:
    """A typed number at the end of a run stands out only if the runs beside it go on past that point."""
    if amid:
        return np.ones(len(line), np.bool_)
    own = place + from_end * (length - 1)
    inner = np.clip(own + (1 if from_end else -1), 0, lines.shape[1] - 1)
    sides = [np.clip(line + step, 0, lines.shape[0] - 1) for step in (-1, 1)]
    goes_on = [(lines[side, own] > 0) & (lines[side, own] == lines[side, inner]) for side in sides]
    no_run = [lines[side, inner] == 0 for side in sides]
    found: NDArray[np.bool_] = (shape > 0) | (
        (goes_on[0] | goes_on[1]) & (goes_on[0] | no_run[0]) & (goes_on[1] | no_run[1])
    )
    return found


def _stretches(lines: Ints) -> tuple[Ints, Ints, Ints]:
    """Of equal numbers in each line: the number, where it starts in the flattened lines, and its length."""
    new = np.ones(lines.shape, np.bool_)
    new[:, 1:] = lines[:, 1:] != lines[:, :-1]
    start = np.flatnonzero(new).astype(np.int32)
    return lines.ravel()[start], start, np.diff(start, append=lines.size).astype(np.int32)


def _judged(model: Model, gap: _Gap) -> Finding | None:
    spots, neighbour = gap.area.spots(), gap.neighbour
    own, usual = model.graph.block_at(spots[0]), model.graph.block_at(neighbour)
    if (
        usual is None
        or usual.shape.fault
        or (own is None and not all(_is_number(model, spot) for spot in spots))
    ):
        return None
    text = model.formula(neighbour) or ""
    fix = {spot: shifted(text, spot.row - neighbour.row, spot.column - neighbour.column) for spot in spots}
    amid, where = bool(gap.before and gap.after), "row" if gap.axis else "column"
    if spots[0].row in layout_of(model.book.sheets[gap.area.sheet]).headers or not usual.reads:
        return None
    if not _would_work(model, usual, neighbour, spots[0], strict=not amid):
        return None
    if own is None:
        beside = [gap.step(0, side) for side in (-1, 1) if min(gap.step(0, side)) >= 0]
        among_typed = any(_is_number(model, spot) and not model.formula(spot) for spot in beside)
        if (among_typed and (not amid or max(gap.before, gap.after) < 2)) or (
            gap.before + gap.after < 3 and not all(map(model.formula, beside))
        ):
            return None
        if not amid and _is_history(model, gap):
            return None
        held = f"holds {model.shown(spots[0])}" if len(spots) == 1 else "hold typed numbers"
        reason = (
            f"{'It' if len(spots) == 1 else 'They'} {held}, where the rest of the {where} has a formula "
            f"like {fix[spots[0]]}."
        )
        return Finding("Number typed over a formula", [gap.area], reason, dict(fix), neighbour)
    actual = model.formula(spots[0]) or ""
    changes = None if own.shape.fault else _differing(actual, fix[spots[0]])
    if changes == [] or _rolls_up(own, gap) or _same_meaning(model, own, usual, spots[0], changes):
        return None
    if changes is None:
        lost = "#REF!" in actual
        if not (amid or lost) or (gap.before + gap.after < 3 and not lost):
            return None
    elif (not amid or gap.before + gap.after < 3) and (
        len(changes) > 1 or not _slip(*changes[0], first=not gap.before)
    ):
        return None
    reason = f"It is {actual}, where the rest of the {where} would give {fix[spots[0]]}."
    if (
        changes
        and len(changes) == 1
        and isinstance(changes[0][0], Number)
        and isinstance(changes[0][1], Target)
    ):
        reason = (
            f"It has {changes[0][0]} typed in, where the rest of the {where} uses "
            f"{str(changes[0][1]).replace('$', '')}."
        )
        return Finding("Constant in a formula", [gap.area], reason, dict(fix), neighbour)
    return Finding("Formula unlike its neighbours", [gap.area], reason, dict(fix), neighbour)


def _is_history(model: Model, gap: _Gap) -> bool:
    """Typed figures at the end of a run are actuals if more follow, or other lines have them too."""
    inward = -1 if gap.before else 1

    def typed(spot: Spot) -> bool:
        return min(spot) >= 0 and _is_number(model, spot) and not model.formula(spot)

    others = (side for side in range(-30, 31) if side and min(gap.step(inward, side)) >= 0)
    return typed(gap.step(-inward)) or any(
        typed(gap.step(0, s)) and model.formula(gap.step(inward, s)) for s in others
    )


def _is_number(model: Model, spot: Spot) -> bool:
    return type(model.cell(spot)) in (float, int)


def _would_work(model: Model, run: Block, neighbour: Spot, spot: Spot, strict: bool) -> bool:
    """Whether the run's formula makes sense in this cell. An opening balance or a total has its own."""
    down, right = spot.row - neighbour.row, spot.column - neighbour.column
    for read, (sheet, box) in model.graph.read_by(Patch(run, neighbour.box)):
        moved = read.reference.shifted(spot.row - run.box.top, spot.column - run.box.left)
        if moved is None:
            return False
        if read.loose or moved.box == box:
            continue
        there, here = Spot(sheet, *moved.box[:2]), Spot(sheet, *box[:2])
        if sheet == spot.sheet and moved.box.holds(*spot[1:]):
            return False
        if strict and (
            (here == spot and min(down, right) < 0)
            or type(model.cell(there)) is not type(model.cell(here))
            or (model.cell(there) == "") != (model.cell(here) == "")
            or len({row in layout_of(model.book.sheets[sheet]).headers for row in (here.row, there.row)}) > 1
        ):
            return False
    names = [names_of(model.book.sheets[spot.sheet], *own[1:]) for own in (spot, neighbour)]
    return not strict or not any(
        "total" in a.casefold() and "total" not in b.casefold() for a, b in zip(*names, strict=True)
    )


def _differing(actual: str, expected: str) -> list[tuple[Piece, Piece]] | None:
    """The operands in which two formulas differ. None if they differ in more than that."""
    ours, theirs = ([p for p in parse(text).pieces if not str(p).isspace()] for text in (actual, expected))
    if len(ours) != len(theirs):
        return None
    changes = [
        (a, b)
        for a, b in zip(ours, theirs, strict=True)
        if str(a).replace("$", "").upper() != str(b).replace("$", "").upper()
    ]
    operands = all(
        isinstance(p, Target | Number) or str(p).endswith("#REF!") for pair in changes for p in pair
    )
    signs = len(changes) == 1 and all(str(piece) in "+-*/" for piece in changes[0])
    return changes if operands or signs else None


def _slip(actual: Piece, expected: Piece, first: bool) -> bool:
    """Whether the difference looks like a mistake, with only one side of the run to go by."""
    if isinstance(actual, Reference) and isinstance(expected, Reference):
        a, b = actual.box, expected.box
        distance = max(abs(x - y) for x, y in zip(a, b, strict=True))
        alike = (a.height > 1, a.width > 1) == (b.height > 1, b.width > 1)
        return (
            actual.sheet == expected.sheet
            and alike
            and distance <= (2 if a[:2] == a[2:] else 1)
            and not (first and all(actual.fixed))
        )
    return (isinstance(actual, Number) and isinstance(expected, Target)) or str(actual).endswith("#REF!")


def _rolls_up(own: Block, gap: _Gap) -> bool:
    """A subtotal amid the run: it adds up cells of the run's own row or column."""
    side = 0 if gap.axis else 1
    along = [
        r
        for r in own.reads
        if r.sheet == own.sheet and r.reference.box[side] == r.reference.box[side + 2] == own.box[side]
    ]
    adding = own.functions & excel.AGGREGATES or all(
        isinstance(p, Reference) or p in ("+", "-") for p in own.linked.pieces
    )
    return (
        bool(adding)
        and len(along) == len(own.reads)
        and (len(along) > 1 or any(r.reference.form != "cell" for r in along))
    )


def _same_meaning(
    model: Model, own: Block, usual: Block, spot: Spot, changes: list[tuple[Piece, Piece]] | None
) -> bool:
    """A name in one and its address in the other."""
    if not changes or not all(any(isinstance(piece, Name) for piece in pair) for pair in changes):
        return False
    ours, theirs = (
        [(read.sheet, reach(read.reference, b.box, spot.box)) for read in b.reads] for b in (own, usual)
    )
    return set(ours) == set(theirs)
