"""`geda ask` lets a running backend answer, but only one with its own settings."""

import json
import subprocess
import sys
import threading
from functools import partial

import pytest

from geda.assistant import Assistant
from geda.cli.asking import answers_there
from geda.cli.handing import hand_over, taking_over
from geda.settings import Settings


def test_a_running_backend_answers_from_the_named_file_as_it_is_now(home, monkeypatch):
    def total():
        command = [sys.executable, "-c", "from geda.cli import main; main()", "ask", "a.csv", "--json"]
        done = subprocess.run([*command, "-p", "units by item", "-p", "total units"], capture_output=True)
        return json.loads(done.stdout)["value"]

    def work(job, gone):
        jobs.append(job)
        return partial(answers_there, Assistant(Settings(), []))(job, gone)

    jobs = []
    with taking_over(home, work):
        for units in (2, 20):
            (home / "a.csv").write_text(f"Item,Units\nDesk,1\nLamp,{units}\n", encoding="utf-8")
            assert total() == 1 + units
        monkeypatch.setenv("GEDA_FISCAL_YEAR_START", "4")
        assert (total(), len(jobs)) == (21, 2)
        monkeypatch.delenv("GEDA_FISCAL_YEAR_START")
        left_behind = (home / "running.json").read_bytes()
    (home / "running.json").write_bytes(left_behind)  # as after a kill
    assert (total(), len(jobs)) == (21, 2)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["a.csv"],
        ["a.csv", "-p", "total", "--out", "x"],
        ["*.csv", "-p", "total"],
        ["a.csv", "-q"],
    ],
)
def test_help_mistakes_and_edits_are_left_to_the_caller(home, arguments):
    (home / "a.csv").write_text("Item,Units\nDesk,1\n", encoding="utf-8")
    job = {"arguments": arguments, "folder": str(home)}
    assert answers_there(Assistant(Settings(), []), job, threading.Event()) == {}


def test_the_work_stops_once_the_caller_has_gone(home, monkeypatch):
    stopped = threading.Event()
    with taking_over(home, lambda job, gone: gone.wait(30) and stopped.set()):
        monkeypatch.setattr("geda.cli.handing.Connection.recv_bytes", _leaving(), raising=True)
        assert hand_over({}) is None
        assert stopped.wait(30)


def _leaving():
    from multiprocessing.connection import Connection

    receive = Connection.recv_bytes

    def leave(self, limit=None):  # the handshake gives a limit, and the wait for the answer does not
        if limit is None and threading.current_thread() is threading.main_thread():
            raise EOFError
        return receive(self, limit)

    return leave
