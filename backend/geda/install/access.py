"""The token that proves a request comes from this user."""

import secrets
from pathlib import Path

from geda.files import replacing
from geda.install.home import changing
from geda.settings import Settings


def token_file(home: Path) -> Path:
    return home / "token"


def access_token(settings: Settings) -> str:
    """GEDA_TOKEN, or else one made on first use and kept, because the installed manifest carries it."""
    if settings.token:
        return settings.token.get_secret_value()
    path = token_file(settings.home)
    with changing(settings.home):
        if not (path.exists() and path.read_bytes().strip()):
            with replacing(path) as stream:
                stream.write(secrets.token_urlsafe(32).encode())
        return path.read_text(encoding="utf-8", errors="replace").strip()
