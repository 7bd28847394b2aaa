"""Which cells feed which. The links are between runs, so a column of 100,000 copies is one step."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from geda.formulas.linking import Block, Linker, Read
from geda.formulas.references import Reference
from geda.formulas.runs import runs_of
from geda.progress import SILENT, Progress
from geda.sheets import Box, Workbook

T = TypeVar("T")
Mask = NDArray[np.bool_]

# A run that is reached again this often feeds itself, as a running balance does. The rest of it is then taken
# in one step, which can only take in too much.
_ROUNDS = 40


class Spot(NamedTuple):
    """One cell. The sheet goes by its number."""

    sheet: int
    row: int
    column: int

    @property
    def box(self) -> Box:
        return Box(self.row, self.column, self.row, self.column)

    @property
    def area(self) -> "Area":
        return Area(self.sheet, self.box)


class Area(NamedTuple):
    sheet: int
    box: Box

    @property
    def first(self) -> Spot:
        return Spot(self.sheet, self.box.top, self.box.left)

    def spots(self) -> list[Spot]:
        top, left, bottom, right = self.box
        return [Spot(self.sheet, r, c) for r in range(top, bottom + 1) for c in range(left, right + 1)]


class Patch(NamedTuple):
    """Some cells of a run."""

    block: Block
    box: Box

    @property
    def area(self) -> Area:
        """What they fill."""
        return Area(self.block.sheet, self.block.fills or self.box)


class Marks:
    """A set of a workbook's cells."""

    def __init__(self, masks: Sequence[Mask]) -> None:
        self.masks = masks

    def of(self, sheet: int, box: Box) -> Mask:
        return self.masks[sheet][box.top : box.bottom + 1, box.left : box.right + 1]

    def add(self, areas: Iterable[Area]) -> "Marks":
        for area in areas:
            self.of(*area)[...] = True
        return self

    def spots(self) -> list[Spot]:
        return [Spot(s, r, c) for s, mask in enumerate(self.masks) for r, c in np.argwhere(mask).tolist()]

    def areas(self) -> list[Area]:
        return [Area(sheet, box) for sheet, mask in enumerate(self.masks) for box in stretches(mask)]

    def __contains__(self, spot: Spot) -> bool:
        return bool(self.of(spot.sheet, spot.box).any())

    def __len__(self) -> int:
        return sum(int(np.count_nonzero(mask)) for mask in self.masks)

    def __or__(self, other: "Marks") -> "Marks":
        return Marks([a | b for a, b in zip(self.masks, other.masks, strict=True)])

    def __and__(self, other: "Marks") -> "Marks":
        return Marks([a & b for a, b in zip(self.masks, other.masks, strict=True)])

    def __sub__(self, other: "Marks") -> "Marks":
        return Marks([a & ~b for a, b in zip(self.masks, other.masks, strict=True)])


def stretches(mask: Mask, top: int = 0, left: int = 0) -> list[Box]:
    """The marked cells as upright boxes, one column wide."""
    found = []
    for column in np.flatnonzero(mask.any(axis=0)).tolist():
        edges = np.flatnonzero(np.diff(mask[:, column], prepend=False, append=False)).tolist()
        found += [
            Box(top + a, left + column, top + b - 1, left + column)
            for a, b in zip(edges[::2], edges[1::2], strict=True)
        ]
    return found


def overlap(a: Box, b: Box) -> Box:
    return Box(max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3]))


def reach(reference: Reference, block: Box, cells: Box) -> Box:
    """All that these cells of a run read through one of its references."""
    first = reference.shifted(cells.top - block.top, cells.left - block.left) or reference
    if cells[:2] == cells[2:]:
        return first.box
    a, b = first.box, (reference.shifted(cells.bottom - block.top, cells.right - block.left) or first).box
    return Box(min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3]))


class _Index(Generic[T]):
    """Finds the items whose boxes overlap a given one."""

    def __init__(self, entries: Iterable[tuple[Box, T]]) -> None:
        grouped: dict[Box, list[T]] = defaultdict(list)
        for box, item in entries:
            grouped[box].append(item)
        self._items = grouped
        self._boxes = sorted(grouped, key=lambda box: box[:2] == box[2:])
        self._large = sum(box[:2] != box[2:] for box in grouped)
        self._sides = np.array(self._boxes, np.int32).reshape(-1, 4).T.copy()

    def find(self, box: Box) -> list[T]:
        single = box[:2] == box[2:]
        count = self._large if single else len(self._boxes)
        if count < 24:
            boxes = [own for own in self._boxes[:count] if own.overlaps(box)]
        else:
            top, left, bottom, right = self._sides[:, :count]
            hits = (top <= box.bottom) & (bottom >= box.top) & (left <= box.right) & (right >= box.left)
            boxes = [self._boxes[number] for number in hits.nonzero()[0].tolist()]
        return [item for own in boxes + [box] * single for item in self._items.get(own, ())]


