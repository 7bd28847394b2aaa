"""An assistant with a scripted model, on the conversation suite's workbooks or on cells given by a test."""

import pandas as pd

from geda.assistant import Assistant, Context
from geda.hosts.files import FileHost
from geda.settings import Settings
from geda.sheets import Sheet, Workbook
from tests.models.scripted import ScriptedModel
from tests.needs import ROOT

CASES = ROOT / "tests" / "cases"
BIKES = CASES / "conversations" / "Bike hire 2024.xlsx"
HARVEST = CASES / "conversations" / "Greenhouse harvest.xlsx"
RIDES = pd.read_excel(BIKES, engine="calamine")
NOTHING_FITS = {"calls": []}
UNUSUAL = "Geometric mean of the fare at old mill, roughly logarithmically"  # no function does this


def assistant_with(*replies, files=(BIKES,), **settings):
    assistant = Assistant(Settings(**settings), [FileHost(files)])
    assistant.model = ScriptedModel(*replies)
    return assistant


def calls(function, **arguments):
    return {"calls": [{"function": function, **arguments}]}


def total(column, *where, **more):
    return calls("aggregate", measures=[{"stat": "sum", "of": column}], where=list(where), **more)


def sql(query, action="answer"):
    return {"action": action, "sql": query}


def cells(name, *rows):
    return Context(workbooks=[Workbook(name, name, [Sheet("Sheet1", rows)])])
