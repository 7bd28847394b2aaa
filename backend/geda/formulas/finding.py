"""From words to cells: which label a phrase stands for, and which of its periods."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal
from weakref import WeakKeyDictionary

from rapidfuzz.distance import OSA

from geda.catalog.concepts import SYNONYMS
from geda.catalog.words import Phrase, name_words, phrase, root
from geda.errors import GedaError
from geda.formulas.graph import Area, Spot
from geda.formulas.model import Item, Items, Model
from geda.sheets import Box
from geda.tables.text import fold
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording

Role = Literal["input", "result", "any"]

EXACT, RESPELLED, SHORTENED, SYNONYM, LOOSE = 5, 4, 3, 2, 1  # how well a phrase fits a label

_GRAMMAR = frozenset(phrase("the a an of for in on our my to and at s per"))
# A label means the same with or without these.
_IDLE = frozenset(phrase("rate amount value level assumption figure input assumed % percent percentage"))
_AFTERWORDS = frozenset(phrase("paid due payable charged received required needed earned sold"))
_RATES = frozenset(phrase("rate % percent percentage"))
# Without one of these, a label is about something else: price growth is no price.
_DECISIVE = frozenset(
    phrase("growth margin share ratio change increase inflation factor index escalation variance")
)
_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_SHORT = {"y": "year", "yr": "year", "m": "month", "q": "quarter", "qtr": "quarter", "wk": "week"}
_SHORT |= {month[:3]: month for month in _MONTHS} | {"sept": "september", "number": "no"}
_SHORT |= dict(
    zip(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"],
        map(str, range(1, 11)),
        strict=True,
    )
)
_SAME = [
    "revenue, sales, turnover",
    "net income, net profit, profit after tax, bottom line, net earnings, net result",
    "ebit, operating profit, operating income, operating result",
    "discount rate, wacc, cost of capital, hurdle rate",
    "cogs, cost of sales, cost of goods sold",
    "opex, operating costs, operating expenses",
    "capex, capital expenditure",
    "headcount, staff, employees, fte",
    "wages, salaries, payroll",
    "fx, exchange rate",
]
_SAME_AS = {
    tuple(w for w in phrase(name) if w not in _GRAMMAR): group
    for group in _SAME
    for name in group.split(", ")
}
_ADDRESS = re.compile(r"(?i)(?:(.+)!)?(\$?[a-z]{1,3}\$?[1-9][0-9]{0,6}(?::\$?[a-z]{1,3}\$?[1-9][0-9]{0,6})?)")


@dataclass(frozen=True, eq=False)
class Match:
    item: Item
    fit: int


@lru_cache(16_384)
def _core(label: str) -> Phrase:
    """Without its unit and its grammar."""
    words = name_words(re.sub(r"\s*[(\[][^()\[\]]*[)\]]\s*$", "", label).replace("_", " ") or label)
    return _bare(words) or words


def _bare(words: Phrase) -> Phrase:
    """The A of "Plan A" is no grammar."""
    return tuple(
        word
        for at, word in enumerate(words, 1)
        if word not in _GRAMMAR or (word == "a" and at == len(words) > 1)
    )


def key_words(words: Sequence[str]) -> Phrase:
    """Of a period, so that Y5 and "year five", or FY27 and 2027, come out alike."""
    text = re.sub(r"\bfy ([0-9]{2})\b", r"20\1", " ".join(words))
    text = re.sub(r"\bfy |(?<=[0-9]{4}) [abefp]\b", "", text)
    text = " ".join(_SHORT.get(word, word) for word in text.split())
    return tuple(re.sub(rf"\b({'|'.join(_MONTHS)}) ([0-9]{{2}})$", r"\1 20\2", text).split())


class _Index:
    """Of a model's labels. It outlives a question, unlike the model."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._by_word: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            for mark in _marks(item.label):
                self._by_word[mark].append(item)
        self.matches = lru_cache(2_000)(self._matches)

    def _matches(self, words: Phrase) -> list[Match]:
        core = _bare(words)
        if not core or words[-1] != core[-1]:
            return []
        marks = [
            *(word[:3] for word in core),
            core[0],
            "".join(word[0] for word in core)[:3],
            *_meanings(core),
        ]
        items = dict.fromkeys(item for mark in marks for item in self._by_word.get(mark, ()))
        return [Match(item, fit) for item in items if (fit := _fit(words, core, item))]


