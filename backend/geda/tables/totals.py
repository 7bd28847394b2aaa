"""Which rows repeat what others count: totals, subtotals, the parents of a hierarchy, second breakdowns."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from geda.sheets import cell_address
from geda.tables import words
from geda.tables.body import Body
from geda.tables.clues import Clue, Strength, find_clues
from geda.tables.grid import DATE, TEXT, YEAR, Floats, Indexes, Mask
from geda.tables.records import is_record
from geda.tables.sums import Match, Tally, agreeing_digits

_REPORT_ROWS = 400  # in a longer table, a row without a clue is tried only at the very top and bottom

_INDENTED_ROWS = 20_000  # in a longer one, spaces before a label are not taken for a hierarchy
_MOST_NOTES = 3

Span = tuple[int, int, str]  # the first row, the end and the label of a section


@dataclass
class Totals:
    is_total: Mask
    is_repeat: Mask
    # Of each total under its rows, the first of them: None if unknown, -1 for all the sections above.
    starts: dict[int, int | None] = field(default_factory=dict)
    parents: dict[int, Span] = field(default_factory=dict)  # totals above their rows
    notes: list[str] = field(default_factory=list)


def find_totals(body: Body, figures: dict[int, Floats], bare: Mask, declared: int) -> Totals:
    """`bare` rows are headings, and the last `declared` rows are an Excel Table's totals."""
    totals = Totals(bare.copy(), np.zeros(len(body), bool))
    clues: dict[int, Clue] = {}
    if figures:
        clues = find_clues(body, np.any([body.sorts[column] >= YEAR for column in figures], axis=0))
    if sum(bool(clue.label) for clue in clues.values()) + bare.sum() >= len(body):
        # A summary of totals: there is nothing to count twice.
        clues = {}
    clues |= {row: Clue(Strength.SURE, start=0) for row in range(len(body) - declared, len(body))}
    for row, clue in clues.items():
        totals.is_total[row] = clue.strength >= Strength.SURE
    if figures and (clues or bare.any() or _may_hold_sums(body, figures)):
        values = np.column_stack(list(figures.values())).clip(-1e100, 1e100)  # so that no sum overflows
        search = _Search(body, list(figures), values, clues, totals)
        for series in search.series():
            search.indented_parents(series)
            search.summed_parents(series)
        search.totals_below()
        search.second_breakdowns()
    return totals


def _may_hold_sums(body: Body, figures: dict[int, Floats]) -> bool:
    """Without a clue or an indent, a long table can only have a total of all its rows, first or last."""
    if len(body) <= _INDENTED_ROWS or body.grid.sheet.indents:
        return True
    with np.errstate(all="ignore"):
        return any(np.isclose(np.nansum(own), 2 * own[[0, -1]], rtol=0.01).any() for own in figures.values())


