"""A plan: named steps, each a typed function, a query or Python. It replays with no model.

It is stored for saved questions and formulas, so it is versioned.
"""

from typing import Any, Literal

from pydantic import BaseModel, model_validator
from pydantic_core import to_jsonable_python

PREVIOUS = "previous"  # as a table's name: the result of the step before


class Call(BaseModel):
    name: str = ""  # later steps read the result as a table of this name
    function: str
    arguments: dict[str, Any]  # as JSON; a `Data` argument is the name of a table or of a step


class Query(BaseModel):
    name: str = ""
    sql: str
    about: str = ""  # what it computes, in plain words


class Script(BaseModel):
    name: str = ""
    python: str
    about: str = ""


Step = Call | Query | Script


class Plan(BaseModel):
    """The edits of all steps are one job."""

    version: Literal[2] = 2
    steps: list[Step]
    notes: list[str] = []  # what the planner assumed
    readings: dict[str, str] = {}  # a column that reads in two ways → the way that the user chose
    formula: bool = False  # the prompt asks for the formula more than for the figure
    result: str | None = None  # the step whose result is the answer, if not the last
    value: str | None = None  # where the result is one row: the column that was asked for

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, stored: Any) -> Any:
        """It had only calls, without names."""
        if isinstance(stored, dict) and stored.get("version") == 1:
            return stored | {"version": 2, "steps": stored.get("calls")}
        return stored

    @model_validator(mode="after")
    def _name_the_steps(self) -> "Plan":
        self.steps = [
            step if step.name else step.model_copy(update={"name": f"r{number}"})
            for number, step in enumerate(self.steps, 1)
        ]
        return self

    @property
    def calls(self) -> list[Call]:
        return [step for step in self.steps if isinstance(step, Call)]


def call(function: str, data: str | None = None, **arguments: object) -> Call:
    """Leaves out the arguments that say nothing."""
    given = {
        name: value
        for name, value in {"data": data, **arguments}.items()
        if value is not None and value is not False and value != []
    }
    return Call(function=function, arguments=to_jsonable_python(given, fallback=str))
