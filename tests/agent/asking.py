"""An assistant on a few cells, with a model that follows a script."""

from datetime import date

from geda.assistant import Assistant
from geda.settings import Settings
from geda.sheets import Sheet, Workbook
from tests.models.scripted import ScriptedModel, calls

RIDES = [
    ["Day", "Station", "Minutes", "Fare (EUR)"],
    [date(2024, 1, 5), "Quay", 10, 4],
    [date(2024, 1, 9), "Park", 30, 9],
    [date(2024, 2, 2), "Quay", 20, 8],
    [date(2024, 2, 7), "Hill", 50, 21],
    ["Total", "", 110, 42],
]


class Cells:
    def __init__(self, **sheets):
        self.books = [Workbook("hire", "Hire.xlsx", [Sheet(name, rows) for name, rows in sheets.items()])]

    def workbooks(self, progress):
        return self.books


def assistant_for(settings, **sheets):
    return Assistant(settings, [Cells(**(sheets or {"Rides": RIDES}))])


def assistant_with(*replies, sheets=None, **settings):
    assistant = assistant_for(Settings(**settings), **(sheets or {}))
    assistant.model = ScriptedModel(*replies)
    return assistant


def total(column):
    table = "Sales" if column == "Sales" else "Rides"
    return calls("finish", sql=f'SELECT sum("{column}") FROM "{table}"', about=f"Total {column}")


def run(sql, **sheets):
    """A query as a saved plan would run it."""
    return assistant_for(Settings(), **sheets).rerun({"steps": [{"sql": sql}]})
