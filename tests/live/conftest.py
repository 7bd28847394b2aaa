import time
from contextlib import ExitStack, contextmanager
from functools import cached_property

import pytest

from geda.edits.desk import Desk
from geda.edits.history import History
from geda.hosts.live import LiveHost
from geda.server import workbook_edits, workbook_socket
from geda.server.running import serving
from geda.server.site import create_site
from geda.settings import Settings
from geda.store import Store
from tests.harness.fake_pane import FakePane
from tests.harness.fake_workbook import FakeWorkbook

TOKEN = "a-token"
SALES = [["Item", "Units", "Price"], ["Bolt", 4, 2.5], ["Nut", 10, 0.5], ["Gear", 1, 30]]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Site:
    def __init__(self, host, url):
        self.host, self.url = host, url
        self.panes = ExitStack()

    @cached_property
    def desk(self):
        home = Settings().home
        return Desk([self.host], History(Store(home), home / "undo"))

    def apply(self, *edits):
        return self.desk.apply(self.desk.preview(edits).id, overwrite=True)

    def open(self, rows=SALES, name="Sales.xlsx", **options):
        sheets = rows if isinstance(rows, dict) else {"Sheet1": rows}
        return self.connect(FakeWorkbook(name, sheets, **options))

    def connect(self, workbook):
        return self.panes.enter_context(FakePane(self.url, TOKEN, workbook))

    def close(self, pane):
        pane.close()
        eventually(lambda: not self.host.holds(pane.workbook.id))

    def sheet(self, pane, place=0):
        pane.settle()
        return self.host.workbook(pane.workbook.id).sheets[place]


@contextmanager
def running_site():
    host, app = LiveHost(), create_site(TOKEN)
    app.include_router(workbook_socket.router(host))
    app.include_router(workbook_edits.router(host))
    with serving(app) as url:
        site = Site(host, url)
        with site.panes:
            yield site


@pytest.fixture
def site():
    with running_site() as running:
        yield running
