"""A sentence read against one table. Each reader takes the words that it understands, and a reading is
proven when no other word is left.
"""

import re
from collections.abc import Iterable

from geda.catalog.words import name_words, stem
from geda.edits.host import features_of
from geda.formulas.references import letters, prefix
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.links import ADDRESS, AND, NUMBERING, WORD, Links, compiled, unquoted
from geda.rules.orders.sentence import FILLER, ROWS
from geda.tables.text import fold

_GAP = re.compile(r"\(\?<[=!][^()]*\)| \??")


class Order:
    def __init__(self, links: Links) -> None:
        self.links, self.block, self.text = links, links.block, links.text
        self.rest = links.text  # with spaces where words were taken
        self.is_sure = True
        self.notes: list[str] = []
        self._allowed, self._plurals = set(FILLER), set[str]()
        self.names_sheet = bool(
            self.take(
                rf"(?:(?:in|on|of|from) )?(?:the )?(?:<sheet> {words.SHEET}|{words.SHEET} <sheet>)(?:'s)?",
                keep=_ABOUT_SHEET.match(self.text) is not None,
            )
        )
        if opening := self.find(r"^(?:on|in) <sheet>[,:]|^\W*[,:]"):
            self.drop(*opening.span())
            self.names_sheet |= any(map(str.isalnum, opening[0]))
        # After a part of a sheet, a name that a column has too is the sheet's.
        if part := self.find(rf"(?:rows?|headers|headings|{words.COLUMN}) (?P<place>(?:of|on) <sheet>)"):
            self.drop(*part.span("place"))
            self.names_sheet = True

    def find(self, pattern: str, text: str | None = None) -> re.Match[str] | None:
        """In a pattern, a space is any gap, and <col>, <value>, <number> and so on are what the table
        links.
        """
        is_linked = re.search("<(?:col|header|value|sheet|text)", pattern)
        pattern = _GAP.sub(lambda gap: {" ?": r"\s*", " ": r"\s+"}.get(gap[0], gap[0]), pattern)
        pattern = re.sub(r"(?<!\?P)<[a-z]+>", lambda slot: self.links.slot(slot[0]), pattern)
        found = compiled(rf"(?:(?<!\w)|(?!\w))(?:{pattern})(?:(?!\w)|(?<!\w))").finditer(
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

    def first(self, *patterns: str) -> re.Match[str] | None:
        return next(filter(None, map(self.find, patterns)), None)

    def take(self, pattern: str, keep: bool = False) -> re.Match[str] | None:
        match = self.find(pattern)
        if match and not keep:
            self.drop(*match.span())
        return match

    def drop(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + " " * (end - start) + self.rest[end:]

    def allow(self, *lists: str, rows: bool = False) -> None:
        """Words that say nothing new in this kind of order. With `rows`, also any name for the table's
        rows.
        """
        self._allowed |= {stem(word) for own in lists for word in own.split()}
        if rows:
            # Tickets, where there is a Ticket or Ticket No. A header that is a plural itself names no rows.
            names = (WORD.findall(fold(header)) for header in self.block.headers.values())
            named = (own[0] for own in names if own and tuple(own[1:]) in _IDS and stem(own[0]) == own[0])
            self._plurals = set(named)
            self._allowed |= {stem(word) for word in ROWS}

    def _is_allowed(self, word: str) -> bool:
        is_each = re.search(rf"(?i)\b(?:each|every|any) {re.escape(word)}", self.text)
        return stem(word) in self._allowed or (
            stem(word) in self._plurals and bool(stem(word) != fold(word) or is_each)
        )

    def columns_in(self, text: str | None) -> list[int]:
        found = compiled(self.links.slot("<header>")).finditer(text or "")
        return list(dict.fromkeys(self.links.columns[_key(match[0], self.links.columns)] for match in found))

    def column_in(self, text: str) -> int:
        """Of what <col> matched. "The Name column" is not about a column called Column."""
        return self.columns_in(text)[0]

    def take_columns(self, needed: bool = True) -> list[int]:
        """All that are left. A word that the order has a use for is a column only if it is written as one,
        or if one is `needed` and there is no other.
        """
        found = list(compiled(self.links.slot("<header>")).finditer(self.rest))
        literal = set(map(fold, self.block.headers.values()))
        meant = [
            own
            for own in found
            if not self._is_allowed(own[0])
            or (own[0] in self.block.headers.values() and own.start() > 0 and not own[0].islower())
            or (
                fold(own[0]) in literal
                and re.search(r"(?i)\b(?:by|on|then|and)\s+$", self.text[: own.start()])
            )
        ]
        meant = (
            meant
            or [
                own
                for own in found
                if needed
                and fold(own[0]) not in FILLER
                and own.start()
                and stem(own[0]) in map(stem, self.block.headers.values())
            ][:1]
        )
        for match in meant:
            self.drop(*match.span())
        self.allow("column col field" if meant else "")
        return list(dict.fromkeys(self.column_in(match[0]) for match in meant))

    def take_new_header(self) -> str | None:
        """Of "a Season column", "a column called Season" and "call the new column Season"."""
        column, end = words.COLUMN, r"(?= (?:with|from|that|containing|showing|separated)\b|,| ?$)"
        said = self.take(
            rf"(?:{words.NAMED}|(?:call|name) (?:it|the (?:new )?{column})) (?P<text><text>){end}"
        ) or self.take(
            rf"an? (?:(?:new|blank|empty) )*(?P<text><quoted>|(?-i:[A-Z])\S*(?: \S+){{0,2}}?)(?= {column})"
        )
        return said and unquoted(said["text"])

    def values_in(self, text: str) -> list[dict[int, str]]:
        found = compiled(self.links.slot("<value>")).finditer(text)
        return [self.links.values[_key(match[0], self.links.values)] for match in found]

    def number(self, text: str) -> float:
        return self.links.sentence.numbers[_key(text, self.links.sentence.numbers)]

    def period(self, text: str) -> str:
        return self.links.sentence.periods[_key(text, self.links.sentence.periods)]

    def header(self, column: int) -> str:
        name = self.block.headers[column]
        return name if list(self.block.headers.values()).count(name) == 1 else letters(column)

    def of_kind(self, kind: str) -> list[int]:
        return [column for column, own in self.links.kinds.items() if own == kind]

    def only_figure(self) -> list[int]:
        """The table's one column of numbers, those that number its rows aside."""
        found = [own for own in self.of_kind("number") if name_words(self.header(own))[-1:] not in NUMBERING]
        return found if len(found) == 1 else []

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
        for match in compiled(
            rf"(?<![\w#])(?:<sheet>!)?(?P<word>(?:cells?|range)\s+)?(?P<at>{ADDRESS})(?!\w)".replace(
                "<sheet>", self.links.slot("<sheet>")
            )
        ).finditer(self.rest):
            taken = (
                fold(match["at"]) in (*self.links.columns, *self.links.values, *self.links.sentence.periods)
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
        def has_a_part(word: str) -> bool:
            if fold(word) in self._allowed or stem(word) in self.links.own_words:
                return True
            return self._is_allowed(word) and fold(word) not in self.links.values

        return [word for word in WORD.findall(self.rest) if not has_a_part(word)]


_IDS = ((), ("name",), *NUMBERING)
_ABOUT_SHEET = re.compile(
    r"(?i)(?:rename|call|name|delete|remove|hide|unhide|show|move|duplicate|copy|make a copy of|get "
    r"rid of|drop)\s+(?:the\s+)?(?:(?:sheet|worksheet|tab)\b"
    r"|(?:\S+\s+){1,3}(?:sheet|worksheet|tab)\b(?!'))"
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
    alone = sum(own.sheet is block.sheet for own in links.sentence.blocks) == 1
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
        else next(own for own in (folded[1:-1], folded[1:], folded[:-1]) if own in known)
    )
