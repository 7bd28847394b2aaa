"""The forms that the pane draws, from the functions' signatures."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from geda.plans.library import Function
from geda.server.pane.forms import inputs_of
from geda_functions import Column, Data, Filter


class Band(BaseModel):
    limit: float
    label: str = ""


def price_bands(
    data: Data,
    column: Column,
    bands: list[Band],
    way: Literal["up", "down"] | None = None,
    since: date | None = None,
    where: tuple[Filter, ...] = (),
    extra: dict[str, int] | None = None,
) -> float:
    """Put prices into bands.

    Args:
        column: The prices.
    """


def test_a_teams_function_gets_a_form():
    inputs = {one.name: one for one in inputs_of(Function(price_bands, own=False))}
    assert [one.type for one in inputs.values()] == [
        "table",
        "column",
        "list",
        "choice",
        "date",
        "list",
        "json",
    ]
    assert (inputs["column"].help, inputs["column"].required) == ("The prices.", True)
    assert inputs["way"].choices == ["up", "down"]
    assert [(one.name, one.type, one.required) for one in inputs["bands"].inputs[0].inputs] == [
        ("limit", "number", True),
        ("label", "text", False),
    ]


def test_no_function_of_the_library_needs_json_typed(assistant):
    def kinds(inputs):
        return {kind for one in inputs for kind in (one.type, *kinds(one.inputs))}

    assert [name for name, one in assistant.library.items() if "json" in kinds(inputs_of(one))] == []