@lru_cache(16_384)
def _marks(label: str) -> frozenset[str]:
    core, starts = _core(label), (word[:3] for word in name_words(label))
    return frozenset({*starts, *_initials(label), *_meanings(core), *_meanings(core[-1:])})


_indexes: WeakKeyDictionary[Items, _Index] = WeakKeyDictionary()


class Finder:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._index = _indexes.get(model.items) or _indexes.setdefault(model.items, _Index(model.items))

    def matches(self, words: Phrase) -> list[Match]:
        """The labels that these stems could stand for, the best first."""
        found = self._index.matches(words)
        found = [match for match in found if not match.item.text or match.item.first in self.model.named]
        if _RATES & {*words}:  # a tax rate is no tax
            found = [
                m
                for m in found
                if _RATES & {*name_words(m.item.label)} or abs(self.model.number(m.item.first) or 0) < 1
            ]
        return sorted(found, key=lambda match: -match.fit)

    def best(self, matches: Sequence[Match], role: Role) -> list[Match]:
        """Those that tie. Cells that only repeat one another count once."""
        if role == "input":
            typed = [m for m in matches if self.is_input(m.item) and m.fit >= min(SYNONYM, matches[0].fit)]
            # "Revenue" is the line of that name, not the input "Other revenue".
            matches = (
                typed
                if typed
                and (
                    matches[0].fit < RESPELLED
                    or typed[0].fit >= RESPELLED
                    or self._feeds(typed[0].item, matches[0].item)
                )
                else matches
            )
        elif role == "result":
            calculated = [m for m in matches if self.model.formula(m.item.periods[-1])]
            matches = (
                calculated if calculated and calculated[0].fit >= min(SHORTENED, matches[0].fit) else matches
            )
        distinct: dict[tuple[Spot, ...], Match] = {}
        for match in sorted((m for m in matches if m.fit == matches[0].fit), key=lambda m: m.item.defined):
            distinct.setdefault(tuple(map(self._origin, match.item.periods)), match)
        # A row that shows one input in every period is that input, and so are its values for each scenario.
        rows = {m.item.first[:2] for m in distinct.values() if len(m.item.cells) == 1}
        return [
            match
            for key, match in distinct.items()
            if len(match.item.cells) == 1
            or not ((key[:1] in distinct and len(set(key)) == 1) or match.item.first[:2] in rows)
        ]

    def is_input(self, item: Item) -> bool:
        """Typed and read by a formula, or picked from the scenarios in its own row."""
        model, spot = self.model, item.first
        block = model.graph.block_at(spot) if len(item.cells) == 1 and model.formula(spot) else None
        picked = block is not None and block.linked.outermost in (
            "CHOOSE",
            "INDEX",
            "OFFSET",
            "HLOOKUP",
            "XLOOKUP",
        )
        return (picked or not any(map(model.formula, item.periods))) and any(
            s in model.read for s in item.periods
        )

    def at_key(self, item: Item, key: Phrase) -> list[Spot]:
        """The item's cells for a period, such as "2027" or "last year"."""
        periods = item.periods
        if len(item.cells) > 1 and (end := re.fullmatch(r"(first|last|final) (\w+)", " ".join(key))):
            spot = periods[0 if end[1] == "first" else -1]
            return [spot] * (end[2] in (_step(item.cells[spot]), "period"))
        keys = {spot: key_words(phrase(own)) for spot, own in item.cells.items()}
        found = [spot for spot, own in keys.items() if own == key]
        if not found and len(key) == 1 and key[0] in _MONTHS:  # in a single year it needs no year
            found = [spot for spot, own in keys.items() if own[:1] == key]
            found = found * (len(found) == 1)
        return found or [item.total] * (key == ("total",)) if item.total else found

    @cached_property
    def keys(self) -> frozenset[Phrase]:
        every = {key for item in self.model.items if len(item.cells) > 1 for key in item.cells.values()}
        ends = {
            (end, step)
            for end in ("first", "last", "final")
            for step in ("year", "month", "quarter", "period")
        }
        keys = {key_words(phrase(key)) for key in every if key}
        return frozenset(keys | ends | {key[:1] for key in keys if key[:1] and key[0] in _MONTHS})

    @cached_property
    def steps(self) -> set[str]:
        """How long the model's periods are: "year", "month"."""
        rows = (item for item in self.model.items if len(item.periods) > 1 and not item.down)
        return {_step(item.cells[item.periods[0]]) for item in rows}

    def area(self, text: str, home: int | None = None) -> Area | None:
        """Of an address. Without a sheet it is on `home`, or on the only one that has something there."""
        found = _ADDRESS.fullmatch(text.strip())
        if not found:
            return None
        sheets = self.model.book.sheets
        try:
            box = Box.parse(found[2])
        except GedaError:
            return None
        if found[1]:
            name = fold(re.sub(r"^'(.*)'$", r"\1", found[1]).replace("''", "'"))
            return next((Area(n, box) for n, sheet in enumerate(sheets) if fold(sheet.name) == name), None)
        if any(match.fit == EXACT for match in self.matches(phrase(text))):
            return None  # a label such as Q1 or CO2
        filled = [n for n, sheet in enumerate(sheets) if sheet.cell(*box[:2]) not in ("", None)]
        choice = (
            [home]
            if home is not None
            else [n for n in filled if box[:2] in sheets[n].formulas] or filled or [0]
        )
        if len(choice) > 1:
            places = [self.model.place(Area(n, box)) for n in choice]
            raise Ambiguous(f"{box.address} of which sheet? Ask again with {wording.listing(places, 'or')}.")
        return Area(choice[0], box)

    def cells(self, text: str, role: Role) -> list[tuple[int, Item, list[Spot]]]:
        """The readings of a label with perhaps its period: how well each fits, and its cells."""
        found = []
        for words, key in self._splits(phrase(text)):
            matches = [m for m in self.matches(words) if not key or self.at_key(m.item, key)]
            for match in self.best(matches, role):
                key = (
                    ("total",) if not key and match.item.total and asks_for_total(words, match.item) else key
                )
                found.append(
                    (match.fit, match.item, self.at_key(match.item, key) if key else list(match.item.cells))
                )
        top = max((fit for fit, *_ in found), default=0)
        best = [own for own in found if own[0] == top]
        if (
            any(len(item.cells) == 1 for _, item, _ in best)
            and len({str(self.model.cell(s[0])) for *_, s in best}) == 1
        ):
            return [next(own for own in best if len(own[1].cells) == 1)]
        return list({tuple(own[2]): own for own in reversed(best)}.values())[::-1]

    def words_for(self, item: Item, spots: Sequence[Spot], role: Role) -> str:
        """What to call these cells in a plan: their label if that leads back to them, else their address."""
        model, key = self.model, item.cells[spots[0]] if len(spots) == 1 < len(item.cells) else ""
        text = (
            f"total {item.label}"
            if key.casefold() == "total"
            else f"{item.label} in {key}"
            if key
            else item.label
        )
        if [own[2] for own in self.cells(text, role)] == [list(spots)] and not re.search(
            r"[=]|[+-] ?[0-9.]+ ?%?$", text
        ):
            return text
        return model.place(Area(spots[0].sheet, Box(*spots[0][1:], *spots[-1][1:])))

    def _splits(self, words: Phrase) -> Iterator[tuple[Phrase, Phrase]]:
        yield words, ()
        for cut in range(1, len(words)):
            for label, key in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
                while label and label[-1] in _GRAMMAR:
                    label = label[:-1]
                if key_words(key) in self.keys:
                    yield label, key_words(key)

    def _origin(self, spot: Spot) -> Spot:
        """The cell that it merely shows, as =Inputs!B4 does."""
        for _ in range(10):
            block = self.model.graph.block_at(spot) if self.model.formula(spot) else None
            if (
                block is None
                or len(block.reads) != 1
                or len([p for p in block.linked.pieces if p != "+"]) != 1
            ):
                break
            read, linker = block.reads[0], self.model.graph.linker
            moved = read.reference.shifted(spot.row - block.box.top, spot.column - block.box.left)
            if (
                moved is None
                or block.functions
                or any(len(linker.names[n][2].pieces) > 1 for n in block.names)
            ):
                break
            spot = Spot(read.sheet, *moved.box[:2])
        return spot

    def _feeds(self, typed: Item, line: Item) -> bool:
        """Whether the input is where the line starts, as "Starting units" is for "Units", or its rate, as
        "Duty per litre" is for "Duty".
        """
        per = " per " in typed.label and any(
            spot in self.model.graph.downstream([typed.first.area]) for spot in line.periods[-1:]
        )
        return per or self._origin(line.first) == typed.first


