"""Circular references. Runs that feed each other are mostly ruled out without visiting their cells."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from geda.formulas import functions_of_excel as excel
from geda.formulas.graph import Area, Graph, Patch, Spot, overlap, reach
from geda.formulas.linking import Block, Read

Node = TypeVar("Node", bound=Hashable)


class _Link(NamedTuple):
    reader: Block
    source: Block
    read: Read

    def offsets(self, axis: int) -> tuple[int, int]:
        """The least and most rows, or columns, by which a cell that is read lies after the one reading it."""
        own, reference = self.reader.box, self.read.reference
        source = (
            overlap(self.source.box, reach(reference, own, own)) if not self.source.fills else self.source.box
        )
        least, most = source[axis] - own[axis + 2], source[axis + 2] - own[axis]
        if (reference.fixed[axis] and reference.fixed[axis + 2]) or self.source.fills:
            return least, most
        if not reference.fixed[axis]:
            least = max(least, reference.box[axis] - own[axis]) if not reference.fixed[axis + 2] else least
        if not reference.fixed[axis + 2]:
            most = min(most, reference.box[axis + 2] - own[axis])
        return least, most


def circles(graph: Graph, patches: Sequence[Patch] | None = None) -> list[list[Spot]]:
    """Each as its cells, in reading order. With `patches`, only among their runs."""
    blocks = set(graph.blocks if patches is None else (patch.block for patch in patches))
    links = [
        _Link(block, patch.block, read)
        for block in graph.blocks
        if block in blocks
        for read, area in graph.read_by(Patch(block, block.box))
        if not read.loose and read.reference.call.function not in excel.PLACE_ONLY
        for patch in graph.inside(area)
        if patch.block in blocks
    ]
    found, groups = [], [links]
    while groups:
        graph.progress.check()
        links = groups.pop()
        knots = _knots((link.reader, link.source) for link in links)
        knot_of = {block: number for number, knot in enumerate(knots) for block in knot}
        within: dict[int, list[_Link]] = defaultdict(list)
        for link in links:
            if knot_of.get(link.reader, -1) == knot_of.get(link.source):
                within[knot_of[link.reader]].append(link)
        for own in within.values():
            if len(fewer := _level(own)) < len(own):
                groups.append(fewer)
            else:
                found += _among_cells(graph, own)
    return sorted(found)


def _level(links: list[_Link]) -> list[_Link]:
    """If no link looks down, a circle keeps to one row, so the links that look up are no part of one. The
    same holds for each other direction.
    """
    for axis in (0, 1):
        offsets = [link.offsets(axis) for link in links]
        for ends in ([most for _, most in offsets], [-least for least, _ in offsets]):
            if max(ends) <= 0 and min(ends) < 0:
                return [link for link, end in zip(links, ends, strict=True) if not end]
    return links


def _among_cells(graph: Graph, links: list[_Link]) -> list[list[Spot]]:
    edges: list[tuple[Spot | Area, Spot | Area]] = []
    ranges = set()
    for reader, source, read in links:
        for spot in Area(reader.sheet, reader.box).spots():
            graph.progress.check()
            box, filled = reach(read.reference, reader.box, spot.box), source.fills or source.box
            if box.overlaps(filled):
                area = Area(source.sheet, source.box if source.fills else overlap(box, filled))
                edges.append((spot, area))
                ranges.add(area)
    # A range is its last row and the range above it, so that running totals share their links.
    waiting = list(ranges)
    while waiting:
        area = waiting.pop()
        last = Area(area.sheet, area.box._replace(top=area.box.bottom))
        edges += [(area, spot) for spot in last.spots()]
        if area != last:
            edges.append((area, above := Area(area.sheet, area.box._replace(bottom=area.box.bottom - 1))))
            if above not in ranges:
                ranges.add(above)
                waiting.append(above)
        if not len(waiting) % 1_024:
            graph.progress.check()
    return [sorted(node for node in knot if isinstance(node, Spot)) for knot in _knots(edges)]


def _knots(edges: Iterable[tuple[Node, Node]]) -> list[list[Node]]:
    """The groups in which each node leads to every other, and to itself (Kosaraju's method)."""
    onward: dict[Node, list[Node]] = defaultdict(list)
    back: dict[Node, list[Node]] = defaultdict(list)
    for start, end in edges:
        onward[start].append(end)
        back[end].append(start)
    finished: list[Node] = []
    seen = set()
    for root in list(onward):
        path = [] if root in seen else [(root, iter(onward[root]))]
        seen.add(root)
        while path:
            following = next((node for node in path[-1][1] if node not in seen), None)
            if following is None:
                finished.append(path.pop()[0])
            else:
                seen.add(following)
                path.append((following, iter(onward[following])))
    knots = []
    for root in reversed(finished):
        knot = [root] if root in seen else []
        seen.discard(root)
        for node in knot:
            fresh = [earlier for earlier in dict.fromkeys(back[node]) if earlier in seen]
            seen.difference_update(fresh)
            knot += fresh
        if len(knot) > 1 or (knot and root in onward[root]):
            knots.append(knot)
    return knots
