import pytest

from geda.errors import GedaError
from geda.models.messages import Request
from geda.models.recording import NotRecorded, Recording
from tests.models.scripted import ScriptedModel


def asked(text):
    return Request("Test", text)


def recorded(path, *replies, **options):
    model = ScriptedModel(*replies)
    model.recording = Recording(path, **options)
    return model


def test_a_recording_answers_in_place_of_the_model(tmp_path):
    recorded(tmp_path / "r.jsonl", "één").ask(asked("one"))
    replaying = recorded(tmp_path / "r.jsonl", replay_only=True)
    assert replaying.ask(asked("one")).text == "één"
    assert replaying.usage.prompt_tokens == 10
    with pytest.raises(NotRecorded):
        replaying.ask(asked("two"))
    assert replaying.requests == []


def test_a_line_cut_short_costs_only_that_line(tmp_path):
    path = tmp_path / "r.jsonl"
    model = recorded(path, "1", "2")
    model.ask(asked("one"))
    model.ask(asked("two"))
    path.write_bytes(path.read_bytes()[:-20])
    recorded(path, "again").ask(asked("two"))
    replaying = recorded(path, replay_only=True)
    assert [replaying.ask(asked(text)).text for text in ("one", "two")] == ["1", "again"]


def test_some_other_file_is_left_alone(tmp_path):
    path = tmp_path / "cases.jsonl"
    path.write_text('{"id": "a"}\n', encoding="utf-8")
    with pytest.raises(GedaError, match="not written by this version"):
        Recording(path)
