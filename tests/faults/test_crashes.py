"""A killed process, a full disk and damaged files lose nothing and give no wrong figure."""

import errno
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import pytest

from geda.assistant import Assistant
from geda.errors import GedaError
from geda.hosts.files import FileHost
from geda.settings import Settings
from geda.store import Store
from tests.harness.fake_pane import FakePane
from tests.harness.fake_workbook import FakeWorkbook

WRITER = """
import itertools, pathlib, sys
from geda.store import Store
store = Store(pathlib.Path(sys.argv[1]))
for number in itertools.count():
    store.put("test", "record", [number] * 50_000)
    print(number, flush=True)
"""


def ask(prompt, path):
    return Assistant(Settings(), [FileHost([path])]).ask(prompt)


def test_a_kill_during_a_write_to_the_store_leaves_the_last_record_whole(home):
    store, journal = Store(home), home / "geda.sqlite3-journal"
    store.put("test", "other", "kept")
    for _ in range(3):
        with subprocess.Popen([sys.executable, "-c", WRITER, home], stdout=subprocess.PIPE) as writer:
            confirmed = int(writer.stdout.readline())
            while not journal.exists():  # it is there for as long as a transaction is under way
                assert writer.poll() is None
            writer.kill()
            confirmed = max([confirmed, *map(int, writer.stdout)])
        assert store.get("test", "record") in ([confirmed] * 50_000, [confirmed + 1] * 50_000)
        assert store.get("test", "other") == "kept"


def test_a_backend_killed_during_an_edit_leaves_it_whole_and_the_next_one_can_undo_it(serve):
    book = FakeWorkbook("Stock.xlsx", {"Sheet1": [["Item", "Units"], ["Bolt", 4], ["Nut", 10], ["Gear", 1]]})
    first = serve()
    with FakePane(first.url, first.token, book) as pane:
        assert first.ask("Remember that stash means units")["status"] != "error"
        preview = first.propose(book, "B2", [[400], [10], [30]])
        pane.on_call = lambda operation: first.kill() if operation == "carryOut" else None
        with suppress(httpx.TransportError):
            first.post(f"pane/previews/{preview}", overwrite=True)
    assert first.process.poll() is not None
    assert book.entries("B2:B4") == [[400], [10], [30]]

    second = serve()
    with FakePane(second.url, second.token, book):
        assert second.ask("total stash")["value"] == 440
        second.post("pane/undo", workbook_id=book.id).raise_for_status()
        assert book.entries("B2:B4") == [[4], [10], [1]]


def test_two_assistants_on_one_home_keep_all_that_either_learns(orders):
    assistants = [Assistant(Settings(), [FileHost([orders])]) for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: assistants[n % 2].memory.define(f"word {n}", "revenue"), range(40)))
    assert [len(assistant.memory.items()) for assistant in assistants] == [40, 40]


def test_a_full_disk_stops_no_answer_and_leaves_no_half_file(orders, home, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.setattr(type(home), "write_bytes", full)
    assert ask("total revenue", orders).value == 60
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_a_full_store_says_so_and_keeps_what_it_held(home, monkeypatch):
    store, connect = Store(home), sqlite3.connect
    store.put("test", "record", "old")

    def without_room(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")  # which SQLite raises to the present size
        return connection

    monkeypatch.setattr(sqlite3, "connect", without_room)
    with pytest.raises(GedaError, match="free some disk space"):
        store.put("test", "record", "new" * 100_000)
    assert store.get("test", "record") == "old"


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda old: old[: len(old) // 2], lambda old: old[::-1], lambda _: b"[]"],
    ids=["empty", "cut", "scrambled", "another shape"],
)
def test_damaged_caches_are_made_again(orders, home, damage):
    assert ask("total revenue in North", orders).value == 30
    cached = {path: path.read_bytes() for path in (home / "cache").rglob("*") if path.is_file()}
    assert cached
    for path, content in cached.items():
        path.write_bytes(damage(content))
    assert ask("total revenue in North", orders).value == 30
    assert {path: path.read_bytes() for path in cached} == cached


def test_a_damaged_or_newer_store_is_named_and_left_alone(orders, home):
    path = Store(home).path
    with closing(sqlite3.connect(path)) as newer:
        newer.execute("PRAGMA user_version = 99")
    assert "newer GEDA" in ask("total revenue", orders).text
    path.write_bytes(b"not a database" * 100)
    assert str(path) in ask("total revenue", orders).text
    assert path.read_bytes() == b"not a database" * 100


def test_a_write_by_another_backend_is_seen_after_a_long_quiet(home):
    ours, theirs = Store(home), Store(home)
    theirs.put("test", "key", "old")
    os.utime(ours.path, (1e9, 1e9))
    assert ours.items("test") == ours.items("test") == {"key": "old"}
    theirs.put("test", "key", "new")
    assert ours.items("test") == {"key": "new"}
