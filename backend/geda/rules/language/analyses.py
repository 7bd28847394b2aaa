"""The words that ask for an analysis, or for a change to a cell, marked among a prompt's mentions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from geda.catalog.catalog import Entry
from geda.catalog.words import listed, phrase, read_vocabulary, spans
from geda.rules.language.mentions import Mention
from geda.rules.language.prompt import Prompt
from geda_functions.engine import periods

_FILE = read_vocabulary(Path(__file__).with_name("analyses.toml"))
# Each mention gets its own cue and its function's name.
_PHRASES = {
    phrase(entry): frozenset({cue, function})
    for function, cues in _FILE["functions"].items()
    for cue, text in cues.items()
    for entry in listed(text)
}
_ASSIGNING = frozenset(listed(_FILE["words"]["assigning"]))
_HARMLESS = frozenset(phrase(word)[0] for word in listed(_FILE["words"]["harmless"]))
_CHANGES = tuple(
    listed("change, rise, fall, growth, difference, over_budget, under_budget, more, less, gt, lt")
)
_STEPS = ("day", "week", "month", "quarter", "year")
_AFTER_VALUE = ("in", "for", "where", "on", "if", "when", "across", "everywhere", "?", ".", "!")
FUNCTIONS = (*_FILE["functions"], "set_values")


def with_analyses(prompt: Prompt, entry: Entry, found: Sequence[Mention]) -> tuple[Mention, ...]:
    mentions = list(found)
    if assignment := _assignment(prompt, mentions):
        return tuple(assignment)
    for start, end, cues in sorted(spans(prompt.stems, _PHRASES), key=lambda span: span[0] - span[1]):
        under = [m for m in mentions if m.start < end and start < m.end]
        if _is_meant(prompt, mentions, under, start, end, cues) and (
            "future" not in cues or _lies_ahead(entry, mentions)
        ):
            first, last = min(start, under[0].start), max(end, under[-1].end)
            kept = (
                frozenset().union(*(m.cues for m in under)) & {*_CHANGES[:5]}
                if "drivers" in cues
                else frozenset()
            )
            marked = Mention("cue", first, last, prompt.between(first, last), cues=cues | kept)
            mentions = sorted([*(m for m in mentions if m not in under), marked], key=lambda m: m.start)
    mentions = _numbers_missing(entry, mentions)
    if not any(m.has(*FUNCTIONS, "correlation") for m in mentions):
        return tuple(mentions)
    if any(m.has("forecast") for m in mentions):  # "next month" follows the data's last month, not today's
        mentions = [
            replace(m, kind="word", period=None, options=())
            if (m.kind == "period" and {"next", "coming"} & set(m.word.split()))
            or (m.kind == "number" and (after.has(*_STEPS) or (m.percent and m.number == 95)))
            else m
            for m, after in pairwise([*mentions, mentions[-1]])
        ]
    return tuple(
        replace(m, kind="word", options=(), cues=frozenset(), number=None)
        if (m.kind == "unknown" or m.optional or m.word in ("two", "else", "trend"))
        and prompt.stems[m.start] in _HARMLESS
        and not (m.word == "two" and prompt.stems[m.start - 1] == "next")
        else m
        for m in mentions
    )


def names_data(mention: Mention) -> bool:
    return mention.kind in ("column", "value", "table", "text") and not mention.optional


def _is_meant(
    prompt: Prompt, mentions: list[Mention], under: list[Mention], start: int, end: int, cues: frozenset[str]
) -> bool:
    rest = [m for m in mentions if m not in under]
    coming = "forecast" in cues and "next" in prompt.stems
    for mention in under:
        whole = mention.start <= start and end <= mention.end
        beyond = mention.start < start or end < mention.end
        if mention.has(*FUNCTIONS) or (mention.kind in ("period", "number") and beyond):
            return False
        if names_data(mention) and (whole or beyond) and not (coming and (mention.loose or start == 0)):
            return False
    if "blanks" in cues:  # of one named column, it is a plain filter
        return not any(m.kind == "column" and not m.optional for m in rest)
    if "drivers" in cues:
        changing = any(m.has(*_CHANGES, "low", "high", "versus") for m in mentions)
        alone = not any(names_data(m) or m.kind == "unknown" for m in rest)
        return changing or (alone and prompt.stems[start] not in ("contributed", "responsible"))
    return True


def _lies_ahead(entry: Entry, mentions: list[Mention]) -> bool:
    """Whether the prompt's period is past the data. What will be due within it is a plain question."""
    time = entry.dataset.time
    days = [m.period for m in mentions if m.period and m.period[:4].isdigit()]
    return bool(time and days) and periods.parse(days[0]).first.isoformat() > str(
        entry.dataset.fields[time or ""].load().max()
    )


