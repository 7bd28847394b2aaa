import pytest

from scripts import servers
from tests import needs


@pytest.fixture(scope="session")
def ollama_url():
    if not (servers.ollama_program() and servers.has_model(servers.SMALL)):
        needs.lacking("Ollama or its small model is not installed")
    with servers.ollama() as url:
        yield url
