"""Colours by name. A name gives a paler shade as a fill than as text, so that figures stay legible."""

import re
from typing import Literal

from geda_functions import Unanswerable

# As text, as a fill, and dark.
SHADES = {
    "red": ("#FF0000", "#FFC7CE", "#C00000"),
    "green": ("#00A050", "#C6EFCE", "#375623"),
    "blue": ("#0070C0", "#BDD7EE", "#1F3864"),
    "yellow": ("#FFFF00", "#FFEB9C", "#BF9000"),
    "orange": ("#ED7D31", "#F8CBAD", "#C65911"),
    "amber": ("#FFC000", "#FFE699", "#997300"),
    "purple": ("#7030A0", "#D9C3E8", "#4A206A"),
    "pink": ("#FF66CC", "#FFD6EE", "#B3338A"),
    "grey": ("#808080", "#D9D9D9", "#404040"),
    "brown": ("#833C0B", "#DDC4B0", "#4E2407"),
    "teal": ("#008080", "#B7E4E4", "#004D4D"),
    "navy": ("#1F3864",) * 3,
    "gold": ("#FFD700",) * 3,
    "black": ("#000000",) * 3,
    "white": ("#FFFFFF",) * 3,
}
_SHADE = {"bright": 0, "light": 1, "pale": 1, "dark": 2}
COLOR = rf"(?:(?:{'|'.join(_SHADE)})[ -]?)?(?:{'|'.join(SHADES)}|gray)|#[0-9a-f]{{6}}"


def color_of(words: str, use: Literal["text", "fill"] = "text") -> str:
    """From #RRGGBB or a name such as "dark blue"."""
    text = words.strip().lower().replace("gray", "grey")
    if re.fullmatch("#?[0-9a-f]{6}", text):
        return "#" + text.removeprefix("#").upper()
    match = re.fullmatch(rf"({'|'.join(_SHADE)})?[ -]?({'|'.join(SHADES)})", text)
    if match is None:
        raise Unanswerable(
            f"'{words}' is no colour that I know; write it like #FFC000, or red, green or blue."
        )
    return SHADES[match[2]][_SHADE.get(match[1], int(use == "fill"))]


def color_name(color: str) -> str:
    for name, shades in SHADES.items():
        if color in shades:
            return ("", "light ", "dark ")[shades.index(color)] + name
    return color


def is_dark(color: str) -> bool:
    return _brightness(color) < 70


def is_light(color: str) -> bool:
    return _brightness(color) > 180


def _brightness(color: str) -> float:
    red, green, blue = bytes.fromhex(color[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue
