"""The working folder's `.env`. It may have come with a download, so most of it counts only once trusted."""

import hashlib
import json
import os
from pathlib import Path

from dotenv import dotenv_values

from geda.errors import GedaError
from geda.home import SETTING_PREFIXES
from geda.store import Store

_TRUSTED = "trusted folder 1"  # with the record's version
_HARMLESS = ("FISCAL_YEAR_START", "MODEL_TIMEOUT", "MODEL_CONTEXT", "SERVICE_TIMEOUT", "CODE_ROUNDS")
_NO, _YES = ("0", "false", "no", "off"), ("1", "true", "yes", "on")
_CAREFUL = {"SHARE_VALUES": _NO, "OFFLINE": _YES, "PLANNER": ("builtin",), "CODE": ("off",)}


class FolderSettings:
    def __init__(self, folder: Path, home: Path) -> None:
        self.path, self._store = folder.resolve() / ".env", Store(home)
        try:
            found = dotenv_values(self.path, encoding="utf-8-sig") if self.path.is_file() else {}
        except (OSError, UnicodeDecodeError):
            raise GedaError(f"{self.path} cannot be read; save it as UTF-8, or move it away.") from None
        self._values = {
            n.upper(): v for n, v in found.items() if v and n.upper().startswith(SETTING_PREFIXES)
        }
        # These can run code, or send a key or data somewhere.
        self.risky = {name: value for name, value in self._values.items() if not _is_harmless(name, value)}

    @property
    def ignored(self) -> list[str]:
        is_trusted = not self.risky or self._store.get(_TRUSTED, str(self.path)) == self._digest()
        return [] if is_trusted else [name for name in self.risky if not os.environ.get(name)]

    def values(self) -> dict[str, str]:
        """Those that count, less what the environment sets itself."""
        ignored = self.ignored
        return {n: v for n, v in self._values.items() if n not in ignored and not os.environ.get(n)}

    def trust(self) -> None:
        """As it is now: a later change to a risky value needs trust again."""
        self._store.put(_TRUSTED, str(self.path), self._digest())

    def distrust(self) -> None:
        self._store.delete(_TRUSTED, str(self.path))

    def _digest(self) -> str:
        return hashlib.sha256(json.dumps(self.risky, sort_keys=True).encode()).hexdigest()


def _is_harmless(name: str, value: str) -> bool:
    name = name.removeprefix("GEDA_")
    return name in _HARMLESS or value.strip().lower() in _CAREFUL.get(name, ())
