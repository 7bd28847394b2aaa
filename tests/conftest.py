"""Every test gets an empty GEDA home, no outside services and seeded property tests."""

import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    for name in [
        name
        for name in os.environ
        if name.startswith(("GEDA_", "OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "AZURE_", "OLLAMA_"))
    ]:
        monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("GEDA_HOME", str(folder))
    monkeypatch.setenv("GEDA_OFFLINE", "1")
    monkeypatch.chdir(folder)  # away from a developer's .env
    return folder
