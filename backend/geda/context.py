"""Where a prompt was asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from geda.answers import Source
from geda.progress import SILENT, Progress
from geda.sheets import Workbook


@dataclass(frozen=True)
class Context:
    workbook_id: str | None = None  # the asking workbook: it wins ties, and formulas are written for it
    selection: Source | None = None
    workbooks: Sequence[Workbook] | None = None  # use only these, in place of the hosts'
    progress: Progress = SILENT
    chart_image: bytes | None = None  # the conversation's last chart as PNG, for a vision model
    table: str | None = None  # ask this table of the workbooks
    open_table: str | None = None  # ask this open-data table, in place of any workbook


NOWHERE = Context()
