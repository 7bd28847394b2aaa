"""A report's tables: each row's actuals beside what they are held against, for one or two periods."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

import pandas as pd

from geda.answers.steps import Formula
from geda.closing.books import Item
from geda.closing.comparing import BASE, NOW, compared
from geda.closing.cuts import Cut, total_of
from geda.closing.pack.live import figure_of
from geda.closing.pack.page import SIGNED_PERCENT, Content, Figure, Page, amount_format
from geda.closing.timing import Timed, Timing
from geda.formulas.references import letters
from geda.sheets import Box

MOST_ROWS = 40  # of one table; the smaller groups share a row
WIDE = 4  # columns of a block: actual, base, variance and its percentage


@dataclass
class Tables:
    page: Page
    cut: Cut
    blocks: Sequence[tuple[str, Timing]]  # each with its heading
    home: str
    largest: float
    rows: dict[str, dict[str, int]] = field(default_factory=dict)  # by dimension and label
    totals: dict[str, int] = field(default_factory=dict)  # each table's last row
    _effects: dict[int, int] = field(default_factory=dict)

    @property
    def sides(self) -> list[tuple[int, Timed]]:
        """Each column of amounts."""
        pairs = ((timing.actual, timing.other) for _, timing in self.blocks)
        return [
            (1 + WIDE * block + at, own) for block, pair in enumerate(pairs) for at, own in enumerate(pair)
        ]

    def add(self, name: str) -> None:
        page, cut, books = self.page, self.cut, self.cut.books
        is_profit = bool(cut.whole.effect and not cut.whole.kind)
        is_statement = name == books.line and (is_profit or books.is_statement)
        page.heading(
            "Profit and loss"
            if is_statement and is_profit
            else f"{'Profit by' if is_profit else 'By'} {name.lower()}"
        )
        above = [(title, 1 + WIDE * at, WIDE * (at + 1)) for at, (title, _) in enumerate(self.blocks)]
        names = [(own.actual.name, own.other.name, "Variance", "%") for _, own in self.blocks]
        page.header([name, *(label for own in names for label in own)], above)
        top, self.rows[name] = page.row, {}
        (self._statement if is_statement else self._groups)(name)
        plain, gap = amount_format(self.largest), amount_format(self.largest, is_signed=True)
        page.formats(top, [None, *[plain, plain, gap, SIGNED_PERCENT] * len(self.blocks)])
        for effect, own in groupby(range(top, page.row), self._effects.get):
            rows = list(own)
            for left in range(3, WIDE * len(self.blocks), WIDE):
                way = abs(effect or 0) if books.by_effect else effect or 0
                page.judge(Box(rows[0], left, rows[-1], left + 1), (rows[0], left), way)

    def _line(
        self, name: str, label: str, amounts: Sequence[Content], item: Item, is_total: bool = False
    ) -> int:
        row, entries, by_effect = self.page.row + 1, list[Content]([label]), self.cut.books.by_effect
        for block in range(len(self.blocks)):
            now, base, gap = (f"{letters(1 + WIDE * block + at)}{row}" for at in range(3))
            difference = f"={base}-{now}" if by_effect and item.effect < 0 else f"={now}-{base}"
            share = f'=IF({base}=0,"",{"-" * (item.sign < 0 and not by_effect)}{gap}/ABS({base}))'
            entries += [*amounts[2 * block : 2 * block + 2], Formula(difference), Formula(share)]
        self._effects[row - 1] = item.effect
        self.rows[name].setdefault(label, row - 1)
        return self.page.line(entries, is_total)

    def _sum(self, name: str, item: Item, terms: Sequence[tuple[int, float]]) -> int:
        """A total of rows of the report, each with its sign."""
        runs: list[tuple[int, int, float]] = []
        for row, weight in sorted(terms):
            if runs and runs[-1][1:] == (row - 1, weight):
                runs[-1] = runs[-1][0], row, weight
            else:
                runs.append((row, row, weight))

        def formula(column: int) -> Formula:
            at = letters(column)
            cells = [(f"SUM({at}{a + 1}:{at}{b + 1})" if a < b else f"{at}{a + 1}", w) for a, b, w in runs]
            texts = (f"{'-' if w < 0 else '+'}{f'{abs(w):g}*' * (abs(w) != 1)}{text}" for text, w in cells)
            return Formula("=" + ("".join(texts).removeprefix("+") or "0"))

        return self._line(
            name, item.label, [formula(column) for column, _ in self.sides], item, is_total=True
        )

    def _amounts(
        self, cut: Cut, name: str, label: str, grouped: Sequence[dict[str, pd.DataFrame]]
    ) -> list[Figure]:
        labels = {name: (label, f"$A{self.page.row + 1}")}
        return [
            figure_of(cut, timed, own.get(label, own[""]), self.home, labels)
            for (_, timed), own in zip(self.sides, grouped, strict=True)
        ]

    def _grouped(self, cut: Cut, name: str, is_net: bool = False) -> list[dict[str, pd.DataFrame]]:
        """Each side's figures by label. Under "" there are none."""
        every = [cut.figures(timed.side, timed.span, [] if is_net else [name]) for _, timed in self.sides]
        return [{"": own.iloc[:0], **dict(iter(own.groupby(name, observed=True)))} for own in every]

    def _labels(self, cut: Cut, name: str) -> list[str]:
        """Those with a figure in any column, in the books' order; of very many, the largest."""
        found = pd.concat(compared(cut, timing, [name]) for _, timing in self.blocks[::-1])
        sizes = found[[NOW, BASE]].abs().max(axis=1).groupby(found[name], sort=False).max()
        kept = set(sizes[sizes > 0].nlargest(MOST_ROWS if name != cut.books.line else len(sizes)).index)
        return [label for label in sizes.index if label in kept]

    def _groups(self, name: str) -> None:
        cut, whole = self.cut, self.cut.whole
        grouped, labels = self._grouped(cut, name, is_net=name != cut.books.line), self._labels(cut, name)
        rows = [self._line(name, label, self._amounts(cut, name, label, grouped), whole) for label in labels]
        if len(labels) == MOST_ROWS and any(set(own) - {"", *labels} for own in grouped):
            rest = []
            for (column, timed), own in zip(self.sides, grouped, strict=True):
                total = figure_of(cut, timed, pd.concat(own.values()), self.home)
                shown = f"SUM({letters(column)}{rows[0] + 1}:{letters(column)}{rows[-1] + 1})"
                value = total.value - sum(getattr(self.page.cells[row, column], "value", 0) for row in rows)
                rest.append(Figure(value, [f"{formula}-{shown}" for formula in total.formulas]))
            rows.append(self._line(name, "All others", rest, whole))
        self.totals[name] = self._sum(name, whole, [(row, 1) for row in rows])

    def _statement(self, name: str) -> None:
        """As the sheet has it; for a ledger, income and then costs, each with its total."""
        cut, books = self.cut, self.cut.books
        present = set(self._labels(cut, name)) if not books.is_statement else {own.label for own in cut.lines}
        if books.is_statement:
            items = [books.lines.get(label) or books.totals[label] for label in books.layout]
            items = [own for own in items if set(own.weights) <= present]
        else:
            items = _sections(cut, [own for own in cut.lines if own.label in present])
        items += [cut.whole] * all(own.weights != cut.whole.weights for own in items)
        grouped, top = self._grouped(cut, name), self.page.row
        places = {own.label: top + number for number, own in enumerate(items)}
        for number, item in enumerate(items):
            if item is books.lines.get(item.label):
                row = self._line(name, item.label, self._amounts(cut, name, item.label, grouped), item)
            else:
                row = self._sum(name, item, _in_terms_of(item, items[:number], places))
            if item.weights == cut.whole.weights or name not in self.totals or item is cut.whole:
                self.totals[name] = row


