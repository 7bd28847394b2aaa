"""Workbooks that are open in Excel, unsaved edits included.

excel/    the ways into Excel, each of which shows a workbook as an `xw.Book`
reading/  a Book → Sheets, kept up to date from change events
editing/  a job's steps → cells, and back again
"""

from geda.edits.preview import Preview
from geda.hosts.live.excel.link import CellBeingEdited, Link
from geda.hosts.live.host import LiveHost

__all__ = ["CellBeingEdited", "Link", "LiveHost", "Preview"]
