"""Finding and describing tables by name, in workbooks and open data alike."""

from typing import Literal

from pydantic import BaseModel, Field

from geda.catalog.catalog import Entry
from geda.errors import GedaError
from geda.plans.surroundings import Surroundings
from geda.sources.opendata.description import TableDescription
from geda.sources.web import Unavailable
from geda.tools import profile
from geda.tools.hints import Hints
from geda_functions.engine import wording

Scope = Literal["workbooks", "open_data", "all"]


class FoundTable(BaseModel):
    table: str = Field(description="The name to pass to other operations.")
    title: str
    source: str = Field(description="Its workbooks, or its publisher.")
    summary: str
    rows: int | None
    is_open_data: bool


class FoundTables(BaseModel):
    tables: list[FoundTable]
    notes: list[str]


def find_tables(around: Surroundings, query: str, scope: Scope) -> FoundTables:
    """The user's tables, the likeliest first. Open data is searched too, in its cached catalogue."""
    tables, notes = list[FoundTable](), list[str]()
    if scope != "open_data":
        notes += [note for workbook in around.workbooks for note in workbook.notes]
        tables += map(_found, Hints(query, around).entries)
    if scope == "open_data" or (scope == "all" and query.strip()):
        try:
            hits = around.open_data.search(query, progress=around.progress)
        except Unavailable as fault:
            if scope == "open_data":
                raise
            return FoundTables(tables=tables, notes=[*notes, str(fault)])
        tables += [
            FoundTable.model_validate(hit.model_dump() | {"is_open_data": True}) for hit in hits.tables
        ]
        notes += hits.notes
    return FoundTables(tables=tables, notes=notes)


def describe_table(around: Surroundings, name: str) -> TableDescription:
    if entry := around.catalog.entries.get(name):
        return profile.described(entry)
    return around.open_data.describe(open_table(around, name), around.progress)


def open_table(around: Surroundings, name: str) -> str:
    if not around.open_data.identify(name):
        entries = around.catalog.entries
        known = f"the workbooks have {wording.listing(entries)}" if entries else "find one first"
        raise GedaError(f"There is no table '{name[:80]}'; {known}.")
    return name


def _found(entry: Entry) -> FoundTable:
    return FoundTable(
        table=entry.name,
        title=profile.title(entry),
        source=profile.workbooks(entry),
        summary=f"Columns: {wording.listing(profile.column_names(entry), most=30)}.",
        rows=entry.stack.dataset.size,
        is_open_data=False,
    )
