"""What steps do to a sheet's charts, pivot tables, rules and the like."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from geda.answers import steps as s
from geda.edits import cells
from geda.edits.drafting.changes import change_of
from geda.edits.host import Features
from geda.formulas.rewriting import Change, Deleted, Inserted, Renamed, moved_box, rewritten
from geda.sheets import Box

_Ranged = TypeVar("_Ranged", s.Filter, s.AddRule, s.Validate, s.AddChart, s.AddPicture, s.AddPivot)


def features_after(features: Features, sheet: str, steps: Iterable[s.Step]) -> Features:
    """`sheet` is its name before the steps."""
    for step in steps:
        if step.sheet == sheet:
            features = _own(features, step)
        if change := change_of(step):
            features = _followed(features, sheet, change)
            sheet = change.to if isinstance(change, Renamed) and change.sheet == sheet else sheet
    return features


def _own(old: Features, step: s.Step) -> Features:
    match step:
        case s.SetSheet():
            gridlines = old.gridlines if step.gridlines is None else step.gridlines
            return replace(old, frozen=step.frozen or old.frozen, gridlines=gridlines)
        case s.Size(axis="columns"):
            columns = set(cells.numbers_in(step.spans))
            width = 0 if step.hidden else step.size
            kept = {at: own for at, own in old.widths.items() if at not in columns or own}
            return replace(old, widths=kept | (dict.fromkeys(columns, width) if width is not None else {}))
        case s.Filter():
            others = [own for own in old.filters if not own.box.overlaps(step.box)]
            return replace(old, filters=others + [step] * (not step.remove))
        case s.AddRule():
            return replace(old, rules=[step, *old.rules])
        case s.ClearRules():
            return replace(old, rules=[rule for rule in old.rules if not cells.within(rule.box, step.box)])
        case s.Validate():
            left = [own for own in old.validations if not cells.within(own.box, step.box)]
            return replace(old, validations=left + [step] * (step.kind != "any"))
        case s.SetComment():
            comments = {at: text for at, text in old.comments.items() if not step.box.holds(*at)}
            return replace(old, comments=comments | ({step.box[:2]: step.text} if step.text else {}))
        case s.AddChart():
            return replace(old, charts=[*old.charts, step])
        case s.ChangeChart():
            return replace(old, charts=[changed(c, step) if c.name == step.name else c for c in old.charts])
        case s.AddPicture():
            return replace(old, pictures=[*old.pictures, step])
        case s.DeleteDrawing():
            return replace(old, charts=_but(old.charts, step.name), pictures=_but(old.pictures, step.name))
        case s.AddPivot():
            return replace(old, pivots=[*old.pivots, step])
        case s.DeletePivot():
            return replace(old, pivots=_but(old.pivots, step.name))
    return old


def changed(chart: s.AddChart, step: s.ChangeChart) -> s.AddChart:
    look = chart.look.model_copy(update=step.look.model_dump(exclude_none=True))
    series = chart.series if step.series is None else step.series
    return chart.model_copy(update={"look": look, "series": series, "range": step.range or chart.range})


def _but(items: Sequence[_Ranged], name: str) -> list[_Ranged]:
    return [item for item in items if getattr(item, "name", None) != name]


def _followed(old: Features, sheet: str, change: Change) -> Features:
    def place(box: Box) -> Box | None:
        found = moved_box(sheet, box, change)
        return found[1] if found and (found[0] == sheet or isinstance(change, Renamed)) else None

    def moved(items: Sequence[_Ranged], stays: bool = False) -> list[_Ranged]:
        name = change.to if isinstance(change, Renamed) and change.sheet == sheet else sheet
        places = [(item, place(item.box) or (item.box if stays else None)) for item in items]
        return [
            item.model_copy(update={"sheet": name, "range": box.address, **_references(item, sheet, change)})
            for item, box in places
            if box
        ]

    widths = old.widths
    if isinstance(change, Inserted | Deleted) and change.axis == "columns":
        widths = {box.left: own for at, own in widths.items() if (box := place(Box(0, at, 0, at)))}
    return replace(
        old,
        widths=widths,
        arrays=list(filter(None, map(place, old.arrays))),
        filters=moved(old.filters),
        rules=moved(old.rules),
        validations=moved(old.validations),
        charts=moved(old.charts, stays=True),
        pictures=moved(old.pictures, stays=True),
        pivots=moved(old.pivots),
        comments={box[:2]: text for at, text in old.comments.items() if (box := place(Box(*at, *at)))},
    )


def _references(item: s.Step, sheet: str, change: Change) -> dict[str, object]:
    match item:
        case s.AddRule(formula=str(formula)) | s.Validate(formula=str(formula)):
            return {"formula": rewritten(formula, sheet, change)}
        case s.AddChart():
            keys = ("values", "categories", "name_cell")
            series = [
                own.model_copy(
                    update={k: rewritten(text, "", change) for k in keys if (text := getattr(own, k))}
                )
                for own in item.series
            ]
            return {"series": series}
        case s.AddPivot() if item.source_sheet and item.source:
            found = moved_box(item.source_sheet, Box.parse(item.source), change)
            return {"source_sheet": found[0], "source": found[1].address} if found else {}
    return {}
