"""The part of the books that a question is about, and its figures by group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from geda.closing.books import AMOUNT, MONTH, MONTHS, Books, Item, Side, total_of_kind, way_of
from geda.closing.finding.kinds import UnclearSign
from geda.closing.months import Span, block_of, month_name
from geda.closing.terms import Kind
from geda.tables.text import fold
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording
from geda_functions.result import Heading

MONTHLY, QUARTERLY = "Month", "Quarter"
# Beside a figure: what it counts for in its group, that times its amount, and its group's `Item.effect` and
# `sign`.
WEIGHT, VALUE, EFFECT, SIGN = "\0weight", "\0value", "\0effect", "\0sign"
WHOLE = "\0whole"  # the one group of an answer that has none
_NOT = "not "


@dataclass(frozen=True, eq=False)
class Cut:
    books: Books
    named: Sequence[Item] = ()  # the lines and totals that were asked for
    filters: Mapping[str, Sequence[str]] = field(default_factory=dict)
    without: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, books: Books, only: Sequence[str]) -> "Cut":
        """Each of `only` is a label, "Column: label", a total such as "costs", or "not " and one of those."""
        named, filters, without = list[Item](), dict[str, list[str]](), dict[str, list[str]]()
        for text in only:
            is_left_out = fold(text).startswith(_NOT) and not meanings_of(books, text)
            found = meanings_of(books, text[len(_NOT) :] if is_left_out else text)
            if not found:
                there = wording.listing(
                    label for name in books.dimensions for label in books.labels[name][:8]
                )
                raise Unanswerable(
                    f"{books.name} has no '{text}'; it has {there or 'only amounts and dates'}."
                )
            if len(found) > 1:
                options = [f"{name}: {label}" for name, label in found]
                raise Ambiguous(f"Which {text} do you mean?", options)
            ((name, label),) = found
            item = (books.lines.get(label) or books.totals[label]) if name == books.line else None
            if is_left_out:
                without.setdefault(name, []).extend(item.weights if item else [label])
            elif item:
                named.append(item)
            else:
                filters.setdefault(name, []).append(label)
        return cls(books, named, filters, without)

    def narrowed(self, name: str, label: str) -> "Cut":
        if name == self.books.line:
            return replace(self, named=[self.books.lines.get(label) or self.books.totals[label]])
        return replace(self, filters={**self.filters, name: [label]})

    def of_kind(self, kind: Kind) -> "Cut":
        """Only its costs, or only its income."""
        self.check_signs()
        lines = [own for own in self.lines if own.kind == kind]
        return (
            self if len(lines) in (0, len(self.lines)) else replace(self, named=[total_of(self.books, lines)])
        )

    @cached_property
    def lines(self) -> list[Item]:
        """Those that have a figure in it, on any side."""
        books, needed = self.books, {*self.filters, *self.without}
        sides = [side for side in books.sides if needed <= set(side.texts)]
        present = {
            label for side in sides for label in self._filtered(side.figures, side)[books.line].unique()
        }
        asked = {label for item in self.named for label in item.weights}
        lines = [own for own in books.lines.values() if own.label in present]
        return [own for own in lines if (own.label in asked if asked else not own.is_memo)]

    @cached_property
    def whole(self) -> Item:
        """What its lines come to together. Income and costs are never added: they come to a profit."""
        books, lines = self.books, self.lines
        if len(self.named) == 1:
            if not books.is_statement and self.named[0].label in books.totals:
                self.check_signs(everywhere=True)
            return self.named[0]
        if not lines and books.is_statement:
            raise Unanswerable(f"{books.name} has no profit that its lines come to; name a line or a total.")
        if any(own.is_memo for own in self.named):
            raise Unanswerable(
                f"{wording.listing(own.label for own in self.named)} cannot be added together."
            )
        if any(own.effect for own in books.lines.values()):
            self.check_signs()
        whole = total_of(books, lines)
        if self.named:
            return replace(whole, label=wording.listing(own.label for own in self.named))
        return whole

    def check_signs(self, everywhere: bool = False) -> None:
        lines = self.books.lines.values() if everywhere else self.lines
        if unclear := [own.label for own in lines if not own.effect and not own.is_memo]:
            raise UnclearSign(unclear)

    @property
    def subject(self) -> str:
        """Such as "Travel in Marketing"."""
        places = wording.listing(label for labels in self.filters.values() for label in labels)
        whole = self.whole
        is_plain = not self.named and places and (whole.kind or not whole.effect)
        text = places if is_plain else whole.label + f" in {places}" * bool(places)
        left_out = wording.listing((label for labels in self.without.values() for label in labels), most=4)
        return text + f" without {left_out}" * bool(left_out)

    def heading(self) -> Heading:
        is_count = any(own.is_memo for own in self.named) and "profit" in self.books.roles
        return Heading(currency=None if is_count else self.books.currency)

    def figures(self, side: Side, span: Span | None, by: Sequence[str] = ()) -> pd.DataFrame:
        """Its figures on that side, each with a `WEIGHT`.

        One for a longer period is spread evenly over its months.
        """
        books, line = self.books, self.books.line
        for name in (name for name in by if name not in (MONTHLY, QUARTERLY) and name not in side.texts):
            raise Unanswerable(f"{side.table} is not split by {name}; it has {wording.listing(side.texts)}.")
        by_line = line in by
        listed = by_line and len(self.named) > 1 and any(own.label in books.totals for own in self.named)
        if listed:  # totals side by side, which may overlap
            pieces = [
                replace(self, named=[own]).figures(side, span).assign(**{line: own.label})
                for own in self.named
            ]
            return _by_period(pd.concat(pieces), by, span, books.year_start)
        is_natural = by_line or (bool(by) and self._splits_by_kind(by))
        whole = None if is_natural else self.whole
        by_kind = {kind: way_of(books.lines.values(), kind) for kind in ("income", "cost", None)}
        figures = self._filtered(side.figures, side)
        is_uncut = set(by) <= {MONTHLY, QUARTERLY} and not (self.filters or self.without)
        is_shown = whole and whole is books.totals.get(whole.label) and whole.label in books.layout
        if whole and is_shown and is_uncut and side.totals is not None:
            figures, weights = side.totals, {whole.label: 1.0}  # as the statement has it, rounding included
        elif whole:
            weights = dict(whole.weights)
        else:
            weights = {own.label: 1 if by_line else own.effect * by_kind[own.kind][0] for own in self.lines}
        weight = figures[line].map(weights).astype(float)
        if span and side.covered:
            first, end = figures[MONTH], figures[MONTH] + figures[MONTHS]
            weight *= (np.minimum(end, span.last + 1) - np.maximum(first, span.first)).clip(0) / figures[
                MONTHS
            ]
        figures = figures.assign(**{WEIGHT: weight})[weight.notna() & (weight != 0)]
        if whole:
            figures = figures.assign(**{EFFECT: whole.effect, SIGN: whole.sign})
        else:
            ways = {o.label: (o.effect, o.sign) if by_line else by_kind[o.kind] for o in self.lines}
            for at, name in enumerate((EFFECT, SIGN)):
                figures[name] = (
                    figures[line].map({label: way[at] for label, way in ways.items()}).astype(float)
                )
        return _by_period(figures, by, span, books.year_start)

    def _splits_by_kind(self, by: Sequence[str]) -> bool:
        """Whether it has both income and costs, but no group has."""
        kinds, line = {own.label: own.kind for own in self.lines}, self.books.line
        keys = [name for name in by if name not in (MONTHLY, QUARTERLY)]
        is_profit = len(self.named) == 1 and not self.books.is_statement
        if not keys or is_profit or set(kinds.values()) != {"income", "cost"}:
            return False
        sides = [side for side in self.books.sides if set(keys) <= set(side.texts)]
        seen = pd.concat(side.figures[[*keys, line]].drop_duplicates().astype(object) for side in sides)
        return bool((seen[line].map(kinds).groupby([seen[key] for key in keys]).nunique() <= 1).all())

    def _filtered(self, figures: pd.DataFrame, side: Side) -> pd.DataFrame:
        for name in (name for name in (*self.filters, *self.without) if name not in figures):
            raise Unanswerable(f"{side.table} is not split by {name}; it has {wording.listing(side.texts)}.")
        for name, labels in self.filters.items():
            figures = figures[figures[name].isin(labels)]
        for name, labels in self.without.items():
            figures = figures[~figures[name].isin(labels)]
        return figures


def total_of(books: Books, lines: Sequence[Item]) -> Item:
    """The books' own total of just these lines, or else a new one."""
    labels, kinds = {own.label for own in lines}, {own.kind for own in lines}
    kind = next(iter(kinds)) if len(kinds) == 1 else None
    same = [own for own in books.totals.values() if set(own.weights) == labels and own.kind == kind]
    if same and (books.is_statement or len(same) == 1):
        return same[-1]
    if kinds <= {None}:
        return Item("Total", dict.fromkeys(labels, 1))
    return total_of_kind(list(books.lines.values()), lines, kind)


