"""Published units such as "x 1 000" and "mln euro", as a factor and what is left of the unit."""

import re
from typing import NamedTuple

_WORDS = {
    **dict.fromkeys(("duizend", "thousand"), 10**3),
    **dict.fromkeys(("mln", "miljoen", "million"), 10**6),
    **dict.fromkeys(("mld", "miljard", "billion", "bln", "bn"), 10**9),
}
_NUMBER = r"1(?:[ .,]?000)+|100|10"
_FACTOR = rf"(?:({_NUMBER})\b ?)?(?:({'|'.join(_WORDS)})s?\b\.?)?"
_LEADING = re.compile(rf"(?:in |x ?)?{_FACTOR}(?! ?[=%\d])", re.IGNORECASE)
_TRAILING = re.compile(rf" \(?x ?{_FACTOR}\)?$", re.IGNORECASE)
_PLAIN = ("aantal", "number", "absoluut", "absolute")


class Unit(NamedTuple):
    factor: int
    name: str


def parse_unit(published: str) -> Unit:
    """ "per 1 000 inwoners" and "2015=100" hold a number but no factor."""
    factor, name = 1, published
    for match in (_LEADING.match(published), _TRAILING.search(published)):
        if match and (match[1] or match[2]):
            factor = int(re.sub(r"\D", "", match[1] or "1")) * _WORDS.get((match[2] or "").lower(), 1)
            name = published[: match.start()] + published[match.end() :]
            break
    name = re.sub(r"(?i)\beuro(?:'?s)?\b", "EUR", name).strip()
    return Unit(factor, "" if name.lower() in _PLAIN else name)
