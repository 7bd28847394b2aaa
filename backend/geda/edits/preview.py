"""What the user is shown before a job changes anything."""

from typing import Literal

from pydantic import BaseModel

State = Literal["waiting", "stale", "applied", "undone", "discarded", "expired"]


class Grid(BaseModel):
    """A few cells, as they show."""

    columns: list[str]  # their letters
    rows: list[int]  # their numbers, from 1; not always consecutive
    cells: list[list[str]]
    marked: list[tuple[int, int]] = []  # the places in `cells` that the change is about
    formula: str | None = None  # of the first marked cell that has one


class Change(BaseModel):
    description: str
    workbook: str
    workbook_id: str
    sheet: str  # with `range`, where to look once it is made
    range: str
    before: Grid | str  # cells, or words where no cell changes: "no frozen panes"
    after: Grid | str
    overwrites: int = 0  # filled cells that it replaces or removes
    warnings: list[str] = []
    needs: list[int] = []  # the earlier changes without which it cannot be made


class Preview(BaseModel):
    id: str
    summary: str
    changes: list[Change]
    overwrites: int  # unless it is 0, the job needs the user's consent
    notes: list[str]
