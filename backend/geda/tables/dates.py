"""Month names."""

from functools import cache

from babel.dates import get_month_names

from geda.tables.text import fold

LANGUAGES = ("en", "de", "fr", "es", "it", "nl")


@cache
def _months() -> dict[str, int]:
    return {
        fold(name).rstrip("."): number
        for language in LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }


def month_number(text: str) -> int | None:
    return _months().get(fold(text).rstrip("."))
