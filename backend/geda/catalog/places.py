"""Countries and currencies, by any of their names."""

import re
from functools import cache
from pathlib import Path

from geda.catalog.words import WORD, Phrase, listed, phrase, read_vocabulary, spans
from geda.tables.locales import locale_data
from geda.tables.numbers import sign_currency

_FILE = read_vocabulary(Path(__file__).with_name("places.toml"))
_NOT_COUNTRIES = ("EU", "EZ", "UN", "QO", "XA", "XB", "ZZ")
DOUBTFUL_CODES = frozenset(listed(_FILE["doubtful_codes"]))
CURRENCY_CODES = frozenset(_FILE["currencies"])
CURRENCIES: dict[Phrase, str] = {
    phrase(name): code for code, names in _FILE["currencies"].items() for name in listed(names)
} | {phrase(code): code for code in CURRENCY_CODES if code not in ("TRY", "RUB")}  # also plain words


@cache
def _territories(language: str) -> dict[str, str]:
    names = locale_data(language)["territories"]
    return {code: name for code, name in names.items() if code.isalpha() and code not in _NOT_COUNTRIES}


def country_name(code: str) -> str:
    return _territories("en").get(code, code)


@cache
def country_names() -> dict[Phrase, str]:
    table = {
        phrase(name): code
        for language in ("it", "es", "nl", "fr", "de", "en")
        for code, name in _territories(language).items()
    }
    for code, names in _FILE["countries"].items():
        table |= {
            phrase(name): code
            for name in listed(names)
            if not name.isupper() or name in ("USA", "UK", "UAE") or "." in name
        }
    return table


@cache
def country_codes() -> dict[str, str]:
    """ISO and vehicle codes, which count only in upper case."""
    others = {
        name: code for code, names in _FILE["countries"].items() for name in listed(names) if name.isupper()
    }
    return {code: code for code in _territories("en")} | others


def country_named_in(text: str) -> str | None:
    found = {code for _, _, code in spans(phrase(text), country_names())}
    return found.pop() if len(found) == 1 else None


def country_code_in(name: str) -> str | None:
    """The code, as written, in a name such as Sales_D_2023 or Report (CH)."""
    found = [
        match[0]
        for match in re.finditer(r"(?<![^\W_])(?<!&)[A-Z]{1,3}(?![^\W_]|&)", name)
        if match[0] in country_codes()
    ]
    clear = [code for code in found if code not in DOUBTFUL_CODES] or found
    return clear[0] if len(set(clear)) == 1 else None


def currency_in(text: str) -> str | None:
    """The one currency that a header or title states.

    Pounds may be weight, so the word alone does not count.
    """
    words = phrase(text)
    found = [
        (start, end, code)
        for start, end, code in spans(words, CURRENCIES, 3)
        if words[start:end] != ("pound",)
    ]
    codes = {
        code
        for start, end, code in found
        if not any(a <= start and end <= b and b - a > end - start for a, b, _ in found)
    }
    if "$" in words and len(codes) > 1:
        codes.discard("USD")  # as in "CAD $"
    return codes.pop() if len(codes) == 1 else None if codes or text.isascii() else sign_currency(text)


def without_currency(header: str) -> str:
    """Amount (EUR), Amount in EUR and Amount_EUR are all Amount."""
    words = list(WORD.finditer(header))
    for length in (3, 2, 1):
        if (
            len(words) > length
            and currency_in(tail := header[words[-length].start() :])
            and phrase(tail) in CURRENCIES
        ):
            return re.sub(r"(?i)[\s_,(\[/-]*(\b(in|en)\b)?[\s_]*$", "", header[: words[-length].start()])
    return header
