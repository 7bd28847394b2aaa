"""=GEDA.OPENDATA(table or search words, [question, "describe" or filter], [more filters])."""

import re
from collections.abc import Sequence

from geda import limits
from geda.answers import Value
from geda.assistant import Assistant, Context
from geda.errors import GedaError
from geda.progress import Progress
from geda.server.worksheet.calls import Call, Result, cells, invalid, not_available
from geda.sources.opendata.choosing import choose, expected_rows
from geda.sources.opendata.library import OpenData
from geda_functions.engine.wording import listing

_FILTER = re.compile(r"[^<>!=(]+(?:\([^=]*\))?\s*=")


def open_data(assistant: Assistant, call: Call, progress: Progress) -> Result:
    requests = [text for argument in call.arguments[1:] if (text := str(argument or "").strip())]
    library = assistant.open_data
    if not call.text:
        return invalid('Name a table or a subject, as in =GEDA.OPENDATA("house prices").')
    try:
        if not library.identify(call.text):
            if requests:
                return invalid("With filters or a question, the first argument must be a table's id.")
            return _search(library, call.text, progress)
        if [text.casefold() for text in requests] == ["describe"]:
            return _describe(library, call.text, progress)
        if len(requests) == 1 and not _FILTER.match(requests[0]):
            return _ask(assistant, call.text, requests[0], progress)
        return _spill(library, call.text, requests, progress)
    except GedaError as error:
        return not_available(str(error))


def _search(library: OpenData, words: str, progress: Progress) -> Result:
    hits = library.search(words, progress=progress)
    if not hits.tables:
        return not_available(f"No open-data table is about '{words}'; try other words.")
    rows: list[list[Value]] = [[hit.table, hit.title, hit.periods, hit.rows] for hit in hits.tables]
    return _padded([["Table", "Title", "Periods", "Rows"], *rows, *([note] for note in hits.notes)])


def _describe(library: OpenData, table: str, progress: Progress) -> Result:
    about = library.describe(table, progress)
    return _padded(
        [
            ["Title", about.title],
            ["Source", f"{about.source}, {about.licence}"],
            ["Rows", about.rows],
            ["Periods", about.periods],
            *([column.name, column.unit or listing(column.values)] for column in about.columns),
            *(["Question", question] for question in about.questions),
            *(["Note", note] for note in about.notes),
        ]
    )


def _ask(assistant: Assistant, table: str, prompt: str, progress: Progress) -> Result:
    answer = assistant.ask(prompt, context=Context(open_table=table, progress=progress))
    if answer.status != "answered":
        return not_available(answer.text)
    if answer.value is None and answer.table:
        return _padded([answer.table.columns, *answer.table.rows])
    return cells([[answer.text if answer.value is None else answer.value]])


def _spill(library: OpenData, table: str, filters: list[str], progress: Progress) -> Result:
    opened = library.open(table, progress)
    selection = choose(opened.table, filters)
    rows = expected_rows(opened.table, selection)
    if rows * (2 * len(opened.table.dimensions) + len(selection.topics)) > limits.OPEN_DATA_FORMULA_CELLS:
        return not_available(
            f"{rows:,} rows are too many for a formula; add filters, or import it in the pane."
        )
    sheet, notes = library.sheet(opened, selection, progress)
    return _padded([sheet.columns, *sheet.rows, [], *([line] for line in [*sheet.preamble, *notes])])


def _padded(rows: Sequence[Sequence[Value]]) -> Result:
    width = max(map(len, rows))
    return cells([[*row, *[None] * (width - len(row))] for row in rows])
