"""Names of months and countries in other languages, from Babel's data."""

import pickle
from functools import cache
from pathlib import Path
from typing import Any

from babel.localedata import resolve_locale_filename


@cache
def locale_data(language: str) -> dict[str, Any]:
    """The language's own part. `Locale` merges it with what it inherits, which costs every start 40 ms."""
    data: dict[str, Any] = pickle.loads(Path(resolve_locale_filename(language)).read_bytes())
    return data
