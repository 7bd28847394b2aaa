"""An offer in plain words, and what the data lacks."""

import itertools
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from geda.plans.library import Library
from geda.plans.reading import words_of
from geda.rules.language.mentions import Mention, Reading
from geda.rules.planner import Candidate
from geda_functions.engine import wording

MOST_OFFERS = 3
LEAVING_OUT = ", leaving out "


def offer_words(candidate: Candidate, library: Library, with_table: bool) -> str:
    assert candidate.plan
    words = words_of(candidate.plan, library) + f" in {candidate.reading.entry.name}" * with_table
    left_out = _phrases(candidate.left_out)
    return words + (LEAVING_OUT + wording.listing(map(repr, left_out), most=4) if left_out else "")


def _phrases(mentions: Sequence[Mention]) -> list[str]:
    mentions = sorted({m.start: m for m in mentions}.values(), key=lambda m: m.start)
    words = [mention.text for mention in mentions[:1]]
    for earlier, later in itertools.pairwise(mentions):
        words[-1:] = [f"{words[-1]} {later.text}"] if later.start == earlier.end else [words[-1], later.text]
    return words


def not_in_the_data(reading: Reading, unknown: Sequence[Mention]) -> str:
    entry, first = reading.entry, unknown[0]
    words = _phrases(unknown)
    beside = [
        m for m in reading.mentions if m.kind == "column" and (m.start == first.end or m.end == first.start)
    ]
    columns = [
        m.options[0].field
        for m in beside
        if getattr(entry.dataset.fields.get(m.options[0].field), "kind", "") == "text"
    ]
    columns += [hits[0][0] for hits in entry.index.countries.values() if first.has("country")][:1]
    if columns:
        known = sorted(entry.dataset.fields[columns[0]].load().cat.categories[:200])
        nearest = f"{columns[0]} has {wording.listing(known)}"
    else:
        values = [value for hits in entry.index.values.values() for _, value in hits[:1]]
        close = process.extract(
            words[0],
            [*entry.dataset.fields, *values],
            scorer=fuzz.ratio,
            processor=str.casefold,
            score_cutoff=70,
            limit=3,
        )
        names = [name for name in entry.dataset.fields if name not in entry.stack.hidden]
        nearest = (
            f"the nearest is {wording.listing(dict.fromkeys(n for n, _, _ in close), 'or')}"
            if close
            else f"{entry.name} has the columns {wording.listing(names, most=14)}"
        )
    return f"I found nothing for {wording.listing(map(repr, words), 'or', 4)} in the data; {nearest}."
