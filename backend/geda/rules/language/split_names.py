"""Parts of one column's name that stand apart: "the silicone price", "price ... for Perth"."""

from collections import defaultdict
from dataclasses import replace

from geda.catalog.catalog import Entry
from geda.rules.language import vocabulary
from geda.rules.language.columns import Match, named_fields
from geda.rules.language.mentions import Mention, Option
from geda.rules.language.prompt import Prompt


def joined_up(prompt: Prompt, entry: Entry, chosen: list[Mention], matches: list[Match]) -> list[Mention]:
    """Of the columns that tie for a mention, keep those with most of their name elsewhere in the prompt."""
    for mention in [m for m in chosen if m.kind == "column"]:
        tied = [option for option in mention.options if option.score >= mention.options[0].score - 0.16]
        figure = getattr(entry.dataset.fields.get(tied[0].field), "kind", "") == "number"
        if mention not in chosen or not ((mention.loose and figure) or len(tied) > 1):
            continue
        parts: dict[str, list[Mention]] = defaultdict(list)
        for option in tied:
            parts[option.field] += _other_parts(prompt, entry, mention, option.field, chosen, matches)
        most = max(map(len, parts.values()))
        best = [option for option in tied if most and len(parts[option.field]) == most]
        if best and (
            len(best) < len(tied) or any(m.kind == "column" or m.has("sheet") for m in parts[best[0].field])
        ):
            absorbed = {m for option in best for m in parts[option.field]}
            if len(absorbed) > most:
                changes = _shared_out(mention, best, parts, absorbed)
            else:
                changes = {m: m.absorbed() for m in absorbed} | {mention: _narrowed(mention, best)}
            chosen = [changes.get(m, m) for m in chosen]
    return chosen


def _covered(mention: Mention, field: str, matches: list[Match]) -> frozenset[int]:
    """Which words of a column's name a mention gives, short of all."""
    span = mention.start, mention.end
    return frozenset().union(
        *(m.covered for m in matches if m.option.field == field and (m.start, m.end) == span and not m.whole)
    )


def _other_parts(
    prompt: Prompt, entry: Entry, mention: Mention, field: str, chosen: list[Mention], matches: list[Match]
) -> list[Mention]:
    """The mentions that give words of a column's name which this one lacks."""
    own = _covered(mention, field, matches)
    if not own:
        return []
    words = next((spellings[0].words for name, spellings, _ in named_fields(entry) if name == field), ())

    def adds_a_word(other: Mention) -> bool:
        if other.kind == "column":
            literal = len(mention.options) > 1 or other.options[0].likeness > 0.9
            return other.loose and literal and bool(_covered(other, field, matches) - own)
        if other.kind == "value" or other.end - other.start != 1:
            return False
        stem = prompt.stems[other.start]
        grammar = stem in vocabulary.STOP and not other.text.istitle()
        return stem in words and not grammar and words.index(stem) not in own

    return [other for other in chosen if other is not mention and adds_a_word(other)]


def _narrowed(mention: Mention, best: list[Option]) -> Mention:
    options = tuple(replace(option, score=min(option.score + 0.2, 0.95)) for option in best)
    return replace(mention, options=options, optional=False)


def _shared_out(
    mention: Mention, best: list[Option], parts: dict[str, list[Mention]], absorbed: set[Mention]
) -> dict[Mention, Mention]:
    """ "The price of A and B" names two columns, for which A and B then stand."""
    changes = {
        m: replace(m, options=tuple(replace(o, score=0.95) for o in best if m in parts[o.field]))
        for m in absorbed
        if m.kind == "column"
    }
    return changes | {mention: replace(mention, kind="word", options=())} if changes else {}
