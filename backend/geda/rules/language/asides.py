"""Sentences around a question that ask nothing themselves: "I am late for a call." "Thanks."

One that names no value, period, number or condition is background. Of any other, the names and periods are
kept and the rest is left out, which makes the reading an offer.
"""

from dataclasses import replace

from geda.catalog.words import listed
from geda.rules.language.mentions import Mention
from geda_functions.engine.periods import WEEKDAYS

Clause = list[Mention]
_ENDS = (".", "?", "!", ":", ";")
_ASKING = ("which", "who", "when", "where", "much", "count", "list", "chart", "compare")
_WANTING = ("wants", "want", "needs", "need", "asking", "asked", "asks")
_SPEAKER = ("i", "my", "me", "we", "our")
# By these cues a sentence changes the answer, even without any name in it.
_TELLING = listed(
    "not, none, only, gt, ge, lt, le, chart, bar, line, pie, sheet, column, descending, ascending, sort, "
    "percent, formula, mean, median, count, sum, means, correct, by"
)


def without_asides(mentions: Clause) -> Clause:
    mentions = _without_the_asker(mentions)
    sentences = _sentences(mentions)
    asked = next((s for s in sentences if _asks(s) and any(map(_names_data, s))), None)
    if asked is None:
        return mentions
    return [m for one in sentences for m in (_as_background(one) if _is_aside(one, asked) else one)]


def _sentences(mentions: Clause) -> list[Clause]:
    sentences: list[Clause] = [[]]
    for mention, following in zip(mentions, [*mentions[1:], None], strict=True):
        sentences[-1].append(mention)
        told = _is_personal(sentences[-1]) and not _asks(sentences[-1])
        if mention.word in _ENDS or (
            mention.word in (",", "-") and told and following and _asks([following])
        ):
            sentences.append([])
    return [sentence for sentence in sentences if sentence]


def _asks(sentence: Clause) -> bool:
    return sentence[-1].word == "?" or any(m.has(*_ASKING) and m.kind == "cue" for m in sentence[:3])


def _is_personal(sentence: Clause) -> bool:
    return any(m.word in _SPEAKER or m.has("greeting", "thanks") for m in sentence)


def _names_data(mention: Mention) -> bool:
    return mention.kind in ("column", "value", "table", "period", "number", "text") and not mention.optional


def _is_aside(sentence: Clause, question: Clause) -> bool:
    if _asks(sentence) or any(m.has(*_TELLING) or m.kind == "currency" for m in sentence):
        return False
    return _is_personal(sentence) or (sentence[0].start < question[0].start and len(sentence) > 3)


def _as_background(sentence: Clause) -> Clause:
    looking = any(m.word.startswith(("look", "interested", "focus", "consider", "review")) for m in sentence)

    def quiet(mention: Mention) -> Mention:
        if mention.kind == "value" or (mention.kind == "period" and mention.period not in WEEKDAYS):
            return replace(mention, cues=mention.cues | {"aside"})
        strange = mention.kind == "unknown" and (
            looking or (mention.text.istitle() and mention is not sentence[0])
        )
        if strange or mention.kind == "number":
            return mention.left_out()
        return _silent(mention)

    return list(map(quiet, sentence))


def _without_the_asker(mentions: Clause) -> Clause:
    """Whom it is for is background too: "The auditors want ..."."""
    at = next((n for n, m in enumerate(mentions[:5]) if m.word in _WANTING), 0)
    if (
        not at
        or _asks(mentions[:at])
        or mentions[at - 1].word in ("i", "we")
        or any(m.word in _ENDS for m in mentions[:at])
    ):
        return mentions
    return [*(m if m.kind == "value" else _silent(m) for m in _as_background(mentions[:at])), *mentions[at:]]


def _silent(mention: Mention) -> Mention:
    cues = {"background", "noted"} if mention.kind == "column" and not mention.optional else {"background"}
    return Mention("word", mention.start, mention.end, mention.text, cues=frozenset(cues))
