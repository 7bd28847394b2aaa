"""A table as it is shown before it is loaded."""

from pydantic import BaseModel, Field

from geda.answers import Value
from geda.sources.opendata import tidy
from geda.sources.opendata.choosing import choose, expected_rows
from geda.sources.opendata.source import OpenTable, Source
from geda.sources.opendata.units import parse_unit

MOST_VALUES = 200


class ColumnDescription(BaseModel):
    name: str
    kind: str = Field(description="text, number, date, year, quarter, month, boolean or period.")
    unit: str = ""
    count: int | None = Field(default=None, description="How many different values it has.")
    values: list[str] = Field(default=[], description=f"Up to {MOST_VALUES} of them, the commonest first.")
    low: Value = None
    high: Value = None
    blanks: int = 0
    unread: list[str] = Field(default=[], description="Errors and stray text that are read as blank.")
    letters: str = Field(default="", description="Its column on the sheet.")
    joined_from: str = Field(default="", description="The table that SQL must join to have it.")


class TableDescription(BaseModel):
    table: str = Field(description="The name to pass to other operations.")
    title: str
    summary: str = ""
    source: str = Field(description="Its workbooks, or its publisher.")
    licence: str = ""
    modified: str = ""
    rows: int
    periods: str = ""
    columns: list[ColumnDescription]
    questions: list[str] = Field(default=[], description="Some questions that it can answer.")
    places: list[str] = Field(default=[], description="Its cells.")
    totals: list[str] = Field(default=[], description="The labels of total rows, which sums leave out.")
    notes: list[str] = []


def described(name: str, source: Source, table: OpenTable, notes: list[str]) -> TableDescription:
    headers = tidy.headers(table)
    time = next((one for one in table.dimensions if one.is_time), None)
    columns = [
        ColumnDescription(
            name="Period" if one.is_time else headers[one.key],
            kind="period" if one.is_time else "text",
            count=len(one.members),
            values=[member.label for member in one.members[:MOST_VALUES]],
        )
        for one in table.dimensions
    ]
    for topic in table.topics:
        kind, scaled = "text" if topic.is_text else "number", parse_unit(topic.unit).factor > 1
        unit = f"published as {topic.unit}; GEDA multiplies it out" if scaled else topic.unit
        columns.append(ColumnDescription(name=headers[topic.key], kind=kind, unit=unit))
    return TableDescription(
        table=name,
        title=table.listing.title,
        summary=table.listing.summary,
        source=f"{source.name} ({source.publisher})",
        licence=source.licence,
        modified=table.listing.modified[:10],
        rows=expected_rows(table, choose(table)),
        periods=f"{time.members[0].label} to {time.members[-1].label}" if time else table.listing.periods,
        columns=columns,
        questions=_questions(table, headers),
        notes=[*notes, *["This table is no longer updated."] * table.listing.discontinued],
    )


def _questions(table: OpenTable, headers: dict[str, str]) -> list[str]:
    figure = next((headers[topic.key] for topic in table.topics if not topic.is_text), None)
    if figure is None:
        return []
    periods = [member.period for one in table.dimensions for member in one.members if member.period]
    years = sorted({period.year for period in periods if period.length == "Year"})
    when = f" in {years[-1]}" if years else ""
    names = [headers[one.key] for one in table.dimensions if not one.is_time and len(one.members) > 1]
    return [
        *([f"{figure}{when}"] if when else []),
        *([f"Plot {figure} by year"] if len(years) > 1 else []),
        *(f"{figure} by {name}{when}" for name in names[-1:]),
        *(f"Which {name} has the highest {figure}{when}?" for name in names[:1]),
    ]
