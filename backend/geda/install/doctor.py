"""Checks of the set-up, each with its fix."""

import socket
import ssl
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import httpx

from geda.assistant.exam import examine as examine_model
from geda.errors import GedaError
from geda.install.installation import Installation
from geda.models.embeddings import load_embedder
from geda.progress import Progress
from geda.settings import Settings

Verdict = Literal["ok", "note", "fix"]
Outcome = tuple[Verdict, str]


@dataclass(frozen=True)
class Finding:
    subject: str
    verdict: Verdict
    text: str


def examine(
    installation: Installation, settings: Settings, port: int, progress: Progress
) -> Iterator[Finding]:
    checks: dict[str, Callable[[], Outcome]] = {
        "Port": lambda: _port(installation, port),
        "Certificate": lambda: _certificate(installation),
        "Manifest": lambda: _manifest(installation),
        "Embedding model": lambda: _embeddings(settings, progress),
        "Language model": lambda: _language_model(settings, progress),
    }
    for subject, check in checks.items():
        try:
            yield Finding(subject, *check())
        except GedaError as error:
            yield Finding(subject, "fix", str(error))


def _port(installation: Installation, port: int) -> Outcome:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        pass
    else:
        return "ok", f"{port} is free. Start GEDA with `geda serve`."
    if _geda_answers(installation, "https", port):
        return "ok", f"GEDA is running at https://localhost:{port}."
    if not _geda_answers(installation, "http", port):
        return "fix", f"Another program holds port {port}; close it, or run `geda install --port OTHER`."
    if installation.port:
        return "fix", "GEDA is running without HTTPS, which Excel needs; restart it without --http."
    return "ok", f"GEDA is running at http://localhost:{port}."


def _geda_answers(installation: Installation, scheme: str, port: int) -> bool:
    try:
        trust = ssl.create_default_context(
            cafile=installation.certificate.cert if scheme == "https" else None
        )
        reply = httpx.get(f"{scheme}://127.0.0.1:{port}/health", verify=trust, timeout=2, trust_env=False)
    except (httpx.HTTPError, OSError):
        return False
    return '"name":"GEDA"' in reply.text


def _certificate(installation: Installation) -> Outcome:
    certificate, system = installation.certificate, installation.system
    if installation.port is None:
        return "note", "None yet. Excel needs one, a browser does not; `geda install` makes it."
    left = certificate.time_left
    if left is None:
        return "fix", "It is missing or damaged; run `geda install`."
    if certificate.needs_renewal:
        state = f"ends in {left.days} days" if left.days >= 0 else "has expired"
        return "fix", f"It {state}; restart `geda serve`, which renews it."
    if system is None:
        return "note", f"Valid for {left.days} days. Import {certificate.cert} in your browser to trust it."
    if not system.trusts(certificate):
        return "fix", "The system does not trust it; run `geda install` and accept."
    return "ok", f"Trusted, and valid for {left.days} days."


def _manifest(installation: Installation) -> Outcome:
    system = installation.system if installation.system and installation.system.has_excel() else None
    if installation.port is None:
        return "fix" if system else "note", "The add-in is not installed; run `geda install`."
    if not installation.manifest_is_current:
        return "fix", "It is missing, or is for another token or version; run `geda install`."
    if system is None:
        return "ok", f"{installation.manifest} is ready to upload to Excel on the web."
    if not system.has_sideloaded(installation.manifest):
        return "fix", "Excel does not have it; run `geda install`, then restart Excel."
    return "ok", "Excel has it."


def _embeddings(settings: Settings, progress: Progress) -> Outcome:
    embedder = load_embedder(settings, progress)
    if embedder.notice:
        return "fix", embedder.notice
    embedder.embed(["a test"])
    return "ok", f"{embedder.name} works."


def _language_model(settings: Settings, progress: Progress) -> Outcome:
    if not settings.uses_model:
        return "ok", "None is used: the built-in planner answers."
    passed, text = examine_model(settings, progress)
    return "ok" if passed else "note", text
