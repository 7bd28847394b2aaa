"""What SQL can and cannot do, against files and a server that each test sets up."""

import socket
import threading

import duckdb
import pandas as pd
import psutil
import pytest

from geda.errors import Cancelled
from geda.plans.sandboxes import sql_worker
from geda.plans.sandboxes.sandbox import CodeFailed
from geda.plans.sandboxes.sql import SqlSandbox
from geda.progress import SILENT, Progress

ENDLESS = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT count(*) FROM r, trips"
HUNGRY = "SELECT max(repeat(city, 100000000 + i::INT)) FROM trips, range(50) AS r(i)"


@pytest.fixture
def frames():
    days = pd.to_datetime(["2024-03-01", "2024-03-05", None])
    return {"trips": pd.DataFrame({"city": ["Köln", "Oslo", "Köln"], "km": [0.1, 0.2, None], "day": days})}


def run(query, frames, seconds=60, megabytes=1024, progress=SILENT):
    return SqlSandbox(seconds, megabytes).run(query, frames, progress)


def workers():
    children = [child for child in psutil.Process().children(recursive=True) if child.status() != "zombie"]
    return [child for child in children if "geda.plans.sandboxes.sql_worker" in child.cmdline()]


def test_a_select_gives_exact_typed_values(frames):
    query = """SELECT sum(km) AS km, count(*) AS km, max(day)::DATE AS last, max(day) - min(day) AS span,
        min(city) AS city, 1.50 AS rate, 1 / 0 AS none FROM trips;"""
    result = run(query, frames)
    assert list(result.columns) == ["km", "km (2)", "last", "span", "city", "rate", "none"]
    assert result.iloc[0].tolist()[:6] == [0.1 + 0.2, 3, pd.Timestamp("2024-03-05"), 4, "Köln", 1.5]
    assert pd.isna(result.iloc[0, 6])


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


def test_the_lock_holds_without_the_screen(frames, outside):
    db = sql_worker.locked(frames, 256)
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
        ("SELECT 42", "must read one of"),
        ("SELECT 6 * 7 AS total FROM trips LIMIT 1", "must be computed"),
        ("SELECT miles FROM trips", "miles"),
    ],
)
def test_the_screen(frames, query, reason):
    assert reason in sql_worker.answer(query, frames, 256)


def test_only_the_detail_of_an_error_quotes_a_cell(frames):
    with pytest.raises(CodeFailed, match="Köln") as raised:
        run("SELECT city::INT FROM trips", frames)
    assert "Köln" not in raised.value.reason


def test_a_result_past_the_limit_is_refused_not_cut(frames):
    with pytest.raises(CodeFailed, match="over 10,000 rows"):
        run("SELECT city FROM trips, range(1000000000)", frames)


@pytest.mark.parametrize(("query", "limit"), [(ENDLESS, {"seconds": 1}), (HUNGRY, {"megabytes": 128})])
def test_a_runaway_query_is_killed(frames, query, limit):
    with pytest.raises(CodeFailed, match="time limit" if "seconds" in limit else "memory limit"):
        run(query, frames, **limit)
    assert not workers()


def test_stopping_kills_the_query(frames):
    progress = Progress()
    threading.Timer(1, progress.stop.set).start()
    with pytest.raises(Cancelled):
        run(ENDLESS, frames, progress=progress)
    assert not workers()
