from typing import Literal

from geda.answers import steps as s
from geda.edits import objects
from geda.edits.bench import Bench
from geda.scene import Scene
from geda_functions import Result


def delete_object(scene: Scene, kind: Literal["chart", "picture", "pivot table"], name: str = "") -> Result:
    """Delete a chart, a picture or a PivotTable.

    Args:
        kind: Which of the three.
        name: Its name, title or sheet; by default the latest or only one.

    Examples:
        Remove the chart
        Delete that pivot table
    """
    bench = Bench(scene)
    step: s.DeletePivot | s.DeleteDrawing
    if kind == "pivot table":
        at, pivot = objects.find(bench, name, kind, lambda features: features.pivots)
        step = s.DeletePivot(sheet=pivot.sheet, range=pivot.range, name=pivot.name)
    else:
        at, drawing = objects.find(
            bench, name, kind, lambda own: [*(own.charts if kind == "chart" else own.pictures)]
        )
        step = s.DeleteDrawing(sheet=drawing.sheet, name=drawing.name)
    return bench.propose(at, f"Deletes the {kind} {step.name} from {step.sheet}.", [step])
