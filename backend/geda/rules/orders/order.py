"""A sentence read against one table. Each reader takes the words that it understands, and a reading is
proven when no other word is left.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from pathlib import PurePath

from rapidfuzz.distance import OSA

from geda.catalog.words import name_words, stem
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.blocks import Block
from geda.edits.colors import COLOR
from geda.edits.host import features_of
from geda.formulas.references import letters, prefix
from geda.plans.plan import Call
from geda.rules.language import vocabulary
from geda.rules.language.prompt import Prompt
from geda.rules.orders import words
from geda.tables.text import fold, shown

_SAMPLE_ROWS = 50_000
_WORD = re.compile(r"[^\W_]+|[<>=!≠≤≥%+*/^$€£]")
_GAP = re.compile(r"\(\?<[=!][^()]*\)| \??")
_FILLER, _ROWS = frozenset(words.FILLER.split()), frozenset(words.ROWS.split())
QUOTED = r"""(?:"[^"]*"|“[^”]*”|‘[^’]*’|(?<!\w)'[^']*'(?!\w))"""
AND = r"(?:\s*,\s*(?:and\s+|or\s+)?|\s+(?:and|or|&|plus)\s+|\s*/\s*)"
ADDRESS = r"\$?[a-z]{1,3}\$?[1-9]\d{0,6}(?:(?::|\s+(?:to|through)\s+)\$?[a-z]{1,3}\$?[1-9]\d{0,6})?"


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if re.fullmatch(QUOTED, text) else text


def _any_of(texts: Iterable[str]) -> str:
    """Longest first, as whole words, with or without quotes."""
    options = "|".join(
        r"\s+".join(map(re.escape, text.split())) for text in sorted(set(texts), key=len, reverse=True)
    )
    return rf"""(?:["“‘']?(?<!\w)(?:{options})(?!\w)(?:["”]|[’'](?!\w))?)""" if options else "(?!)"


