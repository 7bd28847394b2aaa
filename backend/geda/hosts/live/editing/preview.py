"""The preview of server/pane/file_edits.py."""

from pydantic import BaseModel


class Area(BaseModel):
    workbook: str
    workbook_id: str
    sheet: str
    range: str
    new_sheet: bool
    rows: list[list[str]]
    replaced: list[str]


class Preview(BaseModel):
    id: str
    summary: str
    overwrites: int
    areas: list[Area]
    notes: list[str]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