def _sections(cut: Cut, lines: Sequence[Item]) -> list[Item]:
    books, items = cut.books, list[Item]()
    direct = books.totals[books.roles["cost of sales"]].weights if "gross profit" in books.roles else {}
    income = [own for own in lines if own.kind == "income"]
    first = [own for own in lines if own.label in direct]
    rest = [own for own in lines if own.kind == "cost" and own.label not in direct]
    for members, label in (
        (income, "Total income"),
        (first, "Total cost of sales"),
        (rest, "Total other costs" if first else "Total costs"),
    ):
        if members:
            total = total_of(books, members)
            items += [*members, Item(label, total.weights, total.kind, total.effect)]
        if members and members is first:
            items.append(Item("Gross profit", {own.label: own.effect for own in (*income, *first)}, None, 1))
    return items


def _in_terms_of(total: Item, above: Sequence[Item], places: dict[str, int]) -> list[tuple[int, float]]:
    """Through the largest totals above it, as a person would write it."""
    rest, terms = dict(total.weights), []
    for own in sorted(above, key=lambda item: (-len(item.weights), -places[item.label])):
        ratios = {rest.get(label, 0) / weight for label, weight in own.weights.items()}
        if len(ratios) == 1 and (ratio := ratios.pop()):
            terms.append((places[own.label], ratio))
            rest = {label: weight for label, weight in rest.items() if label not in own.weights}
    return terms + [(places[label], weight) for label, weight in rest.items() if label in places]