@lru_cache(maxsize=2_000)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Links:
    """What the sentence's words stand for in one table."""

    text: str
    block: Block
    bench: Bench
    prompt: Prompt

    @cached_property
    def phrases(self) -> list[str]:
        """Every run of up to eight words."""
        spans = [match.span() for match in re.finditer(r"[^\W_]+|[%#)]", self.text)]
        return [self.text[start:end] for at, (start, _) in enumerate(spans) for _, end in spans[at : at + 8]]

    @cached_property
    def kinds(self) -> dict[int, str]:
        def kind(column: int) -> str:
            sample = [
                cell for cell in self.block.values(column, self.block.rows[:300]) if not cells.is_blank(cell)
            ]
            shares = {
                "number": sum(map(cells.is_number, sample)),
                "date": sum(isinstance(cell, date) for cell in sample),
            }
            return next((name for name, count in shares.items() if 2 * count > len(sample)), "text")

        return {column: kind(column) for column in self.block.headers}

    @cached_property
    def columns(self) -> dict[str, int]:
        """By the words for each: its header, that in the plural or without its unit, a slip, or a part of it."""
        headers, found = self.block.headers if self.block.has_header else {}, dict[str, int]()
        stems = {at: name_words(header) for at, header in headers.items()}
        bare = {at: name_words(re.sub(r"\(.*?\)|\[.*?\]", "", header)) for at, header in headers.items()}
        for text in self.phrases:
            said, folded = name_words(text), fold(text)
            is_plain = re.fullmatch(r"[\w' -]+", text) and said
            is_word = (
                is_plain
                and folded not in (*_FILLER, fold(self.block.sheet.name))
                and (said[-1] not in _ROWS or said[-1] == folded)
            )
            before = re.search(rf"(\w+)(?:'s)? {re.escape(text)}", self.text)
            is_word = is_word and not (
                before and stem(before[1]) in _ROWS
            )  # "supplier name" is no Product Name
            is_odd = (
                len(folded) > 4 and not set(said) <= vocabulary.KNOWN | _FILLER and folded not in self.values
            )
            for fitting in (
                [at for at, header in headers.items() if fold(header) == folded],
                [at for at in headers if is_plain and said in (stems[at], bare[at])],
                [
                    at
                    for at, header in headers.items()
                    if is_odd and OSA.distance(fold(header), folded) == 1 and len(stems[at]) == len(said)
                ],
                [
                    at
                    for at in headers
                    if is_word
                    and folded not in self.values
                    and len(said) < len(bare[at])
                    and said == bare[at][-len(said) :]
                ],
                [at for at in headers if said == ("date",) and self.kinds[at] == "date"],
            ):
                if fitting:
                    found |= {folded: fitting[0]} if len(fitting) == 1 else {}
                    break
        found |= {
            fold(header): at
            for at, header in headers.items()
            if fold(header) in fold(self.text)
            and fold(header) not in found
            and list(headers.values()).count(header) == 1
        }
        for match in re.finditer(r"(?i:\bcol(?:umn)?)\s+([A-Z]{1,2}|[b-z])\b(?!\s*(?::|to\b))", self.text):
            found |= {
                fold(match[0]): at
                for at in self.block.headers
                if letters(at) == match[1].upper() and fold(match[1]) not in found
            }
        return found

    @cached_property
    def values(self) -> dict[str, dict[int, str]]:
        """The texts of cells that the sentence holds, also in the plural, and their columns."""
        said = {fold(text): fold(text) for text in self.phrases}
        said = {text[: -len(end)]: text for text in said for end in ("s", "es") if text.endswith(end)} | said
        found: dict[str, dict[int, str]] = {}
        whole = fold(self.text)
        for column in (at for at, kind in self.kinds.items() if kind == "text"):
            for cell in set(self.block.values(column, self.block.rows[:_SAMPLE_ROWS])):
                folded = fold(shown(cell)) if isinstance(cell, str | bool) else ""
                if folded in said or (len(folded) > 2 and not folded.isalnum() and folded in whole):
                    found.setdefault(said.get(folded, folded), {})[column] = shown(cell)
        return found

    @cached_property
    def numbers(self) -> dict[str, float]:
        return {
            fold(own.text): own.number / (100 if own.percent else 1)
            for own in self.prompt.literals
            if own.kind == "number"
            and own.number is not None
            and not re.search(
                "(?i)twice|double|half|triple|thrice|times|st$|nd$|rd$|th$", own.text.replace("thousand", "")
            )
        } | {"zero": 0, "nil": 0, "one": 1}

    @cached_property
    def periods(self) -> dict[str, str]:
        return {
            fold(own.text): own.period
            for own in self.prompt.literals
            if own.kind == "period" and own.period and not own.options
        }

    @cached_property
    def slots(self) -> dict[str, str]:
        column, value = _any_of(self.columns), _any_of(self.values)
        named = rf"(?:(?:the\s+)?(?:{words.COLUMN}\s+(?:(?:called|named|headed)\s+)?)?{column}(?:\s+{words.COLUMN})?)"
        return {
            "<cols>": rf"(?:{named}(?:{AND}{named})*)",
            "<col>": named,
            "<header>": column,
            "<values>": rf"(?:{value}(?:{AND}{value})*)",
            "<value>": value,
            "<number>": _any_of(self.numbers),
            "<when>": _any_of(self.periods),
            "<sheet>": _any_of(
                [self.block.sheet.name, *([self.block.region.name] if self.block.region else [])]
            ),
            "<sheets>": _any_of(sheet.name for sheet in self.block.book.sheets),
            "<color>": f"(?:{COLOR})".replace("[ -]", r"[\s-]"),
            "<quoted>": QUOTED,
            "<text>": rf"(?:{QUOTED}|\S.*?)",
        }

    @cached_property
    def long_names(self) -> list[tuple[int, int]]:
        """Where a header or value of several words stands. The "center" of "cost center" is no alignment."""
        found = _compiled(
            _any_of(
                name for name in (*self.columns, *self.values) if " " in name and not name.startswith("col")
            )
        )
        return [match.span() for match in found.finditer(self.text)]

    @cached_property
    def own_words(self) -> frozenset[str]:
        """Of the sheet's and the file's name, which only say where."""
        block = self.block
        names = (
            block.sheet.name,
            block.book.name,
            PurePath(block.book.name).stem,
            block.region.name if block.region else "",
        )
        return frozenset(stem(word) for name in names for word in _WORD.findall(name))


