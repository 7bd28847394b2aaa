"""The formulas whose stored values no longer hold once some cells have changed."""

import re
from collections import defaultdict
from collections.abc import Mapping

from geda.sheets import Box, Position, Sheet, Workbook

_CELL = r"\$?[A-Z]{1,3}\$?[1-9]\d{0,6}"
_REFERENCE = re.compile(
    r""""[^"]*"|(?:'(?P<quoted>(?:[^']|'')+)'!|(?P<sheet>[\w.]+(?::[\w.]+)?)!)?"""
    rf"(?:(?P<range>{_CELL}(?::{_CELL})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?[1-9]\d{{0,6}}:\$?[1-9]\d{{0,6}})(?![\w(\[])"
    r"|(?P<name>[^\W\d][\w.]*)(?P<after>\(|\[(?:[^\[\]]|\[[^\]]*\])*\])?)"
)
_EVERYWHERE = Box.parse("A:XFD")

Area = tuple[str | None, Box]  # a sheet of None is any sheet


def dependents(book: Workbook, changed: Mapping[str, set[Position]]) -> dict[str, set[Position]]:
    """By sheet. Where a formula's inputs cannot be told, as with INDIRECT or a name, it counts as one."""
    regions = {
        r.name.casefold(): (sheet.name.casefold(), r.box) for sheet in book.sheets for r in sheet.regions
    }
    of_cell: dict[tuple[str, Position], list[tuple[str, Position]]] = defaultdict(list)
    of_area: dict[Area, list[tuple[str, Position]]] = defaultdict(list)
    for sheet in book.sheets:
        for at, formula in sheet.formulas.items():
            for name, box in _inputs(sheet, at, formula, regions):
                readers = of_cell[name, box[:2]] if name and box[:2] == box[2:] else of_area[name, box]
                readers.append((sheet.name, at))
    found: dict[str, set[Position]] = defaultdict(set)
    wave = [(name, at) for name, cells in changed.items() for at in cells]
    while wave:
        wave = [(name.casefold(), at) for name, at in wave]
        hit = [
            area
            for area in of_area
            if any(area[0] in (None, name) and area[1].holds(*at) for name, at in wave)
        ]
        readers = [
            *(r for cell in wave for r in of_cell.pop(cell, ())),
            *(r for area in hit for r in of_area.pop(area)),
        ]
        wave = [(name, at) for name, at in set(readers) if at not in found[name]]
        for name, at in wave:
            found[name].add(at)
    return {name: cells for name, cells in found.items() if cells}


def _inputs(sheet: Sheet, at: Position, formula: str, regions: Mapping[str, Area]) -> list[Area]:
    areas: list[Area] = []
    for match in _REFERENCE.finditer(formula):
        name = (match["name"] or "").casefold()
        if match["range"]:
            where = (match["quoted"] or match["sheet"] or sheet.name).replace("''", "'").casefold()
            areas.append((None if ":" in where else where, Box.parse(match["range"])))
        elif match["after"] == "(":
            areas += [(None, _EVERYWHERE)] if name in ("indirect", "offset") else []
        elif name in regions:
            owner, box = regions[name]
            own_row = "#This Row" in (match["after"] or "")
            areas += (
                [(owner, Box(at[0], c, at[0], c)) for c in range(box.left, box.right + 1)]
                if own_row
                else [(owner, box)]
            )
        elif name and name not in ("true", "false") and not re.fullmatch(r"e\d*", name):
            areas.append((None, _EVERYWHERE))
    return areas
