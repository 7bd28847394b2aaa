"""Numbers, amounts of money and currencies in a prompt."""

import re
from collections.abc import Iterator, Sequence

from geda.catalog import places
from geda.catalog.words import spans
from geda.language import vocabulary
from geda.language.mentions import Mention
from geda.language.tokens import Token

_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|'([^']+)'|“([^”]+)”|‘([^’]+)’)(?!\w)""")


def find_numbers(prompt: str, tokens: Sequence[Token]) -> Iterator[Mention]:
    words = [token.stem for token in tokens]
    currencies = {start: (end, code) for start, end, code in spans(words, places.CURRENCIES, 3)}
    for start, (end, code) in currencies.items():
        yield Mention(
            "currency", start, end, prompt[tokens[start].start : tokens[end - 1].end], currency=code, rank=6
        )
    for at, token in enumerate(tokens):
        digits = token.text[0] in "0123456789"
        if token.word in vocabulary.ORDINALS and token.word != "first":
            yield Mention(
                "number",
                at,
                at + 1,
                token.text,
                number=float(vocabulary.ORDINALS[token.word]),
                ordinal=True,
                rank=5,
            )
        if not digits and (token.word not in vocabulary.CARDINALS or not _counts(words, at)):
            continue
        value = float(token.text.replace(",", "")) if digits else float(vocabulary.CARDINALS[token.word])
        start, end, currency = at, at + 1, None
        following = [*words[end : end + 2], "", ""]
        touching = end < len(tokens) and tokens[end].start == token.end
        ordinal = touching and following[0] in ("st", "nd", "rd", "th")
        percent = following[0] in ("%", "percent", "pct")
        if (
            digits
            and prompt[token.start - 1 : token.start] == "."
            and not prompt[: token.start - 1][-1:].isalnum()
        ):
            value = float("0." + token.text.replace(",", "").replace(".", ""))
        if ordinal or percent:
            end += 1
        elif following[0] in vocabulary.SCALES:
            value, end = value * vocabulary.SCALES[following[0]], end + 1
        if (
            at - 1 in currencies
            and currencies[at - 1][0] == at
            and (not tokens[at - 1].text.isalpha() or not 1990 <= value <= 2100)
        ):
            start, currency = at - 1, currencies[at - 1][1]
        elif end in currencies and not (
            1990 <= value <= 2100 and token.text.isdigit() and at and words[at - 1] in ("in", "for")
        ):
            end, currency = currencies[end]
        if (
            at
            and not digits
            and (words[at - 1] in ("all", "whole", "both") or words[max(at - 2, 0) : at] == ["across", "the"])
        ):
            yield Mention("cue", at - 1, at + 1, "all", cues=frozenset({"all"}), rank=5)  # "all three shops"
            continue
        if start and words[start - 1] == "-" and tokens[start - 1].end == tokens[start].start:
            start, value = start - 1, -value
        text = prompt[tokens[start].start : tokens[end - 1].end]
        yield Mention(
            "number",
            start,
            end,
            text,
            number=value,
            ordinal=ordinal,
            percent=percent,
            currency=currency,
            rank=7.1 if token.word == "one" else 5,
        )


def _counts(words: Sequence[str], at: int) -> bool:
    """`One` is a number only after a comparison: more than one."""
    return words[at] != "one" or (at > 0 and words[at - 1] in ("than", "exactly", "over", "under", "only"))


def find_quotes(prompt: str, tokens: Sequence[Token]) -> Iterator[Mention]:
    for match in _QUOTED.finditer(prompt):
        inside = [at for at, token in enumerate(tokens) if match.start() <= token.start < match.end()]
        if inside:
            yield Mention("text", inside[0], inside[-1] + 1, match[0][1:-1], rank=7.5)
