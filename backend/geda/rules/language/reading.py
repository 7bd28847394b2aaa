"""Which dataset a prompt is about."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from geda.catalog import concepts
from geda.catalog.catalog import Catalog, Entry
from geda.catalog.words import phrase, root
from geda.rules.language import vocabulary
from geda.rules.language.analyses import FUNCTIONS, with_analyses
from geda.rules.language.linking import link
from geda.rules.language.meanings import Choices, choices_for
from geda.rules.language.mentions import Mention, Reading
from geda.rules.language.prompt import Prompt
from geda_functions import Unanswerable
from geda_functions.engine import periods

_MOST_CANDIDATES = 8
_IGNORED = 0.5


def read(prompt: Prompt, catalog: Catalog, choices: Choices, favoured: Mapping[str, float]) -> list[Reading]:
    """The prompt as mentions of each likely dataset, the best fit first.

    `favoured` adds to a dataset's score.
    """
    entries = list(catalog.entries.values())
    shared = {entry: _evidence(prompt, entry) for entry in entries} if len(entries) > 3 else {}
    if shared:
        evidence = {entry: shared[entry] + 10 * (favoured.get(entry.name, 0) >= 0.2) for entry in entries}
        entries = sorted(entries, key=lambda entry: -evidence[entry])[:_MOST_CANDIDATES]
        entries = [entry for entry in entries if evidence[entry] > 0] or entries
    readings: list[Reading] = []
    for entry in entries:
        if len(shared) > _MOST_CANDIDATES and _is_outdone(entry, readings, shared):
            continue
        mentions = with_analyses(prompt, entry, link(prompt, entry, choices_for(entry, choices)))
        if prompt.asks_yes_or_no:
            kept = mentions[0].cues if mentions[0].has(*FUNCTIONS) else frozenset()
            mentions = (replace(mentions[0], cues=kept | {"yes_no"}), *mentions[1:])
        readings.append(
            Reading(prompt.text, entry, mentions, _fit(mentions, entry) + favoured.get(entry.name, 0))
        )
    if any(not one.entry.stack.is_aside and not one.unknown for one in readings):
        readings = [
            one for one in readings if not one.entry.stack.is_aside or _names_its_sheet(prompt, one.entry)
        ]
    readings = [replace(one, score=one.score - _ignored(one, readings)) for one in readings]
    return sorted(readings, key=lambda reading: -reading.score)


def _ignored(reading: Reading, readings: Sequence[Reading]) -> float:
    """A list of customers may pass over "owe" as a mere verb, but their invoices explain it."""
    passed = {m.start for m in reading.mentions if m.kind == "word" and m.rank and not m.cues}
    others = [other for other in readings if other is not reading and not other.unknown]
    users = [other for other in others if passed and reading.entry.is_used_by(other.entry)]
    named = [m for user in users for m in user.mentions if m.kind in ("column", "table")]
    return _IGNORED * len(passed & {mention.start for mention in named})


def _is_outdone(entry: Entry, readings: Sequence[Reading], shared: Mapping[Entry, float]) -> bool:
    """It lacks a word of the prompt and has no join to find it by, while another dataset explains them
    all.
    """
    complete = (shared[reading.entry] for reading in readings if not reading.unknown)
    return any(count - shared[entry] > 0.9 for count in complete) and not entry.joins


def _evidence(prompt: Prompt, entry: Entry) -> float:
    """A cheap count of shared words, so that many open workbooks cost little."""
    index, words, found = entry.index, prompt.words, 0.0
    for at, stem in enumerate(prompt.stems):
        if stem in vocabulary.STOP:
            continue
        if stem in index.column_words or stem in index.name_words or stem in index.containing:
            found += 1 if not words.plain[at] else 0.3
        elif words.meanings[at] & index.meanings or stem in index.title_words or root(stem) in index.roots:
            found += 0.8
        elif words.hints[at] & index.meanings or (
            len(stem) > 3 and stem[:3] in index.beginnings and stem not in vocabulary.KNOWN
        ):
            found += 0.3
        elif (
            prompt.cues.get((at, at + 1), frozenset()) & {"people", "headcount", "who"}
            and entry.stack.kind == "staff"
        ):
            found += 0.8
    return found + sum(code in index.countries for _, _, code in prompt.countries)


def _fit(mentions: Sequence[Mention], entry: Entry) -> float:
    score = 0.0
    for mention in mentions:
        size = mention.end - mention.start
        score += 0.08 * any(
            option.field == entry.dataset.label
            for option in mention.options[:1]
            if mention.kind != "value" and not mention.optional
        )
        score -= 0.06 * any(
            option.field in entry.dataset.fields and option.field not in entry.stack.fields
            for option in mention.options[:1]
        )
        best = mention.options[0].score if mention.options else 0
        if mention.kind == "unknown":
            score -= 0.5 if (mention.word,) in concepts.HINTS or mention.word.endswith("ed") else 1.5
        elif mention.kind in ("column", "value"):
            score += best * (0.6 if mention.optional else 1) * (1 + 0.6 * (size - 1))
        elif mention.kind == "table":
            named = 0.94 if mention.loose and mention.rank > 4.96 else 1.0
            score += max(best * 0.6, named if not mention.optional else 0.7 if mention.rank > 3 else 0.45)
        elif mention.kind == "period":
            score += _period_fit(mention, entry)
        elif mention.has("absorbed"):
            score += 0.7 * size
        elif mention.has("people", "headcount", "who") and lists_people(entry):
            score += 0.9 if not mention.has("who") else 0.1
        elif mention.has("day", "week", "month", "quarter", "over_time") and entry.dataset.time:
            score += 0.5 * (entry.dataset.fields[entry.dataset.time].grain != "year")
        elif mention.has("year") and entry.dataset.time in entry.stack.columns:
            score += 0.5
        else:
            score += best * 0.6
    return score


def lists_people(entry: Entry) -> bool:
    return entry.stack.kind == "staff" or bool(entry.index.meanings & {"salary", "age", "gender", "birth"})


def _period_fit(mention: Mention, entry: Entry) -> float:
    time = entry.dataset.time
    if time is None:
        return -1
    try:
        period = periods.parse(mention.period or "")
    except Unanswerable:
        return 0
    field, about = entry.dataset.fields[time], [part.metadata for part in entry.stack.parts]
    if periods.MONTHS_IN[period.grain] < periods.MONTHS_IN[field.grain]:
        return -1
    covered = period.yearless or any(
        one.first_year
        and one.last_year
        and one.first_year <= period.last.year
        and period.first.year <= one.last_year
        for one in about
    )
    return 0.5 if covered else 0


def _names_its_sheet(prompt: Prompt, entry: Entry) -> bool:
    """The name of a sheet of results repeats the question that made it, so more than its words is needed."""
    pointed = not {"sheet", "tab", "worksheet", "hidden"}.isdisjoint(prompt.stems)
    return pointed and all(word in prompt.stems for word in phrase(entry.stack.parts[0].table.sheet))
