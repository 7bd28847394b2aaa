from datetime import timedelta

import pytest
import uvicorn
from cryptography import x509

from geda.errors import GedaError
from geda.install import certificate
from geda.install.access import token_file
from geda.install.certificate import Certificate
from geda.server import running
from geda.store import Store


def test_install_trusts_and_sideloads_with_this_users_token(computer, geda, home):
    result = geda("install", "--port", 7999, typed="y\nn\n")
    token = token_file(home).read_text(encoding="utf-8")
    (manifest,) = computer.sideloaded()
    assert f"https://localhost:7999/addin/index.html?token={token}" in manifest
    assert "7860" not in manifest
    assert computer.trusted == {Certificate.at(home).fingerprint}
    assert not computer.login_items()
    assert "Upload My Add-in" in result.output
    assert token not in result.output


def test_the_certificate_can_sign_nothing_else(home):
    extensions = x509.load_pem_x509_certificate(certificate.ensure(home).cert.read_bytes()).extensions
    assert not extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    assert not extensions.get_extension_for_class(x509.KeyUsage).value.key_cert_sign
    names = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert {str(name.value) for name in names} == {"localhost", "127.0.0.1", "::1"}


def test_nothing_is_trusted_without_consent(computer, geda):
    assert "needs your consent" in str(geda("install").exception)
    assert "cannot load GEDA until" in geda("install", typed="n\nn\n").output
    assert not computer.trusted


def test_a_refused_system_dialog_installs_nothing(computer, geda):
    computer.user_accepts = False
    error = geda("install", "--trust").exception
    assert isinstance(error, GedaError)
    assert "could not trust" in str(error)
    assert not computer.sideloaded()


def test_installing_twice_changes_nothing(computer, geda, home):
    geda("install", "--trust", "--at-login", "--port", 7999)
    before = computer.sideloaded(), set(computer.trusted), computer.login_items()
    assert str(home) in before[2][0]
    assert geda("install").exit_code == 0
    assert (computer.sideloaded(), computer.trusted, computer.login_items()) == before


def test_uninstall_reverses_everything_and_keeps_the_users_data(computer, geda, home):
    Store(home).put("saved question 1", "key", "kept")
    geda("install", "--trust", "--at-login")
    for _ in range(2):
        assert geda("uninstall").exit_code == 0
    assert not (computer.registry or computer.trusted or computer.sideloaded() or computer.login_items())
    assert {path.name for path in home.iterdir()} <= {"geda.sqlite3", "setup.lock"}
    assert Store(home).get("saved question 1", "key") == "kept"


def test_without_desktop_excel_it_prepares_for_the_web(geda, home):
    assert str(home / "manifest.xml") in geda("install").output
    assert "?token=" in (home / "manifest.xml").read_text(encoding="utf-8")


@pytest.fixture
def serve(geda, monkeypatch):
    """`geda serve`, up to the moment at which it would wait for requests."""
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(uvicorn.Server, "run", lambda self, sockets: None)
    monkeypatch.setattr("geda.assistant.Assistant.warm_up", lambda self, progress: None)
    return lambda *options, typed=None: (
        geda("serve", "--port", 0, "--no-browser", *options, typed=typed).output
    )


def test_serve_offers_to_install_and_then_uses_https(computer, serve):
    assert "http://localhost" in serve()  # nobody is there to ask
    assert "https://localhost" in serve(typed="y\ny\nn\n")
    assert computer.sideloaded()
    assert "http://localhost" in serve("--http")


def test_serve_takes_no_for_an_answer(computer, serve):
    assert "Add GEDA to it?" in serve(typed="n\n")
    assert "Add GEDA to it?" not in serve(typed="")
    assert not computer.sideloaded()


@pytest.fixture
def expiring(computer, geda, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(certificate.create, "__defaults__", (timedelta(days=3),))
        geda("install", "--trust")
    return Certificate.at(home)


def test_serve_renews_an_expiring_certificate(computer, expiring, serve):
    assert "was renewed" in serve()
    assert expiring.time_left > timedelta(days=700)
    assert computer.trusted == {expiring.fingerprint}


def test_the_old_certificate_stays_if_the_new_one_is_refused(computer, expiring, serve):
    old = expiring.fingerprint
    computer.user_accepts = False
    assert "https://localhost" in serve()
    assert computer.trusted == {old} == {expiring.fingerprint}


def test_a_port_in_use_is_named(geda):
    with running.listen(0) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in str(geda("serve", "--port", port).exception)
