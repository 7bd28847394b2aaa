"""Asking about small workbooks that are written out in the tests."""

from functools import cache

from geda.answers import Source
from geda.assistant import Assistant, Context, Conversation
from geda.settings import load_settings
from geda.sheets import Workbook
from tests.tables.grids import sheet


@cache
def _shared():
    """One for all tests, as it learns nothing and indexing the functions takes a moment."""
    return Assistant(load_settings(), [], learn=False)


def book(name="Book.xlsx", **sheets):
    return Workbook(
        name, name, [rows if hasattr(rows, "rows") else sheet(rows, name=own) for own, rows in sheets.items()]
    )


def ask(books, *prompts, selection=None, assistant=None):
    """The last prompt's answer. `selection` is like Sheet!A1, in the first workbook."""
    books = books if isinstance(books, list) else [books]
    page, _, cells = (selection or "").partition("!")
    source = (
        Source(workbook=books[0].name, workbook_id=books[0].id, sheet=page, range=cells)
        if selection
        else None
    )
    assistant, conversation = assistant or _shared(), Conversation()
    context = Context(books[0].id if selection else None, source, books)
    return [assistant.ask(prompt, conversation, context) for prompt in prompts][-1]


def column(answer, name):
    return [row[answer.table.columns.index(name)] for row in answer.table.rows]


def changes(answer):
    return [(edit.workbook, one.cell, one.old, one.new) for edit in answer.edits for one in edit.changes]
