"""Which tables have one shape, and what tells them apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from rapidfuzz import process
from rapidfuzz.distance import OSA

from geda.catalog import concepts, places
from geda.catalog.metadata import Metadata
from geda.catalog.words import WORD, name_words, phrase, spans, stem
from geda.sheets import Sheet
from geda.tables.dates import month_number
from geda.tables.table import Column, Table

_UNITS = re.compile(
    r"(?i)\b(in (thousands|millions|billions)|000'?s|as (of|at)|prepared|updated|exported|source)\b"
)


@dataclass(frozen=True, eq=False)
class Part:
    """A table, where it lives and what it is about."""

    workbook_id: str
    workbook: str
    sheet: Sheet
    table: Table
    metadata: Metadata

    @property
    def is_aside(self) -> bool:
        return self.sheet.hidden or (self.sheet.output and self.table.levels is None)  # imports are data

    @cached_property
    def shape(self) -> dict[str, Column]:
        """Its columns, under keys that are the same in any language."""
        shape: dict[str, Column] = {}
        for column in self.table.columns:
            name = self.metadata.standard_names.get(column.name, column.name)
            key = f"{column.kind}:{' '.join(name_words(name))}"
            shape[f"{column.kind}:{column.name}:" if key in shape else key] = column
        return shape

    @cached_property
    def names(self) -> dict[str, str]:
        plain = all(
            word in concepts.HEADER_WORDS["plain_sheets"] or word.isdigit()
            for word in name_words(self.table.name)
        )
        return {
            "Table": ""
            if plain or _UNITS.search(self.table.name) or places.currency_in(self.table.name)
            else self.table.name,
            "Sheet": self.table.sheet,
            "File": PurePath(self.workbook).stem,
        }


def same_shaped(parts: Sequence[Part]) -> list[list[tuple[Part, dict[str, Column]]]]:
    """The parts in stacks, each with its columns under the stack's keys."""
    stacks: list[list[tuple[Part, dict[str, Column]]]] = []
    for part in sorted(parts, key=lambda part: len(part.shape)):  # the narrowest sets the shape
        for stack in stacks:
            if _may_stack(stack[0][0], part) and (columns := lined_up(stack[0][0], part)) is not None:
                stack.append((part, columns))
                break
        else:
            stacks.append([(part, part.shape)])
    place = {part: number for number, part in enumerate(parts)}
    stacks = [sorted(stack, key=lambda member: place[member[0]]) for stack in stacks]
    return sorted(stacks, key=lambda stack: (stack[0][0].is_aside, place[stack[0][0]]))


def _may_stack(first: Part, part: Part) -> bool:
    return first.sheet.hidden == part.sheet.hidden and not (first.sheet.output or part.sheet.output)


def lined_up(first: Part, part: Part) -> dict[str, Column] | None:
    """The columns of `part` under the keys of `first`, if the two have one shape."""
    if first.table.levels is not None or part.table.levels is not None:
        return None  # two imports of one statistical table may hold the same rows
    kinds = {first.metadata.kind, part.metadata.kind}
    if len(kinds - {None}) > 1:
        return None  # income and expenses may have the same columns
    if len(first.shape) > 2 * len(part.shape) + 1 or len(part.shape) > 2 * len(first.shape):
        return None
    columns = dict(part.shape)
    lacking = [key for key in first.shape if key not in columns]
    missing = 0
    for key in lacking:  # a misspelt header
        near = process.extract(key, list(columns), scorer=OSA.distance, score_cutoff=2, limit=None)
        slips = [own for own, _, _ in near if own not in first.shape and _is_slip(own, key)]
        if len(slips) == 1:
            columns[key] = columns.pop(slips[0])
        elif (missing := missing + 1) > 1:
            return None
    shared = [key for key in first.shape if key in columns]
    if len(shared) == len(first.shape) == len(columns):
        return columns
    # A column added to one of several files does not set that file apart.
    measured = any(key.startswith("number") for key in shared)
    enough = len(shared) >= max(2, len(first.shape) - 1, len(columns) / 2)
    return columns if measured and enough and _subject(first) == _subject(part) else None


