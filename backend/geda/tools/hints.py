"""Which tables a text is likely about, and which of their values its words match. Hints, and no more."""

from dataclasses import dataclass

from geda.catalog import concepts, places
from geda.catalog.catalog import Entry
from geda.catalog.words import WORD, phrase
from geda.plans.surroundings import Surroundings

_MOST_WORDS = 300
_LONGEST = 6  # words of a value
_MOST_SHARING = 4  # a word that is part of more values than this points at none


@dataclass(frozen=True)
class Match:
    words: str  # as the text has them
    table: str
    column: str
    value: str


class Hints:
    def __init__(self, text: str, around: Surroundings) -> None:
        self._words = WORD.findall(text)[:_MOST_WORDS]
        self._stems = [phrase(word) for word in self._words]
        context, entries = around.context, list(around.catalog.entries.values())
        self.matches = {entry: self._matches(entry) for entry in entries}
        stems = {stem for own in self._stems for stem in own if len(stem) > 2}
        meanings = {meaning for found in concepts.concepts_of(sorted(stems)) for meaning in found}

        def fit(entry: Entry) -> float:
            index, parts, chosen = entry.index, entry.stack.parts, context.selection
            is_selected = chosen and any(
                (p.workbook_id, p.table.sheet) == (chosen.workbook_id, chosen.sheet) for p in parts
            )
            is_named = all(
                set(phrase(part.table.sheet)) <= {s for own in self._stems for s in own} for part in parts
            )
            return (
                len(stems & index.column_words)
                + len(stems & index.name_words)
                + 0.5 * len(meanings & index.meanings)
                + len({match.words for match in self.matches[entry]})
                + 0.5 * any(part.workbook_id == context.workbook_id for part in parts)
                + 1.0 * bool(is_selected)
                - 100 * (entry.stack.is_aside and not is_named)
                + 1000 * (entry.name == context.table)
            )

        self.entries = sorted(entries, key=fit, reverse=True)

    def _matches(self, entry: Entry) -> list[Match]:
        index, found, start = entry.index, list[Match](), 0
        while start < len(self._words):
            for end in range(min(start + _LONGEST, len(self._words)), start, -1):
                stems = tuple(stem for own in self._stems[start:end] for stem in own)
                words, hits = " ".join(self._words[start:end]), index.values.get(stems, [])
                hits = hits or index.countries.get(
                    places.country_names().get(stems) or places.country_codes().get(words, ""), []
                )
                if not hits and end == start + 1 and len(stems) == 1 and len(words) > 4 - words[0].isupper():
                    wholes = [] if stems[0] in index.column_words else index.containing.get(stems[0], [])
                    is_name = words[0].isupper() and start > 0
                    wholes = [one for one in wholes if is_name or len(one) <= 3]
                    hits = [hit for one in wholes for hit in index.values[one]] * (
                        len(wholes) <= _MOST_SHARING
                    )
                hits = [hit for hit in hits if len(words) > 3 or (len(words) > 1 and words[0].isupper())]
                if hits:
                    found += [Match(words, entry.name, *hit) for hit in hits[:_MOST_SHARING]]
                    start = end - 1
                    break
            start += 1
        return list(dict.fromkeys(found))
