"""Words around a question that ask nothing of the data: "I am late for a call." "Answer briefly." """

from dataclasses import replace

from geda.catalog.words import listed
from geda.rules.language.mentions import Mention, Reading
from geda_functions.engine import wording
from geda_functions.engine.periods import WEEKDAYS

Clause = list[Mention]

_ENDS = (".", "?", "!", ":", ";")
_CLOSERS = listed(
    "answer, thanks, thank, i, it, its, need, my, give, round, the, just, please, trying, for, this, we"
)
# Cues by which a sentence without any name in it still changes the answer.
_TELLING = listed(
    "not, none, chart, bar, line, pie, sheet, column, descending, ascending, sort, high, low, percent, "
    "formula, mean, median, count, means, country"
)
_ASKING = ("which", "who", "when", "much", "count", "list")
_WANTING = ("wants", "want", "needs", "need", "asking", "asked", "asks")
_FOR_THE = (["for", "the"], ["for", "my"], ["for", "our"])
_OCCASIONS = (
    "meeting",
    "report",
    "review",
    "list",
    "pack",
    "deck",
    "presentation",
    "audit",
    "claim",
    "return",
)
_FOCUSING = ("looking", "interested", "focus", "consider", "regarding", "concern", "reviewing", "checking")
_SPEAKER = ("i", "my", "me", "we", "our", "quick", "question")


def without_asides(mentions: list[Mention]) -> list[Mention]:
    mentions = _without_terms_being_defined(_without_lead_in(_without_purpose(mentions)))
    sentences = _sentences(mentions)
    asking = [n for n, sentence in enumerate(sentences) if _names_data(sentence)]
    if not asking:
        return mentions
    kept = []
    for n, sentence in enumerate(sentences):
        words = [mention for mention in sentence if mention.word not in _ENDS]
        no_results = n > asking[0] and [m.word for m in words[:2]] == ["if", "there"]
        aside = (n < asking[0] and (_opens(words) or sentence[-1].word == "!")) or (
            n > asking[-1] and _closes(words)
        )
        kept += list(map(_silenced, sentence)) if no_results or (aside and not _tells(words)) else sentence
    return kept


def _sentences(mentions: Clause) -> list[Clause]:
    sentences: list[Clause] = [[]]
    for mention in mentions:
        sentences[-1].append(mention)
        greeted = mention.word in (",", "-") and sentences[-1][0].has("greeting", "thanks")
        if mention.word in _ENDS or greeted:
            sentences.append([])
    return [sentence for sentence in sentences if sentence]


def _silenced(mention: Mention) -> Mention:
    kept = mention.cues & {"background"}
    return replace(mention, kind="word", cues=kept, options=(), rank=0, number=None, period=None)


def _is_personal(words: Clause) -> bool:
    return any(m.word in _SPEAKER or m.has("greeting", "thanks") for m in words)


def _opens(words: Clause) -> bool:
    if any(m.word.startswith(_FOCUSING) for m in words) and any(m.kind == "unknown" for m in words):
        return False
    return _is_personal(words) or (len(words) > 3 and not any(m.has(*_ASKING) for m in words))


def _closes(words: Clause) -> bool:
    opening = words[0].word if words else ""
    return opening in _CLOSERS and (_is_personal(words) or opening not in ("just", "the", "for"))


def _tells(words: Clause) -> bool:
    """A name that cannot be placed may be a filter."""
    return any(m.has(*_TELLING) or m.kind == "currency" for m in words) or _has_strange_name(words)


def _has_strange_name(words: Clause) -> bool:
    return any(m.kind == "unknown" and (m.text.istitle() or m.has("country")) for m in words[1:])


def _names_data(clause: Clause) -> bool:
    kinds = ("column", "value", "table", "period", "number", "text")
    return any(m.kind in kinds and not m.optional for m in clause)


def _without_lead_in(mentions: Clause) -> Clause:
    """Of a story told before a whole question, only the names and periods count."""
    start = _question_start(mentions)
    story, question = mentions[:start], mentions[start:]
    if not story or _narrows(story) or _has_strange_name(story):
        return mentions
    pointing = any(m.has("that") or m.word == "one" for m in question)
    asked = any(m.kind in ("column", "table") or m.has("people", "much") for m in question)
    if any(m.word == "one" or (m.word in ("that", "it") and m in question[-2:]) for m in question):
        asked = (
            asked
            and any(m.has("much") for m in question)
            and not any(m.has("high", "low", "sum") for m in story)
        )
    if pointing and not asked:  # "The auditor wants the fees for May. What are they?"
        return [_silenced(m) if m.kind == "unknown" and m.start < 3 else m for m in mentions]
    if not (_names_data(question) or pointing):
        return mentions

    def counts(mention: Mention) -> bool:
        dated = mention.kind == "period" and mention.period not in WEEKDAYS
        return (mention.kind == "value" and not (mention.loose and mention.text.islower())) or dated

    return [m if counts(m) else _passed_over(m) for m in story] + question