def _step(key: str) -> str:
    first = " ".join(key_words(phrase(key))).partition(" ")[0]
    return "year" if first.isdigit() else "month" if first in _MONTHS else first


def asks_for_total(words: Phrase, item: Item) -> bool:
    return len(item.cells) > 1 and words[:1] == ("total",) and "total" not in name_words(item.label)


def _fit(words: Phrase, core: Phrase, item: Item) -> int:
    if len(core) > 1 and asks_for_total(core, item):
        return min(SHORTENED, _fit(words[1:], core[1:], item))
    label, whole = _core(item.label), name_words(item.label)
    if core == label or words == whole:
        return EXACT
    if (len(core) == 1 and core[0] in _initials(item.label) | set(_bracketed(item.label))) or (
        len(label) == 1 and item.label.isupper() and len(core) > 2 and label[0] in _initials(" ".join(words))
    ):
        return RESPELLED
    missing = [word for word in label if not any(_alike(own, word) for own in core)]
    extra = [word for word in core if not any(_alike(word, own) for own in label)]
    said = {*whole, *name_words(item.around), *phrase(item.unit)}
    if len(extra) < len(core) and all(word in _IDLE or word in said for word in extra):
        idle = any(word in _IDLE and word not in said for word in extra)
        if not missing:
            return SHORTENED if idle else RESPELLED
        head = name_words(re.split(r"(?i) (?:per|of|in|for|at|on|from|to|by|after|before) ", item.label)[0])
        head = tuple(word for word in head if word in label and word not in _IDLE | _AFTERWORDS)
        if set(missing) <= _IDLE or (head and head[-1] not in missing and not _DECISIVE & set(missing)):
            return SHORTENED if not idle else SYNONYM
        return LOOSE
    if _meanings(core) & _meanings(label):
        return SYNONYM
    if len(core) == 1 and _meanings(core) & _meanings(label[-1:]) and not _DECISIVE & set(label):
        return SYNONYM
    if len(extra) == len(missing) == 1 < len(core) and _meanings(tuple(extra)) & _meanings(tuple(missing)):
        return SYNONYM
    return 0


