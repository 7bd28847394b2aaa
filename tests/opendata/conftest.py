import pytest

from geda.assistant import Assistant
from geda.hosts.files import FileHost
from geda.models.embeddings import Words
from geda.settings import Settings
from geda.sources import web
from geda.sources.opendata.library import OpenData
from tests.harness.fixtures import *  # noqa: F403
from tests.opendata import services, tables
from tests.server.conftest import keys, orders  # noqa: F401


@pytest.fixture(autouse=True)
def cbs(home, monkeypatch):
    """Both services, with the invented tables. No test can reach the real ones."""
    with services.running() as running:
        tables.add_invented(running)
        monkeypatch.setenv("GEDA_CBS_URL", running.url)
        monkeypatch.setenv("GEDA_ECB_URL", running.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("GEDA_OFFLINE")
        monkeypatch.setattr(web, "FIRST_PAUSE", 0)
        yield running


@pytest.fixture
def words(monkeypatch):
    """Matching on words alone, for tests that are not about meaning. Gives every text that was embedded."""
    embedded = []

    class Counting(Words):
        def embed(self, texts):
            embedded.extend(texts)
            return super().embed(texts)

    for module in ("geda.sources.opendata.library", "geda.rules.translation"):
        monkeypatch.setattr(f"{module}.load_embedder", lambda *_, **__: Counting())
    return embedded


@pytest.fixture
def library():
    return OpenData(Settings())


@pytest.fixture
def assistant_for(tmp_path):
    return lambda *paths: Assistant(Settings(), [FileHost(paths, tmp_path / "out")])
