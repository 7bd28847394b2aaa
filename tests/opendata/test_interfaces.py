"""The REST routes, the MCP server, the Python API and the commands."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import httpx
import pandas as pd
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from mcp import Client, StdioServerParameters
from schemathesis.checks import not_a_server_error
from starlette.testclient import TestClient
from typer.testing import CliRunner

import geda
from geda.cli.commands import app
from geda.errors import GedaError
from geda.hosts.live.excel import desktop
from geda.install import certificate
from geda.mcp_server import Backends, create_server
from geda.memory import Memory
from geda.server.app import create_app
from geda.server.backend import Backend
from geda.server.running import serving
from geda.settings import Settings
from tests.harness.fake_workbook import FakeWorkbook
from tests.live.desktop_excel import desktop_book
from tests.opendata.tables import GUESTS, HOMES

pytestmark = pytest.mark.usefixtures("words")

BY_REGION = {"data": "orders", "measures": [{"of": "Revenue"}], "groups": [{"column": "Region"}]}


@pytest.fixture
def own(orders):
    with closing(Backend(Settings(allowed_hosts="geda.example", token="t"), [orders])) as backend:
        yield backend


@pytest.fixture
def proxied(own):
    """As a proxy passes requests on to a read-only GEDA."""
    return TestClient(create_app(own, True), "http://geda.example", headers={"Authorization": "Bearer t"})


def test_find_describe_and_ask(proxied):
    found = proxied.get("/api/tables", params={"query": "homes sold"}).json()["tables"]
    assert [(one["table"], one["is_open_data"]) for one in found] == [
        ("orders", False),
        (f"cbs:{HOMES}", True),
    ]
    mine, public = (proxied.get("/api/table", params={"table": one["table"]}).json() for one in found)
    assert (mine["rows"], mine["columns"][0]["values"]) == (3, ["North", "South"])
    assert (public["periods"], public["licence"]) == ("2022 to 2023", "CC BY 4.0")
    for table, prompt, value in (
        ("orders", "Total revenue", 60),
        (HOMES, "Estimate sales value in 2022", 3e8),
    ):
        assert proxied.post("/api/ask", json={"prompt": prompt, "table": table}).json()["value"] == value
    assert "the workbooks have orders" in proxied.get("/api/table?table=other").json()["error"]


def test_read_only_has_three_routes_and_learns_nothing(proxied, own):
    description = proxied.get("/openapi.json").json()
    assert description["servers"] == [{"url": "https://geda.example"}]
    operations = [
        one for path, ways in description["paths"].items() if "/api/" in path for one in ways.values()
    ]
    assert [one["operationId"] for one in operations] == ["find_tables", "describe_table", "ask"]
    assert all(one["security"] and 50 < len(one["description"]) <= 300 for one in operations)
    for path in ("/api/pane/undo", "/api/pane/files", "/api/workbook/apply", "/api/worksheet", "/api/tools"):
        assert proxied.post(path, json={}).status_code == 404
    Memory(own.assistant.store, keeps=True).define("pieces", "units")
    for prompt in ("By takings I mean revenue", "Forget pieces"):
        proxied.post("/api/ask", json={"prompt": prompt})
    assert own.assistant.memory.items() == {"pieces": "units"}
    assert proxied.get("/api/tables", headers={"Authorization": ""}).status_code == 401


def test_schemathesis_finds_no_server_error(own):
    with serving(create_app(own)) as url:
        schema = schemathesis.openapi.from_dict(httpx.get(f"{url}/openapi.json", trust_env=False).json())
        for operation in (result.ok() for result in schema.get_all_operations()):
            for mode in schemathesis.GenerationMode if operation.path != "/health" else ():

                @settings(max_examples=12, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
                @given(operation.as_strategy(generation_mode=mode))
                def check(case):
                    reply = case.call(
                        url.replace("localhost", "127.0.0.1"), headers={"Authorization": "Bearer t"}
                    )
                    case.validate_response(reply, checks=[not_a_server_error])

                check()


def talk(server, *calls):
    async def session():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(session())


def test_a_real_mcp_client_over_stdio(orders):
    command = ["-c", "from geda.cli import main; main()", "mcp", str(orders)]
    guests = {"data": GUESTS, "measures": [{"of": "Gasten"}], "where": [{"column": "Year", "values": [2022]}]}
    tools, (asked, planned, public, wrong, edit) = talk(
        StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ)),
        ("ask", {"prompt": "Total revenue in North"}),
        ("aggregate", BY_REGION),
        ("aggregate", guests),
        ("aggregate", BY_REGION | {"where": [{"column": "Region", "values": ["East"]}]}),
        ("ask", {"prompt": "Add a column with revenue divided by units"}),
    )
    assert {"find_tables", "describe_table", "ask", "aggregate", "add_column"} <= {
        tool.name for tool in tools
    }
    assert (asked.structured_content["value"], public.structured_content["value"]) == (30, 20_000_000)
    assert dict(json.loads(planned.content[0].text)["table"]["rows"]) == {"North": 30, "South": 30}
    assert wrong.is_error
    assert "no value 'East'" in wrong.content[0].text
    assert edit.structured_content["edit"].startswith("Nothing was changed")


def test_mcp_reaches_a_running_backend_and_its_edits_wait(own, home):
    pair = certificate.ensure(home)
    with serving(create_app(own), pair) as url:
        server = create_server(Backends(own.assistant.settings, [], int(url.rpartition(":")[2]), pair))
        _, (edit,) = talk(server, ("ask", {"prompt": f"Import {HOMES}"}))
    assert "until the user chooses Apply" in edit.structured_content["edit"]
    assert own.files.copies() == {}
    assert [preview.changes[0].sheet for preview in own.proposals.take(None)] == [f"CBS {HOMES}"]


def test_python_api(orders):
    frame = pd.read_csv(orders).assign(Day=pd.to_datetime(["2024-01-05", None, "2024-02-01"], utc=True))
    first = geda.ask("Total revenue in North", frame)
    assert (first.value, first.ask("And in South?").value) == (30, 30)
    assert geda.ask("Total units in February 2024", {"Orders": frame.set_index("Day")}).value == 5
    assert geda.ask("Units by region", str(orders)).frame["Units"].tolist() == [7, 4]
    assert geda.ask("Guests in 2022", table=GUESTS).value == 20_000_000
    assert geda.describe_table(geda.find_tables(data=orders).tables[0].table, orders).rows == 3
    assert "&lt;b&gt;" in geda.ask("Units by region", frame.replace("North", "<b>"))._repr_html_()
    for data, message in ((42, "cannot read a int"), ("absent.xlsx", "absent.xlsx")):
        with pytest.raises(GedaError, match=message):
            geda.ask("Total revenue", data)


def test_python_api_on_a_book(monkeypatch):
    monkeypatch.setattr(desktop, "sys", SimpleNamespace(platform="win32"))
    book = desktop_book(
        FakeWorkbook("Desktop.xlsx", {"Sheet1": [["Item", "Units"], ["Bolt", 4], ["Nut", 10]]})
    )
    assert geda.ask("Total units", book).value == 14


def test_importing_geda_loads_nothing_heavy():
    code = "import sys, geda; sys.exit(bool({'pandas', 'pydantic'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_commands(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, ["opendata", *map(str, arguments)], catch_exceptions=False).stdout

    assert run("search", "homes", "sold").startswith(f"cbs:{HOMES}  Existing own homes")
    assert "published as x 1 000" in run("describe", GUESTS)
    assert (
        run("get", HOMES, "-w", "Period=2023").splitlines()[3].startswith("'=Upper bound,2023,2023,620000000")
    )
    assert json.loads(run("get", GUESTS, "-p", "Guests in 2023", "--json"))["value"] == 28_000_000
    for path in (tmp_path / "guests.csv", tmp_path / "guests.xlsx"):
        run("get", GUESTS, "--out", path)
        assert geda.ask("Gasten in Q1 2022", path).value == 2_000_000
        with pytest.raises(GedaError, match="not overwritten"):
            run("get", GUESTS, "--out", path)
