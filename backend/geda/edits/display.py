"""A value roughly as its number format shows it, for previews, widths and the lists of a filter."""

import re
from datetime import date, datetime, time, timedelta

from geda.edits.cells import as_moment, from_serial, is_number, serial, shows_date, shows_time
from geda.sheets import UNCALCULATED, Cell
from geda.tables.text import shown

_PIECE = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|AM/PM|[#0?][#0?,.]*|\.[#0?]+|([ymdhs])\1*|.', re.IGNORECASE
)
_CALENDAR = {
    "yyyy": "%Y", "yyy": "%Y", "yy": "%y", "y": "%y", "mmmmm": "%b", "mmmm": "%B", "mmm": "%b", "mm": "%m",
    "dddd": "%A", "ddd": "%a", "dd": "%d", "ss": "%S", "am/pm": "%p",
}  # fmt: skip
_LAST_SERIAL = 2_958_465


def displayed(cell: Cell, code: str | None = None) -> str:
    if cell == UNCALCULATED:
        return "?"
    if isinstance(cell, str):
        return cell
    if not code or code.lower() in ("general", "@") or isinstance(cell, bool):
        return f"{cell:.10g}" if isinstance(cell, float) else shown(cell)
    if isinstance(cell, date | time | timedelta):
        cell = serial(cell)
    if not isinstance(cell, int | float) or not is_number(cell):
        return shown(cell)
    if shows_date(code) or shows_time(code):
        in_range = 0 <= cell <= _LAST_SERIAL
        return _moment(as_moment(from_serial(cell)), code.split(";")[0], cell) if in_range else "####"
    sections = code.split(";")
    section = 1 if cell < 0 and len(sections) > 1 else 2 if cell == 0 and len(sections) > 2 else 0
    return ("-" * (cell < 0 and not section) + _number(abs(cell), sections[section])).strip()


def _literal(piece: str) -> str:
    if piece.startswith("[$"):
        return piece[2:-1].partition("-")[0]
    return "" if piece[0] in "[_*" else piece.strip('"') if piece[0] == '"' else piece.removeprefix("\\")


def _number(value: float, code: str) -> str:
    pieces = [match[0] for match in _PIECE.finditer(code)]
    if re.search(r"(?i)0e[-+]|general|[?#0]/[?#\d]", code):
        return f"{value:.3g}"
    value *= 100 ** pieces.count("%")
    text, written = "", False
    for piece in pieces:
        if piece[0] not in "#0?." or piece == ".":
            text += _literal(piece)
        elif not written and piece.strip("?"):
            whole, _, fraction = piece.rstrip(",").partition(".")
            scaled = value / 1000 ** (len(piece) - len(piece.rstrip(",")))
            digits = f"{scaled * (1 + 1e-14):{',' * (',' in whole)}.{len(fraction)}f}"  # halves round up
            text, written = text + digits.zfill(whole.count("0") + bool(fraction) + len(fraction)), True
    return text


def _moment(moment: datetime, code: str, days: float) -> str:
    pieces = [match[0] for match in _PIECE.finditer(code)]
    letters = [piece.lower() for piece in pieces]
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in letters else moment.hour
    text = ""
    for at, piece in enumerate(letters):
        near = "".join(letters[max(0, at - 2) : at + 3])
        numbers = {"h": hour, "d": moment.day, "m": moment.month, "s": moment.second}
        if piece in ("m", "mm") and re.search("h]?.?m|m.?s", near):
            text += f"{moment.minute:0{len(piece)}}"
        elif piece in _CALENDAR:
            text += moment.strftime(_CALENDAR[piece])
        elif piece[0] in numbers:
            text += f"{numbers[piece[0]]:0{len(piece)}}"
        else:
            text += str(int(days * 24 + 1e-9)) if piece.startswith("[h") else _literal(pieces[at])
    return text
