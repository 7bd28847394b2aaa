"""Bytes of text as UTF-8."""

import re
from itertools import islice
from pathlib import Path

from geda.errors import GedaError

# What Excel and Notepad save in most of the world.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "gb18030",
)  # fmt: skip
# A few accents or a £ fit several code pages about alike, and then the commonest is the likeliest.
_ODDS = {"Windows-1252": 1.6, "Windows-1253": 0.5}
_WORD = re.compile(rb"[@-\xff]+")
_PIECE = 2**16


def as_utf8(path: Path, data: bytes) -> bytes:
    if not (sample := _telling(data)):
        return data
    import chardet

    best = max(
        chardet.detect_all(sample, ignore_threshold=True, include_encodings=_ENCODINGS),
        key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"] or "", 1),
    )
    try:
        text = data.decode(best["encoding"] or "ascii")
    except UnicodeError:
        raise not_text(path) from None
    if "\0" in text:
        raise not_text(path)
    return text.lstrip("\ufeff").encode()


def not_text(path: Path) -> GedaError:
    return GedaError(f"{path.name} is not text that GEDA can read; save it again as CSV UTF-8.")


def _telling(data: bytes) -> bytes:
    """What is not plain ASCII. A table's figures and English words would drown it."""
    if b"\0" in data:
        return data[:_PIECE]
    pieces = (data[at : at + _PIECE] for at in range(0, len(data), _PIECE))
    starts = islice((n * _PIECE for n, piece in enumerate(pieces) if not piece.isascii()), 8)
    # From line end to line end, so that no character is cut in two.
    spans = ((max(0, data.rfind(b"\n", 0, at)), data.find(b"\n", at + _PIECE)) for at in starts)
    words = (
        word for start, end in spans for word in _WORD.findall(data, start, end if end > 0 else len(data))
    )
    return b" ".join(dict.fromkeys(word for word in words if not word.isascii()))