def _is_slip(one: str, other: str) -> bool:
    (kind, name), (other_kind, other_name) = one.split(":", 1), other.split(":", 1)
    digits = [[c for c in text if c.isdigit()] for text in (name, other_name)]
    return (
        kind == other_kind
        and digits[0] == digits[1]
        and OSA.distance(name, other_name) <= min(2, len(name) // 4)
    )


def _subject(part: Part) -> tuple[str, ...]:
    """Its names without period, country and scenario."""
    words = [word for name in part.names.values() for word in plain_words(name)]
    return tuple(stem(word) for word in words if stem(word) not in concepts.SCENARIOS)


def plain_words(name: str) -> list[str]:
    """The words of a file or sheet name that are no period, country or filler."""
    words = WORD.findall(name)
    countries = {
        n for start, end, _ in spans(phrase(name), places.country_names()) for n in range(start, end)
    }
    return [
        word
        for n, word in enumerate(words)
        if n not in countries
        and not word[0].isdigit()
        and word not in ("Q", "FY")
        and (word not in places.country_codes() or word in places.DOUBTFUL_CODES)
        and stem(word) not in concepts.HEADER_WORDS["plain_sheets"]
        and not (len(word) >= 3 and month_number(word))
    ]


def stack_name(parts: Sequence[Part]) -> str:
    """What all of its tables are called."""
    first = parts[0]
    marked = any(region.name == first.table.name for region in first.sheet.regions)
    beside = (
        first.table.box.top > 4 or first.table.box.left > 2
    )  # its caption tells it from others on the sheet
    for level in ("Table", "Sheet", "File") if marked or beside else ("Sheet", "File", "Table"):
        names = [part.names[level] for part in parts]
        shared = [w for w in plain_words(names[0]) if all(stem(w) in phrase(name) for name in names)]
        if shared:
            return names[0][:60] if len(set(names)) == 1 else " ".join(shared)[:60]
    return parts[0].names["File"]


def distinguishing_labels(parts: Sequence[Part], facts: Sequence[tuple[object, ...]]) -> dict[str, list[str]]:
    """Where the facts of two parts are the same: the words of their file, sheet or table names that
    differ.
    """
    labels: dict[str, list[str]] = {}
    known = list(facts)
    for level in ("File", "Sheet", "Table"):
        names = [WORD.findall(part.names[level]) for part in parts]
        common = set.intersection(*(set(map(stem, words)) for words in names))
        short = [
            " ".join(w for w in words if stem(w) not in common and not (len(w) == 4 and w.isdigit()))
            for words in names
        ]
        own = [
            label if len(label) > 2 and not label.isdigit() else part.names[level] or part.table.box.address
            for label, part in zip(short, parts, strict=True)
        ]
        if level == "File" and len({part.workbook_id for part in parts}) > len(
            {part.workbook for part in parts}
        ):
            ids = list(dict.fromkeys(part.workbook_id for part in parts))
            own = [
                f"{label} copy {ids.index(part.workbook_id) + 1}"
                for label, part in zip(own, parts, strict=True)
            ]
        extended = [(*fact, label) for fact, label in zip(known, own, strict=True)]
        if len(set(extended)) > len(set(known)):
            labels[level], known = own, extended
    return labels


def subject_name(parts: Sequence[Part]) -> str | None:
    """What the figures are, where no header says: the short title or sheet name that all of the tables
    share.
    """
    titles = [[part.table.sheet for part in parts], [part.names["Table"] for part in parts]]
    titles += [
        [line]
        for line in parts[0].table.description
        if concepts.header_concepts(line) & {*concepts.MONEY, "quantity", "hours"}
    ]
    for names in titles:
        words = [w for w in plain_words(names[0]) if all(stem(w) in phrase(name) for name in names)]
        words = [
            word
            for word in words
            if stem(word) not in concepts.SCENARIOS and stem(word) not in ("v", "monthly", "quarterly")
        ]
        if 0 < len(words) <= 3 and not {"by", "per", "to", "year", "ended", "as"} & set(
            map(str.casefold, words)
        ):
            named = [word for word in words if not (word.isupper() and places.currency_in(word))]
            return " ".join(named or words)
    return None
