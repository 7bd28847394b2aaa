"""Which rows repeat what others count: totals, subtotals, the parents of a hierarchy, second breakdowns."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from geda.sheets import cell_address
from geda.tables import words
from geda.tables.body import Body
from geda.tables.clues import Clue, Strength, find_clues
from geda.tables.grid import DATE, TEXT, YEAR, Floats, Indexes, Mask
from geda.tables.sums import Match, Tally, agreeing_digits
from geda.tables.text import fold

_REPORT_ROWS = 400  # in a longer table, a row without a clue is tried only at the very top and bottom


@dataclass
class Totals:
    is_total: Mask
    is_repeat: Mask
    # Of each total under its rows, the first of them: None if unknown, -1 for all the sections above.
    starts: dict[int, int | None] = field(default_factory=dict)
    parents: dict[int, tuple[str, int]] = field(default_factory=dict)  # the label, and the end of its rows
    notes: list[str] = field(default_factory=list)


def find_totals(body: Body, figures: dict[int, Floats], bare: Mask, declared: int) -> Totals:
    """`bare` rows are headings, and the last `declared` rows are an Excel Table's totals."""
    totals = Totals(bare.copy(), np.zeros(len(body), bool))
    clues: dict[int, Clue] = {}
    if figures:
        values = np.column_stack(list(figures.values()))
        clues = find_clues(body, np.any([body.sorts[column] >= YEAR for column in figures], axis=0))
    clues |= {row: Clue(Strength.SURE, start=0) for row in range(len(body) - declared, len(body))}
    for row, clue in clues.items():
        totals.is_total[row] = clue.strength >= Strength.SURE
    if figures:
        search = _Search(body, list(figures), values, clues, totals)
        for series in search.series():
            search.indented_parents(series)
            search.summed_parents(series)
        search.totals_below()
        search.second_breakdowns()
    if totals.is_total.all() and not declared:  # a summary: there is nothing to count twice
        return Totals(bare.copy(), np.zeros(len(body), bool))
    return totals


