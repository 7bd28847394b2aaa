"""Steps as the JSON that a driver carries out. addin/excel/editing/job.js lists the actions."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from geda.answers import steps as s
from geda.hosts.live.values import Entry, date_format, entry_for, from_serial, to_serial
from geda.sheets import Box, Position

Action = dict[str, Any]
BREAKING = (s.Delete, s.DeleteSheet, s.Move)  # references to the cells that they remove


def actions_for(steps: Sequence[s.Step], from_1904: bool) -> list[Action]:
    """A step `on_new_sheet` needs no way back of its own: the sheet will be deleted."""
    actions, added = [], set[str]()
    has_moves = any(isinstance(step, s.Move) for step in steps)  # those cells must find their way home first
    for step in steps:
        action = _write(step, from_1904) if isinstance(step, s.Write) else _as_it_is(step, from_1904)
        if isinstance(step, s.AddSheet):
            added.add(step.sheet)
        elif isinstance(step, s.DeleteSheet):
            added.discard(step.sheet)
        elif isinstance(step, s.SetSheet) and step.name is not None:
            added = {step.name if name == step.sheet else name for name in added}
        elif step.sheet in added and not has_moves and not isinstance(step, s.SetName):
            action["on_new_sheet"] = True
        actions.append(action)
    breaking = (own for own, step in zip(actions, steps, strict=True) if isinstance(step, BREAKING))
    if first := next((own for own in breaking if not own.get("on_new_sheet")), None):
        first["breaks_references"] = True
    return actions


def _as_it_is(step: s.Step, from_1904: bool) -> Action:
    action = step.model_dump(mode="json", exclude_none=True, exclude={"layout", "hides"})
    if isinstance(step, s.Validate) and step.kind == "date":
        ends = {end: action[end] for end in ("low", "high") if end in action} or {"low": 1}
        action |= {end: str(from_serial(max(serial, 1), "date", from_1904)) for end, serial in ends.items()}
    return action


def _write(step: s.Write, from_1904: bool) -> Action:
    """Runs that lie side by side go as one block."""
    dates = []
    blocks: list[tuple[Box, list[list[Entry]]]] = []
    for run in sorted(step.runs, key=lambda run: (run.top, len(run.entries), run.column)):
        column = [_entry(entry, from_1904) for entry in run.entries]
        dates += [
            (row, run.column, date_format(entry.moment))
            for row, entry in enumerate(run.entries, run.top)
            if isinstance(entry, s.Moment) and to_serial(entry.moment, from_1904)
        ]
        if blocks and run.box == (box := blocks[-1][0])._replace(left=box.right + 1, right=box.right + 1):
            blocks[-1] = box._replace(right=run.column), [*blocks[-1][1], column]
        elif column:
            blocks.append((run.box, [column]))
    listed = [{"box": box._asdict(), "entries": list(zip(*columns, strict=True))} for box, columns in blocks]
    return {"step": "write", "sheet": step.sheet, "blocks": listed, "dates": dates}


def _entry(entry: s.Entry, from_1904: bool) -> Entry:
    if isinstance(entry, s.Formula):
        return entry.formula
    if isinstance(entry, s.Moment):
        day: date = entry.moment if entry.moment.time() != entry.moment.time().min else entry.moment.date()
        return entry_for(day, from_1904)
    return entry_for(entry, from_1904)


def rectangles(positions: Iterable[Position]) -> list[Box]:
    """Few boxes that cover exactly these cells, from the top left."""
    runs: list[Box] = []
    for column, row in sorted((column, row) for row, column in positions):
        if runs and runs[-1].left == column and runs[-1].bottom == row - 1:
            runs[-1] = runs[-1]._replace(bottom=row)
        else:
            runs.append(Box(row, column, row, column))
    boxes: list[Box] = []
    for run in sorted(runs, key=lambda run: (run.top, run.bottom, run.left)):
        if boxes and run == boxes[-1]._replace(left=boxes[-1].right + 1, right=boxes[-1].right + 1):
            boxes[-1] = boxes[-1]._replace(right=run.right)
        else:
            boxes.append(run)
    return boxes
