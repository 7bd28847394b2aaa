from datetime import timedelta

import pytest

from geda.install import certificate, doctor
from geda.install.certificate import Certificate
from geda.models.embeddings import Words
from geda.server.running import listen, serving
from geda.server.site import create_site
from tests.models.scripted import scripted_server


@pytest.fixture(autouse=True)
def embeddings(monkeypatch):
    monkeypatch.setattr(doctor, "load_embedder", lambda settings, progress: Words(None))


@pytest.fixture
def port():
    with listen(0) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def finding(geda, port):
    def find(subject):
        lines = geda("doctor", "--port", port).stdout.splitlines()
        return next(line for line in lines if line[5:].startswith(f"{subject}:"))

    return find


def test_a_good_installation_passes(computer, geda, port):
    assert geda("doctor", "--port", port).exit_code == 1
    geda("install", "--trust", "--port", port)
    result = geda("doctor")
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["ok"] * 5
    assert result.exit_code == 0


def test_it_tells_geda_from_another_program_on_the_port(geda, finding, port, home):
    geda("install", "--port", port)
    with serving(create_site("token"), Certificate.at(home), port):
        assert "GEDA is running at https" in finding("Port")
    with serving(create_site("token"), None, port):
        assert "without HTTPS" in finding("Port")
    other = create_site("token")
    other.router.routes.clear()
    with serving(other, None, port):
        assert "Another program" in finding("Port")


def test_each_fault_of_the_certificate_has_its_fix(computer, geda, finding, home):
    geda("install", "--trust")
    computer.trusted.clear()
    assert "does not trust it; run `geda install`" in finding("Certificate")
    certificate.create(Certificate.at(home), timedelta(hours=-1))
    assert "has expired" in finding("Certificate")
    Certificate.at(home).key.write_bytes(b"damaged")
    assert "damaged" in finding("Certificate")
    geda("install", "--trust")
    assert finding("Certificate").startswith("ok")


def test_a_manifest_that_excel_lacks_or_with_another_token(computer, geda, finding, monkeypatch):
    geda("install", "--trust")
    computer.registry.clear()
    for path in computer.wef.glob("*.xml"):
        path.unlink()
    assert "Excel does not have it" in finding("Manifest")
    monkeypatch.setenv("GEDA_TOKEN", "another")
    assert "another token" in finding("Manifest")


def test_an_embedding_model_that_was_not_fetched(finding, monkeypatch):
    monkeypatch.setattr(doctor, "load_embedder", lambda settings, progress: Words("Not fetched; connect."))
    assert finding("Embedding model") == "fix  Embedding model: Not fetched; connect."


def test_the_language_model_is_really_asked(finding, monkeypatch):
    monkeypatch.setenv("GEDA_MODEL", "ollama:small")
    with scripted_server("I do not know.") as server:
        monkeypatch.setenv("GEDA_BASE_URL", server.url)
        assert "ollama:small" in finding("Language model")
        assert len(server.bodies) == 1
    assert finding("Language model").startswith("fix")
