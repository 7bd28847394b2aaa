import pandas as pd

from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine import wording


def search_open_data(scene: Scene, subject: str) -> Result:
    """List the tables of open data, such as those of Statistics Netherlands (CBS), on a subject.

    Args:
        subject: What they should be about, in English or Dutch.

    Examples:
        Which CBS tables are there on that subject?
    """
    hits = scene.open_data.search(subject, progress=scene.context.progress)
    if not hits.tables:
        raise Unanswerable(
            " ".join([f"I found no open-data table on '{subject}'; try other words.", *hits.notes])
        )
    scene.notes += hits.notes
    scene.options += [f"Import {hit.table}" for hit in hits.tables[:3]]
    rows = [[hit.table, hit.title, hit.periods, hit.rows] for hit in hits.tables]
    return Result(
        text=f"{wording.counted(len(rows), 'open-data table')} on {subject}, the closest first.",
        table=pd.DataFrame(rows, columns=["Table", "Title", "Periods", "Rows"]),
    )
