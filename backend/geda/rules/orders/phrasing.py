"""An order as it was typed, in the forms that its readers know."""

import re
from collections.abc import Iterator

from geda.rules.orders import words

_COURTESY = re.compile(
    r"(?i)^(?:(?:please|pls|now|and|then|also|so|ok|okay|kindly|hi|hey|hello|just(?! show)|go ahead and"
    r"|(?P<mind>(?:would|do) you mind)|(?:can|could|would|will) (?:you|we)|you can|(?:would it be"
    r"|is it) possible to"
    r"|i(?: want| need| would like|'d like)(?: you)? to|let'?s|help me(?: to)?|feel free to"
    r"|(?P<how>how (?:do|can|would) i|how to))\b[\s,]*)*"
)
_THANKS = re.compile(r"(?i)(?:[,.!?]? (?:please|pls|thanks|thank you|thx|ta|cheers|for me))*[.!? ]*$")
_SHORTHAND = {
    r"^(?:del|rm)\b": "delete",
    r"\bw/o(?= )": "without",
    r"\bw/(?= )": "with",
    r"\bpvt\b": "pivot",
    r"\bfmt\b": "format",
    r"\bppl\b": "people",
    r"\bought to\b": "should",
    r" (?:-+>|=>|→) (?![\d$€£])": " to ",
    r"(?<=^rename )(.+?) > ": r"\1 to ",
}
_QUOTED = re.compile(r"""("[^"]*"|“[^”]*”)""")
_FRONTED = re.compile(
    rf"(?i)^(?P<link>if|where(?:ver)?|when(?:ever)?|for|on|in) (?P<what>.+?),? (?:then |please )?"
    rf"(?P<rest>(?:{words.VERBS}) .+)"
)
_SHARED_NOUN = re.compile(r"(?i)\b(\w+) (and|&) (\w+) (name|date|time|cost|price)s?\b")
_TURNS = (
    (r"(.+) should have (?:its|their|the) (.+) (?:changed|set|updated) to (.+)", r"set \2 to \3 for all \1"),
    (r"make (.+?) the (.+?) (?:of|for|on) (.+)", r"set \2 to \1 for \3"),
    (r"(?:where(?:ver)?|if|when) (.+), make (.+) (\S+)", r"set \2 to \3 where \1"),
    (r"where(?:ver)? (.+) (?:is|says) (.+), it should (?:read|say|be) (.+)", r"replace \2 with \3 in \1"),
    (r"(?:switch|alter|amend) (.+)", r"change \1"),
    (r"can (?!i |we )(.+) have (.+)", r"give \1 \2"),
    (r"put (.+) together (.+)", r"join \1 \2"),
)
_DONE = {
    "deleted": "delete", "removed": "remove", "hidden": "hide", "separated": "split", "split": "split",
    "combined": "join", "joined": "join", "moved": "move", "renamed": "rename", "frozen": "freeze",
    "converted": "convert", "rounded": "round", "replaced": "replace", "increased": "increase",
}  # fmt: skip
_PASSIVE = re.compile(
    r"(?i)(?:(?P<what>.+?) (?:should|must|needs? to) be|i(?: need| want|'d like"
    r"| would like) (?P<wanted>.+?))"
    rf" (?P<done>{'|'.join(_DONE)})\b(?P<rest>.*)"
)
_MADE_OF_ING = {"delet": "delete", "remov": "remove", "hid": "hide", "freez": "freeze", "mak": "make"}


def bare(text: str) -> tuple[str, bool]:
    """Without its courtesies and shorthand, and whether it only asks how."""
    opening = _COURTESY.match(text)
    assert opening is not None
    text = _THANKS.sub("", text[opening.end() :])
    if opening["mind"]:
        text = re.sub(r"^(\w+)ing\b", lambda verb: _MADE_OF_ING.get(verb[1], verb[1]), text)
    parts = _QUOTED.split(text)
    for short, full in _SHORTHAND.items():
        parts[::2] = [re.sub(short, full, part, flags=re.IGNORECASE) for part in parts[::2]]
    return "".join(parts), bool(opening["how"])


def rewordings(text: str) -> Iterator[str]:
    """Sentences that say the same."""
    if fronted := _FRONTED.match(text):
        yield f"{fronted['rest']} {fronted['link'].lower()} {fronted['what']}"
    for pattern, plain in _TURNS:
        if said := re.fullmatch(pattern, text, re.IGNORECASE):
            yield said.expand(plain)
    if passive := _PASSIVE.fullmatch(text):
        yield f"{_DONE[passive['done'].lower()]} {passive['what'] or passive['wanted']}{passive['rest']}"
    if _SHARED_NOUN.search(text):
        yield _SHARED_NOUN.sub(r"\1 \4 \2 \3 \4", text)