def _numbers_missing(entry: Entry, mentions: list[Mention]) -> list[Mention]:
    """Invoice numbers that are missing, in a column without blanks, are missing from the sequence."""
    named = [m for m in mentions if m.kind == "column" and not m.optional]
    missing = next((m for m in mentions if m.word in ("missing", "skipped")), None)
    field = entry.dataset.fields.get(named[0].options[0].field) if len(named) == 1 else None
    if not (missing and field and field.identifier and named[0].plural) or field.load().hasnans:
        return mentions
    marked = replace(missing, kind="cue", cues=frozenset({"gaps", "check_data"}))
    return [marked if m is missing else m for m in mentions]


def _assignment(prompt: Prompt, mentions: list[Mention]) -> list[Mention] | None:
    """In "set the price of X to 12", the verb becomes a cue and the new value one mention."""
    verb = _assigning_verb(mentions)
    if verb is None:
        return None
    joints = ("with", "by") if verb.word == "replace" else ("to", "=")
    joint = next((m for m in mentions if m.word in joints and m.start > verb.start), None)
    if joint is None:
        return None
    head = [m for m in mentions if verb.start < m.start < joint.start]
    tail = [m for m in mentions if m.start > joint.start and not (m.word == "be" and m.start == joint.end)]
    if not tail or any(m.has("chart", "colour", "sort", "by") for m in head):
        return None
    size = next((n for n, m in enumerate(tail) if n and m.word in _AFTER_VALUE), len(tail))
    new, rest = tail[:size], tail[size:]
    if _alters_the_question(verb, head, new[0], rest):
        return None
    start, end = new[0].start, new[-1].end
    value = new[0] if len(new) == 1 else Mention("text", start, end, prompt.between(start, end))
    cues = frozenset({"set_values", "assign", *(["replace"] if verb.word == "replace" else [])})
    return [
        *(replace(m, kind="word", cues=frozenset()) for m in mentions if m.start < verb.start),
        replace(verb, kind="cue", options=(), cues=cues),
        *head,
        replace(joint, kind="word", cues=frozenset()),
        replace(value, kind="word", cues=frozenset({"new_value"})),
        *rest,
    ]


def _assigning_verb(mentions: list[Mention]) -> Mention | None:
    """The "change" of "please change the price to 12", but not of "change in sales from May to June"."""
    words = [
        m for m in mentions if m.word not in ("please", "can", "could", "you", "now", "and", "then", ",")
    ]
    if len(words) < 4 or words[1].word in ("in", "of", "from", "between", "over"):
        return None
    return words[0] if words[0].word in _ASSIGNING else None


def _alters_the_question(verb: Mention, head: list[Mention], new: Mention, rest: list[Mention]) -> bool:
    """ "Change the region to South" and "change Germany to France" are follow-ups, and edit no cell."""
    places = [m for m in [*head, *rest] if m.kind in ("value", "period", "number", "text") or m.has("blank")]
    column = any(m.kind == "column" for m in head)
    of_cells = column or len(places) > 1 or new.kind == "number" or (verb.word == "replace" and rest)
    if not (places and of_cells) or new.kind == "currency":
        return True
    return new.kind == "period" and [m.kind for m in head[-1:]] == ["period"] and verb.word == "change"


def asks_for_analysis(prompt: Prompt) -> bool:
    return any(spans(prompt.stems, _PHRASES))