class Graph:
    def __init__(self, book: Workbook, progress: Progress = SILENT) -> None:
        self.book, self.progress = book, progress
        self.linker = Linker(book)
        self.blocks: list[Block] = []
        self.sizes = [(len(sheet.rows), len(sheet.rows[0]) if sheet.rows else 0) for sheet in book.sheets]
        for index, sheet in enumerate(book.sheets):
            for run in runs_of(sheet, progress):
                progress.check()
                self.blocks.append(block := self.linker.block(index, run))
                box, (height, width) = block.fills or block.box, self.sizes[index]
                self.sizes[index] = max(height, box.bottom + 1), max(width, box.right + 1)

    def marks(self, areas: Iterable[Area] = ()) -> Marks:
        return Marks([np.zeros(size, np.bool_) for size in self.sizes]).add(areas)

    def where(self, test: Callable[[Block], object]) -> Marks:
        """The formulas whose runs pass."""
        return self.marks(Area(block.sheet, block.box) for block in self.blocks if test(block))

    @cached_property
    def formulas(self) -> Marks:
        return self.where(lambda _: True)

    def patches(self, marks: Marks) -> list[Patch]:
        found = []
        for block in self.blocks:
            own = marks.of(block.sheet, block.box)
            if count := np.count_nonzero(own):
                boxes = [block.box] if count == own.size else stretches(own, *block.box[:2])
                found += [Patch(block, box) for box in boxes]
        return found

    def block_at(self, spot: Spot) -> Block | None:
        """The run that gives this cell its value."""
        return next(iter(self._holders[spot.sheet].find(spot.box)), None)

    def inside(self, area: Area) -> list[Patch]:
        """The formulas that give these cells their values."""
        blocks = self._holders[area.sheet].find(area.box)
        return [Patch(block, block.box if block.fills else overlap(block.box, area.box)) for block in blocks]

    def read_by(self, patch: Patch) -> list[tuple[Read, Area]]:
        block = patch.block
        return [(read, Area(read.sheet, reach(read.reference, block.box, patch.box))) for read in block.reads]

    def readers(self, area: Area) -> Iterator[tuple[Read, Patch]]:
        """The formulas that read any of these cells."""
        for block, read in self._readers[area.sheet].find(area.box):
            top, left, bottom, right = own = block.box
            (a, b, c, d), box = read.reference.fixed, read.reference.box
            # A range such as A1:A$5 turns round as it is filled; all its copies count then.
            if (a or not c or box.top + own.height - 1 <= box.bottom) and (
                b or not d or box.left + own.width - 1 <= box.right
            ):
                top += 0 if c else max(0, area.box.top - box.bottom)
                left += 0 if d else max(0, area.box.left - box.right)
                bottom = bottom if a else min(bottom, own.top + area.box.bottom - box.top)
                right = right if b else min(right, own.left + area.box.right - box.left)
            if top <= bottom and left <= right:
                yield read, Patch(block, Box(top, left, bottom, right))

    def downstream(self, areas: Iterable[Area], within: Marks | None = None, loose: bool = True) -> Marks:
        """The formulas that depend on these cells, however indirectly."""

        def step(area: Area) -> Iterable[Patch]:
            return (patch for read, patch in self.readers(area) if loose or not read.loose)

        return self._spread([patch for area in areas for patch in step(area)], lambda p: step(p.area), within)

    def upstream(self, areas: Iterable[Area], within: Marks | None = None, loose: bool = True) -> Marks:
        """The formulas among these cells, and those that they depend on."""

        def step(patch: Patch) -> Iterable[Patch]:
            areas = (area for read, area in self.read_by(patch) if loose or not read.loose)
            return (earlier for area in areas for earlier in self.inside(area))

        return self._spread([patch for area in areas for patch in self.inside(area)], step, within)

    def _spread(
        self, wave: list[Patch], step: Callable[[Patch], Iterable[Patch]], within: Marks | None
    ) -> Marks:
        closed = self.marks() if within is None else self.formulas - within
        seen, rounds = closed | closed, Counter[Block]()
        while wave:
            self.progress.check()
            fresh: list[Patch] = []
            for block, box in wave:
                if rounds[block] > _ROUNDS and not seen.of(block.sheet, box).all():
                    whole = rounds[block] > 2 * _ROUNDS
                    box = block.box if whole else _to_the_end(block.box, box, seen.of(block.sheet, block.box))
                own = seen.of(block.sheet, box)
                if (count := np.count_nonzero(own)) < own.size:
                    fresh += [Patch(block, new) for new in (stretches(~own, *box[:2]) if count else [box])]
                    own[...] = True
            rounds.update({patch.block for patch in fresh})
            wave = list(dict.fromkeys(following for patch in fresh for following in step(patch)))
        return seen - closed

    @cached_property
    def _holders(self) -> list[_Index[Block]]:
        entries: list[list[tuple[Box, Block]]] = [[] for _ in self.sizes]
        for block in self.blocks:
            entries[block.sheet].append((block.fills or block.box, block))
        return [_Index(own) for own in entries]

    @cached_property
    def _readers(self) -> list[_Index[tuple[Block, Read]]]:
        entries: list[list[tuple[Box, tuple[Block, Read]]]] = [[] for _ in self.sizes]
        for block in self.blocks:
            for read, area in self.read_by(Patch(block, block.box)):
                entries[area.sheet].append((area.box, (block, read)))
        return [_Index(own) for own in entries]


def _to_the_end(run: Box, box: Box, seen: Mask) -> Box:
    """From `box` on, away from the side on which it was reached."""
    row, column = box.top - run.top, box.left - run.left
    if run.height >= run.width:
        return box._replace(bottom=run.bottom) if row and seen[row - 1, column] else box._replace(top=run.top)
    return box._replace(right=run.right) if column and seen[row, column - 1] else box._replace(left=run.left)
