import pytest

from geda.assistant import Assistant, Conversation
from geda.hosts.files import FileHost
from geda.settings import Settings
from tests.closing import books


def asker(*paths, out=None):
    """Asks its prompts in one conversation, and gives the last answer."""
    host = FileHost(paths, out)
    assistant = Assistant(Settings(), [host])

    def ask(*prompts):
        conversation = Conversation()
        return [assistant.ask(prompt, conversation) for prompt in prompts][-1]

    ask.host, ask.assistant = host, assistant
    return ask


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("books")


@pytest.fixture(scope="module")
def harbour_file(folder):
    return books.harbour(folder / "Harbour.xlsx")


@pytest.fixture
def harbour(harbour_file):
    return asker(harbour_file)


def spent(months=range(1, 6), site=None, account=None, accounts=books.ACCOUNTS):
    rows = books.postings(months, accounts)
    return sum(row[5] for row in rows if site in (None, row[2]) and account in (None, row[3]))


def budgeted(months=range(1, 6), site=None, account=None, accounts=books.ACCOUNTS):
    pairs = [(s, a) for s in books.SITES for a in accounts if site in (None, s) and account in (None, a)]
    return sum(books.planned(s, a, month) for s, a in pairs for month in months)


def gap(*args, **named):
    return spent(*args, **named) - budgeted(*args, **named)
