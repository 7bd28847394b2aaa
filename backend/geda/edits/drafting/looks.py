"""How cells look after steps, found by tracing each cell back to the workbook as it is."""

from collections import defaultdict
from collections.abc import Sequence

from geda.answers import steps as s
from geda.answers.looks import Border, Look
from geda.edits import cells
from geda.edits.drafting.cells import pivot_looks, tiled
from geda.edits.host import looks_of
from geda.sheets import Box, Position, Workbook

_PLAIN = Look()
_NEAR_ROWS = 50  # cells this close are read together


def looks_after(book: Workbook, steps: Sequence[s.Step], sheet: str, box: Box) -> dict[Position, Look]:
    origins: dict[Position, tuple[str, Position]] = {at: (sheet, at) for at in cells.positions(box)}
    layers: dict[Position, list[Look]] = defaultdict(list)  # the last step's first
    steps = [own for step in steps for own in (pivot_looks(step) if isinstance(step, s.AddPivot) else [step])]
    for step in reversed(steps):
        name = step.to_sheet if isinstance(step, s.Move) else getattr(step, "name", None)
        concerned = [at for at, (own, _) in origins.items() if own in (step.sheet, name)]
        if isinstance(step, s.SetLook):
            area = step.box
            for at in concerned:
                if area.holds(*origins[at][1]):
                    layers[at].append(for_cell(step.look, area, origins[at][1]))
        elif isinstance(step, _MOVING):
            for at in concerned:
                if origin := _origin(step, *origins.pop(at)):
                    origins[at] = origin
    found = _read(book, set(origins.values()))
    looks = {at: found[origin] for at, origin in origins.items() if origin in found}
    for at, own in layers.items():
        for layer in reversed(own):
            looks[at] = overlaid(looks.get(at, _PLAIN), layer)
    return looks


_MOVING = (
    s.ClearLook,
    s.DeletePivot,
    s.CopyLook,
    s.Move,
    s.Reorder,
    s.Insert,
    s.Delete,
    s.AddSheet,
    s.SetSheet,
)


def _origin(step: s.Step, sheet: str, at: Position) -> tuple[str, Position] | None:
    """The cell that had this one's look before the step. None where it is plain."""
    if isinstance(step, s.SetSheet):
        return step.sheet if sheet == step.name else sheet, at
    if isinstance(step, s.Move) and sheet == step.to_sheet and step.target.holds(*at):
        return step.sheet, tiled(at, step.target, step.box)
    if sheet != step.sheet:
        return sheet, at
    match step:
        case s.AddSheet():
            return None
        case s.ClearLook() | s.Move() | s.DeletePivot() if step.box.holds(*at):
            return None
        case s.CopyLook() if step.box.holds(*at):
            return step.source_sheet, tiled(at, step.box, Box.parse(step.source))
        case s.Reorder() if step.box.holds(*at):
            return sheet, (step.box.top + step.order[at[0] - step.box.top], at[1])
        case s.Insert() | s.Delete():
            line = line_before(step, at[step.axis == "columns"])
            return None if line < 0 else (sheet, (line, at[1]) if step.axis == "rows" else (at[0], line))
    return sheet, at


def line_before(step: s.Insert | s.Delete, line: int) -> int:
    """The row or column that this one was. A new one takes after the one before it."""
    if isinstance(step, s.Insert):
        return line if line < step.at else max(step.at - 1, line - step.count)
    for first, last in step.spans:
        if first > line:
            break
        line += last - first + 1
    return line


def _read(book: Workbook, wanted: set[tuple[str, Position]]) -> dict[tuple[str, Position], Look]:
    groups: dict[tuple[str, int], list[Box]] = defaultdict(list)
    for sheet, at in wanted:
        groups[sheet, at[0] // _NEAR_ROWS].append(Box(*at, *at))
    return {
        (sheet, at): look
        for (sheet, _), boxes in groups.items()
        for at, look in looks_of(book, sheet, cells.around(boxes)).items()
    }


def for_cell(look: Look, box: Box, at: Position) -> Look:
    """A range's look as one of its cells has it: with borders on its own four edges."""
    if not look.borders:
        return look
    row, column = at
    stands_for = {
        "top": "top" if row == box.top else "inside_horizontal",
        "bottom": "bottom" if row == box.bottom else "inside_horizontal",
        "left": "left" if column == box.left else "inside_vertical",
        "right": "right" if column == box.right else "inside_vertical",
    }
    borders: tuple[Border, ...] = tuple(
        border.model_copy(update={"edge": edge})
        for edge, of_range in stands_for.items()
        for border in look.borders
        if border.edge == of_range
    )
    return look.model_copy(update={"borders": borders})


def overlaid(under: Look, over: Look) -> Look:
    borders = {border.edge: border for border in (*under.borders, *over.borders)}
    fields = {name: value for name, value in over if value is not None}
    drawn = tuple(border for border in borders.values() if border.line != "none")
    return under.model_copy(update=fields | {"borders": drawn})
