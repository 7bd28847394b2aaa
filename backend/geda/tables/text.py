"""Labels as people type them."""

import unicodedata


def fold(text: str) -> str:
    """What two spellings of one label share: no case, accents or stray spaces."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(text.casefold().split())
