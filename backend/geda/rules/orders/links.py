"""What the words of a sentence stand for in one table."""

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
from geda.formulas.references import letters
from geda.rules.language import vocabulary
from geda.rules.language.prompt import Prompt
from geda.rules.orders import words
from geda.tables.text import fold, shown

_SAMPLE_ROWS = 50_000
WORD = re.compile(r"[^\W_]+|[<>=!≠≤≥%+*/^$€£]")
FILLER, ROWS = frozenset(words.FILLER.split()), frozenset(words.ROWS.split())
QUOTED = r"""(?:"[^"]*"|“[^”]*”|‘[^’]*’|(?<!\w)'[^']*'(?!\w))"""
AND = r"(?:\s*,\s*(?:and\s+|or\s+)?|\s+(?:and|or|&|plus)\s+|\s*/\s*)"
ADDRESS = r"\$?[a-z]{1,3}\$?[1-9]\d{0,6}(?:(?::|\s+(?:to|through)\s+)\$?[a-z]{1,3}\$?[1-9]\d{0,6})?"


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
        """By the words for each: its header, that in the plural or without its unit, a slip, or a part
        of it.
        """
        headers, found = self.block.headers if self.block.has_header else {}, dict[str, int]()
        stems = {at: name_words(header) for at, header in headers.items()}
        bare = {at: name_words(re.sub(r"\(.*?\)|\[.*?\]", "", header)) for at, header in headers.items()}
        for text in self.phrases:
            said, folded = name_words(text), fold(text)
            is_plain = re.fullmatch(r"[\w' -]+", text) and said
            is_word = (
                is_plain
                and folded not in (*FILLER, fold(self.block.sheet.name))
                and (said[-1] not in ROWS or said[-1] == folded)
            )
            before = re.search(rf"(\w+)(?:'s)? {re.escape(text)}", self.text)
            is_word = is_word and not (
                before and stem(before[1]) in ROWS
            )  # "supplier name" is no Product Name
            is_odd = (
                len(folded) > 4 and not set(said) <= vocabulary.KNOWN | FILLER and folded not in self.values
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
        column, value = any_of(self.columns), any_of(self.values)
        named = (
            rf"(?:(?:the\s+)?(?:{words.COLUMN}\s+(?:(?:called|named|headed)\s+)?)?{column}"
            rf"(?:\s+{words.COLUMN})?)"
        )
        return {
            "<cols>": rf"(?:{named}(?:{AND}{named})*)",
            "<col>": named,
            "<header>": column,
            "<values>": rf"(?:{value}(?:{AND}{value})*)",
            "<value>": value,
            "<number>": any_of(self.numbers),
            "<when>": any_of(self.periods),
            "<sheet>": any_of(
                [self.block.sheet.name, *([self.block.region.name] if self.block.region else [])]
            ),
            "<sheets>": any_of(sheet.name for sheet in self.block.book.sheets),
            "<color>": f"(?:{COLOR})".replace("[ -]", r"[\s-]"),
            "<quoted>": QUOTED,
            "<text>": rf"(?:{QUOTED}|\S.*?)",
        }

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
