"""What the backend keeps in GEDA's home, and the values that are cached there."""

import os
import shutil
from datetime import date, time, timedelta

import pytest

from geda.errors import GedaError
from geda.hosts.files import FileHost, read_workbook, reading, value_cache
from geda.hosts.files.kept import KeptShelf
from geda.hosts.files.scratch import new_scratch
from geda.hosts.files.xlsx import workbook
from geda.store import Store
from tests.files.books import ROWS, doubled, make

OTHER = [["Item", "Units"], ["Cap", 9]]


@pytest.fixture
def start(tmp_path):
    """A backend's file host, as after a restart."""
    return lambda *paths, samples=(), home="kept": FileHost(KeptShelf(paths, tmp_path / home, samples))


@pytest.fixture
def upload(tmp_path):
    return lambda host, name="a.xlsx", rows=ROWS: host.shelf.admit(make(tmp_path / "arriving" / name, rows))


def edit(host):
    host.apply([doubled(host.workbooks()[0])])


def seen(host):
    return {book.name: list(book.sheets[0].rows[1]) for book in host.workbooks()}


def listed(host):
    return {file.original.name: file.is_open for file in host.shelf.files()}


def test_an_upload_and_its_edit_outlive_the_process_and_a_move_of_the_home(start, upload, tmp_path):
    key, _ = upload(host := start())
    edit(host)
    assert seen(start()) == {"a.xlsx": ["Pen", 3, 6]}
    shutil.copytree(tmp_path / "kept", tmp_path / "moved")
    shutil.rmtree(tmp_path / "kept")
    moved = start(home="moved")
    assert (seen(moved), moved.workbooks()[0].id) == ({"a.xlsx": ["Pen", 3, 6]}, key)


def test_a_namesake_sets_the_edits_aside(start, upload):
    upload(host := start())
    edit(host)
    _, aside = upload(host, "A.xlsx", OTHER)
    assert seen(host) == {"a.xlsx": ["Cap", 9]}
    assert listed(start()) == {"a.xlsx": True, "a (edited).xlsx": False}
    assert read_workbook(aside).sheets[0].rows[1] == ["Pen", 3, 6]


def test_a_served_file_that_changes_is_read_afresh(start, tmp_path):
    edit(host := start(path := make(tmp_path / "a.xlsx")))
    os.utime(path, ns=(1, 1))
    assert seen(host) == {"a.xlsx": ["Pen", 3, 6]}
    make(path, OTHER)
    assert seen(host) == {"a.xlsx": ["Cap", 9]}
    assert "a (edited).xlsx" in host.workbooks()[0].notes[0]
    assert listed(host) == {"a.xlsx": True, "a (edited).xlsx": False}


def test_edits_to_a_file_that_is_no_longer_served_can_be_opened(start, tmp_path):
    edit(start(path := make(tmp_path / "a.xlsx")))
    (file,) = (host := start()).shelf.files()
    assert not file.is_open and not seen(host)
    host.shelf.set_open(file.id, True)
    assert seen(host) == {"a.xlsx": ["Pen", 3, 6]}
    host.shelf.delete(file.id)
    assert not listed(host) and path.exists()


def test_closing_and_deleting(start, upload, tmp_path):
    key, _ = upload(host := start())
    edit(host)
    host.shelf.set_open(key, False)
    assert (seen(start()), listed(start())) == ({}, {"a.xlsx": False})
    host.shelf.delete(key)
    assert not listed(host) and not list((tmp_path / "kept").rglob("*.xlsx"))


def test_samples_step_aside_for_the_user_s_own_files(start, upload, tmp_path):
    host = start(samples=[make(tmp_path / "demo" / "sample.xlsx").parent])
    assert listed(host) == {"sample.xlsx": True}
    key, _ = upload(host)
    assert listed(host) == {"sample.xlsx": False, "a.xlsx": True}
    host.shelf.delete(key)
    assert listed(host) == {"sample.xlsx": True}


def test_records_of_a_newer_version_are_not_guessed_at(start, tmp_path):
    Store(tmp_path / "kept").put("open file", "file-1", {"version": 2})
    with pytest.raises(GedaError, match="newer GEDA"):
        start()


def test_only_the_scratch_folders_of_dead_processes_are_swept(tmp_path):
    ours = new_scratch(tmp_path)
    (left := ours.with_name(f"{2**30}-left")).mkdir()
    new_scratch(tmp_path)
    assert ours.exists() and not left.exists()


def test_an_edit_leaves_the_other_sheets_the_same_objects(start, tmp_path):
    host = start(make(tmp_path / "a.xlsx", more=lambda book, _: book.add_worksheet("More").write("A1", 1)))
    before = host.workbooks()[0].sheets
    edit(host)
    assert [new is old for new, old in zip(host.workbooks()[0].sheets, before, strict=True)] == [False, True]


def test_cached_values_are_the_same_never_stale_and_go_with_their_file(tmp_path, monkeypatch):
    def more(book, page):
        for column, (value, code) in enumerate(
            [(date(2024, 1, 5), "d/m/yy"), (time(9, 30), "h:mm"), (timedelta(hours=30), "[h]:mm")]
        ):
            page.write(3, column, value, book.add_format({"num_format": code}))

    def read():
        reading._cache.clear()
        return list(read_workbook(path, cache=cache).sheets[0].rows)

    monkeypatch.setattr(value_cache, "FEWEST_CELLS", 1)
    path, cache = make(tmp_path / "a.xlsx", more=more), tmp_path / "cache"
    first = read()
    with monkeypatch.context() as patch:
        patch.delattr(workbook, "load_values")
        assert read() == first and first[3] == [date(2024, 1, 5), time(9, 30), timedelta(hours=30)]
    make(path, OTHER)
    assert read() == OTHER
    (entry,) = cache.rglob("*.npz")
    entry.write_bytes(entry.read_bytes()[:200])
    assert read() == OTHER
    path.unlink()
    value_cache.ValueCache(cache).prune()
    assert not entry.exists()
