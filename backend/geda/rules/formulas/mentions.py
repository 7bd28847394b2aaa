"""A question to a model, cut into labels, periods, amounts and cues. Every word ends up in one of them."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Literal

from geda.catalog.words import WORD, Phrase, listed, name_words, phrase, read_vocabulary, stem
from geda.formulas.finding import LOOSE, RESPELLED, SYNONYM, Finder, Match, key_words
from geda.formulas.model import Item
from geda_functions import Ambiguous

_FILE = read_vocabulary(Path(__file__).with_name("vocabulary.toml"))
_WORDS = _FILE["words"]
_TOKEN = re.compile(
    r"(?:'[^']+'|[\w.]+)!\$?[A-Za-z]{1,3}\$?[0-9]+|\b[A-Z]{1,2}[0-9]{1,6}\b"
    rf"|(?<![\w.])\.[0-9]+|{WORD.pattern}|[+=,;:?()]|\.(?= )|(?<!\w)[-−]|(?<=[0-9])[-–](?=[0-9])"
)
_LONGEST = 7  # words in a label


def _table(lists: dict[str, str]) -> dict[tuple[str, ...], str]:
    found = {tuple(entry.split()): kind for kind, text in lists.items() for entry in listed(text)}
    return found | {(",",): "joint"} if "joint" in lists else found


_CUES = _table(
    {"filler": _WORDS["filler"], "asking": _WORDS["asking"], "none": _WORDS["none"], **_FILE["cues"]}
)
_MONEY = frozenset(listed(_WORDS["money"]))
PROFITS = [phrase(name) for name in listed(_WORDS["profits"])]


@dataclass(eq=False)
class Mention:
    kind: Literal["label", "period", "amount", "cue", "unknown"]
    text: str
    cue: str = ""
    matches: list[Match] = field(default_factory=list)
    key: Phrase = ()  # of a period, or of a label once its period is known
    number: float = 0
    form: Literal["plain", "percent", "points", "factor", "none", "text"] = "plain"
    signed: bool = False
    scaled: bool = False
    money: str = ""  # its currency, as typed


def mentions(text: str, finder: Finder) -> list[Mention]:
    """The longest reading wins at each word; of equally long ones, a label that is spelled out."""
    found: list[Mention] = []
    tokens: list[str] = []
    addresses: dict[int, Item] = {}
    for token in _TOKEN.findall(text):
        if (item := _addressed(token, finder)) is not None:
            addresses[len(tokens)] = item
        tokens += [token] if item or not re.search(r"[^\W\d][$\d]", token) else WORD.findall(token)
    words, stems = [token.casefold() for token in tokens], tuple(map(stem, tokens))
    at = 0
    while at < len(tokens):
        readings: list[tuple[int, float, Mention]] = (
            [(1, 9, Mention("label", "", matches=[Match(addresses[at], 5)]))] if at in addresses else []
        )
        for end in range(at + 1, min(len(tokens), at + _LONGEST) + 1):
            own, size = tuple(words[at:end]), end - at
            if (cue := _CUES.get(own)) == "none":
                readings.append(
                    (
                        size,
                        6 if not "".join(words[end : end + 1]).isdigit() else 0,
                        Mention("amount", "", form="none"),
                    )
                )
            elif cue:
                readings.append((size, 3, Mention("cue", "", cue)))
            if (key := key_words(stems[at:end])) in finder.keys and _is_period(
                key, words[at - 1] if at else "", stems[end : end + 1], finder
            ):
                readings.append((size, 4.5, Mention("period", "", key=key)))
            splits_period = (
                size > 1 and end < len(tokens) and key_words(stems[end - 1 : end + 1]) in finder.keys
            )
            if not splits_period and (matches := _labels(own, stems[at:end], finder)):
                fit = matches[0].fit
                readings.append((size, fit if fit >= RESPELLED else 2, Mention("label", "", matches=matches)))
        if amount := _amount(words, at):
            readings.append((amount[0], 4.2, amount[1]))
        size, _, mention = max(readings, key=lambda own: own[:2], default=(1, 0, Mention("unknown", "")))
        mention.text = " ".join(tokens[at : at + size])
        found.append(mention)
        at += size
    for word, following in pairwise(found):
        if word.text.casefold() in ("above", "below", "than", "over") and following.kind == "amount":
            word.kind, word.cue = "unknown", ""  # a condition, not a change
    return _with_texts(found, finder)


def _with_texts(found: list[Mention], finder: Finder) -> list[Mention]:
    """In "the scenario is Upside" and "the upside scenario", Upside is the amount."""
    for at, label in enumerate(found):
        if label.kind == "label" and label.matches[0].item.text:
            for own in [*found[at + 1 : at + 4], *found[max(0, at - 1) : at]]:
                known = (text for item in finder.model.items for text in (*item.cells.values(), item.label))
                if own.kind != "cue" and (
                    text := next((t for t in known if phrase(t) == phrase(own.text)), None)
                ):
                    own.kind, own.form, own.text = "amount", "text", text
                    break
    return found


def _labels(words: tuple[str, ...], stems: Phrase, finder: Finder) -> list[Match]:
    """A word with a role of its own, such as "increase", is a label's only if the label spells it out."""
    if _is_grammar(words[0]) or {*words} & {",", ";", ":", "?", "."}:
        return []
    roles = {
        own
        for word, own in zip(words, stems, strict=True)
        if _CUES.get((word,), "asking") != "asking" or word[0].isdigit()
    }
    roles |= {stems[0]} if words[:1] in _CUES else set()
    roles -= {own for own in roles if _is_grammar(own)}
    return [
        match
        for match in finder.matches(stems)
        if roles <= {*name_words(match.item.label)}
        and (match.fit >= RESPELLED or not roles or (len(words) > len(roles) and match.fit > LOOSE))
        and not (match.fit == LOOSE and any(map(_is_grammar, words)))
    ]


