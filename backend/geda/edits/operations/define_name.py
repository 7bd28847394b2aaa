from geda.answers import steps as s
from geda.edits import typed
from geda.edits.bench import Bench
from geda.edits.charting import absolute
from geda.scene import Place, Scene
from geda.sheets import Box
from geda.tables.text import fold
from geda_functions import Result, Unanswerable


def define_name(scene: Scene, name: str, refers_to: str) -> Result:
    """Give a range, value or formula a defined name, or remove one.

    Args:
        name: Letters, digits and underscores.
        refers_to: A range like Sheet1!B2:B9, or a formula with its =; empty removes the name.

    Examples:
        Name this range TaxRate
        Create a named range for the list
    """
    bench, formula = Bench(scene), None
    try:
        at = bench.cells(refers_to or name)
        formula = "=" + absolute(at.sheet.name, at.box) if refers_to else None
    except Unanswerable:
        if refers_to and not refers_to.startswith("="):
            raise
        book = bench.home()
        at = Place(book, book.sheets[0], Box(0, 0, 0, 0))
        formula = typed.formula_of(refers_to, book, 0, lambda: bench.table("")) if refers_to else None
    if any(
        r.kind == "table" and fold(r.name) == fold(name)
        for sheet in at.workbook.sheets
        for r in sheet.regions
    ):
        raise Unanswerable(f"{name} is the name of a Table; choose another.")
    if not formula and fold(name) not in map(fold, at.workbook.names):
        raise Unanswerable(f"{at.workbook.name} has no name {name}.")
    description = f"Defines {name} as {formula[1:]}." if formula else f"Removes the name {name}."
    return bench.propose(at, description, [s.SetName(sheet=at.sheet.name, name=name, formula=formula)])
