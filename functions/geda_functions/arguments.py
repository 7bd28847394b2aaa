"""The types in the functions' signatures. A plan is these, as JSON."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict


@dataclass(frozen=True)
class Role:
    """Says what a string stands for, so that the check and the model's schema can narrow it."""

    name: Literal["column", "expression", "currency"]


Column = Annotated[str, Role("column")]
# A column's name, or arithmetic on [bracketed] names as in Excel: [Price] * [Qty], YEAR([Date]).
Expression = Annotated[str, Role("expression")]
Currency = Annotated[str, Role("currency")]  # an ISO 4217 code

Comparison = Literal["=", "!=", ">", ">=", "<", "<="]
Operator = Literal[Comparison, "between", "contains", "starts", "ends", "blank", "during"]
Sort = Literal["ascending", "descending"]
Step = Literal["day", "week", "month", "quarter", "year", "fiscal year", "weekday"]
Stat = Literal[
    "sum", "mean", "median", "min", "max", "count", "distinct", "std", "variance", "range", "percentile",
    "first", "last",
]  # fmt: skip
Display = Literal["share", "running total", "year to date", "moving average", "change", "growth", "rank"]


class Argument(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Filter(Argument):
    """Keeps the rows that match any of `values`.

    `during` takes periods: 2023, 2023-Q1, 2023-H1, 2023-03, 2023-03-15, FY2024, March, Q1, Monday, and
    ranges such as 2023-02..2023-08 or 2024-03-02.. with an open end. A value written [Like This] or as
    arithmetic on such names is computed for each row.
    """

    column: Expression
    op: Operator = "="
    values: list[str | float | bool] = []
    negate: bool = False
    or_previous: bool = False  # either this or the filter before it


class Group(Argument):
    """One row for each value of a column, or for each `step` of a date."""

    column: Column
    step: Step | None = None


class Measure(Argument):
    """One figure. With no `of`, it counts rows.

    `per` makes it a ratio of sums. `over` first totals each group, as in an average of monthly sums.
    `where` narrows this figure alone; as a share, it is the part and the call's filters are the whole.
    `n` is the percentile, or the length of a moving average.
    """

    stat: Stat = "sum"
    of: Expression | None = None
    per: Expression | None = None
    over: Group | None = None
    where: list[Filter] = []
    show_as: Display | None = None
    n: float | None = None
    label: str | None = None


class Having(Argument):
    """Keeps the groups whose figure passes."""

    measure: Measure
    op: Comparison
    value: float