def is_literal(mention: Mention) -> bool:
    return mention.matches[0].fit >= SYNONYM


def _is_grammar(word: str) -> bool:
    return (
        word in ("the", "a", "an", "of", "for", "in", "on", "our", "my", "to", "and", "at", "s", "per")
        or not word[0].isalnum()
    )


def _addressed(token: str, finder: Finder) -> Item | None:
    if not re.search(r"[^\W\d][$\d]", token) or key_words(phrase(token)) in finder.keys:
        return None
    try:
        area = finder.area(token)
    except Ambiguous:
        return None
    if area is None or ("!" not in token and finder.model.cell(area.first) in ("", None)):
        return None
    return Item(finder.model.place(area), {area.first: ""})


def _is_period(key: Phrase, before: str, after: Phrase, finder: Finder) -> bool:
    """A bare year is an amount in "rent rises to 2030", but not in "what happens to 2030 sales"."""
    if not key[0].isdigit() or len(key) > 1:
        return True
    linked = before in ("to", "by", "is", "=", "be", "were", "was") and not finder.matches(after)
    return not (linked or before in _MONEY or after == ("%",))


def _amount(words: list[str], at: int) -> tuple[int, Mention] | None:
    if words[at] in _FILE["fractions"] and "by" in words[max(0, at - 2) : at]:
        return 1, Mention("amount", "", number=1 / _FILE["fractions"][words[at]], form="percent")
    if words[at] in _FILE["factors"]:
        return 1, Mention("amount", "", number=_FILE["factors"][words[at]], form="factor")
    end = at
    sign = words[end] if words[end] in ("-", "−", "+") and not (at and words[at - 1][0].isdigit()) else ""
    end += bool(sign)
    end += end < len(words) and words[end] in _MONEY
    if end >= len(words) or not re.fullmatch(r"\.?[0-9][0-9,.]*", words[end]):
        return None
    mention = Mention(
        "amount",
        "",
        number=float(words[end].replace(",", "")) * (-1 if sign in ("-", "−") else 1),
        signed=bool(sign),
    )
    end += 1
    if scale := _WORDS["scales"].get(" ".join(words[end : end + 1])):
        mention.number, mention.scaled, end = mention.number * scale, True, end + 1
    for size in (2, 1):
        unit = tuple(words[end : end + size])
        kind = "percent" if unit in (("%",), ("percent",), ("per", "cent"), ("pct",)) else _CUES.get(unit)
        if len(unit) == size and kind in ("percent", "points", "basis_points"):
            mention.number /= 10_000 if kind == "basis_points" else 100
            mention.form, end = "percent" if kind == "percent" else "points", end + size
            if _CUES.get(tuple(words[end : end + 1])) == "points":
                mention.form, end = "points", end + 1
            break
    end += end < len(words) and words[end] in _MONEY
    mention.money = next((word for word in words[at:end] if word in _MONEY), "")
    return end - at, mention
