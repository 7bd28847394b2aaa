"""What GEDA sees, for `geda tables` and the pane, and questions to start with."""

from pydantic import BaseModel

from geda.catalog.catalog import Catalog, Entry
from geda.planning.builtin import defaults
from geda.planning.builtin.request import Request
from geda_functions import Ambiguous, Unanswerable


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


def table_infos(catalog: Catalog) -> list[TableInfo]:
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
            notes=list(part.table.notes),
            **part.metadata.model_dump(
                include={"kind", "country", "first_year", "last_year", "currency", "checksum"}
            ),
        )
        for entry in catalog.entries.values()
        for part in entry.stack.parts
    ]


def suggestions(catalog: Catalog, workbook_id: str | None) -> list[str]:
    """Questions on the largest tables, those of the asking workbook first."""

    def priority(entry: Entry) -> tuple[bool, int]:
        return all(part.workbook_id != workbook_id for part in entry.stack.parts), -entry.stack.dataset.size

    return [
        question
        for entry in sorted(catalog.entries.values(), key=priority)[:3]
        for question in _questions(entry)
    ]


def _questions(entry: Entry) -> list[str]:
    stack = entry.stack
    try:
        figure = defaults.main_figure(entry, Request(entry.name))
    except Ambiguous as doubt:
        figure = doubt.options[0]
    except Unanswerable:
        return [f"How many rows does {entry.name} have?"]
    field, time = stack.fields[figure], stack.dataset.time
    texts = [
        name
        for name in stack.columns
        if stack.fields[name].kind == "text" and 1 < stack.sample(name).nunique() <= 40
    ]
    year = max((part.metadata.last_year or 0 for part in stack.parts), default=0)
    scope = f" in {year}" if year and time and stack.kind != "staff" else ""
    scope += f" in {stack.parts[0].metadata.currency or 'EUR'}" if callable(field.currency) else ""
    measure = figure if field.additive and stack.kind != "staff" else f"Average {figure}"
    questions = [f"{measure} by {name}{scope}" for name in texts[:1]]
    if time and stack.fields[time].grain in ("day", "month") and stack.kind != "staff":
        questions.append(f"Plot {measure} by month{scope}")
    questions += [f"Which {name} has the highest {measure}{scope}?" for name in texts[-1:]]
    return questions or [f"Average {figure}{scope}"]
