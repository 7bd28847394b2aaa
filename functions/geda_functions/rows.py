"""Some rows of a dataset. Reading through them is what gives an answer its sources and notes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from geda_functions.arguments import Filter
from geda_functions.dataset import Field, Indices, Mask
from geda_functions.engine import expressions, money, wording
from geda_functions.engine.evaluate import evaluate
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading

if TYPE_CHECKING:
    from geda_functions.data import Data


class Rows:
    def __init__(self, data: "Data", index: Indices, filters: Sequence[Filter] = ()) -> None:
        self.data = data
        self.index = index  # positions in the dataset
        self.filters = filters
        self.read: dict[str, None] = {}  # the fields read so far, in order

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, column: str) -> pd.Series:
        """A column's values in these rows, numbered from 0."""
        return self._column(column, skipped_matter=True)

    def take(self, values: pd.Series) -> pd.Series:
        """These rows of a series that spans the dataset."""
        in_order = len(self.index) == len(values) and not (self.index[1:] < self.index[:-1]).any()
        return values if in_order else pd.Series(values.array.take(self.index), copy=False)

    def subset(self, keep: Mask | Indices) -> "Rows":
        """Fewer rows, which replace these as the answer's source."""
        rows = Rows(self.data, self.index[keep], self.filters)
        rows.read = dict(self.read)
        self.data.reads[:] = [other for other in self.data.reads if other is not self] + [rows]
        return rows

    def evaluate(
        self, expression: str, currency: str | None = None, *, skipped_matter: bool = True
    ) -> pd.Series:
        """An expression's value in each row. Amounts are in `currency`, or else in each row's own."""
        amounts = [field for field in self.fields_in(expression) if field.currency]
        convert = bool(amounts) and (currency is not None or len(amounts) > 1)

        def column(name: str, blanks_as_zero: bool) -> pd.Series:
            values, field = self._column(name, skipped_matter), self.data.field(name)
            if blanks_as_zero and not field.link:  # an error, or a key without a match, is no blank
                values = values.mask(values.isna() & ~np.isin(self.index, list(field.skipped)), 0.0)
            if not (convert and field.currency) or field.currency == (currency or amounts[0].currency):
                return values
            targets = self._each(currency or amounts[0].currency)
            return money.convert(self, values, self._each(field.currency), targets)

        tree = expressions.parse(expression, self.data.dataset.fields)
        return evaluate(tree, column, len(self), self.data.today)

    def fields_in(self, expression: str) -> list[Field]:
        tree = expressions.parse(expression, self.data.dataset.fields)
        return [self.data.field(name) for name in expressions.names(tree)]

    def currencies(self, expression: str) -> pd.Series | str | None:
        """The currency of an expression: one code, one for each row where they differ, or None."""
        if not self._money_power(expressions.parse(expression, self.data.dataset.fields)):
            return None
        currency = next(field.currency for field in self.fields_in(expression) if field.currency)
        if isinstance(currency, str):
            return currency
        each = self._each(currency)
        found = each.dropna().unique()
        return each if len(found) > 1 else str(found[0]) if len(found) else None

    def heading(self, expression: str, currency: str | None = None) -> Heading:
        fields, own = self.fields_in(expression), self.currencies(expression)
        alone = fields[0] if len(fields) == 1 and expression.strip("[]") == fields[0].name else None
        return Heading(
            key=alone is not None and alone.kind != "number",
            temporal=alone is not None and alone.kind in ("date", "year", "quarter", "month"),
            currency=None if own is None else currency or (own if isinstance(own, str) else None),
            percent=alone is not None and alone.percent,
            headers=tuple(field.header or (field.made_of or [field.name])[-1] for field in fields),
        )

    def _money_power(self, node: expressions.Node) -> int:
        """1 for an amount of money, 0 for a plain number such as one amount divided by another."""
        if not isinstance(node, expressions.Apply):
            return int(isinstance(node, expressions.Name) and self.data.field(node.name).currency is not None)
        powers = [self._money_power(operand) for operand in node.operands[node.op == "IF" :]]
        if node.op == "/":
            return max(powers[0] - powers[1], 0)
        keeps = ("+", "-", "*", "IF", "ABS", "ROUND", "TOTAL", "AVERAGE", "RUNNING")
        return max(powers) if node.op in keeps else 0

    def _each(self, currency: object) -> pd.Series:
        if not callable(currency):
            return pd.Series(pd.Categorical.from_codes(np.zeros(len(self), dtype="int8"), [currency]))
        each = self.take(currency())
        if each.isna().any() and each.notna().any():
            raise Unanswerable(
                "Some of these rows do not state their currency; add it to their header or title."
            )
        return each

    def _column(self, name: str, skipped_matter: bool) -> pd.Series:
        field = self.data.field(name)
        if field.name not in self.read:
            self.read[field.name] = None
            if field.skipped and skipped_matter:
                self._note_skipped(field)
            if field.absent and len(lacking := self.take(field.absent()).dropna().unique()):
                raise Unanswerable(f"There is no {field.name} column in {wording.listing(lacking, most=4)}.")
            if field.link:
                self._check_join(field)
        return self.take(self.data.values(field))

    def _note_skipped(self, field: Field) -> None:
        positions = np.fromiter(field.skipped, dtype=np.intp)
        found = [field.skipped[int(position)] for position in positions[np.isin(positions, self.index)]]
        if found:
            kinds = wording.listing(dict.fromkeys(text[:30] for text in found), most=3)
            self.data.note(f"Left out {wording.counted(len(found), 'cell')} of {field.name}: {kinds}.")

    def _check_join(self, field: Field) -> None:
        assert field.link
        link = field.link
        keys = self.take(self.data.field(link.key).load())

        def named(mask: Mask) -> str:
            return wording.listing(map(wording.plain, keys[mask].dropna().unique()), most=5) or "blank"

        if field.conflicts and (torn := field.conflicts()[self.index]).any():
            message = f"{link.dataset} gives more than one {field.linked_name} for {link.key} {named(torn)}"
            if not self.data.blanks_conflicts:
                raise Unanswerable(f"{message}; keep one and ask again.")
            self.data.note(f"{message}, so those rows are left blank.")
        if (unmatched := link.rows()[self.index] < 0).any():
            count = wording.counted(int(unmatched.sum()), "row")
            self.data.note(f"No match in {link.dataset} for {count} ({link.key}: {named(unmatched)}).")
