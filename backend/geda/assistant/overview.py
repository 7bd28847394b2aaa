"""What GEDA sees, for `geda tables` and the pane."""

from typing import Literal

from pydantic import BaseModel

from geda.catalog.catalog import Catalog
from geda.catalog.parts import Part
from geda.sheets import Sheet
from geda.tables.leftovers import LOOSE_FIGURES, extent, leftovers

_SEARCHED_CELLS = 100_000


class ColumnInfo(BaseModel):
    name: str
    kind: str
    standard_name: str


class TableInfo(BaseModel):
    workbook: str
    workbook_id: str
    sheet: str
    name: str
    dataset: str  # tables of one shape are stacked under this name
    range: str
    header_rows: int
    rows: int  # without totals
    description: list[str]
    kind: str | None
    country: str | None
    first_year: int | None
    last_year: int | None
    currency: str | None
    checksum: str
    columns: list[ColumnInfo]
    joins: list[str]
    notes: list[str]
    aside: Literal["hidden", "result"] | None  # such a table is read only when asked for


def table_infos(catalog: Catalog) -> list[TableInfo]:
    loose = _loose_figures([part for entry in catalog.entries.values() for part in entry.stack.parts])
    return [
        TableInfo(
            workbook=part.workbook,
            workbook_id=part.workbook_id,
            sheet=part.table.sheet,
            name=part.table.name,
            dataset=entry.name,
            range=part.table.box.address,
            header_rows=part.table.header_rows,
            rows=int((~part.table.is_total).sum()),
            description=list(part.table.description),
            columns=[
                ColumnInfo(
                    name=c.name, kind=c.kind, standard_name=part.metadata.standard_names.get(c.name, c.name)
                )
                for c in part.table.columns
            ],
            joins=[f"{key} → {other.name}: {other_key}" for other, key, other_key in entry.keys],
            notes=[*part.table.notes, *loose.get(part, ())],
            aside=("hidden" if part.sheet.hidden else "result") if part.is_aside else None,
            **part.metadata.model_dump(
                include={"kind", "country", "first_year", "last_year", "currency", "checksum"}
            ),
        )
        for entry in catalog.entries.values()
        for part in entry.stack.parts
    ]


def _loose_figures(parts: list[Part]) -> dict[Part, list[str]]:
    """A note, on a sheet's first table, of figures that may be a table which GEDA missed."""
    sheets: dict[Sheet, list[Part]] = {}
    for part in parts:
        sheets.setdefault(part.sheet, []).append(part)
    notes = {}
    for sheet, own in sheets.items():
        small = sheet.height * sheet.width <= _SEARCHED_CELLS
        loose = leftovers(sheet, [part.table for part in own]).get(LOOSE_FIGURES) if small else None
        if loose is not None and loose.sum() > 3:
            notes[own[0]] = [f"{loose.sum():,} figures in {extent(loose).address} are in no table."]
    return notes
