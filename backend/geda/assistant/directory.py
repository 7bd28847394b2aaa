"""Finding and describing tables by name, in workbooks and open data alike, for programs that use GEDA."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from geda.assistant.assistant import Assistant
from geda.catalog.catalog import Catalog, Entry
from geda.context import NOWHERE, Context
from geda.errors import GedaError
from geda.rules.language.prompt import Prompt
from geda.rules.language.reading import read
from geda.rules.suggestions import suggestions
from geda.sources.opendata.description import MOST_VALUES, ColumnDescription, TableDescription
from geda.sources.web import Unavailable
from geda_functions.dataset import Field as DataField
from geda_functions.engine import periods, wording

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


def find_tables(assistant: Assistant, query: str, scope: Scope, context: Context = NOWHERE) -> FoundTables:
    """The user's tables, the likeliest first. Open data is searched too, in its cached catalogue."""
    tables, notes = list[FoundTable](), list[str]()
    if scope != "open_data":
        around = assistant.surroundings(context)
        notes += [note for workbook in around.workbooks for note in workbook.notes]
        words = Prompt(query, around.today)
        likely = [reading.entry for reading in read(words, around.catalog, {}, {})] if words.tokens else []
        tables += [
            FoundTable(
                table=entry.name,
                title=_title(entry),
                source=_workbooks(entry),
                summary=f"Columns: {wording.listing(_columns(entry), most=30)}.",
                rows=entry.stack.dataset.size,
                is_open_data=False,
            )
            for entry in dict.fromkeys([*likely, *around.catalog.entries.values()])
        ]
    if scope == "open_data" or (scope == "all" and query.strip()):
        try:
            hits = assistant.open_data.search(query, progress=context.progress)
        except Unavailable as fault:
            if scope == "open_data":
                raise
            return FoundTables(tables=tables, notes=[*notes, str(fault)])
        tables += [
            FoundTable.model_validate(hit.model_dump() | {"is_open_data": True}) for hit in hits.tables
        ]
        notes += hits.notes
    return FoundTables(tables=tables, notes=notes)


def describe_table(assistant: Assistant, name: str, context: Context = NOWHERE) -> TableDescription:
    catalog = assistant.catalog(assistant.workbooks(context), context.progress)
    if name not in catalog.entries:
        return assistant.open_data.describe(open_table(assistant, catalog, name), context.progress)
    entry = catalog.entries[name]
    dataset, time = entry.dataset, entry.dataset.fields.get(entry.dataset.time or "")
    dates = time.load().dropna() if time else ()
    return TableDescription(
        table=name,
        title=_title(entry),
        source=_workbooks(entry),
        rows=dataset.size,
        periods=periods.extent(dates.min(), dates.max(), time.grain) if time and len(dates) else "",  # type: ignore[union-attr]
        columns=[_column(dataset.fields[column]) for column in _columns(entry)],
        questions=suggestions(Catalog([entry.stack]), None),
        notes=[
            *(
                f"{join.key} leads to {join.other.name}, whose columns count as its own."
                for join in entry.joins
            ),
            *dict.fromkeys(note for part in entry.stack.parts for note in part.table.notes),
        ],
    )


def scoped(assistant: Assistant, table: str | None, context: Context = NOWHERE) -> Context:
    """The context in which a prompt is about that table."""
    if not table:
        return context
    catalog = assistant.catalog(assistant.workbooks(context), context.progress)
    if table in catalog.entries:
        return replace(context, table=table)
    return replace(context, open_table=open_table(assistant, catalog, table))


def open_table(assistant: Assistant, catalog: Catalog, name: str) -> str:
    if not assistant.open_data.identify(name):
        known = (
            f"the workbooks have {wording.listing(catalog.entries)}" if catalog.entries else "find one first"
        )
        raise GedaError(f"There is no table '{name[:80]}'; {known}.")
    return name


def _title(entry: Entry) -> str:
    table = entry.stack.parts[0].table
    return next(iter(table.description), table.name or entry.name)


def _workbooks(entry: Entry) -> str:
    return wording.listing(dict.fromkeys(part.workbook for part in entry.stack.parts), most=20)


def _columns(entry: Entry) -> list[str]:
    return [
        name for name in entry.dataset.fields if name not in entry.stack.hidden or name == entry.dataset.time
    ]


def _column(field: DataField) -> ColumnDescription:
    column = ColumnDescription(name=field.name, kind=field.kind)
    if field.kind == "text":
        values = field.load().cat.categories
        column.count, column.values = len(values), [str(value) for value in values[:MOST_VALUES]]
    elif field.currency:
        column.unit = field.currency if isinstance(field.currency, str) else "several currencies"
    elif field.percent:
        column.unit = "fraction"
    return column
