import pandas as pd

from geda.scene import Scene
from geda_functions import Result
from geda_functions.engine import wording


def describe_open_data(scene: Scene, table: str) -> Result:
    """Show the columns, units and periods of a table of open data.

    Args:
        table: Its name, like cbs:83583NED.

    Examples:
        Describe the CBS table with that id
    """
    about = scene.open_data.describe(table, scene.context.progress)
    scene.options += [
        f"Import {about.table}",
        *(f"{one.rstrip('?')} ({about.table})" for one in about.questions),
    ]
    scene.notes += [f"Source: {about.source}. Licence: {about.licence}.", *about.notes]
    rows = [[one.name, one.unit or wording.listing(one.values, most=4)] for one in about.columns]
    return Result(
        text=f"{about.title} ({about.table}): {about.rows:,} rows, {about.periods or 'without periods'}.",
        table=pd.DataFrame(rows, columns=["Column", "Unit or values"]),
    )
