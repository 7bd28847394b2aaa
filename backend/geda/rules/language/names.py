"""The name that the user gives a new column or sheet. It is kept as typed, and need not be in the data."""

import re
from collections.abc import Iterator, Sequence

from geda.rules.language.mentions import Mention
from geda.rules.language.tokens import Token

_NEW = re.compile(
    r"(?i)\b(?:add|create|insert|append|put|make|build|new|need|want|like|have|save|export|copy|col|column)\b"
)
_DEFINED = (
    r"\s*[=:,(]|\s+[-–]\s|\s+(?i:with|that|which|showing|containing|reading|saying|holding|equal|equals"
    r"|as|at|where|if|being)\b"
)
_ENDED = rf"{_DEFINED}|\s+(?i:to|for|in|and|from)\b|\s*[.?!]?$"
_QUOTED = r"""["'“‘](?P<quoted>[^"'”’]{1,80})["'”’]"""
_WORD = (
    r"(?!(?i:that|which|with|to|for|called|named|showing|where|of|on|in|and|an?|the|new)\b)[^\s=:,(]{1,40}"
)
_WORDS = rf"(?:{_QUOTED}|(?P<bare>{_WORD}(?: [^\s=:,(]{{1,40}}){{0,4}}?))"
_TITLE = rf"(?:{_QUOTED}|(?P<bare>[A-Z][^\s=:,(]{{0,40}}(?: [A-Z0-9%][^\s=:,(]{{0,40}}){{0,4}}))"
# Only the last lacks the word column or sheet.
_PATTERNS = (
    rf"\b(?i:called|named|titled|labell?ed|(?:call|name) it) {_WORDS}(?={_ENDED})",
    rf"\b(?i:col|column|field)(?: for)?:? {_WORDS}(?=\s*=)",
    rf"\b(?i:an?|new|add) (?i:col|column|field) {_TITLE}(?={_DEFINED}|\s+from\b)",
    rf"\b(?i:an?|new) {_TITLE} (?i:col|column|field)(?=(?: (?:to|on|in) [^=:,(]{{1,40}}?)?(?:{_DEFINED}))",
    rf"\b(?i:an?|new) {_WORDS} (?i:col|column|field)(?=\s*[=:(]|,? (?i:which is|that is|equal))",
    rf"^(?!(?i:add|create|insert|make|the)\b){_WORDS} (?i:col|column)(?: please)?(?=\s*[=:])",
    rf"\b(?i:an?|new) {_TITLE} (?i:sheet|worksheet|tab)\b",
    rf"^(?i:add) (?:an? )?{_WORDS}(?=\s*=)",
)
_ARTICLES = ("a", "an", "the")
_PLACE = re.compile(r"(?i)\b(?:col|column|field|sheet|worksheet|tab)\b")


def asks_for_a_column(mentions: Sequence[Mention], noun: Mention) -> bool:
    """As "I'd like a Margin column" and "Margin column: ..." do, and "the Margin column" does not."""
    earlier = [m for m in mentions if m.start < noun.start]
    if earlier and earlier[-1].has("name"):
        return True
    article = next((at for at in reversed(range(len(earlier))) if earlier[at].word in _ARTICLES), 0)
    return (
        article > 0
        and earlier[article].word != "the"
        and earlier[article - 1].word in ("like", "want", "have", "get")
    )


def find_name(prompt: str, tokens: Sequence[Token]) -> Iterator[Mention]:
    patterns = _PATTERNS[:-1] if _PLACE.search(prompt) else _PATTERNS[-1:]
    match = next(filter(None, (re.search(one, prompt) for one in patterns if _NEW.search(prompt))), None)
    if match is None:
        return
    group = "quoted" if match["quoted"] else "bare"
    inside = [at for at, token in enumerate(tokens) if match.start(group) <= token.start < match.end(group)]
    name = match["quoted"] or match["bare"].rstrip(".?!")
    if inside:
        cues = frozenset({"name", "column"} if match.re.pattern == _PATTERNS[-1] else {"name"})
        yield Mention("text", inside[0], inside[-1] + 1, name, cues=cues, rank=10)
