from typing import Literal

from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.display import displayed
from geda.edits.kinds import format_at
from geda.edits.ranges import used_part
from geda.edits.reshaping import changed_cells
from geda.scene import Scene
from geda.sheets import Cell
from geda.tables.dates import parse_date
from geda.tables.numbers import parse_number
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def convert_cells(
    scene: Scene,
    range: str,
    to: Literal["number", "date", "text"],
    day_first: bool | None = None,
    decimal_comma: bool | None = None,
) -> Result:
    """Turn text into real numbers or dates, or values into text, in place.

    Args:
        range: Like Sheet1[Header] or Sheet1!B2:B90.
        to: What the cells should hold.
        day_first: 03/04/2024 is 3 April. Needed only where the cells do not tell.
        decimal_comma: 1,250 is one and a quarter. Needed only where the cells do not tell.

    Examples:
        Convert the numbers stored as text to numbers
        Turn these text dates into real dates
    """
    bench = Bench(scene)
    areas = bench.areas(range)
    sheet = areas[0].sheet
    if to == "text":
        code = format_at(areas[0].workbook, sheet, used_part(areas[0]).box[2:])
        return changed_cells(bench, areas, lambda cell: displayed(cell, code), "Turns {} into text.", "@")
    texts = {
        cell
        for area in areas
        for at in cells.filled(sheet, area.box)
        if isinstance(cell := sheet.cell(*at), str)
    }
    ways: dict[str, tuple[Cell, Cell]]
    if to == "date":
        ways = {text: (day.month_first, day.day_first) for text in texts if (day := parse_date(text))}
        second, code, doubt = day_first, None, "whether the day or the month comes first"
    else:
        numbers = {text: own for text in texts if (own := parse_number(text)) and not own.unit}
        ways = {text: (own.point, own.comma) for text, own in numbers.items()}
        code = "0.0%" if numbers and all(own.percent for own in numbers.values()) else None
        second, doubt = decimal_comma, "whether the point or the comma marks the decimals"
    if second is None:
        fits = [all(pair[side] is not None for pair in ways.values()) for side in (0, 1)]
        if (example := next((text for text, pair in ways.items() if pair[0] != pair[1]), None)) and fits[
            0
        ] == fits[1]:
            raise Unanswerable(f"The cells, such as '{example}', do not tell {doubt}; say which.")
        second = not fits[0]
    values = {text: pair[second] for text, pair in ways.items() if pair[second] is not None}
    if left := sorted(texts - values.keys()):
        scene.notes.append(f"Left as text: {listing((repr(text) for text in left), most=5)}.")
    return changed_cells(
        bench,
        areas,
        lambda cell: values.get(cell, cell) if isinstance(cell, str) else cell,
        f"Turns {{}} into {to}s.",
        code,
    )