def meanings_of(books: Books, text: str) -> list[tuple[str, str]]:
    """The columns and labels that a text may stand for."""
    wanted, line = fold(text), books.line
    found = [
        (name, label)
        for name, labels in (*books.labels.items(), (line, list(books.totals)))
        for label in labels
        if wanted in (fold(label), fold(f"{name}: {label}"))
    ]
    lines = [own for own in found if own[0] == line][:1]
    if books.is_statement and lines:
        return lines
    role = {"income": "revenue", "cost": "costs", "spend": "costs"}.get(wanted, wanted)
    if not found and role in books.roles:
        return [(line, books.roles[role])]
    shared = [own for own in dict.fromkeys(found) if own[0] in (*books.dimensions, line)]
    return shared or found


def dimensions(books: Books, by: Sequence[str]) -> list[str]:
    """As the books spell them."""
    known = {fold(name): name for name in (MONTHLY, QUARTERLY, *books.labels)}
    known = {fold(alias): name for alias, name in books.aliases.items()} | known
    known = dict.fromkeys(("line", "account"), books.line) | known
    for name in (name for name in by if fold(name) not in known):
        there = wording.listing([*books.labels, MONTHLY, QUARTERLY], "or")
        raise Unanswerable(f"{books.name} has no '{name}' to split by; use {there}.")
    return list(dict.fromkeys(known[fold(name)] for name in by))