class Order:
    def __init__(self, links: Links) -> None:
        self.links, self.block, self.text = links, links.block, links.text
        self.rest = links.text  # with spaces where words were taken
        self.is_sure = True
        self.notes: list[str] = []
        self._allowed = set(_FILLER)
        self.names_sheet = bool(
            self.take(
                rf"(?:(?:in|on|of|from) )?(?:the )?(?:<sheet> {words.SHEET}|{words.SHEET} <sheet>)(?:'s)?",
                keep=_ABOUT_SHEET.match(self.text) is not None,
            )
        )
        # After a part of a sheet, a name that a column has too is the sheet's.
        if part := self.find(
            rf"(?:rows?|headers|headings|(?:first|last) {words.COLUMN}) (?P<place>(?:of|on) <sheet>)"
        ):
            self.drop(*part.span("place"))
            self.names_sheet = True

    def find(self, pattern: str, text: str | None = None) -> re.Match[str] | None:
        """In a pattern, a space is any gap, and <col>, <value>, <number> and so on are what the table links."""
        is_linked = re.search("<(?:col|header|value|sheet|text)", pattern)
        pattern = _GAP.sub(lambda gap: {" ?": r"\s*", " ": r"\s+"}.get(gap[0], gap[0]), pattern)
        pattern = re.sub(r"(?<!\?P)<[a-z]+>", lambda slot: self.links.slots[slot[0]], pattern)
        found = _compiled(rf"(?:(?<!\w)|(?!\w))(?:{pattern})(?:(?!\w)|(?<!\w))").finditer(
            self.rest if text is None else text
        )
        names = self.links.long_names if text is None and not is_linked else ()
        return next(
            (
                own
                for own in found
                if not any(a <= own.start() and own.end() <= b and own.span() != (a, b) for a, b in names)
            ),
            None,
        )

    def take(self, pattern: str, keep: bool = False) -> re.Match[str] | None:
        match = self.find(pattern)
        if match and not keep:
            self.drop(*match.span())
        return match

    def drop(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + " " * (end - start) + self.rest[end:]

    def allow(self, *lists: str, rows: bool = False) -> None:
        """Words that say nothing new in this kind of order. With `rows`, also any name for the table's rows."""
        self._allowed |= {stem(word) for own in lists for word in own.split()}
        if rows:
            self._allowed |= {stem(word) for word in _ROWS} | {
                own[0]
                for header in self.block.headers.values()
                if 0 < len(own := name_words(header)) < 3 and own[1:] in _IDS
            }

    def columns_in(self, text: str | None) -> list[int]:
        found = _compiled(self.links.slots["<header>"]).finditer(text or "")
        return list(dict.fromkeys(self.links.columns[_key(match[0], self.links.columns)] for match in found))

    def column_in(self, text: str) -> int:
        """Of what <col> matched. "The Name column" is not about a column called Column."""
        return self.columns_in(text)[0]

    def take_columns(self, needed: bool = True) -> list[int]:
        """All that are left. A word that the order has a use for is a column only if it is written as one,
        or if one is `needed` and there is no other.
        """
        found = list(_compiled(self.links.slots["<header>"]).finditer(self.rest))
        meant = [
            own
            for own in found
            if stem(own[0]) not in self._allowed
            or (own[0] in self.block.headers.values() and own.start() > 0 and not own[0].islower())
        ]
        meant = (
            meant
            or [
                own
                for own in found
                if needed
                and fold(own[0]) not in _FILLER
                and own.start()
                and stem(own[0]) in map(stem, self.block.headers.values())
            ][:1]
        )
        for match in meant:
            self.drop(*match.span())
        self.allow("column col field" if meant else "")
        return list(dict.fromkeys(self.column_in(match[0]) for match in meant))

    def values_in(self, text: str) -> list[dict[int, str]]:
        found = _compiled(self.links.slots["<value>"]).finditer(text)
        return [self.links.values[_key(match[0], self.links.values)] for match in found]

    def number(self, text: str) -> float:
        return self.links.numbers[_key(text, self.links.numbers)]

    def period(self, text: str) -> str:
        return self.links.periods[_key(text, self.links.periods)]

    def header(self, column: int) -> str:
        name = self.block.headers[column]
        return name if list(self.block.headers.values()).count(name) == 1 else letters(column)

    def of_kind(self, kind: str) -> list[int]:
        return [column for column, own in self.links.kinds.items() if own == kind]

    def has_charts(self) -> bool:
        return any(features_of(self.block.book, sheet.name).charts for sheet in self.block.book.sheets)

    @property
    def book(self) -> str:
        """As in an operation's argument, like all below."""
        return _book(self.links)

    def elsewhere(self, sheet: str) -> str:
        return f"{self.book}{prefix(sheet)}A1"

    def sheets_holding(self, text: str) -> list[str]:
        """In any workbook."""
        scene = self.links.bench.scene
        found = {(own.workbook.name, own.sheet.name): None for own in scene.holding(text, scene.sheets())}
        return [f"[{book}]" * (len(scene.workbooks) > 1) + prefix(sheet)[:-1] for book, sheet in found]

    @property
    def sheet(self) -> str:
        return _book(self.links) + prefix(self.block.sheet.name)[:-1]

    @property
    def table(self) -> str:
        return table_of(self.links)

    def cells(self, *columns: int) -> str:
        return ",".join(f"{self.table}[{self.header(column)}]" for column in columns)

    def take_address(self) -> str | None:
        """Like B2 or B2:D9, unless that is a header or a cell's text, as Q1 or P08 may be."""
        for match in _compiled(
            rf"(?<![\w#])(?:<sheet>!)?(?P<word>(?:cells?|range)\s+)?(?P<at>{ADDRESS})(?!\w)".replace(
                "<sheet>", self.links.slots["<sheet>"]
            )
        ).finditer(self.rest):
            taken = (
                fold(match["at"]) in (*self.links.columns, *self.links.values, *self.links.periods)
                or stem(match["at"]) in self.links.own_words
            )
            if not taken or match[0] != match["at"]:
                self.drop(*match.span())
                return f"{self.sheet}!{re.sub(r'(?i) +(?:to|through) +', ':', match['at']).upper()}"
        return None

    def take_lines(self) -> str | None:
        """Rows by number or columns by letter."""
        span = r"(?:{0}(?: ?(?:to|through|-|–|:) ?{0})?)"
        for noun, one in (("rows?", r"[1-9]\d{0,6}"), (words.COLUMN, "(?-i:[A-Z]{1,2})")):
            match = self.find(rf"{noun} (?P<all>{span.format(one)}(?:{AND}{span.format(one)})*)")
            if match and fold(match["all"]) not in self.links.columns:
                self.drop(*match.span())
                ends = [re.findall(r"\d+|[A-Z]+", part) for part in re.split(AND, match["all"])]
                return f"{self.sheet}!" + ",".join(f"{own[0]}:{own[-1]}" for own in ends)
        return None

    def leftover(self) -> list[str]:
        known = self._allowed | self.links.own_words
        return [
            word
            for word in _WORD.findall(self.rest)
            if fold(word) not in known
            and (
                stem(word) not in known
                or (fold(word) in self.links.values and stem(word) not in self.links.own_words)
            )
        ]


_IDS = ((), ("id",), ("no",), ("number",), ("name",), ("ref",), ("code",))
_ABOUT_SHEET = re.compile(
    r"(?i)(?:rename|call|name|delete|remove|hide|unhide|show|move|duplicate|copy|make a copy of|get rid of|drop)\s+(?:the\s+)?(?:(?:sheet|worksheet|tab)\b|(?:\S+\s+){1,3}(?:sheet|worksheet|tab)\b(?!'))"
)


def call(function: str, **arguments: object) -> list[Call]:
    """Without the arguments that say nothing."""
    return [
        Call(
            function=function,
            arguments={name: value for name, value in arguments.items() if value not in (None, [], ())},
        )
    ]


def table_of(links: Links) -> str:
    block = links.block
    alone = len(links.bench.blocks(block.book, block.sheet)) == 1
    name = prefix(block.sheet.name)
    return _book(links) + (
        name[:-1] if alone else block.region.name if block.region else name + block.box.address
    )


def _book(links: Links) -> str:
    return f"[{links.block.book.name if _is_unique(links) else links.block.book.id}]" * (
        len(links.bench.workbooks) > 1
    )


def _is_unique(links: Links) -> bool:
    name = links.block.book.name
    return [book.name for book in links.bench.workbooks].count(name) == 1 and not re.search(r"[\[\]]", name)


def _key(text: str, known: Iterable[str]) -> str:
    folded = fold(text)
    return (
        folded
        if folded in known
        else next(
            own for own in (folded.strip("\"“”‘’'"), folded[1:], folded[:-1], folded[1:-1]) if own in known
        )
    )
