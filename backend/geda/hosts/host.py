"""What GEDA needs from any place that holds workbooks."""

from collections.abc import Sequence
from typing import Protocol

from geda.answers import Edit
from geda.progress import SILENT, Progress
from geda.sheets import Workbook


class Host(Protocol):
    def workbooks(self, progress: Progress = SILENT) -> Sequence[Workbook]:
        """As they are now. Called for every prompt, so it is cheap while nothing has changed."""

    def apply(self, edits: Sequence[Edit]) -> list[str]:
        """Make all of the edits or none, and return what the user should know. Raises GedaError."""
