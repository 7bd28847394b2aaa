"""The source, the cache and every fault of the service."""

import time
from importlib.metadata import EntryPoint

import pytest

from geda import limits
from geda.errors import Cancelled, GedaError
from geda.progress import Progress
from geda.settings import Settings
from geda.sources.opendata import cache
from geda.sources.opendata.library import OpenData
from geda.sources.opendata.source import Dimension, Listing, Member, OpenTable, Topic
from geda.sources.opendata.units import parse_unit
from tests.opendata import services
from tests.opendata.tables import GUESTS, HOMES


def cached(home):
    return sorted(path.name for path in home.glob("cache/open-data/tables/*"))


def later(monkeypatch, days):
    now = time.time()
    monkeypatch.setattr(cache.time, "time", lambda: now + days * 86_400)


def test_all_pages_become_a_tidy_sheet(cbs, library):
    cbs.page_rows = 100
    sheet, notes = library.get(GUESTS.lower())
    assert (len(sheet.rows), notes) == (7 * 7 * 11, [])
    assert dict(zip(sheet.columns, sheet.rows[1], strict=True)) == {
        "Logiesvorm": "Totaal logiesvormen",
        "Regio's": "Nederland",
        "Year": 2022,
        "Quarter": 2,
        "Month": None,
        "Published period": "2022 2e kwartaal",
        "Gasten": 4_000_000,
        "Bezettingsgraad (%)": 60,
        "Level of Logiesvorm": "Level 0",
        "Level of Regio's": "Level 0",
        "Period length": "Quarter",
    }
    for part in ("Statistics Netherlands", GUESTS, "2024-03-01", "CC BY 4.0", time.strftime("%Y-%m-%d")):
        assert part in sheet.preamble[1]


def test_levels_come_from_the_figures(library):
    levels = [[member.level for member in one.members] for one in library.open(GUESTS).table.dimensions[:2]]
    assert levels == [[0, 1, 2, 2, 1, 2, 2], [0, 1, 1, 2, 2, 2, 2]]


def test_filters_go_to_the_server_with_padded_keys(cbs, library):
    filters = ["regio=Fryslân|total", "Period=2023-Q1|2024..", "Logiesvorm=Hotels", "Columns=Gasten"]
    sheet, _ = library.get(GUESTS, filters)
    assert cbs.row_requests()[-1] == {
        "$format": "json",
        "$select": "Logiesvorm,RegioS,Perioden,Gasten_1",
        "$filter": "(RegioS eq 'PV21  ' or RegioS eq 'NL01  ') and "
        "(Perioden eq '2023KW01' or Perioden eq '2024MM01') and (Logiesvorm eq 'A2')",
    }
    assert [row[sheet.columns.index("Gasten")] for row in sheet.rows] == [
        1_800_000,
        450_000,
        1_260_000,
        315_000,
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2023", "NAME=VALUE"),
        ("Colour=red", "no column to filter on 'Colour'"),
        ("Regio=Paris' or 1 eq 1", "it has Nederland"),
        ("Regio=Groning", "could be"),
        ("Period=1999", "covers 2022"),
    ],
)
def test_a_bad_filter_is_named(library, text, message):
    with pytest.raises(GedaError, match=message):
        library.get(GUESTS, [text])


@pytest.mark.parametrize(
    ("published", "factor", "rest"),
    [
        ("x 1 000", 1000, ""),
        ("x 1000", 1000, ""),
        ("1 000 euro", 1000, "EUR"),
        ("mln euro", 10**6, "EUR"),
        ("x mln", 10**6, ""),
        ("1 000 mln kWh", 10**9, "kWh"),
        ("aantal x 1 000", 1000, ""),
        ("per 1 000 inwoners", 1, "per 1 000 inwoners"),
        ("euro/1 000 kg", 1, "EUR/1 000 kg"),
        ("2015=100", 1, "2015=100"),
        ("100 = 2015", 1, "100 = 2015"),
        ("%", 1, "%"),
    ],
)
def test_units(published, factor, rest):
    assert parse_unit(published) == (factor, rest)