class _Search:
    def __init__(self, body: Body, columns: list[int], values: Floats, clues: dict[int, Clue], totals: Totals) -> None:
        self.body, self.columns, self.values, self.clues, self.totals = body, columns, values, clues, totals
        labels = body.columns(TEXT)
        leading = [column for column in labels if column < columns[0]] or labels
        self.label = max(leading, key=lambda c: (body.sorts[c] == TEXT).mean().round(1) + c / 1e6, default=None)
        # In a list of records, such as a ledger, a payment may well equal the invoices before it.
        self.is_report = bool(labels) and len(labels) <= 3 and not body.columns(DATE) and len(body) <= _REPORT_ROWS

    def series(self) -> list[Indexes]:
        """Where each label has a row for every year, each year is a hierarchy of its own."""
        years = self.body.columns(YEAR)
        if self.is_report and years and self.label in self.body.inherited:
            codes, distinct = pd.factorize(self.body.cells[years[0]])
            found = [np.flatnonzero(codes == code) for code in range(len(distinct))]
            return [rows for rows in found if self.body.sorts[years[0]][rows[0]] == YEAR]
        return [np.arange(len(self.body))]

    def _parent(self, row: int, end: int) -> None:
        if self.label is not None:
            first_of_label = self.body.text(row, self.label)
            self.totals.parents.setdefault(row, (first_of_label, end))

    def indented_parents(self, rows: Indexes) -> None:
        body, label, totals = self.body, self.label, self.totals
        if label is None or (len(rows) > 20_000 and not body.grid.sheet.indents) or label in body.inherited:
            return
        indents = [body.grid.indent(at, label) for at in body.rows[rows].tolist()]
        for index in np.flatnonzero(np.diff(indents) > 0)[::-1].tolist():
            row, end = int(rows[index]), index + 1
            while end < len(rows) and indents[end] > indents[index]:
                end += 1
            children = rows[index + 1 : end]
            counted = children[~totals.is_total[children]]
            own, sums = self.values[row], np.nansum(self.values[counted], axis=0)
            known = ~np.isnan(own) & (own != 0)
            if not known.any() or not len(counted) or (totals.is_total[row] and self.clues.get(row, Clue(Strength.SURE)).end is None):
                continue
            adds_up = (np.abs(sums - own) <= 0.005 * np.abs(own))[known]
            by_one_space = indents[index + 1] - indents[index] == 1  # may be a slip of the finger
            if adds_up.any() and (len(counted) > 1 or (adds_up.all() and not by_one_space)):
                totals.is_total[row] = True
                self._parent(row, int(children[-1]) + 1)
            elif not by_one_space and row not in self.clues and (np.abs(sums) < np.abs(own))[known].mean() >= 0.5 and not self._closed_by_total(int(children[-1]) + 1, row):
                totals.is_total[counted] = totals.is_repeat[counted] = True  # "of which"
                self._parent(row, int(children[-1]) + 1)

    def _closed_by_total(self, row: int, start: int) -> bool:
        """Revenue, indented costs, then a profit: the costs are no part of the revenue."""
        clue = self.clues.get(row)
        if clue is None:
            return False
        whole = np.nansum(self.values[start:row], axis=0)
        return clue.strength == Strength.RESULT or bool(np.isclose(whole, self.values[row]).any())

    def summed_parents(self, rows: Indexes) -> None:
        """Where the table ends in a total, that settles how much chance to allow for."""
        parents = self._parents_by_sum(rows, None)
        last = int(rows[-1])
        if self.is_report and self.totals.is_total[last]:
            options = [{}, parents, self._parents_by_sum(rows, 3), self._parents_by_sum(rows, 2)]
            parents = next((option for option in options if self._add_up_to(last, rows, option)), parents)
        for row, end in parents.items():
            self.totals.is_total[row] = True
            self._parent(row, end)
        for row in set(self.clues).intersection(rows.tolist() if self.is_report else self.clues):
            if end_of_formula := self.clues[row].end:
                self._parent(row, end_of_formula)

    def _add_up_to(self, last: int, rows: Indexes, parents: dict[int, int]) -> bool:
        counted = rows[~self.totals.is_total[rows] & ~np.isin(rows, list(parents))]
        agree = np.isclose(np.nansum(self.values[counted], axis=0), self.values[last], rtol=1e-6)
        return bool((agree & (self.values[last] != 0)).any())

    def _parents_by_sum(self, rows: Indexes, digits: int | None) -> dict[int, int]:
        """The same search as for totals, from the bottom up."""
        rows, found = rows[::-1], dict[int, int]()
        tally = Tally(self.values[rows])
        for index in self._worth_trying(rows):
            row = int(rows[index])
            clue, at_top = self.clues.get(row), index == len(rows) - 1
            named = clue is not None and clue.strength >= Strength.MAYBE
            open_to_it = not self.totals.is_total[row] and (self.is_report or at_top)
            if open_to_it and (match := tally.match(index, 2)):
                enough = digits is not None and match.digits >= digits
                if enough or self._is_convincing(match, at_top and match.start == 0) or (named and match.digits >= 2):
                    found[row] = int(rows[match.start]) + 1
            if self.totals.is_total[row] or named or row in found:
                tally.skip(index)
        return found

    def _worth_trying(self, rows: Indexes) -> list[int]:
        if self.is_report:
            return list(range(len(rows)))
        marked = self.totals.is_total.copy()
        marked[[*self.clues, 0, -1]] = True
        return [int(index) for index in np.flatnonzero(marked[rows])]

    def _is_convincing(self, match: Match, whole: bool) -> bool:
        """Enough digits agree that a row with an ordinary label must be a sum."""
        if match.share < 0.3:
            return False
        if whole and match.parts > 2:
            return match.digits >= (3 if self.is_report and match.share >= 0.5 else 5) or (match.parts > 5 and match.digits >= 2 and match.share >= 0.5)
        needed = 5 + np.log10(len(self.body)) + 3 * (match.share < 0.5)
        several = match.columns.sum() > 1 or match.parts > 2
        return bool(self.is_report and several and match.digits >= needed - 2 * (match.parts > 2 and match.share == 1))

    def totals_below(self) -> None:
        totals, tally = self.totals, Tally(self.values)
        previous: list[int] = []
        for row in self._worth_trying(np.arange(len(self.body))):
            clue = self.clues.get(row)
            if row in totals.parents or (totals.is_total[row] and (not clue or clue.strength == Strength.DERIVED)):
                tally.skip(row)
                continue
            match = tally.match(row, 1 if clue and clue.strength >= Strength.LIKELY else 2)
            if clue and clue.strength == Strength.RESULT:
                totals.starts[row] = match.start if match and match.share == 1 and not previous else -1
            elif totals.is_total[row] or self._is_total(row, clue, match, tally):
                start = match.start if match else clue and clue.start
                if start is None and clue and words.GRAND_TOTAL.search(clue.label):
                    start = 0
                totals.starts[row] = start
                if clue and clue.start is None:
                    self._check(row, match, tally, previous)
            elif self.is_report and self._is_balance(row, previous, tally):
                totals.starts[row] = -1
            else:
                continue
            totals.is_total[row] = True
            previous.append(row)
            tally.skip(row)

    def _is_total(self, row: int, clue: Clue | None, match: Match | None, tally: Tally) -> bool:
        last = row == len(self.body) - 1
        if clue is None:
            return match is not None and self._is_convincing(match, last and match.start == 0)
        after_total = row > 0 and bool(self.totals.is_total[row - 1])
        if match:
            from_break = match.start == 0 or bool(self.totals.is_total[match.start - 1])
            return from_break or clue.strength == Strength.LIKELY or match.digits >= 3
        if clue.strength == Strength.LIKELY and row:
            # It may be stale, or leave a row out; but a sum is not smaller than the row above it.
            return after_total or bool((np.abs(tally.values[row]) >= np.abs(tally.values[row - 1])).mean() >= 0.5)
        return clue.strength == Strength.BLANK and last and after_total

    def _is_balance(self, row: int, previous: list[int], tally: Tally) -> bool:
        """One total less another, or a total with the rows since added or taken off."""
        if not previous:
            return False
        target, last = tally.values[row], tally.values[previous[-1]]
        since = tally.between(previous[-1] + 1, row)
        options = [last - since, last + since] if since.any() else []
        if len(previous) > 1 and not since.any():
            options = [tally.values[previous[-2]] - last, tally.values[previous[-2]] + last]
        for option in options:
            agree = np.isclose(option, target, rtol=1e-9) & (target != 0)
            if agree.sum() * 2 > np.count_nonzero(target) and agreeing_digits(target[agree], 0 * target[agree]) >= 4:
                return True
        return False

    def _check(self, row: int, match: Match | None, tally: Tally, previous: list[int]) -> None:
        """Say so where a typed total is near its rows' sum, yet is not it."""
        stated = self.values[row]
        starts = [match.start] if match else [0, previous[-1] + 1] if previous else [0]
        for at, column in enumerate(self.columns):
            sums = [(float(tally.between(start, row)[at]), start) for start in starts]
            actual, start = min(sums, key=lambda pair: abs(pair[0] - stated[at]))
            rounding = tally.steps[at] * (row - start) / 2 if stated[at] % (tally.steps[at] or 1) < 1e-9 else 0
            parts = np.abs(tally.values[start:row, at][~self.totals.is_total[start:row]])
            is_near = len(parts) > 1 and abs(stated[at]) > parts.max() and abs(actual - stated[at]) < 0.5 * abs(actual)
            if is_near and abs(actual - stated[at]) > max(min(rounding, 0.01 * abs(actual)), 1e-4 * abs(actual)) and len(self.totals.notes) < 3:
                address = cell_address(int(self.body.rows[row]), column)
                self.totals.notes.append(f"The total in {address} is {stated[at]:,.10g}, but its rows add up to {actual:,.10g}.")

    def second_breakdowns(self) -> None:
        """By customer, then by product, each down to the same total: only the first is summed."""
        totals, first_seen = self.totals, dict[bytes, int]()
        for row, start in totals.starts.items():
            figures = np.nan_to_num(self.values[row]).round(6)
            earlier = first_seen.setdefault(figures.tobytes(), row)
            if earlier == row or start is None or start <= earlier or totals.is_repeat[row]:
                continue
            labels = [self.clues[at].label if at in self.clues else "" for at in (earlier, row)]
            overall = [label and not words.SURELY_TOTAL.search(label) or words.GRAND_TOTAL.search(label) for label in labels]
            later_sum = any(other is not None and 0 <= other <= earlier and at > row for at, other in totals.starts.items())
            if all(overall) and not later_sum and agreeing_digits(figures, 0 * figures) >= (2 if labels[0] == labels[1] or "asset" in fold(labels[0]) else 6):
                rows = start + np.flatnonzero(~totals.is_total[start:row])
                totals.is_total[rows] = totals.is_repeat[rows] = True
                first, last = (int(self.body.rows[at]) + 1 for at in (start, row))
                totals.notes.append(f"Rows {first} to {last} break the same total down again, so sums over the table leave them out.")
