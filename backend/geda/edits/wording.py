"""Edits, ranges and looks in plain words."""

from typing import assert_never

from geda.answers import steps as s
from geda.answers.edits import CellsEdit, ColumnEdit, Edit, OperationEdit, SheetEdit
from geda.answers.looks import ChartLook, Look
from geda.edits.colors import color_name
from geda.formulas.references import LAST_COLUMN, LAST_ROW, letters, prefix
from geda.sheets import Box
from geda_functions.engine.wording import counted, listing


def description(edit: Edit) -> str:
    if edit.description:
        return edit.description
    match edit:
        case OperationEdit():
            return f"Changes {edit.sheet}."
        case ColumnEdit():
            return f"Adds the column {edit.header} to {edit.sheet}, in {edit.column}."
        case SheetEdit():
            return f"Adds the sheet {edit.sheet}, with {counted(len(edit.rows), 'row')}."
        case CellsEdit():
            return f"Changes {counted(len(edit.changes), 'cell')} on {edit.sheet}."
    assert_never(edit)


def address(box: Box) -> str:
    """Whole rows and columns as 2:9 and B:D."""
    if (box.top, box.bottom) == (0, LAST_ROW):
        return f"{letters(box.left)}:{letters(box.right)}"
    return f"{box.top + 1}:{box.bottom + 1}" if (box.left, box.right) == (0, LAST_COLUMN) else box.address


def place(sheet: str, box: Box) -> str:
    return prefix(sheet) + address(box)


def lines(axis: s.Axis, spans: list[s.Span]) -> str:
    """Such as "rows 3 to 5 and 9" or "column B"."""
    names = [[str(at + 1) if axis == "rows" else letters(at) for at in dict.fromkeys(span)] for span in spans]
    noun = axis[:-1] if len(names) == len(names[0]) == 1 else axis
    return f"{noun} {listing((' to '.join(ends) for ends in names), most=5)}"


def look_words(look: Look) -> str:
    words = [f"number format {look.number_format}"] if look.number_format else []
    for name, word in (
        ("bold",) * 2,
        ("italic",) * 2,
        ("underline", "underlined"),
        ("strike", "struck through"),
        ("wrap", "wrapped"),
    ):
        words += [] if getattr(look, name) is None else [word if getattr(look, name) else f"not {word}"]
    words += [look.font] if look.font else []
    words += [f"{look.size:g} pt"] if look.size else []
    words += [f"{color_name(look.color)} text"] if look.color else []
    words += [] if look.fill is None else [f"{color_name(look.fill) if look.fill else 'no'} fill"]
    words += [f"aligned {look.horizontal}"] if look.horizontal else []
    words += [f"aligned {look.vertical} vertically"] if look.vertical else []
    words += [f"indent {look.indent}"] if look.indent else []
    for line in dict.fromkeys(border.line for border in look.borders):
        edges = [border.edge.replace("_", " ") for border in look.borders if border.line == line]
        words.append(
            f"{'no' if line == 'none' else line} borders ({'all' if len(edges) > 3 else listing(edges)})"
        )
    return ", ".join(words)


def chart_words(look: ChartLook) -> str:
    said = look.model_dump(exclude_none=True)
    return ", ".join(
        f"{name.replace('_', ' ')} {value if value != '' else 'none'}" for name, value in said.items()
    )


def feature_words(step: s.Step) -> str:
    """What a step that changes no cell leaves behind. Empty for the others."""
    match step:
        case s.SetLook():
            return look_words(step.look)
        case s.AddChart():
            series = listing(f"{own.name} ({own.values})" for own in step.series)
            x = next((f" by {own.categories}" for own in step.series if own.categories), "")
            return f"chart '{step.name}' at {step.range}: {chart_words(step.look)}" + f"; {series}{x}" * bool(
                series
            )
        case s.AddPivot():
            values = listing(f"{value.summary} of {value.field}" for value in step.values)
            by = listing([*step.rows, *step.columns])
            return (
                f"pivot table '{step.name}' at {step.range}: {values} by {by}, from "
                f"{step.source_sheet}!{step.source}"
            )
        case s.AddRule():
            what = {"formula": f"where {step.formula}", "bar": "data bars", "scale": "a colour scale"}
            look = look_words(step.look)
            return (
                f"conditional format on {address(step.box)}: {what.get(step.kind, step.kind)}"
                + f", {look}" * bool(look)
            )
        case s.Validate():
            limits = [
                f"{word} {end:g}" for word, end in (("from", step.low), ("to", step.high)) if end is not None
            ]
            allowed = [step.kind, listing(step.choices), step.formula or "", *limits]
            return f"validation on {address(step.box)}: {' '.join(filter(None, allowed))}"
        case s.Filter(remove=False):
            tests = (
                (
                    f"{letters(step.box.left + own.column)} "
                    f"{listing(own.values or own.tests, 'or' if own.values or own.either else 'and')}"
                )
                for own in step.criteria
            )
            return f"filter on {step.range}: {'; '.join(tests) or 'all rows shown'}"
        case s.SetSheet(frozen=(rows, columns)):
            return (
                f"{counted(rows, 'row')} and {counted(columns, 'column')} frozen"
                if rows or columns
                else "no frozen panes"
            )
        case s.AddPicture():
            return f"picture '{step.name}' at {step.range}"
        case s.SetComment():
            return f"comment on {step.range}: {step.text}" if step.text else "no comment"
        case s.SetLink():
            return f"link to {step.address}" if step.address else "no link"
        case s.SetName():
            return f"{step.name} {step.formula or 'is not defined'}"
    return ""
