"""The words by which a stack's columns, values and tables can be named."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary, proxy

import pandas as pd

from geda.catalog import concepts, places
from geda.catalog.abbreviations import dotted_words, written_out
from geda.catalog.amounts import main_amount
from geda.catalog.parts import plain_words
from geda.catalog.stack import Stack
from geda.catalog.words import WORD, Phrase, name_words, phrase, root, stem

_MOST_INDEXED = 5_000  # a column with more different values is only searched for whole ones
_LONGEST_VALUE = 16  # words
Hit = tuple[str, str]  # a field and one of its values


@dataclass(frozen=True, eq=False)
class Spelling:
    """One way to name a field."""

    words: Phrase
    meanings: tuple[frozenset[str], ...]  # the concepts of each word
    text: str  # as written
    unit: Phrase  # what stands in brackets after the name
    is_rate: bool = False  # as in (£/t), which makes it no column of tonnes

    @cached_property
    def run_together(self) -> str:
        return stem("".join(WORD.findall(self.text)).casefold())

    @cached_property
    def divisor_start(self) -> int:
        """Where the unit of a rate begins: the Seat of Cost/Seat."""
        above, slash, _ = self.text.partition("/")
        rate = slash and len(above) > 2 and above[-1] != " " and len(self.words) == len(phrase(above)) + 1
        return len(self.words) - bool(rate)

    @cached_property
    def dotted(self) -> frozenset[str]:
        return dotted_words(self.text)


class Index:
    def __init__(self, stack: Stack) -> None:
        self._stack = proxy(stack)  # or the cache below would keep every stack alive
        self.main_amount = main_amount(stack)
        self.spellings = {name: self._spellings(name) for name in stack.fields}
        names = [name for part in stack.parts for name in part.names.values()]
        self.name_words = frozenset(word for name in names for word in (*name_words(name), *phrase(name)))
        titles = [line for part in stack.parts for line in part.table.description]
        titles += [part.table.name for part in stack.parts] + [
            "thousands" for line in titles if "000" in line
        ]
        self.title_words = frozenset(word for line in titles for word in phrase(line))
        own = [spelling for spellings in self.spellings.values() for spelling in spellings]
        self.column_words = frozenset(
            word for spelling in own for word in (*spelling.words, spelling.run_together)
        )
        self.meanings = frozenset(
            concept for spelling in own for found in spelling.meanings for concept in found
        )
        self.roots = frozenset(map(root, self.column_words))
        self.beginnings = frozenset(word[:3] for word in self.column_words | self.name_words)
        self._large: dict[str, pd.Index] = {}

    @cached_property
    def _small(self) -> dict[str, list[str]]:
        """The different values of each text field that has few enough."""
        stack, found = self._stack, {}
        for name, field in stack.fields.items():
            if field.kind != "text":
                continue
            many = (
                name in stack.columns
                and stack.dataset.size > 4 * _MOST_INDEXED
                and stack.sample(name).nunique() > 1_800
            )
            if not many and len(values := field.load().cat.categories) <= _MOST_INDEXED:
                found[name] = list(values)
        return found

    @cached_property
    def values(self) -> dict[Phrase, list[Hit]]:
        table: dict[Phrase, list[Hit]] = defaultdict(list)
        for name, values in self._small.items():
            for value in values:
                words = phrase(value[:300])
                for spelling in {words, name_words(value[:300])}:
                    if 0 < len(spelling) <= _LONGEST_VALUE:
                        table[spelling].append((name, value))
        scenarios = self._small.get("Scenario", []) if "Scenario" in self._stack.facts else []
        if ("actual",) not in table and len(
            rest := [v for v in scenarios if stem(v) not in concepts.SCENARIOS]
        ) == 1:
            table["actual",] = [("Scenario", rest[0])]
        return dict(table)

    @cached_property
    def containing(self) -> dict[str, list[Phrase]]:
        """For each word, the values that have it."""
        table: dict[str, list[Phrase]] = defaultdict(list)
        for words in self.values:
            for word in set(words):
                table[word].append(words)
        return dict(table)

    @cached_property
    def countries(self) -> dict[str, list[Hit]]:
        table: dict[str, list[Hit]] = defaultdict(list)
        for words, hits in self.values.items():
            for name, value in hits:
                coded = (
                    places.country_codes().get(value)
                    if "country" in concepts.header_concepts(name) or value == "US"
                    else None
                )
                if (code := places.country_names().get(words) or coded) and (name, value) not in table[code]:
                    table[code].append((name, value))
        return dict(table)

    def whole_values(self, text: str) -> list[Hit]:
        """Matches in the columns that are too large to index by word."""
        hits = []
        for name, field in self._stack.fields.items():
            if field.kind == "text" and name not in self._small:
                values = field.load().cat.categories
                if name not in self._large:
                    self._large[name] = pd.Index([value.lower() for value in values], dtype=object)
                hits += [
                    (name, values[at]) for at in self._large[name].get_indexer_for([text.lower()]) if at >= 0
                ]
        return hits

    def _spellings(self, name: str) -> list[Spelling]:
        stack = self._stack
        headers = [concepts.bare_name(column.name) for column in stack.columns.get(name, ()) if column]
        standard = [
            part.metadata.standard_names.get(stack.fields[name].header, name) for part in stack.parts[:1]
        ]
        spellings = []
        if name in stack.facts and name in ("Sheet", "File", "Table"):
            headers += ["Site", "Location", "Store", "Entity", *self._sheet_nouns()]
        if any(
            column and not column.named and column.kind == "number" for column in stack.columns.get(name, ())
        ):
            # Figures without a header go by what the file and its title call them.
            first = stack.parts[0]
            taken = {
                "vs",
                "versus",
                "by",
                "per",
                "of",
                "and",
                "for",
                "in",
                "month",
                "quarter",
                "year",
                "monthly",
                "quarterly",
                *concepts.SCENARIOS,
                *(word for part in stack.parts[len(stack.parts) == 1 :] for word in phrase(part.table.sheet)),
            }
            texts = first.names["File"], first.table.name, *first.table.description[:2]
            titles = [
                " ".join(word for word in plain_words(text) if stem(word) not in taken) for text in texts
            ]
            headers += [title for title in titles if 0 < len(title.split()) <= 6]
        for text in dict.fromkeys([name, *headers, *standard]):
            bare = concepts.without_unit(text)
            unit = phrase(text.removeprefix(bare).replace("m2", "m²").replace("m3", "m³"))
            unit += tuple(word for word in written_out(" ".join(unit))[0] if word not in unit)
            for words in dict.fromkeys([written_out(bare)[0], name_words(bare), *written_out(bare)]):
                meanings = [
                    found | self._implied(name, word, found)
                    for word, found in zip(words, concepts.concepts_of(words), strict=True)
                ]
                if stack.fields[name].kind != "number" and len(words) > 1:  # wages are no Pay Method
                    meanings = [found - {"salary"} for found in meanings]
                spellings.append(Spelling(words, tuple(meanings), bare, unit, "/" in text.removeprefix(bare)))
        return spellings

    def _sheet_nouns(self) -> list[str]:
        """In Showroom Sales.xlsx with a sheet for each town, the sheets are the showrooms."""
        stack = self._stack
        columns = {word for name in stack.columns for word in name_words(name)}
        kinds = frozenset().union(*concepts.KINDS.values())
        words = plain_words(stack.parts[0].names["File"])
        columns |= {word for part in stack.parts for word in phrase(part.table.sheet)}
        shared = [set(phrase(part.names["File"])) for part in stack.parts]
        words = [word for word in words if all(stem(word) in own for own in shared)]
        return [
            word
            for word in words
            if stem(word) not in columns | kinds
            and len(word) > 3
            and not concepts.header_concepts(word) & concepts.MONEY
        ]

    def _implied(self, name: str, word: str, meanings: frozenset[str]) -> frozenset[str]:
        """A plain Amount is sales in a table of sales, and cost in a table of costs."""
        stack = self._stack
        plain = "amount" in meanings or name.casefold() in ("total", "line total", "net", "gross")
        billed = not meanings.isdisjoint({"like fee", "like invoice", "price"})
        charged = billed and name == self.main_amount
        totalled = word == "total" and name == self.main_amount
        stated = concepts.header_concepts(name) & concepts.MONEY - {"amount"}
        if not (plain or charged or totalled) or stated - {"price"} or stack.fields[name].kind != "number":
            return frozenset()
        named = frozenset().union(
            *(concepts.header_concepts(other) for other, f in stack.fields.items() if f.kind == "number")
        )
        either = {"sales"} if charged else {"sales", "cost"}
        kinds = {stack.kind} if stack.kind in ("sales", "cost") else either if stack.kind is None else set()
        return frozenset(kinds | ({"amount"} if charged or totalled else set())) - named


_INDEXES: WeakKeyDictionary[Stack, Index] = WeakKeyDictionary()


def index_of(stack: Stack) -> Index:
    if stack not in _INDEXES:
        _INDEXES[stack] = Index(stack)
    return _INDEXES[stack]