class _Search:
    def __init__(
        self, body: Body, columns: list[int], values: Floats, clues: dict[int, Clue], totals: Totals
    ) -> None:
        self.body, self.columns, self.values, self.clues, self.totals = body, columns, values, clues, totals
        labels = body.columns(TEXT)
        leading = [column for column in labels if column < columns[0]] or labels
        self.label = max(
            leading, key=lambda c: (body.sorts[c] == TEXT).mean().round(1) + c / 1e6, default=None
        )
        # In a list of records, such as a ledger, a payment may well equal the invoices before it.
        self.is_report = (
            bool(labels) and len(labels) <= 3 and not body.columns(DATE) and len(body) <= _REPORT_ROWS
        )

    def series(self) -> list[Indexes]:
        """Where each label has a row for every year, each year is a hierarchy of its own."""
        years = self.body.columns(YEAR)
        if self.is_report and years and self.label in self.body.inherited:
            codes, distinct = pd.factorize(self.body.cells[years[0]].objects())
            found = [np.flatnonzero(codes == code) for code in range(len(distinct))]
            return [rows for rows in found if self.body.sorts[years[0]][rows[0]] == YEAR]
        return [np.arange(len(self.body))]

    def _is_record(self, row: int) -> bool:
        """Arithmetic alone makes no total of such a row."""
        return row not in self.clues and is_record(self.body, row, self.is_report)

    def _parent(self, row: int, end: int) -> None:
        first, label = row + 1, "" if self.label is None else self.body.text(row, self.label)
        if self.label in self.body.inherited:  # its section is marked out once, on the label's first row
            goes_on = np.r_[self.body.inherited[self.label], False]
            first, end = (at + int(np.argmin(goes_on[at:])) for at in (first, end))
            label = "" if goes_on[row] else label
        self.totals.parents.setdefault(row, (first, end, label))

    def indented_parents(self, rows: Indexes) -> None:
        body, label, totals = self.body, self.label, self.totals
        if (
            label is None
            or (len(rows) > _INDENTED_ROWS and not body.grid.sheet.indents)
            or label in body.inherited
        ):
            return
        indents = [body.grid.indent(at, label) for at in body.rows[rows].tolist()]
        if (
            len(rows) > 3
            and len(set(body.cells[label][rows].tolist())) < 0.3 * len(rows)
            and not body.grid.sheet.indents
        ):
            return  # stray spaces before the names of a few categories
        for index in np.flatnonzero(np.diff(indents) > 0)[::-1].tolist():
            row, end = int(rows[index]), index + 1
            while end < len(rows) and indents[end] > indents[index]:
                end += 1
            children = rows[index + 1 : end]
            counted = children[~totals.is_total[children]]
            own, sums = self.values[row], np.nansum(self.values[counted], axis=0)
            known = ~np.isnan(own) & (own != 0)
            has_rows_above = totals.is_total[row] and (row not in self.clues or self.clues[row].end is None)
            if not known.any() or not len(counted) or has_rows_above:
                continue
            adds_up, past = (np.abs(sums - own) <= 0.005 * np.abs(own))[known], int(children[-1]) + 1
            deliberate = indents[index + 1] - indents[index] > 1  # one space may be a slip of the finger
            is_part = (np.abs(sums) < np.abs(own))[known].mean() >= 0.5
            is_sure = len(counted) > 1 and np.isclose(sums, own, rtol=1e-9)[known].all()
            if not is_sure and self._has_stray_spaces(row, int(children[0]), label):
                continue
            if adds_up.any() and (len(counted) > 1 or (adds_up.all() and deliberate)):
                totals.is_total[row] = True
                self._parent(row, past)
            elif deliberate and is_part and row not in self.clues and not self._closed_by_total(past, row):
                totals.is_total[counted] = totals.is_repeat[counted] = True  # "of which"
                self._parent(row, past)

    def _has_stray_spaces(self, row: int, below: int, label: int) -> bool:
        """In a list of records, spaces typed before a text are untidiness."""
        body = self.body
        if (int(body.rows[below]), label) in body.grid.sheet.indents or row in self.clues:
            return False
        earlier = sum(column < label and bool(body.sorts[column][row]) for column in body.columns(TEXT))
        return earlier > 2 or self._is_record(row)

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
        if len(parents) > 1:  # it is a hierarchy, so the smaller sums in it are no chance either
            parents = self._parents_by_sum(rows, 4)
        if self.is_report and self.totals.is_total[last]:
            options = [{}, parents, self._parents_by_sum(rows, 3), self._parents_by_sum(rows, 2)]
            parents = next((option for option in options if self._add_up_to(last, rows, option)), parents)
        for row, end in parents.items():
            self.totals.is_total[row] = True
            self._parent(row, end)
        for row in set(self.clues).intersection(rows.tolist() if self.is_report else self.clues):
            if end_of_formula := self.clues[row].end:
                self._parent(row, end_of_formula)

    @cached_property
    def _closing_rows(self) -> set[int]:
        """Rows with a word of totals that sum the rows above, and so head none, whatever follows."""
        found: set[int] = set()
        tally = Tally(self.values)
        for row in (
            sorted({*self.clues, *np.flatnonzero(self.totals.is_total).tolist()}) if self.is_report else ()
        ):
            if tally.match(row, 1):
                found.add(row)
            tally.skip(row)
        return found

    def _add_up_to(self, last: int, rows: Indexes, parents: dict[int, int]) -> bool:
        counted = rows[~self.totals.is_total[rows] & ~np.isin(rows, list(parents))]
        agree = np.isclose(np.nansum(self.values[counted], axis=0), self.values[last], rtol=1e-6)
        return bool((agree & (self.values[last] != 0)).any())

    def _parents_by_sum(self, rows: Indexes, digits: int | None) -> dict[int, int]:
        """The same search as for totals, from the bottom up."""
        rows, found = rows[::-1], dict[int, int]()
        tally, closing = Tally(self.values[rows]), self._closing_rows
        for index in self._worth_trying(rows):
            row = int(rows[index])
            clue, at_top = self.clues.get(row), index == len(rows) - 1
            named = clue is not None and clue.strength >= Strength.MAYBE
            open_to_it = not self.totals.is_total[row] and row not in closing and (self.is_report or at_top)
            if open_to_it and (match := tally.match(index, 2)):
                enough = digits is not None and match.digits >= digits
                if (
                    enough
                    or self._is_convincing(match, at_top and match.start == 0)
                    or (named and match.digits >= 2)
                ) and not self._is_record(row):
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
        most_columns = match.share >= 0.5
        if whole and match.parts > 2:
            needed = 2 if most_columns and match.parts > 5 else 3 if most_columns and self.is_report else 5
            return match.digits >= needed
        if not self.is_report or (match.parts == 2 and match.columns.sum() == 1):
            return False
        allowance = 2 if match.parts > 2 and match.share == 1 else 0 if most_columns else -3
        return bool(match.digits + allowance >= 5 + np.log10(len(self.body)))

    def totals_below(self) -> None:
        totals, tally = self.totals, Tally(self.values)
        previous: list[int] = []
        for row in self._worth_trying(np.arange(len(self.body))):
            clue = self.clues.get(row)
            if row in totals.parents or (
                totals.is_total[row] and (not clue or clue.strength == Strength.DERIVED)
            ):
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
                if clue:
                    self._check(row, match, tally, previous)
            elif self.is_report and self._is_balance(row, previous, tally) and not self._is_record(row):
                totals.starts[row] = -1
            else:
                continue
            totals.is_total[row] = True
            previous.append(row)
            tally.skip(row)

    def _is_total(self, row: int, clue: Clue | None, match: Match | None, tally: Tally) -> bool:
        last = row == len(self.body) - 1
        if clue is None:
            is_sum = match is not None and self._is_convincing(match, last and match.start == 0)
            return is_sum and not self._is_record(row)
        after_total = row > 0 and bool(self.totals.is_total[row - 1])
        if match:
            from_break = match.start == 0 or bool(self.totals.is_total[match.start - 1])
            return from_break or clue.strength == Strength.LIKELY or match.digits >= 3
        if clue.strength == Strength.LIKELY and row:
            # It may be stale, or leave a row out; but a sum is not smaller than the row above it.
            return after_total or bool(
                (np.abs(tally.values[row]) >= np.abs(tally.values[row - 1])).mean() >= 0.5
            )
        if clue.strength == Strength.MAYBE:  # "Grand total Europe" may be stale, but is near its sum
            near = np.isclose(tally.values[row], tally.between(0, row), rtol=0.2) & (tally.values[row] != 0)
            return bool(words.GRAND_TOTAL.search(clue.label)) and row > 2 and bool(near.any())
        return last and (after_total or self._is_filtered_total(row))

    def _is_filtered_total(self, row: int) -> bool:
        """A last row without a label that sums the visible rows, or that follows records with many labels."""
        body = self.body
        visible = ~np.isin(body.rows[:row], list(body.grid.sheet.hidden_rows)) & ~self.totals.is_total[:row]
        sums = np.nansum(self.values[:row][visible], axis=0)
        if (np.isclose(sums, self.values[row], rtol=1e-9) & (sums != 0)).any():
            return True
        labels = body.columns(TEXT, DATE)
        always = [column for column in labels if body.sorts[column][:row].all()]
        is_large = (np.abs(self.values[row]) > np.nanmax(np.abs(self.values[:row]), axis=0, initial=0)).any()
        if row < 5 or len(always) < 2 or not is_large or any(body.sorts[c][row] for c in labels):
            return False
        self.totals.notes.append(
            f"Row {body.rows[row] + 1} has figures but no labels, so it is taken for a total."
        )
        return True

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
            if (
                agree.sum() * 2 > np.count_nonzero(target)
                and agreeing_digits(target[agree], 0 * target[agree]) >= 4
            ):
                return True
        return False

    def _check(self, row: int, match: Match | None, tally: Tally, previous: list[int]) -> None:
        """Say so where a total is near the sum of its rows, yet is not it."""
        if len(self.totals.notes) >= _MOST_NOTES or (match and match.share == 1 and match.exact):
            return
        starts = [match.start] if match else [0, *(earlier + 1 for earlier in previous[-1:])]
        for at, stated in enumerate(self.values[row].tolist()):
            sums = {start: float(tally.between(start, row)[at]) for start in starts}
            start = min(starts, key=lambda each: abs(sums[each] - stated))
            actual, step = sums[start], tally.steps[at]
            parts = np.abs(tally.values[start:row, at][~self.totals.is_total[start:row]])
            is_rounded = step and abs(stated / step - np.round(stated / step)) < 1e-6
            rounding = min(step * len(parts) / 2, 0.01 * abs(actual)) if is_rounded else 0
            is_off = max(rounding, 1e-4 * abs(actual)) < abs(actual - stated) < 0.5 * abs(actual)
            if (
                is_off and len(parts) > 1 and abs(stated) > parts.max()
            ):  # an average is no larger than its parts
                address = cell_address(int(self.body.rows[row]), self.columns[at])
                note = f"The total in {address} is {stated:,.10g}, but its rows add up to {actual:,.10g}."
                self.totals.notes.append(note)
                return

    def second_breakdowns(self) -> None:
        """By customer, then by product, each down to the same total: only the first is summed."""
        totals, first_seen = self.totals, dict[bytes, int]()
        for row, start in totals.starts.items():
            figures = np.nan_to_num(self.values[row]).round(6)
            earlier = first_seen.setdefault(figures.tobytes(), row)
            if earlier == row or start is None or start <= earlier or totals.is_repeat[row]:
                continue
            labels = [self.clues[at].label if at in self.clues else "" for at in (earlier, row)]
            are_subtotals = any(words.SUBTOTAL.search(label) or not label for label in labels)
            later = (first for at, first in totals.starts.items() if at > row and first is not None)
            if are_subtotals or any(0 <= first <= earlier for first in later):
                continue  # two parts that happen to be equal
            alike = labels[0] == labels[1] or words.ASSETS.search(labels[0])
            if agreeing_digits(figures, 0 * figures) >= (4 if labels[0] == "total" else 1 if alike else 8):
                rows = start + np.flatnonzero(~totals.is_total[start:row])
                totals.is_total[rows] = totals.is_repeat[rows] = True
                first, last = (int(self.body.rows[at]) + 1 for at in (start, row))
                totals.notes.append(
                    f"Rows {first} to {last} break the same total down again, so sums leave them out."
                )
