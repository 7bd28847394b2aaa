from collections.abc import Sequence

from geda.answers import steps as s
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.wording import lines
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def delete_columns(scene: Scene, sheet: str, columns: Sequence[str]) -> Result:
    """Delete whole columns. References follow.

    Args:
        sheet: The sheet's name.
        columns: Their headers or letters, or a span like C:E.

    Examples:
        Remove the notes column
        Delete columns C to E
    """
    bench = Bench(scene)
    at = bench.sheet(sheet)
    spans = cells.spans_of(cells.numbers_in(bench.span(at, "columns", name) for name in columns))
    if not spans:
        raise Unanswerable("Say which columns to delete.")
    blocks = bench.blocks(at.workbook, at.sheet)
    hit = [
        block for block in blocks if any(cells.band("columns", span).overlaps(block.box) for span in spans)
    ]
    if len(hit) > 1:
        scene.notes.append(
            f"Those columns run through {len(hit)} tables: {listing(own.box.address for own in hit)}."
        )
    headers = listing(
        block.headers[own] for block in hit[:1] for own in cells.numbers_in(spans) if own in block.headers
    )
    description = f"Deletes {lines('columns', spans)}{f' ({headers})' * bool(headers)} from {at.sheet.name}."
    step = s.Delete(sheet=at.sheet.name, axis="columns", spans=spans)
    return bench.propose(hit[0].place if hit else at, description, [step], [at])
