"""What a source of open data provides. Plug-ins implement `Source`; docs/open-data.md shows one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, Protocol

from pydantic import BaseModel

from geda.progress import Progress

Row = Sequence[str | float | None]  # each dimension's member key, then each selected topic's value


class Listing(BaseModel):
    """A table as its catalogue lists it."""

    id: str
    title: str
    summary: str = ""
    modified: str = ""  # changes whenever the table does; starts with an ISO date
    rows: int | None = None
    periods: str = ""
    discontinued: bool = False


class Period(BaseModel):
    length: Literal["Year", "Quarter", "Month", "Other"]
    year: int
    quarter: int | None = None
    month: int | None = None  # with the length Year: a yearly figure taken in that month
    provisional: bool = False


class Member(BaseModel):
    key: str
    label: str
    is_total: bool = False
    group: str = ""  # members of one group may be one breakdown of the total
    period: Period | None = None
    # 0 is the total, and all members of level 1 (or 2, …) add up to it. GEDA works it out from the figures.
    level: int | None = None


class Dimension(BaseModel):
    key: str
    title: str
    members: list[Member]

    @property
    def is_time(self) -> bool:
        return bool(self.members) and all(member.period for member in self.members)


class Topic(BaseModel):
    """A column of figures."""

    key: str
    title: str
    unit: str = ""  # as published, such as "x 1 000"
    decimals: int | None = None
    is_text: bool = False


class OpenTable(BaseModel):
    listing: Listing
    dimensions: list[Dimension]
    topics: list[Topic]


class Selection(BaseModel):
    members: dict[str, list[str]] = {}  # a dimension's key → member keys; one that is left out has all
    topics: list[str]


class Source(Protocol):
    """Made by calling it with the `Settings`. Its methods raise `Unavailable` when the service fails."""

    name: str  # short, as users type it: "CBS"
    publisher: str
    licence: str
    address: str
    id_pattern: str  # a regular expression for its table ids, to spot one in a prompt

    def catalogue(self, known: Mapping[str, Listing], progress: Progress) -> list[Listing]:
        """Every table. Those in `known` need fetching only if they have changed."""

    def listing(self, table_id: str, progress: Progress) -> Listing | None: ...

    def table(self, listing: Listing, progress: Progress) -> OpenTable: ...

    def rows(self, table: OpenTable, selection: Selection, progress: Progress) -> Iterable[Row]: ...
