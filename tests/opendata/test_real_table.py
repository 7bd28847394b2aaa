"""CBS's table of jobs, served under the documented limits, with the real multilingual model."""

import cbsodata
import httpx
import pytest

from tests.opendata import tables
from tests.opendata.tables import GUESTS, JOBS


@pytest.fixture(autouse=True)
def real(cbs):
    tables.add_real(cbs)
    cbs.page_rows = 3_000


def test_an_english_prompt_finds_imports_and_questions_it(assistant_for, orders):
    assistant = assistant_for(orders)
    answer = assistant.ask("Find CBS figures on jobs by company size")
    assert [(edit.sheet, len(edit.rows)) for edit in answer.edits] == [(f"CBS {JOBS}", 7_440)]
    assistant.hosts[0].apply(answer.edits)

    assert assistant.ask("Jobs in all industries and firm sizes in December 2010").value == 7_888_200
    assert assistant.ask("How many jobs were there in 2010?").value == 7_888_200
    for breakdown, count in (("company size", 5), ("industry", 19)):
        rows = assistant.ask(f"Jobs by {breakdown} in 2010").table.rows
        assert (len(rows), sum(row[1] for row in rows)) == (count, pytest.approx(7_888_200, abs=500))
    assert assistant.ask("Jobs in education in 2010").value == 523_200
    lacking = assistant.ask("Jobs in uranium in 2010")
    assert (lacking.status, lacking.value) == ("clarify", None)
    assert all("leaving out 'uranium'" in option for option in lacking.options)


def test_search_crosses_languages(library):
    for query, table in {
        "tourists staying overnight": GUESTS,
        "werkgelegenheid naar omvang van bedrijf": JOBS,
    }.items():
        assert library.search(query).tables[0].table == f"cbs:{table}"


def test_the_public_client_reads_the_same_server(cbs, monkeypatch):
    monkeypatch.setitem(cbsodata.options.__dict__, "use_https", False)
    rows = cbsodata.get_data(JOBS, typed=True, catalog_url=cbs.url.removeprefix("http://"))
    assert len(rows) == 7_440
    assert rows[0]["BanenVanWerknemersInDecember_1"] == pytest.approx(7_888.2)
    assert httpx.get(f"{cbs.url}/ODataApi/odata/{JOBS}/TypedDataSet?$format=json").status_code == 500