def _alike(typed: str, meant: str) -> bool:
    if typed == meant or not (typed.isalpha() and meant.isalpha()) or typed[:3] != meant[:3]:
        return typed == meant
    slip = min(len(typed), len(meant)) > 5 and OSA.distance(typed, meant) == 1
    return slip or (len(root(typed)) > 3 and root(typed) == root(meant))


@lru_cache(16_384)
def _initials(label: str) -> frozenset[str]:
    words = name_words(re.sub(r"\(.*\)", "", label))
    forms = {"".join(w[0] for w in words), "".join(w[0] for w in words if w not in _GRAMMAR)}
    return frozenset(form for form in forms if len(form) > 2 and form.isalpha())


def _bracketed(label: str) -> list[str]:
    """The short form in "Net present value (NPV)". A currency is none."""
    return [own for own in re.findall(r"\(([a-z]{2,6})\)", label.casefold()) if own[0] == label[0].casefold()]


def _meanings(words: Phrase) -> set[str]:
    return {*SYNONYMS.get(words, ()), *([_SAME_AS[words]] if words in _SAME_AS else ())} - {
        "amount",
        "percent",
        "number",
    }


def unknown(model: Model, text: str, role: Role) -> Unanswerable:
    finder = Finder(model)
    wanted = [item for item in model.items if not item.defined and (role != "input" or finder.is_input(item))]
    labels = wording.listing(dict.fromkeys(item.label for item in wanted), most=25)
    has = f" It has {labels}." if labels else ""
    return Unanswerable(
        f"{model.book.name} has no cell labelled '{text}'; give its address, like Sheet1!B4.{has}"
    )
