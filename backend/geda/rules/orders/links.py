"""What the words of a sentence stand for in one table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from pathlib import PurePath
from weakref import WeakKeyDictionary

from rapidfuzz.distance import OSA

from geda.catalog.abbreviations import written_out
from geda.catalog.words import Phrase, name_words, stem
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.blocks import Block
from geda.edits.colors import COLOR
from geda.formulas.references import letters
from geda.rules.orders import words
from geda.rules.orders.sentence import Sentence
from geda.sheets import Box, Sheet
from geda.tables.text import fold, shown

_SAMPLE_ROWS = 50_000
WORD = re.compile(r"[^\W_]+|[<>=!≠≤≥%+*/^$€£]")
QUOTED = r"""(?:"[^"]*"|“[^”]*”|‘[^’]*’|(?<!\w)'[^']*'(?!\w))"""
AND = r"(?:\s*,\s*(?:and\s+|or\s+)?|\s+(?:and|or|&|plus)\s+|\s*/\s*)"
ADDRESS = r"\$?[a-z]{1,3}\$?[1-9]\d{0,6}(?:(?::|\s+(?:to|through)\s+)\$?[a-z]{1,3}\$?[1-9]\d{0,6})?"
_FIXED = {"<color>": f"(?:{COLOR})", "<quoted>": QUOTED, "<text>": rf"(?:{QUOTED}|\S.*?)"}
_BY_LETTER = r"(?:(?i:\bcol(?:umn)?)\s+|(?<=left of )|(?<=right of ))([A-Z]{1,2}|[b-z])\b(?!\s*(?::|to\b))"
NUMBERING = (("id",), ("no",), ("number",), ("ref",), ("code",))
_SAME = [
    set(map(name_words, names))
    for names in (("surname", "last name", "family name"), ("forename", "first name", "given name"))
]
_NOUNS = {
    "number": name_words("figures amounts scores marks"),
    "text": name_words("names"),
    "date": name_words("dates"),
}
_NOUN_OF = {"email": stem("addresses"), **dict.fromkeys(("phone", "mobile", "telephone", "fax"), "number")}

_texts: WeakKeyDictionary[Sheet, dict[tuple[Box, int], dict[str, str]]] = WeakKeyDictionary()


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if re.fullmatch(QUOTED, text) else text


def any_of(texts: Iterable[str]) -> str:
    """Longest first, as whole words, with or without quotes."""
    options = "|".join(
        r"\s+".join(map(re.escape, text.split())) for text in sorted(set(texts), key=len, reverse=True)
    )
    return rf"""(?:["“‘']?(?<!\w)(?:{options})(?!\w)(?:["”]|[’'](?!\w))?)""" if options else "(?!)"


