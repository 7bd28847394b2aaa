"""What editing needs from a place that holds workbooks. A host reads and carries out steps; no more."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from geda.answers.looks import Look
from geda.answers.steps import AddChart, AddPicture, AddPivot, AddRule, Filter, Step, Validate
from geda.errors import GedaError
from geda.sheets import Box, Position, Workbook


@dataclass(frozen=True)
class Features:
    """What a sheet holds beyond its cells, mostly as the steps that would make it.

    Its Tables, merged cells, array formulas and hidden rows are on the `Sheet`.
    """

    protected: bool = False
    structure_protected: bool = False  # the workbook's
    arrays: Sequence[Box] = ()  # array formulas and spills of more than one cell
    frozen: tuple[int, int] = (0, 0)
    gridlines: bool = True
    widths: dict[int, float] = field(default_factory=dict)  # in characters, where set; 0 is hidden
    filters: Sequence[Filter] = ()  # the sheet's and its Tables'
    rules: Sequence[AddRule] = ()
    validations: Sequence[Validate] = ()
    charts: Sequence[AddChart] = ()
    pictures: Sequence[AddPicture] = ()  # without their bytes
    pivots: Sequence[AddPivot] = ()
    comments: dict[Position, str] = field(default_factory=dict)


@runtime_checkable
class Inspector(Protocol):
    """A `Workbook` names its own in `host`."""

    def features(self, workbook_id: str, sheet: str) -> Features: ...

    def looks(self, workbook_id: str, sheet: str, box: Box) -> dict[Position, Look]:
        """Of the cells in a small box that have any. Each says only how it differs from a plain cell."""


class Interrupted(GedaError):
    """Contact was lost while steps were under way, so they may have been carried out."""


class NoWayBack(GedaError):
    """The workbook is no longer the one that was edited, so none of its edits can be undone."""


class EditHost(Inspector, Protocol):
    """Every method raises GedaError."""

    def holds(self, workbook_id: str) -> bool:
        """The id must be the same after a restart, for Undo to find the workbook again."""

    def workbook(self, workbook_id: str) -> Workbook:
        """As it is at this moment."""

    def cautions(self, workbook_id: str, steps: Sequence[Step]) -> list[str]:
        """What to know before Apply, such as what cannot be undone exactly. Raises if it cannot be done."""

    def carry_out(self, workbook_id: str, steps: Sequence[Step], keep: Callable[[bytes], None]) -> list[str]:
        """All of the steps or none. Returns what the user should know.

        It hands `keep` the way back, in a versioned form of its own, as early as it can; the last one counts.
        Any error but `Interrupted` means that the workbook is as it was.
        """

    def take_back(self, workbook_id: str, way_back: bytes, then: Sequence[Step] = ()) -> list[str]:
        """Undo one `carry_out`, also after a restart. `then` puts back what the user has typed since."""


def features_of(book: Workbook, sheet: str) -> Features:
    return book.host.features(book.id, sheet) if isinstance(book.host, Inspector) else Features()


def looks_of(book: Workbook, sheet: str, box: Box) -> dict[Position, Look]:
    return book.host.looks(book.id, sheet, box) if isinstance(book.host, Inspector) else {}
