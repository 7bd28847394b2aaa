"""Sentences around a question that ask nothing of the data: "I am late for a call." "Answer briefly." and
the like.
"""

from dataclasses import replace

from geda.language.mentions import Mention

_ENDS = (".", "?", "!", ":", ";")
_CLOSERS = {
    "answer",
    "thanks",
    "thank",
    "i",
    "it",
    "its",
    "need",
    "my",
    "give",
    "round",
    "the",
    "just",
    "please",
    "trying",
    "for",
    "this",
    "we",
}
# Cues by which a sentence without any name in it still changes the answer.
_TELLING = (
    "not",
    "none",
    "chart",
    "bar",
    "line",
    "pie",
    "sheet",
    "column",
    "descending",
    "ascending",
    "sort",
    "high",
    "low",
    "percent",
    "formula",
    "mean",
    "median",
    "count",
    "means",
)


def without_asides(mentions: list[Mention]) -> list[Mention]:
    sentences: list[list[Mention]] = [[]]
    for mention in mentions:
        sentences[-1].append(mention)
        if mention.word in _ENDS or (
            mention.word in (",", "-") and sentences[-1][0].has("greeting", "thanks")
        ):
            sentences.append([])
    sentences = [sentence for sentence in sentences if sentence]
    asking = [n for n, sentence in enumerate(sentences) if _names_data(sentence)]
    if not asking:
        return mentions
    kept = []
    for n, sentence in enumerate(sentences):
        words = [mention for mention in sentence if mention.word not in _ENDS]
        personal = any(
            m.word in ("i", "my", "me", "we", "our", "quick", "question") or m.has("greeting", "thanks")
            for m in words
        )
        questioning = any(m.has("which", "who", "much", "count", "list") for m in words) and not personal
        leading = n < asking[0] and not questioning and (personal or len(words) > 3)
        closing = (
            n > asking[-1]
            and bool(words)
            and words[0].word in _CLOSERS
            and (personal or words[0].word not in ("just", "the", "for"))
        )
        aside = (leading or closing) and not any(
            m.has(*_TELLING) or m.has("country") or m.kind == "currency" for m in words
        )
        # A word that cannot be placed may be a filter, unless the sentence is about the asker or the
        # answer's form.
        aside = aside and not any(
            m.kind == "unknown" and m.text.istitle() and m is not words[0] for m in words
        )
        no_results = n > asking[0] and [m.word for m in words[:2]] == ["if", "there"]
        kept += (
            [replace(m, kind="word", cues=frozenset(), options=()) for m in sentence]
            if aside or no_results
            else sentence
        )
    return kept


def _names_data(sentence: list[Mention]) -> bool:
    return any(
        m.kind in ("column", "value", "table", "period", "number", "text") and not m.optional
        for m in sentence
    )
