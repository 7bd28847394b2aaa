"""Whether each account of a ledger is income or a cost. Where nothing says so, the user is asked once."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from geda.closing import terms
from geda.closing.books import AMOUNT, BLANK, Item, Side
from geda.closing.terms import Kind
from geda.memory import Memory
from geda.scene import Scene
from geda.tables.text import fold
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording

SIGN_OF = "sign of "  # before a line's name, among the meanings that are remembered
_SAID: dict[str, Kind] = {"income": "income", "revenue": "income", "cost": "cost", "expense": "cost"}
_NEITHER = ("asset", "assets", "liability", "liabilities", "equity", "balance sheet")


class UnclearSign(Ambiguous):
    def __init__(self, lines: Sequence[str]) -> None:
        names, verb = wording.listing(lines, most=4), "Are" if len(lines) > 1 else "Is"
        super().__init__(
            (
                f"{verb} {names} income or {'costs' if len(lines) > 1 else 'a cost'}? That decides what "
                "is favourable."
            ),
            [f"{names}: cost", f"{names}: income"],
        )
        self.lines = lines


def told_kinds(scene: Scene, signs: Sequence[str]) -> dict[str, Kind]:
    """What the user has said, now or before: "Royalties: income"."""
    memory = Memory(scene.store, keeps=False)
    meanings = [
        pair for own in memory.choices().values() for pair in own.items() if pair[0].startswith(SIGN_OF)
    ]
    said = [(words.removeprefix(SIGN_OF), meaning) for words, meaning in meanings]
    said += memory.definitions().items()
    for sign in signs:
        line, _, meaning = sign.rpartition(":")
        if not line or _said(meaning) is None:
            raise Unanswerable(f"'{sign}' gives no sign; write it like 'Royalties: income' or 'Fees: cost'.")
        said.append((line, meaning))
    return {fold(line): kind for line, meaning in said if (kind := _said(meaning))}


def _said(meaning: str) -> Kind | None:
    return _SAID.get(fold(meaning).removeprefix("an ").removeprefix("a ").removesuffix("s"))


def line_dimension(sides: Sequence[Side], dimensions: Sequence[str]) -> tuple[str | None, bool]:
    """The one that holds the accounts, and whether it really does: a department called Sales is no income."""

    def fitness(name: str) -> tuple[bool, float]:
        labels = sides[0].figures[name].unique()
        known = sum(terms.usual_kind(label) is not None for label in labels[:200]) / min(len(labels), 200)
        header = fold(name)
        is_line = bool(terms.LINE_HEADERS.search(header)) and not header.endswith(
            ("type", "group", "class", "category")
        )
        may_be = is_line or bool(terms.GROUP_HEADERS.search(header) or terms.COSTS.fullmatch(header))
        may_be |= any(terms.plain_kind(label) for label in labels[:200])
        return may_be, 2 * is_line + known + min(len(labels), 50) / 50

    best = max(dimensions, key=fitness, default=None)
    return best, bool(best and fitness(best)[0])


def lines_of(
    sides: Sequence[Side], line: str, by_name: bool, about: str, told: Mapping[str, Kind]
) -> tuple[dict[str, Item], dict[str, str]]:
    """Also each line's words, with those of its type. `about` is the tables' names, titles and headers."""
    labels = list(dict.fromkeys(label for side in sides for label in side.figures[line].unique()))
    words, typed = dict(zip(labels, labels, strict=True)), dict[str, str]()
    for side in sides:
        for name in (name for name in side.texts if name != line):
            header = fold(name)
            if terms.GROUP_HEADERS.search(header) or terms.LINE_HEADERS.search(header):
                pairs = side.figures[[line, name]].drop_duplicates()
                for label, text in pairs.to_numpy() if pairs[line].is_unique else ():
                    words[label] += f" {text}"
                    if terms.plain_kind(text) or fold(text) in ("sales", *_NEITHER):
                        typed[label] = text
    text = fold(about)
    is_spending, is_selling = terms.COSTS.search(text), terms.REVENUE.search(text)
    kinds: dict[str, Kind | None] = {}
    for label in labels:
        read = terms.plain_kind if is_spending and not is_selling else terms.usual_kind
        kinds[label] = (
            terms.usual_kind(typed[label]) if label in typed else read(words[label]) if by_name else None
        )
    found = set(kinds.values())
    rest: Kind | None = None
    if "income" not in found and (is_spending or "cost" in found or terms.PAYEES.search(text)):
        rest = "cost" if "cost" in found or not is_selling else None
    elif "cost" not in found and is_selling and not is_spending:
        rest = "income"
    elif is_spending and not is_selling:
        rest = "cost"
    credits = _credits(sides[0].figures, line, kinds)
    items = {}
    for label in labels:
        if fold(typed.get(label, "")) in _NEITHER:
            items[label] = Item(label, {label: 1}, is_memo=True)
            continue
        kind = told.get(fold(label)) or kinds[label] or credits.get(label) or rest
        kind = kind or (terms.usual_kind(label) if by_name and label != BLANK else None)
        items[label] = Item(label, {label: 1}, kind, {"income": 1, "cost": -1, None: 0}[kind])
    return items, words


def _credits(figures: pd.DataFrame, line: str, kinds: Mapping[str, Kind | None]) -> dict[str, Kind]:
    """In a ledger that keeps its income and its costs on opposite sides, the side tells."""
    positive = figures.groupby(line, observed=True)[AMOUNT].sum() > 0
    ways = {
        kind: {own for label, own in positive.items() if kinds[label] == kind} for kind in ("income", "cost")
    }
    if len(ways["income"]) != 1 or len(ways["cost"]) != 1 or ways["income"] == ways["cost"]:
        return {}
    return {label: "income" if own in ways["income"] else "cost" for label, own in positive.items()}


def totals_of(lines: Mapping[str, Item], words: Mapping[str, str]) -> tuple[dict[str, Item], dict[str, str]]:
    """The totals that a ledger's accounts come to, and their roles."""

    def total(label: str, kind: Kind | None, members: Iterable[Item]) -> Item:
        weights = {own.label: 1 if kind else own.effect for own in members}
        return Item(label, weights, kind, -1 if kind == "cost" else 1)

    income = [item for item in lines.values() if item.kind == "income"]
    costs = [item for item in lines.values() if item.kind == "cost"]
    direct = [item for item in costs if terms.DIRECT_COSTS.search(fold(words[item.label]))]
    named = [item for item in costs if terms.OVERHEADS.search(fold(words[item.label]))]
    found = {
        "revenue": total("Total income", "income", income),
        "costs": total("Total costs", "cost", costs),
        "cost of sales": total("Total cost of sales", "cost", direct),
        "opex": total("Total operating costs", "cost", named or [own for own in costs if own not in direct]),
        "gross profit": total("Gross profit", None, [*income, *direct] if income and direct else []),
        "profit": total("Profit", None, [*income, *costs] if income and costs else []),
    }
    found = {role: item for role, item in found.items() if item.weights}
    return {item.label: item for item in found.values()}, {role: item.label for role, item in found.items()}
