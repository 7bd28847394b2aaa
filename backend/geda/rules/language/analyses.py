"""The words that ask for an analysis, marked among a prompt's mentions."""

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
_DESCRIBING = frozenset(phrase(word)[0] for word in listed(_FILE["words"]["describing"]))
_CHANGES = tuple(
    listed("change, rise, fall, growth, difference, over_budget, under_budget, more, less, gt, lt")
)
_STEPS = ("day", "week", "month", "quarter", "year")
FUNCTIONS = tuple(_FILE["functions"])


def with_analyses(prompt: Prompt, entry: Entry, found: Sequence[Mention]) -> tuple[Mention, ...]:
    mentions = list(found)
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
        and prompt.stems[m.start] in _DESCRIBING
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


def asks_for_analysis(prompt: Prompt) -> bool:
    return any(spans(prompt.stems, _PHRASES))


def _numbers_missing(entry: Entry, mentions: list[Mention]) -> list[Mention]:
    """Invoice numbers that are missing, in a column without blanks, are missing from the sequence."""
    named = [m for m in mentions if m.kind == "column" and not m.optional]
    missing = next((m for m in mentions if m.word in ("missing", "skipped")), None)
    field = entry.dataset.fields.get(named[0].options[0].field) if len(named) == 1 else None
    if not (missing and field and field.identifier and named[0].plural) or field.load().hasnans:
        return mentions
    marked = replace(missing, kind="cue", cues=frozenset({"gaps", "check_data"}))
    return [marked if m is missing else m for m in mentions]
