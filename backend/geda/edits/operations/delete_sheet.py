from geda.answers import steps as s
from geda.edits.bench import Bench
from geda.scene import Scene
from geda_functions import Result


def delete_sheet(scene: Scene, sheet: str) -> Result:
    """Delete a whole sheet.

    Args:
        sheet: Its name.

    Examples:
        Delete the Notes tab
        Remove that worksheet
    """
    bench = Bench(scene)
    at = bench.sheet(sheet)
    return bench.propose(
        at, f"Deletes the sheet {at.sheet.name}.", [s.DeleteSheet(sheet=at.sheet.name)], [at]
    )
