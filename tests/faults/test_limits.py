"""Every limit is documented, and input past one is refused without being taken in."""

import re
import zipfile
from io import BytesIO

import psutil
import pytest
import xlsxwriter
from websockets.exceptions import ConnectionClosed

from geda import limits
from tests.harness.fake_pane import FakePane, open_socket
from tests.harness.fake_workbook import FakeWorkbook
from tests.needs import ROOT

HEADROOM = 400 * 2**20


def test_the_page_of_limits_is_current():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    units = {"": 1, " MB": 10**6, " MiB": 2**20}
    rows = re.findall(r"(?m)^\|[^|]+\| ([\d,]+)( MB| MiB)? \|[^|]+\| `([A-Z_]+)` \|$", page)
    stated = {name: int(number.replace(",", "")) * units[unit] for number, unit, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}


def xlsx(fill):
    stream = BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        fill(book.add_worksheet())
    return stream


def too_much_unpacked():
    stream = xlsx(lambda sheet: sheet.write(0, 0, 1))
    with zipfile.ZipFile(stream, "a") as package:
        package.writestr("xl/large.xml", "")
        package.getinfo("xl/large.xml").file_size = limits.UNPACKED_BYTES + 1
    return stream.getvalue()


def too_many_cells():
    return xlsx(lambda sheet: [sheet.write(n * 4, n, n) for n in range(3_000)]).getvalue()


def test_input_past_a_limit_is_refused_under_a_memory_cap_and_the_backend_goes_on(serve, orders, tmp_path):
    if not hasattr(psutil, "RLIMIT_DATA"):
        pytest.skip("this system cannot cap a running process's memory")
    served = serve(orders)
    assert served.ask("total revenue")["value"] == 60
    served.process.rlimit(psutil.RLIMIT_DATA, (served.process.memory_info().data + HEADROOM,) * 2)

    def upload(name, content):
        return served.client.post("/api/pane/files", params={"name": name}, content=content)

    def endless(most):
        return (bytes(2**20) for _ in range(most // 2**20 + 1))

    assert "shorten" in served.ask("revenue " * 1_000_000)["text"]
    assert served.client.post("/api/ask", content=endless(limits.REQUEST_BYTES)).status_code == 413
    assert upload("long.csv", endless(limits.UPLOAD_BYTES)).status_code == 413
    assert "MB; split it" in upload("packed.xlsx", too_much_unpacked()).json()["error"]
    assert f"{limits.WORKBOOK_CELLS:,} cells" in upload("wide.xlsx", too_many_cells()).json()["error"]

    calls = [{"function": "GEDA", "arguments": ["total revenue"], "ranges": []}] * (limits.FORMULA_CALLS + 1)
    assert served.post("worksheet", workbook_id="any", calls=calls, ranges=[]).status_code == 422

    with open_socket(served.url, served.token) as socket, pytest.raises(ConnectionClosed):
        socket.send("x" * (limits.MESSAGE_BYTES + 1))
        socket.recv()

    book = FakeWorkbook("Far.xlsx", {"Sheet1": [["Item", "Weight"], ["Bolt", 4]]})
    book.type("XFD1048576", 1)
    with FakePane(served.url, served.token, book):
        answer = served.ask("total revenue")
    assert answer["value"] == 60
    assert f"{limits.LIVE_SHEET_CELLS:,} cells" in " ".join(answer["notes"])
    assert served.token not in (tmp_path / "backend-0.log").read_text(encoding="utf-8")
