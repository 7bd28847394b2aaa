"""Addresses of servers, as people type them into a setting."""

import re
from urllib.parse import urlsplit

from geda.models.messages import ModelDown


def checked(url: str, setting: str) -> str:
    """With a scheme and without a closing slash."""
    url = url.strip() if "://" in url else f"http://{url.strip()}"
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in url
    except ValueError:
        valid = False
    if not valid or not url.isprintable():
        raise ModelDown(f"{setting} is not a web address; write it like http://localhost:11434.")
    return url.rstrip("/")


def shown(url: str) -> str:
    """Without the parts that can hold a password."""
    scheme, _, rest = url.rpartition("://")
    return f"{scheme or 'http'}://{rest.rpartition('@')[2].partition('?')[0].rstrip('/')}"


def is_local(url: str) -> bool:
    """What is meant for this machine must not go through the company's proxy."""
    return bool(
        re.match(
            r"(?i)\w+://(?:[^/@]*@)?(?:localhost|127\.0\.0\.1|\[::1\]|0\.0\.0\.0)(?::[0-9]+)?(?:[/?]|$)", url
        )
    )
