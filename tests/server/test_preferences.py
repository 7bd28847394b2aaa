import keyring
import pytest
from keyring.backends import fail
from pydantic import SecretStr

from geda.errors import GedaError
from geda.preferences import Choices, Preferences
from geda.settings import Settings

HOSTED = Choices(model="openai:large", base_url="https://models.example/v1", share_values=False)
KEY = SecretStr("my-secret-key")


def test_choices_outlast_the_backend_and_the_key_is_only_in_the_keyring(home, keys):
    Preferences(Settings()).save(HOSTED, KEY)
    settings = Preferences(Settings()).settings()
    assert (settings.model, settings.share_values, settings.api_key) == ("openai:large", False, KEY)
    assert list(keys.values()) == ["my-secret-key"]
    assert not [path for path in home.rglob("*.*") if b"my-secret-key" in path.read_bytes()]


def test_the_environment_wins(monkeypatch):
    Preferences(Settings()).save(HOSTED, KEY)
    monkeypatch.setenv("GEDA_MODEL", "ollama:small")
    preferences = Preferences(Settings())
    preferences.save(Choices(model="ollama:other", share_values=False))
    settings = preferences.settings()
    assert (settings.model, settings.base_url, settings.share_values) == ("ollama:small", None, False)
    monkeypatch.delenv("GEDA_MODEL")
    assert Preferences(Settings()).settings().model == "openai:large"


def test_a_key_never_goes_to_another_server():
    preferences = Preferences(Settings())
    preferences.save(HOSTED, KEY)
    assert (
        preferences.settings(Choices(model="openai:large", base_url="https://other.example")).api_key is None
    )


def test_a_key_can_be_removed(keys):
    preferences = Preferences(Settings())
    preferences.save(HOSTED, KEY)
    preferences.forget_key()
    assert not keys
    assert preferences.settings().api_key is None


def test_without_a_keyring_nothing_is_saved_and_the_fix_is_named(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    with pytest.raises(GedaError, match="OPENAI_API_KEY"):
        Preferences(Settings()).save(HOSTED, KEY)
    assert Preferences(Settings()).settings().model is None


def test_no_route_returns_the_key(client, backend):
    form = {"choices": HOSTED.model_dump(), "key": "my-secret-key"}
    replies = [
        client.put("/api/pane/settings", json=form),
        client.put("/api/pane/settings", json={"key": "my-secret-key"}),
        client.get("/api/pane/settings"),
    ]
    assert [reply.status_code for reply in replies] == [200, 422, 200]
    assert not [reply for reply in replies if "my-secret-key" in reply.text]
    assert backend.assistant.settings.api_key == KEY
