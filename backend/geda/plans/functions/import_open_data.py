from collections.abc import Sequence

from geda.answers import Source
from geda.scene import Scene
from geda.sheets import Box
from geda_functions import Result
from geda_functions.engine import wording


def import_open_data(scene: Scene, table: str, filters: Sequence[str] = ()) -> Result:
    """Import a table of open data, such as one of Statistics Netherlands (CBS), as a new sheet.

    Args:
        table: Its name, like cbs:83583NED.
        filters: Each as NAME=VALUE, like Period=2015..2018 or Column=One|Another.

    Examples:
        Import the CBS table with that id
        Get official statistics on a subject into the workbook
    """
    sheet, notes = scene.open_data.get(table, filters, scene.context.progress)
    asking = scene.context.workbook_id
    if book := max(scene.workbooks, key=lambda book: (book.id == asking, bool(book.sheets)), default=None):
        sheet = sheet.model_copy(update={"workbook": book.name, "workbook_id": book.id})
    top = len(sheet.preamble) + 1
    box = Box(top, 0, top + len(sheet.rows), len(sheet.columns) - 1)
    scene.edits.append(sheet)
    scene.sources.append(
        Source(workbook=sheet.workbook, workbook_id=sheet.workbook_id, sheet=sheet.sheet, range=box.address)
    )
    scene.notes += [*sheet.preamble[1:], *notes]
    return Result(text=f"{sheet.preamble[0]}: {wording.counted(len(sheet.rows), 'row')} for {sheet.sheet}.")
