"""A batch of calls as the add-in sends it, and each call's result as the add-in wants it."""

import math
from datetime import date
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from geda import limits
from geda.answers import Value
from geda.hosts.live.values import date_format, to_serial

_MESSAGE_CHARACTERS = 255  # Excel shows no more of an error's message


class ErrorValue(BaseModel):
    error: str


Argument = bool | float | str | ErrorValue | None
Result = dict[str, Any]


class PassedRange(BaseModel):
    address: str = ""  # empty for the result of another formula
    values: list[list[Argument]]


class Call(BaseModel, frozen=True):
    function: Literal["GEDA", "FORMULA", "EXPLAIN", "FX", "ASK", "OPENDATA"]
    arguments: tuple[bool | float | str | None, ...] = Field(min_length=1, max_length=8)
    ranges: tuple[int, ...] = ()  # places in the batch's ranges, which calls share

    @property
    def text(self) -> str:
        """The prompt or instruction."""
        return "" if self.arguments[0] is None else str(self.arguments[0]).strip()


class Batch(BaseModel):
    workbook_id: str
    from_1904: bool = False
    checking: bool = False  # no cell waits: the add-in wants to know whether the results have changed
    calls: list[Call] = Field(max_length=limits.FORMULA_CALLS)
    ranges: list[PassedRange] = []

    @model_validator(mode="after")
    def _has_each_range(self) -> Self:
        if any(not 0 <= place < len(self.ranges) for call in self.calls for place in call.ranges):
            raise ValueError("a call names a range that the batch lacks")
        return self


def cells(rows: list[list[Value]], from_1904: bool = False) -> Result:
    return {"values": [[_cell(value, from_1904) for value in row] for row in rows]}


def not_available(message: str) -> Result:
    """#N/A: the call is sound, but something that it needs is missing."""
    return {"error": "#N/A", "message": _shortened(message)}


def invalid(message: str) -> Result:
    """#VALUE!: the formula has to be changed."""
    return {"error": "#VALUE!", "message": _shortened(message)}


def _cell(value: Value, from_1904: bool) -> Any:
    if isinstance(value, date):
        serial = to_serial(value, from_1904)
        return {"serial": serial, "format": date_format(value)} if serial else value.isoformat()
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return ""
    return value[: limits.CELL_CHARACTERS] if isinstance(value, str) else value


def _shortened(message: str) -> str:
    return message if len(message) <= _MESSAGE_CHARACTERS else message[: _MESSAGE_CHARACTERS - 1] + "…"
