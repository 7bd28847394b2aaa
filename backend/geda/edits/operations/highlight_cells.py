from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from geda.answers import steps as s
from geda.answers.looks import Look
from geda.edits import cells, conditions, typed
from geda.edits.bench import Bench
from geda.edits.charting import absolute
from geda.edits.colors import color_of
from geda.edits.ranges import named, used_part
from geda.edits.wording import look_words
from geda.formulas.references import prefix
from geda.scene import Scene
from geda.sheets import cell_address
from geda_functions import Filter, Result, Unanswerable
from geda_functions.engine.wording import counted


def highlight_cells(
    scene: Scene,
    range: str,
    where: Sequence[Filter] = (),
    formula: str | None = None,
    pick: Literal["duplicates", "highest", "lowest", "above average", "below average", "errors"]
    | None = None,
    count: int = 1,
    fill: str | None = None,
    color: str | None = None,
    bold: bool = False,
) -> Result:
    """Highlight the cells that meet a condition, with a conditional format that keeps up with them.

    Args:
        range: The cells that get the colour, usually the tested column: Sheet1[Header] or Sheet1!B2:D90.
            Sheet1[#Data] colours whole rows.
        where: Conditions on the table's columns.
        formula: Or a formula for the first cell, like =B2>100.
        pick: Or one of these.
        count: Of the highest or lowest.
        fill: #RRGGBB, or a name for its pale shade ("bright red" is #FF0000); by default yellow.
        color: Of the text.
        bold: Bold.

    Examples:
        Highlight the amounts above a number in red
        Colour the whole row when the status is overdue
        Mark the duplicates
        Highlight the highest value in green
    """
    bench = Bench(scene)
    at = used_part(bench.cells(range))
    now = ""
    if where:
        block = bench.table(f"[{at.workbook.id}]{prefix(at.sheet.name)}{cell_address(*at.box[2:])}")
        at = replace(at, box=cells.common(at.box, block.body) or at.box)
        rows = [row for row in conditions.passing(block, where) if at.box.top <= row <= at.box.bottom]
        now = f" ({counted(len(rows), 'row')} now)"
        formula = conditions.as_formula(block, where, at.box.top)
    elif formula:
        formula = typed.formula_of(formula, at.workbook, at.box.top, lambda: bench.table(range))
    elif pick is None:
        raise Unanswerable("Say which cells to highlight; format_cells colours all of a range.")
    elif pick != "duplicates":
        cell, every = cell_address(*at.box[:2]), absolute(at.sheet.name, at.box).rpartition("!")[2]
        tests = {"highest": f">=LARGE({every},{count})", "lowest": f"<=SMALL({every},{count})"}
        tests |= {"above average": f">AVERAGE({every})", "below average": f"<AVERAGE({every})"}
        formula = f"=AND(ISNUMBER({cell}),{cell}{tests[pick]})" if pick in tests else f"=ISERROR({cell})"
    shade = color_of(fill or "yellow", "fill") if fill or not (color or bold) else None
    look = Look(fill=shade, color=color_of(color) if color else None, bold=bold or None)
    step = s.AddRule(
        sheet=at.sheet.name,
        range=at.box.address,
        kind="formula" if formula else "duplicates",
        formula=formula,
        look=look,
    )
    which = (
        f"where {conditions.words(where) or formula}"
        if where or not pick
        else f"({f'{count} ' * (count > 1)}{pick})"
    )
    return bench.propose(at, f"Highlights {named(at)} {which}{now}: {look_words(look)}.", [step], [at])
