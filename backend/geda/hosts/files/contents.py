"""What the reader of each format gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from geda import limits
from geda.errors import GedaError
from geda.sheets import Sheet


class Contents(NamedTuple):
    sheets: Sequence[Sheet]
    notes: Sequence[str] = ()
    names: Mapping[str, str] = {}


def check_cells(name: str, count: int) -> None:
    if count > limits.WORKBOOK_CELLS:
        raise too_many_cells(name)


def too_many_cells(name: str) -> GedaError:
    return GedaError(
        f"{name} spans more than {limits.WORKBOOK_CELLS:,} cells; split it or delete far-off cells."
    )
