"""Saved questions: their report, and next month's files."""

import json
import shutil
from contextlib import closing, contextmanager

from pytest import approx
from starlette.testclient import TestClient

from geda.server.app import create_app
from geda.server.backend import Backend
from geda.settings import Settings
from tests import needs
from tests.closing.conftest import budgeted, spent
from tests.server.conftest import keys  # noqa: F401


@contextmanager
def pane(*paths):
    with closing(Backend(Settings(), paths, kept=False)) as backend:
        headers = {"Authorization": f"Bearer {backend.token}"}
        with TestClient(create_app(backend), base_url="http://localhost/api/pane", headers=headers) as client:
            client.books = {book.name: book.id for book in backend.files.workbooks()}
            client.backend = backend
            yield client


def save(client, *prompts, plan=None):
    for prompt in prompts:
        reply = client.post("/ask", json={"prompt": prompt, "conversation": "one", "plan": plan})
    client.post(
        "/saved", json={"answer_id": json.loads(reply.text.splitlines()[-1])["shown"]["id"], "prompt": prompt}
    )


def run_all(client, workbook_id=None):
    saved = [own["id"] for own in client.get("/saved").json()]
    return [
        client.post(f"/saved/{key}/run", json={"workbook_id": workbook_id}).json()["answer"] for key in saved
    ]


def test_the_report_has_whole_titles_live_cells_totals_and_checks(harbour_file):
    with pane(harbour_file) as client:
        save(client, "Total amount by account", "only for Dry Dock")
        save(client, "Budget vs actual by site for May")
        preview = client.post("/saved/sheet", json={"workbook_id": client.books["Harbour.xlsx"]}).json()
        assert client.post(f"/previews/{preview['id']}", json={}).status_code == 200
        sheet = client.backend.files.workbooks()[0].sheets[-1]
    rows = {row[0]: number for number, row in reversed(list(enumerate(sheet.rows)))}
    assert "Amount by Account where Site is Dry Dock" in rows
    assert sheet.cell(rows["Total"], 1) == approx(spent(site="Dry Dock"))
    assert sheet.cell(rows["IT"], 1) == budgeted([5], "IT")
    assert all("Ledger!" in sheet.formulas[rows[label], at] for label, at in (("Fuel", 1), ("IT", 2)))
    assert sheet.rows[0][4] == "All checks agree"


def test_next_month_s_file_is_never_skipped_in_silence(tmp_path):
    (march := tmp_path / "Tickets.csv").write_text("Team,Hours\nRed,2\nBlue,4\n", encoding="utf-8")
    (april := tmp_path / "Export.csv").write_text("Team,Hours,Desk\nRed,7,A\nBlue,1,B\n", encoding="utf-8")
    with pane(march) as client:
        save(client, "Total hours")
        query = {"steps": [{"sql": "SELECT sum(Tickets.Hours) AS h FROM Tickets"}], "value": "h"}
        save(client, "Hours", plan=query)
    with pane(march, april) as client:
        assert all("Tickets and Export" in answer["text"] for answer in run_all(client))
        assert [answer["value"] for answer in run_all(client, client.books["Export.csv"])] == [8, 8]
        assert "Left out Export" in run_all(client, client.books["Tickets.csv"])[0]["notes"][0]


def test_questions_that_the_last_release_saved_still_run(home):
    released = needs.shared("released", "2a3ab0d")
    shutil.copyfile(released / "geda.sqlite3", home / "geda.sqlite3")
    with pane(released / "takings.csv") as client:
        haul, units = run_all(client)
        assert (haul["value"], units["table"]["rows"]) == (500, [["Leeds", 5], ["York", 14]])
        assert client.post("/saved/workbook", json={}).status_code == 200
