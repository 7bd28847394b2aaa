"""How a statistical table says, in columns of its own, which rows repeat others.

Beside each category stands "Level of <category>": level 0 is the total, and the members of any other level
add up to it. Years, quarters and months may be mixed, so "Period length" says which a row is.
"""

import re

LEVEL_OF = "Level of "
TOTAL = "Level 0"
NO_LEVEL = "No level"  # may overlap any other member
PERIOD_LENGTH = "Period length"
PERIOD_LABEL = "Published period"
LENGTHS = {"Year": 12, "Quarter": 3, "Month": 1, "Other": 0}  # in months, the coarsest first
TIME_COLUMNS = ("Year", "Quarter", "Month", PERIOD_LENGTH)

_RELATIVE = re.compile(
    r"%|[=/]|\bper\b|percent|procent|index|gemiddel|average|\bmean\b|media[an]|ratio\b|\brate\b|prijs|price"
    r"|dichtheid|density|aandeel|\bshare\b|verwachting|expectancy",
    re.IGNORECASE,
)


def level_name(level: int | None) -> str:
    return NO_LEVEL if level is None else f"Level {level}"


def is_level(text: object) -> bool:
    return text == NO_LEVEL or (isinstance(text, str) and re.fullmatch(r"Level \d+", text) is not None)


def finest(found: set[str]) -> str | None:
    return max(found - {NO_LEVEL, TOTAL}, default=min(found, default=None))


def is_marker(header: str) -> bool:
    return header.startswith(LEVEL_OF) or header == PERIOD_LENGTH


def adds_up(header: str) -> bool:
    """False for averages, shares, indexes and prices."""
    return _RELATIVE.search(header) is None
