"""What GEDA needs from any place that holds workbooks. One that can be edited is an `EditHost` too."""

from collections.abc import Sequence
from typing import Protocol

from geda.progress import SILENT, Progress
from geda.sheets import Workbook


class Host(Protocol):
    def workbooks(self, progress: Progress = SILENT) -> Sequence[Workbook]:
        """As they are now. Called for every prompt, so it is cheap while nothing has changed."""
