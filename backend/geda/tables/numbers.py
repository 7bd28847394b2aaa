"""Numbers that were typed or exported as text."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from babel.core import get_global

from geda.tables.dates import month_number

_SIGNS = {
    "US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "NZ$": "NZD", "HK$": "HKD",
    "S$": "SGD", "R$": "BRL", "MX$": "MXN", "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "￥": "CNY",
    "₹": "INR", "₩": "KRW", "₺": "TRY", "₪": "ILS", "zł": "PLN", "Kč": "CZK", "SFr.": "CHF", "Fr.": "CHF",
    "Euro": "EUR", "₦": "NGN", "₱": "PHP", "₫": "VND", "₴": "UAH", "₽": "RUB", "฿": "THB", "₸": "KZT",
    "₡": "CRC", "₲": "PYG", "₵": "GHS", "GH₵": "GHS", "₭": "LAK", "₮": "MNT", "₼": "AZN", "₾": "GEL",
    "৳": "BDT", "֏": "AMD", "៛": "KHR", "؋": "AFN", "₿": "BTC", "￡": "GBP", "￦": "KRW", "＄": "USD",
    "NT$": "TWD", "CN¥": "CNY", "JP¥": "JPY", "E£": "EGP", "円": "JPY", "元": "CNY",
}  # fmt: skip
# Letters that also begin codes, such as RM101, so an amount must have a space or a separator.
_LETTERS = {"Rp": "IDR", "RM": "MYR", "KSh": "KES", "Ksh": "KES", "S/": "PEN"}
# Signs that several currencies share. Such a sign stands for itself until something says which is meant.
SHARED_SIGNS = {
    "kr": ("SEK", "NOK", "DKK", "ISK"), "Rs": ("INR", "PKR", "LKR", "NPR", "MUR"), "R": ("ZAR",),
    "₨": ("INR", "PKR", "LKR", "NPR", "MUR"), "﷼": ("SAR", "IRR", "OMR", "QAR", "YER"),
}  # fmt: skip
_SIGN = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True))) + "|[\u20a0-\u20cf﷼¤]"
_LEAD = (
    rf"{_SIGN}|(?:[A-Z]{{3}}|{'|'.join(_LETTERS)}|[Kk]r\.?|Rs\.?)(?=\ |\d+[.,'])"
    r"|Rs\.|R(?=\ ?\d[\d ,]*[.,]\d\d)"
)
_SIDE = re.compile(r"(?i)(cr|dr)\.? *(.*\d.*)|(.*\d.*?) *\(?(?<![a-z])(cr|dr)\.?\)?")
_SCALES = {
    "k": 1e3,
    "K": 1e3,
    "thousand": 1e3,
    "mn": 1e6,
    "million": 1e6,
    "Mio": 1e6,
    "bn": 1e9,
    "billion": 1e9,
}
_MONEY_SCALES = {"m": 1e6, "M": 1e6, "B": 1e9}  # without a currency these may be metres or bytes
_SHORT_UNITS = frozenset(
    {"g", "kg", "mg", "t", "m", "km", "cm", "mm", "l", "ml", "h", "s", "min", "lb", "lbs"}
)
_NUMBER = re.compile(
    rf"""'?(?P<before>[-+(]?\ ?(?:(?P<lead>{_LEAD}) \ ?)?[-+(]?\ ?)
    (?P<digits>\d{{1,3}}(?:[ ']\d{{3}})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)(?P<power>[eE][-+]\d{{1,3}})?
    (?:[.,]--?)?(?P<minus>-)?(?P<shut>\))?
    (?P<unit>\ ?(?!{_SIGN})(?:°?[^\W\d_]{{1,12}}[²³]?(?:/[a-z]{{1,4}})?\.?))??
    (?:\ ?(?P<trail>%|{_SIGN}|[A-Z]{{3}}))?(?P<close>\))?
    (?:\ ?(?:[*†‡]+|[¹²³⁴-⁹]|\[\w{{1,2}}\]|\((?:[a-z]|\d)\)))*""",
    re.VERBOSE,
)
_PLAIN = str.maketrans({"−": "-", "–": "-", "’": "'", "\xa0": " ", "\u202f": " ", "\u2009": " "})
_PLAIN |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF20)}  # full-width digits and signs
_ONES = str.maketrans("23456789", "1" * 8)
_BARE = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}  # by decimal mark
_GROUPED = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?"),  # with Indian groups of two
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?"),
}
_FORMAT_CURRENCY = re.compile(rf"\[\$([^\]-]+)(?:-(\w+))?[^\]]*\]|\[[^\]]*\]|_.|({_SIGN}|\b[A-Z]{{3}}\b)")
_DOLLAR_LOCALES = {"C09": "AUD", "1009": "CAD", "C0C": "CAD", "1409": "NZD", "80A": "MXN", "1004": "SGD"}


class Number(NamedTuple):
    """Its value if the decimal mark is a point, and if it is a comma; None where that cannot be."""

    point: float | None
    comma: float | None
    currency: str | None = None
    percent: bool = False
    unit: str = ""
    code: bool = False  # leading zeros, or more digits than a number holds
    side: str = ""  # "cr" or "dr", which gives no sign by itself


class _Form(NamedTuple):
    """What texts that differ only in their digits have in common."""

    figure: slice  # where the digits stand
    marks: tuple[str | None, str | None]  # the decimal mark of each of a `Number`'s two values
    factor: float
    about: Number  # without its values


def parse_number(text: str) -> Number | None:
    if len(text) >= 60:
        return None
    text = (text if text.isascii() else text.translate(_PLAIN)).strip()
    if not (form := _form(text.translate(_ONES))):
        return None
    figure, (one, other), divisor = text[form.figure], form.marks, 100 if form.about.percent else 1
    point = comma = float(figure.translate(_BARE[one])) * form.factor / divisor if one else None
    if other != one:
        comma = float(figure.translate(_BARE[other])) * form.factor / divisor if other else None
    return Number(point, comma, *form.about[2:]) if abs(point or comma or 0) < 1e300 else None


@lru_cache(maxsize=65_536)
def _form(text: str) -> _Form | None:
    if sided := _SIDE.fullmatch(text):
        group = 2 if sided[1] else 3
        form, start = _form(sided[group]), sided.start(group)
        is_code = sided[1] and re.fullmatch(r"(?i)[cd]r-?\d+", text)  # such as CR1042, a credit note
        if form and not (is_code or form.about.unit or form.about.percent or form.about.side):
            figure = slice(start + form.figure.start, start + form.figure.stop)
            return form._replace(
                figure=figure, about=form.about._replace(side=(sided[1] or sided[4]).lower())
            )
    match = _NUMBER.fullmatch(text)
    if not match or ("(" in match["before"]) != bool(match["shut"] or match["close"]):
        return None
    unit, percent = (match["unit"] or "").strip(), match["trail"] == "%"
    sign = match["lead"] or (None if percent else match["trail"])
    currency = _currency(sign) or _shared(sign) if sign else None
    if match["lead"] in ("TOP", "ALL", "CUP") and match["digits"].isdigit():
        return None  # words before they are currencies
    if sign and not currency:
        if match["lead"] or unit:
            return None
        unit = sign
    negative = "-" in match["before"] or "(" in match["before"] or match["minus"]
    scale = _SCALES.get(unit.rstrip(".")) or (_MONEY_SCALES.get(unit) if currency else None)
    if scale:
        unit = ""
    elif unit and " " + unit not in match.string and unit not in _SHORT_UNITS and unit[0] != "°":
        return None  # "3A" is a seat and "2nd" a place
    elif unit[:1].isupper() and month_number(unit):
        return None  # "17 Nov" is a day
    digits = match["digits"].replace(" ", "").replace("'", "")
    point, comma = (mark if _GROUPED[mark].fullmatch(digits) else None for mark in ".,")
    if comma and not match["power"] and _is_list(digits):
        return None
    if point and comma and (digits.isdigit() or ((currency or percent) and not scale)):
        # Money seldom has three decimals, and a percentage seldom runs to thousands.
        point = comma = "." if ("." in digits) == percent else ","
    code = digits.isdigit() and (len(digits) > 15 or (len(digits) > 1 and digits[0] == "0"))
    figure = slice(match.start("digits"), max(match.end("digits"), match.end("power")))
    about = Number(None, None, currency, percent, unit, code)
    return (
        _Form(figure, (point, comma), (-1 if negative else 1) * (scale or 1), about)
        if point or comma
        else None
    )


def _is_list(digits: str) -> bool:
    """Two numbers with a comma between, such as 40012,40017, or more than the 17 digits of a float."""
    whole, _, decimals = digits.partition(",")
    if not (whole.isdigit() and decimals.isdigit()):
        return False
    return len(whole) == len(decimals) >= 5 or len(whole.lstrip("0") + decimals) > (
        17 if whole != "0" else 22
    )


def decimal_mark(numbers: Sequence[Number]) -> str | None:
    """The mark that most of these numbers show, if any does."""
    points = sum(number.comma is None for number in numbers)
    commas = sum(number.point is None for number in numbers)
    return None if points == commas else "." if points > commas else ","


def _currency(sign: str) -> str | None:
    return _SIGNS.get(sign) or _LETTERS.get(sign) or (sign if sign in get_global("all_currencies") else None)


def _shared(sign: str) -> str | None:
    sign = sign.rstrip(".").replace("Kr", "kr")
    return sign if sign in SHARED_SIGNS or not sign.isascii() else None


def sign_currency(text: str) -> str | None:
    """Of the one currency sign in a header or title."""
    codes = {_SIGNS[sign] for sign in text if sign in _SIGNS and not sign.isalpha()}
    return codes.pop() if len(codes) == 1 else None


@cache
def format_currency(number_format: str) -> str | None:
    """The ISO code of the currency that an Excel number format shows."""
    for match in _FORMAT_CURRENCY.finditer(number_format.replace("\\", "")):
        sign, locale = (match[1] or match[3] or "").strip(), (match[2] or "").upper()
        if sign == "$" and locale in _DOLLAR_LOCALES:
            return _DOLLAR_LOCALES[locale]
        if sign == "¥" and locale == "804":
            return "CNY"
        if sign and (code := _currency(sign)):
            return code
    return None


def bare_format(number_format: str) -> str:
    """Without its literal text, colours and locale."""
    return re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].', "", number_format).lower()
