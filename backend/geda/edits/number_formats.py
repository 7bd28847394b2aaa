"""Number formats by name."""

from typing import Literal

from geda_functions.engine.wording import SYMBOLS

Style = Literal[
    "number", "currency", "accounting", "percent", "date", "time", "scientific", "text", "general"
]


def number_format_of(style: Style, decimals: int | None = None, currency: str | None = None) -> str:
    """`currency` is a sign or an ISO code."""
    places = (1 if style == "percent" else 2) if decimals is None else min(max(decimals, 0), 30)
    digits = "0" + ("." + "0" * places) * bool(places)
    sign = SYMBOLS.get((currency or "").upper(), currency or "$").replace('"', "")
    sign = f'"{sign}{" " * sign[-1].isalpha()}"'
    return {
        "number": f"#,##{digits}",
        "currency": f"{sign}#,##{digits}",
        "accounting": (
            f'_({sign}* #,##{digits}_);_({sign}* (#,##{digits});_({sign}* "-"{"?" * places}_);_(@_)'
        ),
        "percent": f"{digits}%",
        "date": "yyyy-mm-dd",
        "time": "hh:mm",
        "scientific": f"{digits}E+00",
        "text": "@",
        "general": "General",
    }[style]
