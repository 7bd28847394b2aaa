"""GEDA in a notebook: `geda.ask`, `geda.find_tables` and `geda.describe_table`."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from html import escape
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import PrivateAttr

from geda import answers
from geda.assistant import Assistant, Context, Conversation
from geda.errors import GedaError
from geda.hosts.files import FileHost
from geda.hosts.host import Host
from geda.progress import SILENT, Progress
from geda.settings import load_settings
from geda.sheets import Box, Cell, Region, Sheet, Workbook
from geda.sources.opendata.description import TableDescription
from geda.tools import directory

# A path, a DataFrame, an xw.Book, a list of those, or DataFrames by name.
Data = Any


class Answer(answers.Answer):
    """The answer of every other interface, with what a notebook needs."""

    _session: tuple[Assistant, Conversation, Context] = PrivateAttr()

    @property
    def frame(self) -> pd.DataFrame | None:
        """Its table, or the sheet that it proposes."""
        sheets = [edit for edit in self.edits if isinstance(edit, answers.SheetEdit)]
        table = sheets[0] if sheets else self.table
        return pd.DataFrame(table.rows, columns=table.columns) if table else None

    def ask(self, prompt: str) -> Answer:
        """A follow-up, or the reply to a question back, on the same data."""
        return _answer(prompt, *self._session)

    def __repr__(self) -> str:
        return "\n".join([self.text, *(f"Option: {one}" for one in self.options), *self.notes])

    __str__ = __repr__

    def _repr_html_(self) -> str:
        first, *rest = (escape(line) for line in repr(self).split("\n"))
        table = "" if self.frame is None else self.frame.to_html(index=False, max_rows=30)
        return f"<p><strong>{first}</strong></p>{table}" + "".join(
            f"<p><small>{line}</small></p>" for line in rest
        )


def ask(prompt: str, data: Data = None, *, table: str | None = None) -> Answer:
    """Answer a question about `data`, or about the open-data `table`. Nothing is ever written.

    Raises GedaError where the data or a service cannot be read. A question that the data cannot settle
    comes back with the status `clarify` or `unanswerable`, and no value.
    """
    assistant = _assistant(data)
    return _answer(prompt, assistant, Conversation(), assistant.about(table))


def find_tables(query: str = "", data: Data = None) -> directory.FoundTables:
    """The tables in `data`, the likeliest first. Without data, those of open data that are about `query`."""
    return directory.find_tables(
        _assistant(data).surroundings(), query, "open_data" if data is None else "workbooks"
    )


def describe_table(table: str, data: Data = None) -> TableDescription:
    """A table's columns, units, periods and size, by its name from `find_tables`."""
    return _assistant(data).describe(table)


def _answer(prompt: str, assistant: Assistant, conversation: Conversation, context: Context) -> Answer:
    found = assistant.ask(prompt, conversation, context)
    if found.status == "error":
        raise GedaError(found.text)
    answer = Answer.model_construct(**dict(found))
    answer._session = assistant, conversation, context
    return answer


def _assistant(data: Data) -> Assistant:
    items = [] if data is None else list(data) if isinstance(data, list | tuple) else [data]
    hosts: list[Host] = []
    paths: list[Path] = []
    frames: dict[str, pd.DataFrame] = {}
    for item in items:
        if isinstance(item, str | os.PathLike):
            paths.append(Path(item).expanduser())
        elif isinstance(item, pd.DataFrame | pd.Series):
            frames[f"Table{len(frames) + 1}"] = item
        elif isinstance(item, Mapping) and all(
            isinstance(one, pd.DataFrame | pd.Series) for one in item.values()
        ):
            frames |= {str(name): frame for name, frame in item.items()}
        elif isinstance(item, getattr(sys.modules.get("xlwings"), "Book", ())):
            from geda.hosts.live import LiveHost

            hosts.append(LiveHost.of_book(item))
        else:
            raise GedaError(
                f"GEDA cannot read a {type(item).__name__}; pass a path, a DataFrame or an xw.Book."
            )
    return Assistant(load_settings(), [*hosts, FileHost(paths), _Frames(frames)], learn=False)


class _Frames:
    """DataFrames as the sheets of a workbook, each with its header in row 1."""

    def __init__(self, frames: Mapping[str, pd.DataFrame]) -> None:
        sheets = [_sheet(name, pd.DataFrame(frame)) for name, frame in frames.items()]
        self._books = [Workbook("dataframes", "DataFrames", sheets)] if sheets else []

    def workbooks(self, progress: Progress = SILENT) -> Sequence[Workbook]:
        return self._books

    def apply(self, edits: Sequence[answers.Edit]) -> list[str]:
        raise GedaError("GEDA does not change DataFrames; take the values from the answer's edits.")


def _sheet(name: str, frame: pd.DataFrame) -> Sheet:
    index = frame.index
    if any(index.names) or not pd.api.types.is_integer_dtype(index):  # labels, not row numbers
        frame = frame.reset_index(allow_duplicates=True)
    header = [
        " ".join(filter(None, map(str, label))) if isinstance(label, tuple) else _cell(label)
        for label in frame.columns
    ]
    rows = [header, *([_cell(value) for value in row] for row in frame.itertuples(index=False, name=None))]
    region = Region("table", name, Box(0, 0, len(frame), len(header) - 1), header_rows=1)
    return Sheet(name, rows, regions=[region] if header else [])


def _cell(value: Any) -> Cell:
    if isinstance(value, np.number | np.bool_ | Decimal):
        value = float(value) if isinstance(value, Decimal) else value.item()
    if isinstance(value, float):
        return value if isfinite(value) else None
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, pd.Timestamp):
        return value.tz_localize(None).to_pydatetime(warn=False)  # type: ignore[no-any-return]
    if isinstance(value, pd.Timedelta):
        return value.to_pytimedelta()  # type: ignore[no-any-return]
    return value if isinstance(value, str | int | date | time | timedelta) else str(value)