def _by_period(figures: pd.DataFrame, by: Sequence[str], span: Span | None, year_start: int) -> pd.DataFrame:
    figures = figures.assign(**{WHOLE: 0})
    if MONTHLY in by or QUARTERLY in by:
        if figures[MONTH].isna().any():
            raise Unanswerable("These figures have no dates to split them by.")
        if (figures[MONTHS] > 1).any():
            figures = figures.reset_index(drop=True)
            figures = figures.loc[figures.index.repeat(figures[MONTHS])]
            figures[MONTH] += figures.groupby(level=0).cumcount()
            figures = figures[figures[MONTH].between(*span)] if span else figures
            figures[WEIGHT] /= figures.groupby(level=0)[WEIGHT].transform("size")
        months = figures[MONTH].astype(int)
        figures = figures.assign(**{MONTHLY: months, QUARTERLY: months - (months - year_start + 1) % 3})
    return figures.assign(**{VALUE: figures[AMOUNT] * figures[WEIGHT]})


def period_label(name: str, month: int, year_start: int) -> str:
    if name == MONTHLY:
        return month_name(month)
    year = block_of(month, 12, year_start)
    label = f"Q{(month - year.first) // 3 + 1} {'FY' * (year_start > 1)}{year.last // 12}"
    return label if " " in month_name(month) else label.split()[0]