@pytest.mark.parametrize("name", ["99999NED", "cbs:nothing", "../../etc", ""])
def test_an_unknown_table(library, home, name):
    with pytest.raises(GedaError, match="no open-data table"):
        library.get(name)
    assert cached(home) == []


def test_a_table_too_large_is_refused_before_any_row(cbs, library):
    cbs.catalogue[0]["RecordCount"] = limits.SHEET_ROWS
    library.open(GUESTS)
    cbs.requests.clear()
    with pytest.raises(GedaError, match="more than a sheet holds; filter 90001NED on Logiesvorm"):
        library.get(GUESTS)
    assert cbs.requests == []
    assert len(library.get(GUESTS, ["Regio=total", "Period=2024"])[0].rows) == 7


FAULTS = {
    "time-out": ("silence", "did not answer within"),
    "429": ((429, "Slow down", {"Retry-After": "3600"}), r"too many requests \(429\)"),
    "503": ((503, "Down"), r"fault of its own \(503\)"),
    "web page": ((200, "<!DOCTYPE html><p>Onderhoud"), "web page in place of data"),
    "empty": ((200, ""), "empty reply"),
    "other JSON": ((200, '{"value": [{"a": 1}]}'), "cannot read"),
    "cut": ("cut", "was cut"),
}


@pytest.mark.parametrize(("fault", "message"), FAULTS.values(), ids=FAULTS)
def test_a_fault_between_pages_leaves_nothing(cbs, home, library, fault, message):
    cbs.page_rows = 300
    library.open(GUESTS)
    before = cached(home)
    cbs.fault = lambda _, query: fault if "$skip" in query else None
    with pytest.raises(GedaError, match=message):
        OpenData(Settings(service_timeout=1 if fault == "silence" else 60)).get(GUESTS)
    assert cached(home) == before
    cbs.fault = lambda *_: None
    assert len(library.get(GUESTS)[0].rows) == 539


@pytest.mark.parametrize("way", ["link", "redirect"])
def test_another_host_is_never_called(cbs, home, library, way):
    with services.running() as other:
        cbs.page_rows, cbs.link_base = 15, other.url
        if way == "redirect":
            cbs.fault = lambda *_: (302, "Moved", {"Location": other.url})
        with pytest.raises(GedaError, match="another host" if way == "link" else "302"):
            library.get(GUESTS)
        assert (other.requests, cached(home)) == ([], [])


def test_passing_faults_are_tried_again(cbs, library):
    faults = iter([(429, "", {"Retry-After": "0"}), (502, "")])
    cbs.fault = lambda *_: next(faults, None)
    assert len(library.get(HOMES)[0].rows) == 6


def test_missing_rows_are_said(cbs, library):
    rows = cbs.tables[HOMES]["TypedDataSet"]
    del rows[-1]
    assert library.get(HOMES)[1] == ["CBS lists 6 rows for this table but sent 5."]
    rows.clear()
    with pytest.raises(GedaError, match="sent no rows"):
        library.get(HOMES, ["Margins=Upper", "Period=2023"])


def test_stopping_keeps_nothing(home, library):
    library.open(GUESTS)
    before, progress = cached(home), Progress(on_step=lambda *_: progress.stop.set())
    with pytest.raises(Cancelled):
        library.get(GUESTS, progress=progress)
    assert cached(home) == before


def test_rows_are_fetched_again_only_once_changed(cbs, library, monkeypatch):
    library.get(HOMES)
    cbs.requests.clear()
    assert len(library.get(HOMES, ["Period=2023"])[0].rows) == 3
    assert cbs.requests == []
    later(monkeypatch, 2)
    library.get(HOMES)
    assert len(cbs.requests) == 1
    cbs.catalogue[1]["Modified"], cbs.tables[HOMES]["TypedDataSet"][0]["Value_1"] = "2025-01-01", 1
    later(monkeypatch, 2)
    assert library.get(HOMES)[0].rows[0][3] == 1_000_000


