import pandas as pd

from geda.formulas.audit.patterns import stand_in
from geda.formulas.model import value_of
from geda.formulas.targets import Targets
from geda.scene import Scene
from geda.sheets import UNCALCULATED
from geda_functions import Result, Unanswerable
from geda_functions.result import Heading


def look_up_label(scene: Scene, label: str, period: str | None = None, workbook: str | None = None) -> Result:
    """Give a labelled input or result of a model, also outside any table, or the value of a cell.

    Args:
        label: The text beside the cell, a defined name, or an address.
        period: The year, month or other header above it, if the row has several.
        workbook: Its name, if several have this label.

    Examples:
        Which discount rate does the model use?
        What is the IRR?
        What is in cell B4?
    """
    try:
        targets = Targets(scene, workbook, [(text := f"{label} {period or ''}".strip(), "any")])
        period = None
    except Unanswerable:
        targets = Targets(scene, workbook, [(text := label, "any")])
    model, target = targets.model, targets.find(text, "any")
    spot = target.spots[0]
    if any(model.cell(own) == UNCALCULATED for own in target.spots):
        raise Unanswerable(
            f"{target.name} has no stored value and could not be calculated; open it in Excel."
        )
    if period:
        # One rate serves every period, unless a formula has a number of its own there.
        used = (
            stand_in(targets.finder, spot, period)
            if len(target.spots) == 1 and model.heading(spot).percent
            else None
        )
        if used is None:
            raise Unanswerable(f"{target.name} has no figure for {period}.")
        where, number = used
        scene.sources += model.sources([where, spot])
        if number is not None:
            text = (
                f"{model.title(where)} uses {model.shown(spot, number)}, typed into its formula, in place of"
            )
            return Result(
                f"{text} {model.title(spot)}, which is {model.shown(spot)}.", number, model.heading(spot)
            )
    scene.sources += model.sources(target.spots)
    if len(target.spots) == 1:
        return Result(
            f"{model.title(spot)} is {model.shown(spot)}.", value_of(model.cell(spot)), model.heading(spot)
        )
    spots = target.periods
    keys = [(target.item and target.item.cells[own]) or model.place(own) for own in spots]
    first = "Period" if target.name != "Period" else "Of"
    return Result(
        f"{target.name} goes from {model.shown(spots[0])} ({keys[0]}) to {model.shown(spots[-1])} "
        f"({keys[-1]}).",
        table=pd.DataFrame({first: keys, target.name: [value_of(model.cell(own)) for own in spots]}),
        headings={first: Heading(key=True), target.name: model.heading(spot)},
    )
