"""What the user is shown before an edit, and the check that it still holds when they agree."""

import heapq
import secrets
from collections.abc import Sequence

from pydantic import BaseModel

from geda.answers import Value
from geda.errors import GedaError
from geda.hosts.live.editing.change import around
from geda.hosts.live.editing.proposals import Formula, Proposal, as_shown
from geda.hosts.live.editing.view import View
from geda.sheets import Box, Position, Sheet, Workbook, cell_address

_SHOWN_ROWS = 6
_SHOWN_COLUMNS = 8


class Area(BaseModel):
    workbook: str
    workbook_id: str
    sheet: str
    range: str
    new_sheet: bool
    rows: list[list[str]]  # the first few, as they will be entered
    replaced: list[str]  # the first few of the cells that hold something now, like "B2: 12"


class Preview(BaseModel):
    id: str
    summary: str
    overwrites: int  # cells that hold something now. Unless it is 0, the edit needs the user's consent
    areas: list[Area]
    notes: list[str]


def describe(proposals: Sequence[tuple[Workbook, Proposal]], notes: Sequence[str]) -> Preview:
    areas = [_area(workbook, proposal) for workbook, proposal in proposals]
    overwrites = sum(len(proposal.replaces) for _, proposal in proposals)
    sentences = [_sentence(area, proposal) for area, (_, proposal) in zip(areas, proposals, strict=True)]
    if overwrites:
        sentences.append(f"This replaces what is in {count(overwrites, 'cell')}.")
    return Preview(
        id=secrets.token_hex(8),
        summary=" ".join(sentences),
        overwrites=overwrites,
        areas=areas,
        notes=[*notes],
    )


def check_unchanged(view: View, proposal: Proposal) -> None:
    change = proposal.change
    if change.adds_sheet:
        if view.has_sheet(change.sheet):
            raise GedaError(f"A sheet named {change.sheet} was added since the preview; preview it again.")
        return
    now = view.read(change.sheet, change.before)
    changed = [at for at, old in change.before.items() if now.contents[at].entry != old.entry]
    changed += [
        at for at in now.spilled if at not in proposal.replaces and change.after[at].entry != now.spilled[at]
    ]
    if proposal.rests_on and not changed:
        earlier, box = proposal.rests_on
        is_live = all(isinstance(shown, Formula) for at, shown in proposal.shown.items() if at[0] != box.top)
        changed = _first_difference(earlier, view.copy(change.sheet).sheet, box, is_live)
    if changed:
        raise GedaError(
            f"{change.sheet}!{cell_address(*min(changed))} has changed since the preview, so nothing was "
            "written; ask again."
        )


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _first_difference(earlier: Sheet, now: Sheet, box: Box, is_live: bool) -> list[Position]:
    """A column of formulas does not mind a formula beside it, such as =NOW(), having a new result."""
    if earlier is now:
        return []
    for row in range(box.top, box.bottom + 1):
        for column in range(box.left, box.right + 1):
            formula = earlier.formulas.get((row, column))
            if formula != now.formulas.get((row, column)):
                return [(row, column)]
            cells = (earlier.cell(row, column), now.cell(row, column))
            if cells[0] != cells[1] and set(cells) != {"", None} and not (formula and is_live):
                return [(row, column)]
    return []


def _area(workbook: Workbook, proposal: Proposal) -> Area:
    box = around(proposal.shown)
    header = proposal.change.header if proposal.change.adds_sheet else None
    first = header.top if header else 0  # the table says more than the title lines above it
    rows = heapq.nsmallest(_SHOWN_ROWS, {row for row, _ in proposal.shown if row >= first})
    columns = range(box.left, min(box.right + 1, box.left + _SHOWN_COLUMNS))
    replaced = proposal.replaces
    return Area(
        workbook=workbook.name,
        workbook_id=workbook.id,
        sheet=proposal.change.sheet,
        range=box.address,
        new_sheet=proposal.change.adds_sheet,
        rows=[[_text(proposal.shown.get((row, column))) for column in columns] for row in rows],
        replaced=[
            f"{cell_address(*at)}: {_text(as_shown(replaced[at]))}"
            for at in heapq.nsmallest(_SHOWN_ROWS, replaced)
        ],
    )


def _sentence(area: Area, proposal: Proposal) -> str:
    if area.new_sheet:
        return f"Adds the sheet {area.sheet} to {area.workbook}."
    resize = proposal.change.resize
    table = f", and extends the Table {resize.table}" if resize else ""
    return (
        f"Writes {count(len(proposal.shown), 'cell')} in {area.sheet}!{area.range} of {area.workbook}{table}."
    )


def _text(value: Value | Formula) -> str:
    if isinstance(value, Formula):
        return value.text
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)
