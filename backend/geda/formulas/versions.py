"""What differs between two versions of a workbook, once their rows and columns are lined up."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance import Indel

from geda.answers import Value
from geda.formulas.graph import Area, Spot
from geda.formulas.model import Model, value_of
from geda.formulas.parsing import BadFormula, parse
from geda.formulas.references import LAST_COLUMN, LAST_ROW, Reference
from geda.formulas.values import alike
from geda.sheets import Box, Cell, Sheet
from geda.tables.text import fold

Pairs = dict[int, int]  # an old row, column or sheet → the new one


@dataclass(frozen=True)
class Difference:
    kind: str
    area: Area  # in the new version, or in the old one for what is gone
    label: str = ""
    before: Value = None
    after: Value = None
    gone: bool = False


class Comparison:
    def __init__(self, old: Model, new: Model) -> None:
        self.old, self.new = old, new
        self.sheets = _paired_sheets(old.book.sheets, new.book.sheets)
        self.lines: dict[int, tuple[Pairs, Pairs]] = {}
        self._cells: dict[int, tuple[list[list[Cell]], list[list[Cell]]]] = {}
        for a, b in self.sheets.items():
            new.progress.check()
            was, now = self._cells[a] = _typed(old.book.sheets[a]), _typed(new.book.sheets[b])
            columns = _lined_up(list(zip(*was[:200], strict=True)), list(zip(*now[:200], strict=True)))
            if list(columns.items()) != list(enumerate(range(len(columns)))) or len(
                was[:1] and was[0]
            ) != len(now[:1] and now[0]):
                was, now = (
                    [[row[c] for c in columns] for row in was],
                    [[row[c] for c in columns.values()] for row in now],
                )
            self.lines[a] = _lined_up(was, now), columns

    def counterpart(self, spot: Spot) -> Spot | None:
        """In the old version, of a cell in the new one."""
        for a, b in self.sheets.items():
            rows, columns = (
                ({new: old for old, new in pairs.items()} for pairs in self.lines[a])
                if b == spot.sheet
                else ({}, {})
            )
            if spot.row in rows and spot.column in columns:
                return Spot(a, rows[spot.row], columns[spot.column])
        return None

    def differences(self) -> Iterator[Difference]:
        olds, news = self.old.book.sheets, self.new.book.sheets
        first = Box(0, 0, 0, 0)
        yield from (
            Difference("Sheet removed", Area(a, first), olds[a].name, gone=True)
            for a in range(len(olds))
            if a not in self.sheets
        )
        yield from (
            Difference("Sheet added", Area(b, first), news[b].name)
            for b in range(len(news))
            if b not in self.sheets.values()
        )
        for a, b in self.sheets.items():
            if olds[a].name != news[b].name:
                yield Difference("Sheet renamed", Area(b, first), "", olds[a].name, news[b].name)
            yield from self._lines(self.old, a, [set(pairs) for pairs in self.lines[a]], "deleted")
            yield from self._lines(self.new, b, [set(pairs.values()) for pairs in self.lines[a]], "inserted")
            yield from self._changed_cells(a, b)
        was, now = self.old.book.names, self.new.book.names
        for name in dict.fromkeys([*was, *now]):
            if (name in was and self._carried(was[name], None)) != (
                name in now and _plain(now[name])
            ) and not name.rpartition("!")[2].startswith("_"):
                yield Difference("Name changed", Area(0, first), name, was.get(name), now.get(name))

    def _lines(self, model: Model, index: int, kept: list[set[int]], verb: str) -> Iterator[Difference]:
        rows = model.book.sheets[index].rows
        size = len(rows), len(rows[0]) if rows else 0
        for axis, noun in enumerate(("Row", "Column")):
            for _, group in groupby(
                enumerate(n for n in range(size[axis]) if n not in kept[axis]), lambda p: p[1] - p[0]
            ):
                numbers = [number for _, number in group]
                box = (
                    Box(0, numbers[0], size[0] - 1, numbers[-1])
                    if axis
                    else Box(numbers[0], 0, numbers[-1], size[1] - 1)
                )
                cells = [
                    cell
                    for row in rows[box.top : min(box.bottom, box.top + 50) + 1]
                    for cell in row[box.left : box.right + 1]
                ]
                if filled := [cell for cell in cells if cell not in ("", None)]:
                    label = next((cell for cell in filled if isinstance(cell, str)), value_of(filled[0]))
                    kind = f"{noun}{'s' * (len(numbers) > 1)} {verb}"
                    yield Difference(kind, Area(index, box), str(label), gone=verb == "deleted")

    def _changed_cells(self, a: int, b: int) -> Iterator[Difference]:
        was, now = self.old.book.sheets[a], self.new.book.sheets[b]
        (rows, columns), (typed_before, typed_now) = self.lines[a], self._cells[a]
        level = list(columns) == list(columns.values())
        for row, new_row in rows.items():
            x, y = typed_before[row], typed_now[new_row]
            if not (level and x == y):
                self.new.progress.check()
                for column, new_column in columns.items():
                    if _FORMULA not in (x[column], y[new_column]) and not alike(x[column], y[new_column]):
                        spot = Spot(b, new_row, new_column)
                        kind = "Input changed" if spot in self.new.read else "Value changed"
                        yield Difference(
                            kind, spot.area, self.new.name(spot), value_of(x[column]), value_of(y[new_column])
                        )
        old_formulas = {(rows[r], columns[c]): (r, c) for r, c in was.formulas if r in rows and c in columns}
        new_rows, new_columns = {n: o for o, n in rows.items()}, {n: o for o, n in columns.items()}
        unmoved = all(
            old == new for pairs in self.lines.values() for own in pairs for old, new in own.items()
        )
        runs: dict[tuple[object, ...], list[Spot]] = defaultdict(list)
        for at in sorted(
            {*old_formulas, *(at for at in now.formulas if at[0] in new_rows and at[1] in new_columns)}
        ):
            origin = Spot(a, new_rows[at[0]], new_columns[at[1]])
            before, after = self.old.formula(origin), now.formulas.get(at)
            if (
                before
                and after
                and ((unmoved and before == after) or self._carried(before, a) == _plain(after))
            ):
                continue
            self.new.progress.check()
            kind = (
                "Formula changed" if before and after else "Formula replaced" if before else "Formula added"
            )
            blocks = self.old.graph.block_at(origin), self.new.graph.block_at(Spot(b, *at))
            runs[kind, *blocks].append(Spot(b, *at))
        for key, spots in runs.items():
            first, last = spots[0], spots[-1]
            whole = Area(b, Box(first.row, first.column, last.row, last.column))
            for area in (
                [whole] if whole.box.height * whole.box.width == len(spots) else [spot.area for spot in spots]
            ):
                origin = Spot(a, new_rows[area.box.top], new_columns[area.box.left])
                then, since = (
                    m.formula(s) or value_of(m.cell(s))
                    for m, s in ((self.old, origin), (self.new, area.first))
                )
                yield Difference(str(key[0]), area, self.new.name(area), then, since)

    def _carried(self, formula: str, home: int | None) -> str:
        """As it would read in the new version, had only rows, columns and sheets moved."""
        numbers = self.old.graph.linker.sheets

        def move(reference: Reference) -> Reference | None:
            index = numbers.get(reference.sheet.casefold()) if reference.sheet else home
            if index not in self.sheets:
                return reference
            (rows, columns), box = self.lines[index], reference.box
            (top, bottom), (left, right) = (
                _span(rows, box.top, box.bottom, LAST_ROW),
                _span(columns, box.left, box.right, LAST_COLUMN),
            )
            name = reference.sheet and self.new.book.sheets[self.sheets[index]].name
            return (
                reference._replace(sheet=name, box=Box(top, left, bottom, right))
                if 0 <= top <= bottom and 0 <= left <= right
                else None
            )

        try:
            return parse(formula).with_references(move).replace(" ", "").upper()
        except BadFormula:
            return formula


_FORMULA = "="  # stands for any formula while rows are lined up, since its value and references move


def _plain(formula: str) -> str:
    try:
        return str(parse(formula))[1:].replace(" ", "").upper()
    except BadFormula:
        return formula


def _typed(sheet: Sheet) -> list[list[Cell]]:
    rows = [list(row) for row in sheet.rows]
    for top, left, bottom, right in [*(Box(*at, *at) for at in sheet.formulas), *sheet.arrays.values()]:
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [_FORMULA] * len(row[left : right + 1])
    return rows


def _span(pairs: Pairs, first: int, last: int, end: int) -> tuple[int, int]:
    """Where a range's ends are now. Past the sheet's last line they keep their distance to it."""
    if (first, last) == (0, end) or not pairs:
        return first, last
    final = next(reversed(pairs))

    def place(start: int, step: int) -> int:
        inside = (
            pairs[own]
            for own in range(start, (min(last, final) if step > 0 else first) + step, step)
            if own in pairs
        )
        return min(end, start - final + pairs[final]) if start > final else next(inside, -1)

    return place(first, 1), place(last, -1)


def _paired_sheets(olds: Sequence[Sheet], news: Sequence[Sheet]) -> Pairs:
    """By name, and then by the texts that they share."""
    names = {fold(sheet.name): index for index, sheet in enumerate(news)}
    pairs = {index: names[fold(sheet.name)] for index, sheet in enumerate(olds) if fold(sheet.name) in names}

    def texts(sheet: Sheet) -> set[Cell]:
        return {cell for row in sheet.rows[:200] for cell in row if isinstance(cell, str) and cell}

    for a in (a for a in range(len(olds)) if a not in pairs):
        own = texts(olds[a])
        likeness = {
            b: len(own & texts(s)) / (len(own | texts(s)) or 1)
            for b, s in enumerate(news)
            if b not in pairs.values()
        }
        if likeness and max(likeness.values()) >= 0.5:
            pairs[a] = max(likeness, key=likeness.__getitem__)
    return dict(sorted(pairs.items()))


def _first_text(line: Sequence[Cell]) -> Hashable:
    filled = [cell for cell in line if cell not in ("", None, _FORMULA)]
    return next((cell for cell in filled[:3] if isinstance(cell, str)), filled[0] if filled else None)


def _lined_up(olds: Sequence[Sequence[Cell]], news: Sequence[Sequence[Cell]]) -> Pairs:
    """Lines that are the same come first, then those with the same label, then those in the same place."""
    pairs: Pairs = {}
    gaps = [(range(len(olds)), range(len(news)))]
    keys: list[Callable[[Sequence[Cell]], Hashable]] = [
        lambda line: tuple(c for c in line if c not in ("", None, _FORMULA)),
        _first_text,
    ]
    for key in keys:
        left = []
        for a, b in gaps:
            numbers: dict[Hashable, int] = {}
            # Empty lines are all alike, so they would pull others out of place.
            x, y = (
                [numbers.setdefault(own, len(numbers)) if (own := key(lines[n])) else -side for n in span]
                for side, lines, span in ((1, olds, a), (2, news, b))
            )
            end_a = end_b = 0
            for start_a, start_b, size in Indel.opcodes(
                [n + 2 for n in x], [n + 2 for n in y]
            ).as_matching_blocks():
                pairs |= dict(zip(a[start_a : start_a + size], b[start_b : start_b + size], strict=True))
                if start_a > end_a and start_b > end_b:
                    left.append((a[end_a:start_a], b[end_b:start_b]))
                end_a, end_b = start_a + size, start_b + size
        gaps = left
    for a, b in gaps:
        kinds = [
            [int(any(cell not in ("", None) for cell in lines[n])) for n in span]
            for lines, span in ((olds, a), (news, b))
        ]
        for start_a, start_b, size in Indel.opcodes(*kinds).as_matching_blocks():
            for x_line, y_line in zip(a[start_a : start_a + size], b[start_b : start_b + size], strict=True):
                one, other = olds[x_line], news[y_line]
                same = sum(p == q for p, q in zip(one, other, strict=False) if p not in ("", None))
                if (
                    same
                    or _first_text(one) is None
                    or _first_text(other) is None
                    or not isinstance(_first_text(one), str)
                ):
                    pairs[x_line] = y_line
    return dict(sorted(pairs.items()))