@pytest.mark.parametrize("offline", [True, False], ids=["set offline", "service down"])
def test_the_cache_stands_in_and_says_its_age(cbs, library, words, monkeypatch, offline):
    library.get(HOMES)
    library.search("homes")
    later(monkeypatch, 9.5)
    cbs.requests.clear()
    cbs.fault = lambda *_: (500, "")
    library = OpenData(Settings(offline=offline))
    sheet, (note,) = library.get(HOMES)
    assert len(sheet.rows) == 6
    assert note.endswith("9 days old.")
    assert library.search("homes").notes == [note]
    with pytest.raises(GedaError, match="offline and has no copy" if offline else "500"):
        library.get(GUESTS)
    assert bool(cbs.requests) != offline


def test_the_least_recently_used_goes_first(tmp_path):
    cache.DiskCache(tmp_path).put("x" * 50, "a")
    disk = cache.DiskCache(tmp_path, 2.5 * next(tmp_path.iterdir()).stat().st_size)
    disk.put("y" * 50, "b")
    disk.get("a")
    disk.put("z" * 50, "c")
    assert [bool(disk.get(key)) for key in "abc"] == [True, False, True]


def test_a_damaged_or_disabled_cache_costs_only_time(home, library, words):
    assert OpenData(Settings(open_data_cache_mb=0)).get(HOMES)[0].rows
    assert cached(home) == []
    expected = library.get(HOMES)[0].rows, library.search("homes")
    for path in home.glob("cache/open-data/**/*.*"):
        path.write_bytes(path.read_bytes()[:40])
    assert (library.get(HOMES)[0].rows, library.search("homes")) == expected


def test_the_catalogue_is_refreshed_only_where_changed(cbs, library, words, monkeypatch):
    steps = []
    library.search("homes", progress=Progress(on_step=lambda *step: steps.append(step)))
    assert ("Indexing 4 names in open data", 0) in steps
    cbs.catalogue[2] |= {"Title": "Bicycles sold", "Modified": "2025-01-01"}
    del cbs.catalogue[1]
    later(monkeypatch, 2)
    words.clear()
    assert [hit.title for hit in library.search("bicycles sold homes").tables] == ["Bicycles sold"]
    assert words == ["Bicycles sold. ", "bicycles sold homes"]
    assert cbs.requests[-1][1]["$filter"] == "(Identifier eq '90003NED')"


class Tides:
    name, publisher, licence, address, id_pattern = "Tides", "The harbour", "CC0", "tides", r"T-\d+"

    def __init__(self, settings):
        self._listing = Listing(id="T-1", title="Ships in port")

    def catalogue(self, known, progress):
        return [self._listing]

    def listing(self, table_id, progress):
        return self._listing if table_id == "T-1" else None

    def table(self, listing, progress):
        quays = [Member(key=key, label=f"Quay {key}") for key in "AB"]
        dimension = Dimension(key="quay", title="Quay", members=quays)
        return OpenTable(listing=listing, dimensions=[dimension], topics=[Topic(key="n", title="Ships")])

    def rows(self, table, selection, progress):
        return [["A", 3], ["B", 4]]


def test_a_plug_in_is_a_source_and_a_broken_one_is_left_out(library, words, monkeypatch):
    found = [EntryPoint("bad", "no_such_module:X", ""), EntryPoint("tides", f"{__name__}:Tides", "")]
    monkeypatch.setattr("geda.sources.opendata.library.entry_points", lambda group: found)
    table = library.search("ships").tables[0].table
    assert (table, library.get(table, ["Quay=B"])[0].rows) == ("tides:T-1", [["Quay B", 4, "No level"]])
