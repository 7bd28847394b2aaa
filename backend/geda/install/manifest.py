"""This user's manifest: the bundled one, with their port and token."""

import re
from urllib.parse import quote

from geda.install.resources import MANIFEST

DEFAULT_PORT = 7860


def personal_manifest(port: int, token: str) -> bytes:
    text = MANIFEST.read_text(encoding="utf-8").replace(f"localhost:{DEFAULT_PORT}", f"localhost:{port}")
    return text.replace('/index.html"', f'/index.html?token={quote(token, safe="")}"').encode()


def addin_id() -> str:
    (found,) = re.findall(r"<Id>(.+)</Id>", MANIFEST.read_text(encoding="utf-8"))
    return str(found)