@lru_cache(maxsize=2_000)
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Links:
    """What the sentence's words stand for in one table."""

    sentence: Sentence
    block: Block

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def bench(self) -> Bench:
        return self.sentence.bench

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
    def long_names(self) -> list[tuple[int, int]]:
        """Where a header or value of several words stands. The "center" of "cost center" is no alignment."""
        found = compiled(
            any_of(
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
        return frozenset(stem(word) for name in names for word in WORD.findall(name))

    @cached_property
    def columns(self) -> dict[str, int]:
        """By the words for each: its header, also in the plural or without its unit; a slip; a part of it."""
        headers = {at: fold(own) for at, own in self.block.headers.items() if self.block.has_header}
        stems = {at: name_words(self.block.headers[at]) for at in headers}
        bare = {at: name_words(re.sub(r"\(.*?\)|\[.*?\]", "", self.block.headers[at])) for at in headers}
        found = {own: at for at, own in headers.items() if own in fold(self.text)}
        found = {own: at for own, at in found.items() if list(headers.values()).count(own) == 1}
        for folded, said, may_be_part, may_be_slip in self.sentence.phrases:
            if folded in found or not said:
                continue
            fitting = [at for at in headers if said in (stems[at], bare[at])]
            if not fitting and may_be_slip:
                fitting = [
                    at
                    for at in headers
                    if len(stems[at]) == len(said) and OSA.distance(headers[at], folded) == 1
                ]
            elif fitting:
                found |= {folded: fitting[0]} if len(fitting) == 1 else {}
                continue
            if not fitting:
                fitting = [at for at in headers if self._is_another_name(said, at, stems)]
            if not fitting and may_be_part and folded != fold(self.block.sheet.name):
                fitting = [at for at in headers if said == bare[at][-len(said) :]]
            if not fitting and said == ("date",):
                fitting = [at for at in headers if self.kinds[at] == "date"]
            if len(fitting) == 1 and folded not in self.values:
                found[folded] = fitting[0]
        for match in re.finditer(_BY_LETTER, self.text):
            if fold(match[1]) not in found:
                found |= {fold(match[0]): at for at in self.block.headers if letters(at) == match[1].upper()}
        return found

    def _is_another_name(self, said: Phrase, column: int, headers: dict[int, Phrase]) -> bool:
        """Dept for Department, "surname" for Last Name, and "email addresses" for Email."""
        own = headers[column]
        if said in written_out(self.block.headers[column]) or own in written_out(" ".join(said)):
            return True
        if any(said in names and own in names for names in _SAME):
            return True
        if own[-1:] in NUMBERING and own[:-1]:  # Receipt No: "receipt numbers", "receipt 7063"
            numbered = re.search(rf"(?i)\b{re.escape(said[-1])} #?\d", self.text)
            if (said[:-1] == own[:-1] and said[-1] == "number") or (said == own[:-1] and numbered):
                return True
        noun = said[-1]
        if said[:-1] != own or any(noun in other for other in headers.values()):
            return False
        if any(said == name_words(name) for block in self.sentence.blocks for name in block.headers.values()):
            return False
        return noun in _NOUNS[self.kinds[column]] or noun == _NOUN_OF.get(own[-1])

    @cached_property
    def values(self) -> dict[str, dict[int, str]]:
        """The texts of cells that the sentence holds, also in the plural, and their columns."""
        said = {own.folded: own.folded for own in self.sentence.phrases}
        said = {text[: -len(end)]: text for text in said for end in ("s", "es") if text.endswith(end)} | said
        # Texts that begin or end with a sign, such as C++ or (none).
        pieces = fold(self.text).split()
        runs = (" ".join(pieces[at : at + n]).strip(",.") for at in range(len(pieces)) for n in range(1, 5))
        said = {own: own for own in map(unquoted, runs) if len(own) > 2} | said
        found: dict[str, dict[int, str]] = {}
        for column in (at for at, kind in self.kinds.items() if kind == "text"):
            texts = texts_of(self.block, column)
            for folded in said.keys() & texts.keys():
                found.setdefault(said[folded], {})[column] = texts[folded]
        return found

    def slot(self, name: str) -> str:
        """The pattern for <col>, <value> and the like."""
        block = self.block
        match name:
            case "<header>":
                return any_of(self.columns)
            case "<col>":
                noun = words.COLUMN
                before = rf"(?:the\s+)?(?:{noun}\s+(?:(?:called|named|headed)\s+)?)?"
                return rf"(?:{before}{self.slot('<header>')}(?:\s+{noun})?)"
            case "<value>":
                return any_of(self.values)
            case "<cols>" | "<values>":
                one = self.slot(name.replace("s>", ">"))
                return rf"(?:{one}(?:{AND}{one})*)"
            case "<number>":
                return any_of(self.sentence.numbers)
            case "<when>":
                return any_of(self.sentence.periods)
            case "<sheet>":
                names = [block.sheet.name, *([block.region.name] if block.region else [])]
                return any_of(own for own in names if fold(own) in fold(self.text))
        return _FIXED[name]


def texts_of(block: Block, column: int) -> dict[str, str]:
    """A column's different values, by their folded text. Kept for as long as the sheet is unchanged."""
    known = _texts.setdefault(block.sheet, {})
    if (block.box, column) not in known:
        different = set(block.values(column, block.rows[:_SAMPLE_ROWS]))
        known[block.box, column] = {fold(text): text for text in sorted(map(shown, different)) if text}
    return known[block.box, column]
