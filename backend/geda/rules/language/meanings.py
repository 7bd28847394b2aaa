"""What the user has said that a word means, or what an offer tries it as.

A meaning is stored as text: a column, "a value (its column)", a calculation, or one of the constants here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from geda.catalog.catalog import Entry
from geda.rules.language.mentions import Mention, Option

ROWS, NOTHING, CONVERTED = "the rows", "nothing", "the currency to convert to"
EVERYWHERE = ""
Choices = Mapping[str, Mapping[str, str]]  # a workbook's name, or EVERYWHERE → a word → its meaning


def choices_for(entry: Entry, choices: Choices) -> dict[str, str]:
    names = [EVERYWHERE, *(part.workbook for part in entry.stack.parts)]
    return {word: meaning for name in names for word, meaning in choices.get(name, {}).items()}


def option_name(option: Option) -> str:
    return f"{option.value} ({option.field})" if option.value is not None else option.label or option.field


def with_meanings(
    mentions: Sequence[Mention], entry: Entry, meanings: Mapping[str, str]
) -> tuple[Mention, ...]:
    found: list[Mention] = []
    for mention in mentions:
        meaning = meanings.get(mention.word)
        literal = mention.kind in ("column", "value") and not mention.loose and len(mention.options) == 1
        meant = (
            _meant(mention, meaning, entry) if meaning and not (literal and meaning != CONVERTED) else None
        )
        if meant and found and found[-1].has("chosen") and meanings.get(found[-1].word) == meaning:
            found[-1] = found[-1].absorbed()  # two words for one thing
        found.append(replace(meant, cues=meant.cues | {"chosen"}) if meant else mention)
    return tuple(found)


def _meant(mention: Mention, meaning: str, entry: Entry) -> Mention | None:
    """None where the table has no such thing."""
    own = [o for o in mention.options if meaning in (option_name(o), o.value or o.field)]
    bare, fields = Mention("word", mention.start, mention.end, mention.text, rank=1), entry.dataset.fields
    if own:
        kind = "column" if mention.kind == "table" else mention.kind
        options, cues = tuple(replace(option, score=1) for option in own), mention.cues - {"unclear"}
        return replace(mention, kind=kind, options=options, cues=cues, loose=False, optional=False)
    if meaning == NOTHING:
        return bare
    if meaning == ROWS:
        return replace(bare, kind="table")
    if meaning == CONVERTED:
        return replace(bare, kind="currency", currency=mention.currency) if mention.currency else None
    if meaning in fields:
        return replace(bare, kind="column", options=(Option(meaning, 1),))
    for name, field in fields.items():
        value = meaning.removesuffix(f" ({name})")
        if value != meaning and field.kind == "text" and value in field.load().cat.categories:
            return replace(bare, kind="value", options=(Option(name, 1, value),))
    return None
