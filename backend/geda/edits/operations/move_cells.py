from dataclasses import replace

from geda.answers import steps as s
from geda.edits.bench import Bench
from geda.edits.ranges import ADDRESS, named, used_part
from geda.formulas.references import prefix
from geda.scene import Scene
from geda.sheets import cell_address
from geda_functions import Result, Unanswerable


def move_cells(scene: Scene, range: str, to: str) -> Result:
    """Cut cells and paste them elsewhere. Formulas that refer to them follow.

    Args:
        range: Like Sheet1!A1:D9.
        to: The first cell, like Sheet1!F1. A sheet that is missing is added.

    Examples:
        Move this table to another place
        Cut these cells and paste them two rows down
    """
    bench = Bench(scene)
    source = used_part(bench.cells(range))
    at = bench.cells(
        f"[{source.workbook.id}]{prefix(source.sheet.name)}{to}" if ADDRESS.fullmatch(to) else to, create=True
    )
    if at.workbook.id != source.workbook.id:
        raise Unanswerable("Cells can be moved within one workbook only; copy them instead.")
    step = s.Move(
        sheet=source.sheet.name,
        range=source.box.address,
        to_sheet=at.sheet.name,
        to=cell_address(*at.box[:2]),
    )
    at = replace(at, box=step.target)
    return bench.propose(at, f"Moves {named(source)} to {named(at)}.", [step], [source])
