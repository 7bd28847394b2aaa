import pandas as pd

from geda.answers.steps import Write
from geda.catalog.spellings import usual_spellings
from geda.edits.bench import Bench
from geda.scene import Place, Scene
from geda.tables.text import tidy
from geda_functions import Result
from geda_functions.engine import wording


def merge_spellings(scene: Scene, column: str) -> Result:
    """Give one spelling to a name that a column has in several, such as UK, U.K. and United Kingdom.

    Args:
        column: Like Sheet1[Country].

    Examples:
        Merge the different spellings of the same name
        Standardise the country names
    """
    bench = Bench(scene)
    block, at = bench.column(column)
    place = bench.cells(column)
    sheet, box = place.sheet, block.box._replace(left=at, right=at)
    rows = range(box.top + 1, box.bottom + 1)
    cells = {row: own for row in rows if isinstance(own := sheet.cell(row, at), str) and own.strip()}
    usual = usual_spellings(pd.Series(pd.Categorical(list(map(tidy, cells.values())))))
    changes = {
        (row, at): usual[tidy(text)]
        for row, text in cells.items()
        if usual.get(tidy(text), text) != text and (row, at) not in sheet.formulas
    }
    place = Place(place.workbook, sheet, box)
    if not changes:
        scene.sources.append(place.source)
        return Result(text=f"Each name in {place} has one spelling already.")
    told = wording.listing(
        dict.fromkeys(f"{cells[row].strip()} → {name}" for (row, _), name in changes.items()), most=6
    )
    description = f"Respells {wording.counted(len(changes), 'cell')} in {place}: {told.rstrip('.')}."
    return bench.propose(place, description, [Write.of(sheet.name, changes)], [place])
