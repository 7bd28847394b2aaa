from typing import Literal

import pandas as pd

from geda.answers import Branch
from geda.formulas import tracing
from geda.formulas.audit.patterns import oddities
from geda.formulas.graph import Area, Patch, Spot
from geda.formulas.model import Model
from geda.formulas.phrasing import in_words
from geda.formulas.references import Reference, Target
from geda.formulas.targets import Targets
from geda.formulas.values import is_error
from geda.scene import Scene
from geda.sheets import UNCALCULATED
from geda_functions import Result
from geda_functions.engine import wording

_MOST_ROWS = 40


def explain_formula(
    scene: Scene,
    cell: str = "",
    show: Literal["explanation", "formula", "precedents", "dependents"] = "explanation",
    workbook: str | None = None,
) -> Result:
    """Explain a cell's formula in the sheet's own labels, trace its precedents and dependents, or find where
    its error starts.

    Args:
        cell: A label like "Tax in 2029", or an address like Model!E10. Empty is the selection.
        show: What is asked for.
        workbook: Its name, if several have this label.

    Examples:
        How is net income calculated?
        Explain this formula
        Which cells depend on the tax rate?
        Why does this cell show an error?
    """
    targets = Targets(scene, workbook, [(cell, "any")])
    target, model = targets.find(cell, "any" if show == "dependents" else "result"), targets.model
    spot = _typical(model, target.periods, bool(target.item))
    whole = Area(
        spot.sheet,
        target.periods[0].box._replace(bottom=target.periods[-1].row, right=target.periods[-1].column),
    )
    formula = model.formula(spot)
    feeding = tracing.precedents(model, spot.area) if show != "dependents" else []
    subject = whole if show == "dependents" else spot.area
    fed = tracing.dependents(model, subject) if show != "precedents" else []
    if show == "dependents":
        text = _dependents(model, subject, fed)
    elif show == "formula" and formula:
        text = (
            f"{model.title(spot)} holds {formula}: {_phrase(model, spot) or 'a formula that I cannot read'}."
        )
    else:
        text = _explanation(model, spot)
        scene.notes += [f"The formula is {formula}"] if formula else []
    if show != "dependents":
        scene.notes += _differences(model, spot, target.periods if target.item else [spot])
    root = Branch(
        label=f"{model.title(subject)}: {tracing.holds(model, subject)}", source=model.source(subject)
    )
    for label, areas, step in (
        ("Comes from", feeding, tracing.precedents),
        ("Feeds", fed, tracing.dependents),
    ):
        root.branches += [Branch(label=label, branches=tracing.tree(model, subject, step))] if areas else []
    scene.tree += [root] if root.branches else []
    listed = (fed if show == "dependents" else feeding)[:_MOST_ROWS]
    scene.sources += [model.source(area) for area in (subject, *listed)]
    if (block := model.graph.block_at(spot)) and block.functions & {"INDIRECT", "OFFSET"}:
        scene.notes.append(
            "It also reads cells that it works out with INDIRECT or OFFSET; those are not shown."
        )
    rows = [(model.place(a), model.name(a), tracing.holds(model, a), model.formula(a.first)) for a in listed]
    table = pd.DataFrame(rows, columns=["Cell", "Name", "Holds", "Its formula"]) if rows else None
    return Result(text, formula if show == "formula" else None, table=table, show="text")


def _typical(model: Model, spots: list[Spot], labelled: bool) -> Spot:
    """The first formula; in a labelled row, the first of its longest run. An array's is in its first cell."""
    patches = [p for spot in (spots if labelled else spots[:5_000]) for p in model.graph.inside(spot.area)]
    if not patches:
        return spots[0]
    patch = max(patches, key=lambda p: p.block.box.height * p.block.box.width) if labelled else patches[0]
    return patch.area.first


def _explanation(model: Model, spot: Spot) -> str:
    title, formula, cell = model.title(spot), model.formula(spot), model.cell(spot)
    if formula is None:
        return (
            f"{title} {'is empty' if cell in ('', None) else f'holds the value {model.shown(spot)}'}, "
            "and no formula."
        )
    words = _phrase(model, spot)
    text = f"{title} is {words}." if words else f"{title} holds {formula}, which I cannot put in words."
    if not is_error(cell):
        return text if cell == UNCALCULATED else f"{text} It gives {model.shown(spot)}."
    origin = tracing.error_origin(model, spot)
    start = "" if origin == spot else f", which starts in {model.title(origin)}"
    return f"{text} It gives {model.shown(spot)}{start}: {tracing.error_cause(model, origin)}."


def _phrase(model: Model, spot: Spot) -> str | None:
    block = model.graph.block_at(spot)
    assert block
    reads = [
        (read, model.used(area))
        for read, area in model.graph.read_by(Patch(block, spot.box))
        if not read.loose
    ]

    def spell(target: Target) -> str:
        text = str(target).replace("$", "")
        if isinstance(target, Reference):
            same = [area for read, area in reads if read.reference.sheet == target.sheet and not read.name]
            found = [area for area in same if area == model.used(area._replace(box=target.box))]
        else:
            found = [area for read, area in reads if read.name.casefold() == text.casefold()]
        if len(set(found)) != 1:
            return text
        name, single = model.name(found[0]), found[0] == found[0].first.area
        details = ", ".join([text] * bool(name) + [model.shown(found[0].first)] * single)
        return f"{name or text} ({details})" if details else text

    return in_words(model.formula(spot) or "", spell)


def _dependents(model: Model, area: Area, fed: list[Area]) -> str:
    if not fed:
        return f"No formula refers to {model.title(area)}."
    reached = model.graph.downstream([area], loose=False)
    results = wording.listing(map(model.short, model.affected(reached)), most=5)
    return (
        f"{model.title(area)} is used by {wording.listing(map(model.title, fed), most=5)}. In all it feeds "
        f"{wording.counted(len(reached), 'formula')}{f', among them {results}' * bool(results)}."
    )


def _differences(model: Model, shown: Spot, spots: list[Spot]) -> list[str]:
    """Where the row, or the cell itself, breaks the pattern."""
    wanted = set(spots)
    odd = [f for f in oddities(model) if f.areas[0].first in wanted]
    notes = [f"{model.title(finding.areas[0])}: {finding.reason}" for finding in odd[:3]]
    shapes = {block.shape for spot in spots[:5_000] if (block := model.graph.block_at(spot))}
    if len(shapes) > 1 and not odd:
        notes.append(f"Not every period has the formula of {model.place(shown)}.")
    return notes
