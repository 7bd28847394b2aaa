from geda.answers import steps as s
from geda.answers.looks import Look
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.host import features_of
from geda.edits.kinds import width_for
from geda.edits.number_formats import Style, number_format_of
from geda.edits.ranges import named, used_part
from geda.scene import Scene
from geda_functions import Result, Unanswerable


def format_numbers(
    scene: Scene,
    range: str,
    style: Style = "number",
    decimals: int | None = None,
    currency: str | None = None,
    code: str | None = None,
) -> Result:
    """Set how numbers and dates show. The values stay as they are.

    Args:
        range: Like Sheet1!B2:B90 or Sheet1[Header]; several with commas.
        style: The kind of format.
        decimals: How many.
        currency: A sign or an ISO code.
        code: Or an Excel format code, like 0.000 or dd/mm/yyyy.

    Examples:
        Format the amounts as currency
        Show this column as a percentage with one decimal
        Display the dates as day/month/year
        Use the accounting format
    """
    bench = Bench(scene)
    areas = bench.areas(range)
    code = code or number_format_of(
        "currency" if currency and style == "number" else style, decimals, currency
    )
    if len(code) > 255 or code.count('"') % 2 or code.count("[") != code.count("]") or code.count(";") > 3:
        raise Unanswerable(f"Excel would not take the number format {code[:60]}.")
    sheet, steps = areas[0].sheet, list[s.Step]()
    widths = features_of(areas[0].workbook, sheet.name).widths
    for area in areas:
        steps.append(s.SetLook(sheet=sheet.name, range=area.box.address, look=Look(number_format=code)))
        box = used_part(area).box
        for column in cells.numbers_in([box[1::2]]):  # so that none shows ####
            values = (
                sheet.cell(row, column)
                for row in cells.numbers_in([(box.top, min(box.bottom, box.top + 500))])
            )
            size = width_for((cell for cell in values if not isinstance(cell, str)), code)
            if 0 < widths.get(column, 8.43) < size - 2:
                steps.append(s.Size(sheet=sheet.name, axis="columns", spans=[(column, column)], size=size))
    held = [
        sheet.cell(*at)
        for area in areas
        for at in cells.filled(sheet, area.box._replace(bottom=min(area.box.bottom, area.box.top + 500)))
    ]
    if held and all(isinstance(cell, str) for cell in held) and code != "@":
        scene.notes.append(
            "Those cells hold text, which a number format does not change; convert them to numbers or dates."
        )
    return bench.propose(areas[0], f"Gives {named(*areas)} the number format {code}.", steps)
