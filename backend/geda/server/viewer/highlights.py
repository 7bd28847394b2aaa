"""What a sheet's conditional formats show on one page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from geda.answers.steps import AddRule
from geda.edits import cells
from geda.errors import GedaError
from geda.formulas.parsing import shifted
from geda.sheets import Box, Position, Sheet, Workbook
from geda.tables.text import shown

Lit = dict[str, Any]  # parts of a Look, a `bar` with its share and colour, or an `icon` from 0 to 2


def highlights(book: Workbook, sheet: Sheet, rules: Sequence[AddRule], page: Box) -> dict[Position, Lit]:
    found: dict[Position, Lit] = {}
    for rule in reversed(rules):  # the first has the last word
        if places := list(cells.positions(cells.common(rule.box, page))):
            for at, lit in _lit(book, sheet, rule, places):
                found[at] = found.get(at, {}) | lit
    return found


def _lit(
    book: Workbook, sheet: Sheet, rule: AddRule, places: list[Position]
) -> Iterator[tuple[Position, Lit]]:
    look = rule.look.model_dump(exclude_defaults=True)
    if rule.kind == "formula" and rule.formula:
        yield from ((at, look) for at in _true_at(book, sheet, rule.formula, rule.box, places))
    elif rule.kind == "duplicates":
        counts = Counter(shown(sheet.cell(*at)).casefold() for at in cells.filled(sheet, rule.box))
        yield from ((at, look) for at in places if counts[shown(sheet.cell(*at)).casefold()] > 1)
    elif rule.kind in ("scale", "bar", "icons"):
        values = {at: sheet.cell(*at) for at in cells.filled(sheet, rule.box)}
        numbers = {at: float(own) for at, own in values.items() if isinstance(own, int | float)}
        if numbers:
            ends = min(numbers.values()), median(numbers.values()), max(numbers.values())
            yield from ((at, _graded(rule, numbers[at], *ends)) for at in places if at in numbers)


def _true_at(book: Workbook, sheet: Sheet, formula: str, box: Box, places: list[Position]) -> list[Position]:
    from geda.formulas.recalculation import evaluated  # its engines are slow to import

    try:
        formulas = [shifted(formula, row - box.top, column - box.left) for row, column in places]
        results = evaluated(book, sheet.name, formulas)
    except GedaError:
        return []  # only Excel can calculate this one
    return [
        at for at, result in zip(places, results, strict=True) if isinstance(result, int | float) and result
    ]


def _graded(rule: AddRule, value: float, low: float, middle: float, high: float) -> Lit:
    if rule.kind == "bar":
        return {"bar": [_share(value, min(low, 0), high), (rule.colors or ["#638EC6"])[0]]}
    if rule.kind == "icons":
        return {"icon": min(2, int(3 * _share(value, low, high)))}
    colors = rule.colors
    if len(colors) == 3:
        colors, low, high = (colors[:2], low, middle) if value < middle else (colors[1:], middle, high)
    share = _share(value, low, high)
    return {"fill": f"color-mix(in srgb, {colors[1]} {share:.0%}, {colors[0]})"} if len(colors) == 2 else {}


def _share(value: float, low: float, high: float) -> float:
    return (value - low) / (high - low) if high > low else 1
