"""A prompt as mentions of one dataset: of all that its words may mean, the longest and surest."""

import re
from collections.abc import Mapping
from dataclasses import replace

from geda.catalog.catalog import Entry
from geda.rules.language import vocabulary
from geda.rules.language.asides import without_asides
from geda.rules.language.candidates import candidates
from geda.rules.language.columns import find_columns
from geda.rules.language.currencies import with_currencies
from geda.rules.language.likeness import is_slip
from geda.rules.language.meanings import with_meanings
from geda.rules.language.mentions import Mention
from geda.rules.language.neighbours import by_neighbours
from geda.rules.language.prompt import Prompt
from geda.rules.language.split_names import joined_up
from geda.rules.language.units import with_units
from geda.rules.language.values import find_loose_values

_CODE = re.compile(r"[A-Z]+-?[0-9]")
_MOST_SEARCHED = 500  # tokens; the search for loose values takes the square of this in time


def link(prompt: Prompt, entry: Entry, choices: Mapping[str, str]) -> tuple[Mention, ...]:
    columns = list(find_columns(prompt.words, entry))
    found = candidates(prompt, entry, columns)
    values = [m for m in found if m.kind == "value" and not m.loose]
    chosen = _longest_first([*prompt.names, *(m for m in found if not _hides_a_value(m, values))])
    if len(prompt.tokens) <= _MOST_SEARCHED:
        chosen = _with_loose_values(prompt, entry, chosen)
    chosen = _with_the_rest(prompt, chosen)
    chosen = joined_up(prompt, entry, by_neighbours(chosen, entry), columns)
    chosen = without_asides(with_units(chosen, entry))
    return with_meanings(with_currencies(chosen, entry), entry, choices)


def _longest_first(found: list[Mention]) -> list[Mention]:
    taken: set[int] = set()
    chosen = []
    # A name that the user gives outweighs all else, and a run of light words nothing.
    for mention in sorted(
        found,
        key=lambda m: (not m.has("name"), m.kind == "word", m.start - m.end, -m.rank, m.start),
    ):
        span = range(mention.start, mention.end)
        if taken.isdisjoint(span):
            taken.update(span)
            twins = [
                m for m in found if (m.start, m.end) == (mention.start, mention.end) and m.kind == "column"
            ]
            if (
                mention.kind in ("table", "column", "cue")
                and twins
                and not (mention.kind == "cue" and mention.options)
            ):
                options = {o.field: o for m in [mention, *twins][::-1] for o in m.options}
                mention = replace(mention, options=tuple(sorted(options.values(), key=lambda o: -o.score)))
            chosen.append(mention)
    return sorted(chosen, key=lambda mention: mention.start)


def _with_loose_values(prompt: Prompt, entry: Entry, chosen: list[Mention]) -> list[Mention]:
    """Around each word that is still unexplained, the longest stretch that fits some value."""
    grammar = [  # in SO-1042 and A17, the letters are none
        token.stem in vocabulary.STOP and not _CODE.match(prompt.text, token.start) for token in prompt.tokens
    ]
    for at, stem in enumerate(prompt.stems):
        holder = next((m for m in chosen if m.start <= at < m.end), None)
        if grammar[at] or not stem.isalnum() or (holder and not _gives_way(holder, prompt, at, entry)):
            continue
        for start, end in _stretches_around(at, len(prompt.stems)):
            cuts = any(_is_cut(m, start, end) for m in chosen if m.kind != "word")
            if cuts or grammar[start] or grammar[end - 1]:
                continue
            if options := find_loose_values(prompt.text, prompt.words, start, end, entry):
                mention = replace(
                    prompt.mention("value", start, end, 3, options), loose=True, cues=frozenset()
                )
                chosen = [m for m in chosen if m.end <= start or m.start >= end] + [mention]
                break
    return chosen


def _gives_way(holder: Mention, prompt: Prompt, at: int, entry: Entry) -> bool:
    """Whether a word that is already explained may be a value after all."""
    stem = prompt.stems[at]
    if (
        holder.kind == "table" and not holder.options and stem not in entry.index.name_words
    ):  # "sick", where a value is Sickness
        return any(o.score > 0.7 for o in find_loose_values(prompt.text, prompt.words, at, at + 1, entry))
    if holder.kind == "column" and stem in vocabulary.MARKING and holder.options[0].score < 0.6:
        return True  # "lose" is the status Lost before it is the column Lost Reason
    return at > 0 and prompt.tokens[at].text.istitle() and holder.rank < 3


def _stretches_around(at: int, size: int) -> list[tuple[int, int]]:
    """Longest first."""
    starts, ends = range(max(at - 3, 0), at + 1), range(at + 1, min(at + 5, size + 1))
    return sorted(((start, end) for start in starts for end in ends), key=lambda s: s[0] - s[1])


def _with_the_rest(prompt: Prompt, chosen: list[Mention]) -> list[Mention]:
    taken = {at for mention in chosen for at in range(mention.start, mention.end)}
    for at, stem in enumerate(prompt.stems):
        if at in taken:
            continue
        country = next(
            (
                end
                for start, end, _ in prompt.countries
                if start == at and taken.isdisjoint(range(start, end))
            ),
            None,
        )
        if not country and (stem in vocabulary.STOP or not stem.isalnum()):
            chosen.append(prompt.mention("word", at, at + 1, 0))
            continue
        slips = [
            cues
            for words, cues in vocabulary.CUES.items()
            if len(words) == 1 and len(stem) > 5 and is_slip(stem, words[0])
        ]
        mention = prompt.mention("cue" if slips else "unknown", at, country or at + 1, 0)
        taken.update(range(at, mention.end))
        chosen.append(replace(mention, cues=slips[0] if slips else frozenset({"country"} if country else ())))
    return sorted(chosen, key=lambda mention: mention.start)


def _is_cut(mention: Mention, start: int, end: int) -> bool:
    named = mention.has("name") and mention.start < end and start < mention.end
    return named or mention.start < start < mention.end or mention.start < end < mention.end


def _hides_a_value(mention: Mention, values: list[Mention]) -> bool:
    """ "Family room" is a value and its column, and no other name for Room Type."""
    longer = [
        m for m in values if mention.start <= m.start and m.end <= mention.end and m.text != mention.text
    ]
    return mention.kind == "column" and bool(longer) and mention.options[0].likeness <= 0.8
