import io
from contextlib import closing

import openpyxl
import pytest

from geda import limits
from geda.errors import GedaError
from geda.server.backend import Backend
from geda.server.pane.files import safe_name
from geda.settings import Settings
from tests.server.conftest import ORDERS


def upload(client, name, content=ORDERS):
    return client.post("/api/pane/files", params={"name": name}, content=content)


def names(client):
    return [book["name"] for book in client.get("/api/pane/workbooks").json()]


@pytest.mark.parametrize(
    "name", ["../../new.csv", r"..\..\new.csv", "/new.csv", r"C:\files\new.csv", "C:new.csv"]
)
def test_an_upload_stays_in_its_folder(client, backend, name):
    assert upload(client, name).status_code == 200
    assert list(Settings().home.rglob("*.csv")) == [Settings().home / "workbooks" / "added" / "new.csv"]


def test_names_are_made_fit_for_every_system():
    assert safe_name("Umsätze: Q1?.xlsx") == "Umsätze_ Q1_.xlsx"
    assert safe_name("NUL.csv") == "_NUL.csv"
    for name in ("", "..", "x" * 300):
        with pytest.raises(GedaError, match="rename it"):
            safe_name(name)


def test_a_damaged_upload_is_refused_and_leaves_nothing(client, backend):
    reply = upload(client, "broken.xlsx", b"not a workbook")
    assert reply.status_code == 400
    assert "broken.xlsx" in reply.json()["error"]
    assert names(client) == ["orders.csv"]
    assert not list(backend.scratch.rglob("*.xlsx"))


def test_uploads_are_limited_in_size_and_number(client, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 100)
    monkeypatch.setattr(limits, "UPLOADED_FILES", 1)
    assert upload(client, "large.csv", ORDERS * 9).status_code == 413
    assert upload(client, "large.csv", iter([ORDERS.encode()] * 9)).status_code == 413
    assert [upload(client, name).status_code for name in ("a.csv", "a.csv", "b.csv")] == [200, 200, 400]


def test_uploading_a_name_again_replaces_the_file(client, shown):
    for pages in (10, 25):
        upload(client, "books.csv", f"Title,Pages\nOne,{pages}\nTwo,5\n")
        assert shown("Total pages")["answer"]["value"] == pages + 5


def test_a_long_table_is_cut_for_the_pane_and_kept_whole(client, shown):
    upload(client, "parts.csv", "Part,Weight\n" + "".join(f"P{n},{n}\n" for n in range(450)))
    answer = shown("Total weight by part")
    assert (len(answer["answer"]["table"]["rows"]), answer["row_count"]) == (200, 450)
    assert len(client.get(f"/api/pane/answers/{answer['id']}").json()["table"]["rows"]) == 450
    assert "ask again" in client.get("/api/pane/answers/forgotten").json()["error"]


def test_a_saved_question_runs_on_new_data_into_a_workbook_with_a_chart(client, shown, orders):
    saving = {"answer_id": shown("Total revenue by region")["id"], "prompt": "Revenue by region"}
    for _ in range(2):
        client.post("/api/pane/saved", json=saving)
    assert len(client.get("/api/pane/saved").json()) == 1
    orders.write_text(ORDERS + "West,1,777\n", encoding="utf-8")
    report = openpyxl.load_workbook(io.BytesIO(client.post("/api/pane/saved/workbook", json={}).content))
    assert ("West", 777) in [row[:2] for sheet in report for row in sheet.values]
    assert any(sheet._charts for sheet in report)


def test_a_saved_question_runs_on_next_months_file(client, shown, backend, tmp_path):
    upload(client, "Tickets March 2025.csv", "Team,Hours\nRed,2\nBlue,4\n")
    client.post("/api/pane/saved", json={"answer_id": shown("Total hours")["id"], "prompt": "Hours"})
    (saved,) = client.get("/api/pane/saved").json()
    (april := tmp_path / "Tickets April 2025.csv").write_text("Team,Hours\nRed,7\nBlue,1\n", encoding="utf-8")
    with closing(Backend(Settings(), [april], kept=False)) as next_month:
        client.app.state.backend = next_month
        answer = client.post(f"/api/pane/saved/{saved['id']}/run", json={}).json()["answer"]
    assert answer["value"] == 8
    assert "Tickets April 2025 has the same columns" in " ".join(answer["notes"])


def test_a_report_sheet_does_not_change_later_answers(client, shown, backend):
    client.post(
        "/api/pane/saved", json={"answer_id": shown("Total revenue by region")["id"], "prompt": "By region"}
    )
    target = {"workbook_id": backend.files.workbooks()[0].id}
    preview = client.post("/api/pane/saved/sheet", json=target).json()
    assert client.post(f"/api/pane/previews/{preview['id']}", json={}).status_code == 200
    assert backend.files.workbooks()[0].sheets[-1].name == "GEDA report"
    assert shown("Total revenue")["answer"]["value"] == 60


def test_a_sheet_keeps_several_corrected_ranges(client):
    key = upload(client, "Plots.csv", "Plot,Crates,Hive,Jars\nEast,2,Old,5\nWest,3,New,7\n").json()["id"]

    def ranges(**correction):
        reply = client.put("/api/pane/range", json={"workbook_id": key, "sheet": "Plots", **correction})
        found = [
            table["range"] for table in client.get("/api/pane/tables").json() if table["sheet"] == "Plots"
        ]
        return found if reply.status_code == 200 else reply.json()["error"]

    assert ranges(range="A1:B3") == ["A1:B3"]
    assert ranges(range="C1:D3") == ["A1:B3", "C1:D3"]
    assert ranges(range="C1:D2") == ["A1:B3", "C1:D2"]
    assert "no filled cells" in ranges(range="F1:G9")
    assert ranges(range=None, replacing="A1:B3") == ["C1:D2"]
    assert ranges(range=None) == ["A1:D3"]


def test_two_tabs_do_not_erase_each_other_s_rates(client):
    dollar, franc = ({"source": code, "target": "EUR", "rate": 0.9, "year": None} for code in ("USD", "CHF"))
    for rate in (dollar | {"rate": 2}, franc, dollar):
        client.post("/api/pane/rates", json=rate)
    assert client.get("/api/pane/rates").json() == [franc, dollar]
    client.post("/api/pane/rates/remove", json=franc)
    assert client.get("/api/pane/rates").json() == [dollar]


def test_a_read_only_backend_serves_no_upload(client):
    upload(client, "private.csv")
    with closing(Backend(Settings(), kept=False)) as public:
        assert not public.files.workbooks()
