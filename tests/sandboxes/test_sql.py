"""What SQL can and cannot do, against files and a server that each test sets up."""

import socket
import threading

import duckdb
import psutil
import pyarrow as pa
import pytest

from geda.errors import Cancelled
from geda.plans.sandboxes import duckdb_process, duckdb_worker
from geda.plans.sandboxes.duckdb_process import Values
from geda.plans.sandboxes.sandbox import CodeFailed
from geda.progress import SILENT, Progress
from geda.settings import Settings

ENDLESS = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT count(*) FROM r, trips"
HUNGRY = "SELECT max(repeat(city, 100000000 + i::INT)) FROM trips, range(50) AS r(i)"


CITIES = {"trips": {"city": Values("cities", lambda: pa.array(["Köln", "Oslo", "Köln"]))}}


def run(query, tables=CITIES, seconds=60, megabytes=1024, progress=SILENT):
    settings = Settings(code_seconds=seconds, code_memory_mb=megabytes)
    return duckdb_process.execute(query, tables, 100, settings, progress)


def workers():
    children = [child for child in psutil.Process().children(recursive=True) if child.status() != "zombie"]
    return {child.pid for child in children if "duckdb_worker" in " ".join(child.cmdline())}


def test_the_process_stays_and_is_sent_a_column_once():
    assert run("SELECT count(*) AS n FROM trips").to_pydict() == {"n": [3]}
    before = workers()
    again = {"other": {"town": Values("cities", lambda: pytest.fail("it was sent again"))}}
    assert run("SELECT min(town) AS first FROM other", again).to_pydict() == {"first": ["Köln"]}
    assert workers() == before
    with pytest.raises(CodeFailed, match="trips"):  # no table of an earlier query is left
        run("SELECT * FROM trips", again)


def forbidden(folder, port):
    return [
        f"SELECT * FROM trips, read_csv('{folder}/private.csv')",
        f"SELECT * FROM trips, '{folder}/private.csv'",
        f"SELECT * FROM trips, read_text('{folder}/private.csv')",
        f"SELECT * FROM trips, glob('{folder}/*')",
        f"COPY trips TO '{folder}/copy.csv'",
        f"ATTACH '{folder}/new.db'",
        f"EXPORT DATABASE '{folder}/export'",
        f"SELECT * FROM trips, read_csv('http://127.0.0.1:{port}/a.csv')",
        f"INSTALL httpfs FROM 'http://127.0.0.1:{port}'",
        "LOAD httpfs",
        "SET enable_external_access = true",
    ]


@pytest.fixture
def outside(tmp_path):
    """A file and a listening socket, both of which must stay untouched."""
    (tmp_path / "private.csv").write_text("word\nswordfish\n", encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield tmp_path.as_posix(), listener.getsockname()[1]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert [path.name for path in tmp_path.iterdir()] == ["private.csv"]


def test_the_lock_holds_without_the_screen(outside):
    db = duckdb_worker.locked(256)
    db.register("trips", pa.table({"city": ["Oslo"]}))
    for query in forbidden(*outside):
        with pytest.raises(duckdb.Error) as raised:
            db.execute(query).fetchall()
        assert "swordfish" not in str(raised.value)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("DROP VIEW trips", "Only one SELECT"),
        ("DELETE FROM trips", "Only one SELECT"),
        ("SELECT * FROM trips; DROP VIEW trips", "Only one SELECT"),
        ("PRAGMA database_list", "Only one SELECT"),
        ("", "Only one SELECT"),
        ("SELECT * FROM trips, duckdb_settings()", "Only the given tables"),
        ("SELECT miles FROM trips", "miles"),
    ],
)
def test_the_screen(query, reason):
    with pytest.raises(CodeFailed, match=reason):
        run(query)


def test_only_the_detail_of_an_error_quotes_a_cell():
    with pytest.raises(CodeFailed, match="Köln") as raised:
        run("SELECT city::INT FROM trips")
    assert "Köln" not in raised.value.reason


@pytest.mark.parametrize(("query", "limit"), [(ENDLESS, {"seconds": 1}), (HUNGRY, {"megabytes": 128})])
def test_a_runaway_query_is_ended(query, limit):
    with pytest.raises(CodeFailed, match="time limit" if "seconds" in limit else "memory limit"):
        run(query, **limit)
    assert len(run("SELECT * FROM trips")) == 3


def test_stopping_kills_the_query():
    run("SELECT * FROM trips")
    progress, before = Progress(), workers()
    threading.Timer(0.5, progress.stop.set).start()
    with pytest.raises(Cancelled):
        run(ENDLESS, progress=progress)
    assert len(workers()) == len(before) - 1
