from collections.abc import Sequence

import pandas as pd

from geda.formulas.audit.patterns import blocked_flows
from geda.formulas.seeking import solutions
from geda.formulas.targets import Targets
from geda.formulas.trials import Change, changed_cells, trying
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine import wording


def goal_seek(
    scene: Scene,
    input: str,
    output: str,
    goal: float = 0,
    changes: Sequence[str] = (),
    workbook: str | None = None,
) -> Result:
    """Find the value of a model's input that gives a result its goal, or breaks even. It works on a copy.

    Args:
        input: The label or address of the cell to vary.
        output: The label or address of the result, like "EBIT in 2026".
        goal: What the result should be; 15% is 0.15.
        changes: Other inputs to change first, like "Tax rate = 30%".
        workbook: Its name, if several have these labels.

    Examples:
        What price do I need for a profit of 100,000?
        What is the break-even volume?
        Solve for the interest rate that makes the payment 9,000
    """
    others = [Change.parse(text) for text in changes]
    targets = Targets(
        scene, workbook, [(input, "input"), (output, "result"), *((c.cell, "input") for c in others)]
    )
    model, cell, result = targets.model, targets.one(input, "input"), targets.one(output, "result")
    entries, words = changed_cells(targets, others)
    name, aim = model.short(cell), f"{model.short(result)} {model.shown(result, goal)}"
    now = model.number(cell) if model.cell(cell) not in ("", None) else 0.0
    if now is None:
        raise Unanswerable(f"{model.title(cell)} holds no number to vary.")
    if result not in model.graph.downstream([cell.area]):
        raise Unanswerable(f"{model.title(result)} does not depend on {model.title(cell)}.")
    with trying(model, [cell, *entries], [result]) as trials:
        found = solutions(
            lambda x: trials.probe({**entries, cell: x}), goal, now, model.heading(cell).percent
        )
    scene.sources += model.sources([cell, result, *entries])
    scene.notes += blocked_flows(model, [cell], trials.reached, [result])
    given = f" With {wording.listing(words)}." if words else ""
    if not found.roots:
        low, high = (model.shown(cell, x) for x in found.searched)
        nearest = found.nearest and (
            f" The nearest is {model.shown(result, found.nearest[1])}, at "
            f"{model.shown(cell, found.nearest[0])}."
        )
        raise Unanswerable(f"No value of {name} from {low} to {high} makes {aim}.{nearest or ''}{given}")
    heading = model.heading(cell)
    if len(found.roots) > 1:
        values = wording.listing((model.shown(cell, root.value) for root in found.roots), "or")
        table = pd.DataFrame({name: [root.value for root in found.roots]})
        text = (
            f"There are several solutions: {name} of {values} makes {aim}. It is now "
            f"{model.shown(cell)}.{given}"
        )
        return Result(text, table=table, headings={name: heading})
    root = found.roots[0]
    text = f"{name} of {model.shown(cell, root.value)} makes {aim}; it is now {model.shown(cell)}.{given}"
    if root.kind == "jump":
        text = (
            f"No value makes {aim} exactly: it jumps past that at {name} of "
            f"{model.shown(cell, root.value)}.{given}"
        )
    elif root.kind == "edge":
        text += " So do other values beyond that one."
    if root.value * now < 0:
        scene.notes.append(f"Only a value of the opposite sign does it; check that {name} can be that.")
    return Result(text, root.value, heading)
