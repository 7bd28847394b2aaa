"""A plan: a few calls of typed functions.

It is stored for saved questions and formulas, so it is versioned.
"""

from typing import Any, Literal

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

PREVIOUS = "previous"  # as a dataset's name: the result of the call before


class Call(BaseModel):
    function: str
    arguments: dict[str, Any]  # as JSON; a `Data` argument is a dataset's name


class Plan(BaseModel):
    version: Literal[1] = 1
    calls: list[Call]
    notes: list[str] = []  # what the planner assumed
    readings: dict[str, str] = {}  # a column that reads in two ways → the way that the user chose
    formula: bool = False  # the prompt asks for the formula more than for the figure


def call(function: str, data: str, **arguments: object) -> Call:
    """Leaves out the arguments that say nothing."""
    given = {
        name: value
        for name, value in arguments.items()
        if value is not None and value is not False and value != []
    }
    return Call(function=function, arguments={"data": data, **to_jsonable_python(given, fallback=str)})
