from collections import Counter
from itertools import islice

import pandas as pd

from geda.formulas.graph import Area
from geda.formulas.model import MOST_RESULTS, Model, value_of
from geda.formulas.references import EVERYWHERE
from geda.formulas.targets import workbooks_of
from geda.formulas.values import alike
from geda.formulas.versions import Comparison, Difference
from geda.scene import Scene
from geda.sheets import UNCALCULATED
from geda_functions import Result, Unanswerable
from geda_functions.engine import wording

MOST_DIFFERENCES = 5_000
_SHOWN = 30


def compare_versions(scene: Scene, old: str, new: str) -> Result:
    """Compare two versions of a workbook: changed inputs, formulas, structure, and the effect on results.

    Args:
        old: The earlier workbook's name.
        new: The later workbook's name.

    Examples:
        What changed between version 1 and version 2 of the model?
        Compare the formulas of these two workbooks
    """
    was, now = (Model(workbooks_of(scene, name)[0], scene.context.progress) for name in (old, new))
    if was.book is now.book:
        raise Unanswerable("Name two different workbooks.")
    comparison = Comparison(was, now)
    if not comparison.sheets:
        raise Unanswerable(f"{was.book.name} and {now.book.name} have no sheet in common.")
    found = list(islice(comparison.differences(), MOST_DIFFERENCES + 1))
    if len(found) > MOST_DIFFERENCES:
        found.pop()
        scene.notes.append(f"There are more differences than the {MOST_DIFFERENCES:,} that are listed.")
    counts = Counter(difference.kind.lower() for difference in found)
    moved: list[str] = []
    for spot in now.results[: 5 * MOST_RESULTS]:
        origin = comparison.counterpart(spot)
        a, b = origin and was.cell(origin), now.cell(spot)
        if origin and UNCALCULATED not in (a, b) and not alike(a, b) and len(moved) < MOST_RESULTS:
            moved.append(f"{now.short(spot)} goes from {now.shown(spot, a)} to {now.shown(spot)}")
            found.append(Difference("Result moved", spot.area, now.name(spot), value_of(a), value_of(b)))
    rows = []
    for own in found:
        model = was if own.gone else now
        place = "" if own.kind == "Name changed" else model.place(own.area)
        rows.append((place, own.kind, own.label, own.before, own.after))
        if place and len(rows) <= _SHOWN:
            scene.sources.append(model.source(own.area))
    if not scene.sources:
        scene.sources += [model.source(Area(0, EVERYWHERE)) for model in (was, now)]
    scene.notes += [note for model in (was, now) for note in model.book.notes]
    between = f"From {was.book.name} to {now.book.name}"
    summary = wording.listing(f"{kind} ({count:,})" for kind, count in counts.items())
    text = (
        f"{between}: {summary}." if counts else f"{between}, no value, formula, name, row or sheet changed."
    )
    if moved:
        text += f" {wording.listing(moved[:3])}."
    elif (
        counts
        and now.results
        and all(comparison.counterpart(s) and now.cell(s) != UNCALCULATED for s in now.results[:MOST_RESULTS])
    ):
        text += " The main results are the same."
    scene.notes.append("Formats, comments and charts were not compared.")
    return Result(
        text, table=pd.DataFrame(rows, columns=["Place", "Change", "Label", "Before", "After"], dtype=object)
    )