def _narrows(story: Clause) -> bool:
    """ "I am looking at orders above 500" says which rows the question is about."""
    limited = any(m.has("gt", "ge", "lt", "le") for m in story) and any(m.kind == "number" for m in story)
    telling = any(m.has("not", "only", "means", "chart", "sheet", "column", "correct") for m in story)
    return limited or telling or any(m.word.startswith(_FOCUSING) for m in story)


def _passed_over(mention: Mention) -> Mention:
    named = mention.kind in ("column", "number") and not mention.optional
    return replace(_silenced(mention), cues=frozenset({"background"} if named else ()))


def background_notes(reading: Reading) -> list[str]:
    names = [repr(mention.text) for mention in reading.mentions if mention.has("background")]
    return [f"Took {wording.listing(names)} before the question as background."] if names else []


def _question_start(mentions: Clause) -> int:
    """After a statement with a subject and a verb, or a purpose: "I'm doing the claim - what's ..."."""
    for at, mention in enumerate(mentions[:-1]):
        story = mentions[:at]
        if any(m.has(*_ASKING) and m.kind == "cue" for m in story[:2]):
            break
        unexplained = any(m.kind == "unknown" for m in story)
        stated = _is_personal(story) or any(m.word in ("is", "are", "on the phone", *_WANTING) for m in story)
        purpose = bool(story) and story[0].word == "for" and unexplained
        following = mentions[at + 1]
        if mention.word in (".", "!", ":", ";", ",", "-") and following.has(*_ASKING):
            told = mention.word in (".", "!") and len(story) > 3 and following.has("count", "much", "which")
            if (
                stated
                or purpose
                or told
                or (unexplained and len(story) > 4 and following.has("which", "who"))
            ):
                return at + 1
        elif mention.word == "so" and following.word in ("i", "we") and stated:
            return at + 1
        elif purpose and mention.word in ("i", "we") and following.word in _WANTING:
            return at
    return 0


def _without_purpose(mentions: Clause) -> Clause:
    """Whom it is for: "The landlord wants ...", "a chart for the kitchen wall: ..."."""
    words = [m.word for m in mentions]
    dropped: Clause = []
    wanting = next((at for at, word in enumerate(words[:5]) if word in _WANTING), None)
    if wanting and words[0] not in ("how", "which", "who", "what") and words[wanting - 1] not in ("i", "we"):
        kinds = ("unknown", "column", "table", *(["value"] if {"all", "every", "each"} & set(words) else []))
        dropped += [m for m in mentions[:wanting] if m.kind in kinds]
    for at, mention in enumerate(mentions[:-2]):
        if mention.has("chart", "bar", "line", "pie", "sheet") and words[at + 1 : at + 3] in _FOR_THE:
            rest = mentions[at + 3 : at + 7]
            end = next((n for n, m in enumerate(rest) if m.word in (":", "-", "showing")), 0)
            dropped += [m for m in rest[:end] if m.kind == "unknown" and not m.text.istitle()]
        if words[at : at + 2] in _FOR_THE:
            end = next((n for n, word in enumerate(words[at + 2 : at + 5]) if word in _OCCASIONS), 0)
            dropped += [m for m in mentions[at + 2 : at + 2 + end] if m.kind in ("unknown", "column")]
        if words[at : at + 3] in (["i", "need", "it"], ["i", "need", "this"]) and words[at - 1] == ",":
            dropped += mentions[at:]
    return [_silenced(m) if m in dropped else m for m in mentions]


def _without_terms_being_defined(mentions: Clause) -> Clause:
    """In "fully depreciated, i.e. book value is zero", the second half says all."""
    at = next((n for n, m in enumerate(mentions) if m.word == "meaning"), 0)
    if not _names_data(mentions[at:]) or any(m.has("column") for m in mentions):
        return mentions
    return [
        _silenced(m) if n < at and m.kind == "unknown" and (m.text.islower() or not n) else m
        for n, m in enumerate(mentions)
    ]
