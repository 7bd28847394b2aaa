"""Numbers, amounts of money and currencies in a prompt."""

import re
from collections.abc import Iterator, Mapping, Sequence

from geda.catalog import places
from geda.catalog.words import spans
from geda.rules.language import vocabulary
from geda.rules.language.mentions import Mention
from geda.rules.language.tokens import Token

_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|'([^']+)'|“([^”]+)”|‘([^’]+)’)(?!\w)""")
_CLOCK = re.compile(
    r"(?i)(?<![\w:])(1[0-2]|0?[1-9])(?:[:.]([0-5][0-9]))? ?([ap])m\b"
    r"|(?<![\w:])([01]?[0-9]|2[0-3]):([0-5][0-9])(?![\w:])"
)
_DIGITS = "0123456789"
_Currencies = Mapping[int, tuple[int, str]]  # by its first token: where a currency ends, and its code


def find_numbers(prompt: str, tokens: Sequence[Token]) -> Iterator[Mention]:
    words = [token.stem for token in tokens]
    currencies = {start: (end, code) for start, end, code in spans(words, places.CURRENCIES, 3)}
    for start, (end, code) in currencies.items():
        yield Mention(
            "currency", start, end, prompt[tokens[start].start : tokens[end - 1].end], currency=code, rank=6
        )
    for at, token in enumerate(tokens):
        if token.word in vocabulary.ORDINALS and token.word != "first":
            place = float(vocabulary.ORDINALS[token.word])
            yield Mention("number", at, at + 1, token.text, number=place, ordinal=True, rank=5)
        if token.text[0] in _DIGITS:
            yield _number(prompt, tokens, words, at, currencies)
        elif token.word in vocabulary.CARDINALS and _counts(words, at):
            if _means_all(words, at):
                yield Mention("cue", at - 1, at + 1, "all", cues=frozenset({"all"}), rank=5)
            else:
                yield _number(prompt, tokens, words, at, currencies)


def _number(
    prompt: str, tokens: Sequence[Token], words: list[str], at: int, currencies: _Currencies
) -> Mention:
    """A number with its sign, currency, scale, percent sign or ordinal ending."""
    token = tokens[at]
    value, start, end, currency = _value(prompt, token), at, at + 1, None
    following = words[end] if end < len(words) else ""
    ordinal = following in ("st", "nd", "rd", "th") and tokens[end].start == token.end
    percent = following in ("%", "percent", "pct")
    if ordinal or percent:
        end += 1
    elif following in vocabulary.SCALES:
        value, end = value * vocabulary.SCALES[following], end + 1
    yearlike = 1990 <= value <= 2100
    a_year = yearlike and token.text.isdigit() and at > 0 and words[at - 1] in ("in", "for")
    prefixed = at - 1 in currencies and currencies[at - 1][0] == at
    if prefixed and not (yearlike and tokens[at - 1].text.isalpha()):
        start, currency = at - 1, currencies[at - 1][1]
    elif end in currencies and not a_year:
        end, currency = currencies[end]
    if start and words[start - 1] == "-" and tokens[start - 1].end == tokens[start].start:
        start, value = start - 1, -value
    text, rank = prompt[tokens[start].start : tokens[end - 1].end], 7.1 if token.word == "one" else 5
    return Mention(
        "number",
        start,
        end,
        text,
        number=value,
        ordinal=ordinal,
        percent=percent,
        currency=currency,
        rank=rank,
    )


def _value(prompt: str, token: Token) -> float:
    if token.text[0] not in _DIGITS:
        return float(vocabulary.CARDINALS[token.word])
    digits = token.text.replace(",", "")
    if prompt[token.start - 1 : token.start] == "." and not prompt[: token.start - 1][-1:].isalnum():
        return float("0." + digits.replace(".", ""))  # ".5"
    return float(digits)


def _means_all(words: list[str], at: int) -> bool:
    """The three in "all three shops" is no condition."""
    return at > 0 and (
        words[at - 1] in ("all", "whole", "both") or words[max(at - 2, 0) : at] == ["across", "the"]
    )


def _counts(words: Sequence[str], at: int) -> bool:
    """`One` is a number only after a comparison: more than one."""
    return words[at] != "one" or (at > 0 and words[at - 1] in ("than", "exactly", "over", "under", "only"))


def find_quotes(prompt: str, tokens: Sequence[Token]) -> Iterator[Mention]:
    for match in _QUOTED.finditer(prompt):
        inside = [at for at, token in enumerate(tokens) if match.start() <= token.start < match.end()]
        if inside:
            yield Mention("text", inside[0], inside[-1] + 1, match[0][1:-1], rank=7.5)


def find_clock_times(prompt: str, tokens: Sequence[Token]) -> Iterator[Mention]:
    """Each has its time as HH:MM in `period`."""
    for match in _CLOCK.finditer(prompt):
        inside = [at for at, token in enumerate(tokens) if match.start() <= token.start < match.end()]
        hour = int(match[4]) if match[4] else int(match[1]) % 12 + 12 * (match[3].casefold() == "p")
        time = f"{hour:02}:{match[2] or match[5] or '00'}"
        yield Mention(
            "text", inside[0], inside[-1] + 1, match[0], cues=frozenset({"clock"}), period=time, rank=9.6
        )
