import pytest
import xlsxwriter

from geda.assistant import Assistant, Conversation
from geda.hosts.files import FileHost
from geda.settings import Settings


@pytest.fixture
def book(tmp_path):
    """Writes a workbook: book("Name.xlsx", Sheet1=rows, ...)."""

    def write(name, **sheets):
        with xlsxwriter.Workbook(tmp_path / name, {"default_date_format": "yyyy-mm-dd"}) as workbook:
            for title, rows in sheets.items():
                sheet = workbook.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return tmp_path / name

    return write


@pytest.fixture
def ask():
    """The last answer of a new conversation with a new assistant."""

    def converse(paths, *prompts, **settings):
        host = FileHost(paths if isinstance(paths, list) else [paths])
        assistant, conversation = Assistant(Settings(**settings), [host]), Conversation()
        return [assistant.ask(prompt, conversation) for prompt in prompts][-1]

    return converse
