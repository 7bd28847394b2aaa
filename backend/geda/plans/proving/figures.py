"""A measure over some rows as a formula: SUMIFS and its kin where they will do, else arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from geda.catalog.catalog import Entry
from geda.plans.proving.blocks import FEW_ROWS, Block, Viewpoint, blocks_of
from geda.plans.proving.conditions import Test, as_array, as_criteria, lists_in, tests_of
from geda.plans.proving.syntax import (
    ANY_NUMBER,
    TOO_INVOLVED,
    Inexpressible,
    constants,
    grouped,
    is_own_criterion,
    literal,
    product,
)
from geda.plans.proving.terms import Term, Writer
from geda_functions import Data, Filter, Group, Measure
from geda_functions.dataset import NO_YEAR
from geda_functions.engine import wording
from geda_functions.engine.grouping import BLANK, group_rows

_STATISTICS = {"median": "MEDIAN", "std": "STDEV", "variance": "VAR", "min": "MIN", "max": "MAX"}
_MOST_GROUPS = 40
_MOST_DISTINCT_ROWS = 20_000  # counting different values takes Excel the square of this in time
_PERIOD_LENGTHS = {"year": 4, "month": 7, "day": 10}


@dataclass(frozen=True, eq=False)
class Piece:
    """The rows of one block that pass."""

    block: Block
    tests: list[Test]
    apart: bool = False  # listed alternatives give a figure each, and not their sum

    def term(self, expression: str) -> Term:
        term = Writer(self.block).term(expression)
        if term.kind not in ("number", "date"):
            raise Inexpressible(TOO_INVOLVED)
        return term

    def own_range(self, expression: str | None) -> str | None:
        field = self.block.data.dataset.fields.get(expression or "")
        plain = field is not None and not field.link and field.kind in ("number", "date", "year")
        return self.block.plain(field.name, errors=True) if field and plain else None

    def criteria(self, *columns: str) -> list[str] | None:
        """With one more for each of these columns that must hold a number."""
        criteria = as_criteria(self.tests)
        extra = [f"{self.own_range(name)},{ANY_NUMBER}" for name in columns]
        return None if criteria is None else criteria + extra

    def mask(self, *terms: Term) -> str:
        guards = [grouped(guard) for term in terms for guard in term.guards]
        return product(filter(None, [as_array(self.tests), *guards]))

    def summed(self, text: str) -> str:
        return f"SUMPRODUCT({text})" if lists_in(self.tests) and not self.apart else text

    def total(self, of: str, beside: str | None = None) -> str:
        """`beside` must have a value in the same row."""
        cells, block = self.own_range(of), self.block
        if cells and (beside is None or self.own_range(beside)):
            needed = [of] * block.has_errors(of) + (
                [beside] if beside and block.values(beside).hasnans else []
            )
            if (criteria := self.criteria(*needed)) is not None:
                return self.summed(f"SUMIFS({cells},{','.join(criteria)})") if criteria else f"SUM({cells})"
        term = self.term(of)
        mask = self.mask(term, *([self.term(beside)] if beside else []))
        if mask and term.guards:
            return f"SUMPRODUCT(IF({mask},{term.text},0))"
        return f"SUMPRODUCT({product(filter(None, [mask, grouped(term.text)]))})"

    def count(self, of: str | None) -> str:
        block, fields = self.block, self.block.data.dataset.fields
        filled = of is None or (of in fields and not block.values(of).hasnans)
        cells = self.own_range(of)
        criteria = self.criteria(*([of] if of and cells and not filled else [])) if filled or cells else None
        if criteria and (self.tests or not cells):
            return self.summed(f"COUNTIFS({','.join(criteria)})")
        if cells and not self.tests:
            return f"COUNT({cells})"
        mask = self.mask(*([Writer(block).term(of)] if of and not filled else []))
        if mask:
            return f"SUMPRODUCT(1*{mask})"
        if block.part.table.unpivoted:
            raise Inexpressible(TOO_INVOLVED)
        columns = block.entry.stack.columns.items()
        name = next(n for n, each in columns if (own := each[block.number]) and own.at is not None)
        return f"ROWS({block.range(name)})"

    def values(self, of: str) -> str:
        """What MEDIAN and its like take: the numbers that pass, and empty text for the rest."""
        if not self.tests and self.own_range(of):
            return self.block.plain(of)
        term = self.term(of)
        return f'IF({mask},{term.text},"")' if (mask := self.mask(term)) else term.text


@dataclass(frozen=True, eq=False)
class Figures:
    """Writes figures of one dataset."""

    entry: Entry
    data: Data
    view: Viewpoint

    def pieces(self, where: Sequence[Filter]) -> list[Piece]:
        found = blocks_of(self.entry, self.data, self.view, where)
        return [Piece(block, tests_of(block, runs)) for block, runs in found]

    def measure(self, measure: Measure, where: Sequence[Filter]) -> str:
        own = [*where, *measure.where]
        bare = measure.model_copy(update={"where": [], "show_as": None})
        if measure.show_as == "share" and measure.where:
            return f"{grouped(self.measure(bare, own))}/{grouped(self.measure(bare, where))}"
        if measure.show_as:
            raise Inexpressible(TOO_INVOLVED)
        if measure.over:
            return self._over_totals(bare, own)
        pieces, of = self.pieces(own), measure.of
        if measure.per:
            above = [piece.total(of, measure.per) if of else piece.count(measure.per) for piece in pieces]
            below = [piece.total(measure.per, of) for piece in pieces]
            return f"{grouped('+'.join(above))}/{grouped('+'.join(below))}"
        if of is None or measure.stat == "count":
            return "+".join(piece.count(of) for piece in pieces)
        if measure.stat == "distinct":
            return self._distinct(pieces, of, own)
        if measure.stat == "sum":
            return _total(pieces, of)
        if measure.stat == "range":
            return f"{statistic('max', pieces, of)}-{statistic('min', pieces, of)}"
        return statistic(measure.stat, pieces, of, measure.n)

    def groups(self, group: Group, where: Sequence[Filter]) -> dict[object, Filter]:
        """Each group's label, and the filter that picks it out."""
        field = self.data.field(group.column)
        if self.data.dataset.size > FEW_ROWS or field.until:
            raise Inexpressible(TOO_INVOLVED)
        rows = self.data.select(where)
        grouping = group_rows(rows, [group])
        if len(grouping) > _MOST_GROUPS:
            raise Inexpressible("it weighs too many groups against each other")
        samples = rows[group.column].iloc[np.unique(grouping.codes, return_index=True)[1]]
        found: dict[object, Filter] = {}
        for label, value in zip(grouping.labels.iloc[:, 0], samples, strict=True):
            if label == BLANK:
                continue
            step = group.step or field.grain
            if field.kind != "date":
                found[label] = Filter(column=field.name, values=[value])
            elif step in ("weekday", "fiscal year"):
                found[label] = Filter(column=field.name, op="during", values=[label])
            elif step == "week":
                raise Inexpressible(TOO_INVOLVED)
            else:
                text = str(value)[: _PERIOD_LENGTHS.get(step, 4)] + f"-Q{value.quarter}" * (step == "quarter")
                text = text.removeprefix(f"{NO_YEAR}-")
                found[label] = Filter(column=field.name, op="during", values=[text])
        return found

    def for_each(
        self, measure: Measure, where: Sequence[Filter], name: str, labels: list[object]
    ) -> str | None:
        """An array with a figure for each label, in one SUMIFS a table, where that can be."""
        simple = not (measure.per or measure.over or measure.where or measure.show_as)
        field = self.data.field(name)
        texts = [label for label in labels if isinstance(label, str) and is_own_criterion(label)]
        if not simple or field.kind != "text" or field.link or len(texts) < len(labels):
            return None
        wanted, pieces = constants(list(map(literal, texts))), self.pieces(where)
        for piece in pieces:
            block = piece.block
            if block.part.table.unpivoted or as_criteria(piece.tests) is None or lists_in(piece.tests):
                return None
            if name not in self.entry.stack.columns or not block.column(name).verbatim:
                return None
            if (measure.of and not piece.own_range(measure.of)) or any(
                str(cell or "").casefold() != str(value).casefold()
                for cell, value in zip(
                    block.cells(name), block.values(name).astype(object).fillna(""), strict=True
                )
            ):
                return None
        pieces = [
            Piece(p.block, [*p.tests, Test(((p.block.range(name), wanted),), None)], apart=True)
            for p in pieces
        ]
        counts = "+".join(piece.count(measure.of) for piece in pieces)
        if measure.of is None or measure.stat == "count":
            return counts
        totals = "+".join(piece.total(measure.of) for piece in pieces)
        return {"sum": totals, "mean": f"{grouped(totals)}/{grouped(counts)}"}.get(measure.stat)

    def _over_totals(self, measure: Measure, where: Sequence[Filter]) -> str:
        assert measure.over
        function = {"mean": "AVERAGE", **_STATISTICS}.get(measure.stat)
        counted = self.data.dataset.fields.get(measure.of or "")
        rows = self.data.select(where)
        lacking = rows[measure.over.column].hasnans or (measure.of and rows.evaluate(measure.of).hasnans)
        if function is None or lacking or (counted and counted.kind != "number"):
            raise Inexpressible(TOO_INVOLVED)
        total = Measure(stat="sum" if measure.of else "count", of=measure.of)
        groups = self.groups(measure.over, where)
        if function == "AVERAGE":
            return f"{grouped(self.measure(total, where))}/{len(groups)}"
        return f"{function}({','.join(self.measure(total, [*where, own]) for own in groups.values())})"

    def _distinct(self, pieces: list[Piece], of: str, where: Sequence[Filter]) -> str:
        piece, block = pieces[0], pieces[0].block
        if of not in self.entry.stack.columns:
            raise Inexpressible(TOO_INVOLVED)
        if len(pieces) > 1:
            labels = list(self.groups(Group(column=of), where))
            if counts := self.for_each(Measure(stat="count"), where, of, labels):
                return f"SUMPRODUCT(1*({counts}>0))"
            raise Inexpressible(TOO_INVOLVED)
        if len(block.local) > _MOST_DISTINCT_ROWS or block.part.table.unpivoted:
            raise Inexpressible("Excel would take too long to count the different values")
        cells, values = block.plain(of), map(wording.plain, block.values(of).dropna().unique())
        if not all(is_own_criterion(value) for value in values if isinstance(value, str)):
            raise Inexpressible(f"Excel would take some different values of {of} for the same")
        mask = piece.mask(Writer(block).term(of))
        if not mask:
            return f"ROUND(SUMPRODUCT(1/COUNTIF({cells},{cells})),0)"
        places = f"ROW({cells})-MIN(ROW({cells}))+1"
        return f"SUMPRODUCT(1*(FREQUENCY(IF({mask},MATCH({cells},{cells},0)),{places})>0))"


def _total(pieces: list[Piece], of: str) -> str:
    totals = [piece.total(of) for piece in pieces]
    if all(total.startswith("SUM(") for total in totals):
        return f"SUM({','.join(total[4:-1] for total in totals)})"
    return "+".join(totals)


def statistic(stat: str, pieces: list[Piece], of: str, n: float | None = None) -> str:
    first = pieces[0]
    cells = first.own_range(of)
    if len(pieces) == 1 and cells and stat in ("mean", "min", "max") and not lists_in(first.tests):
        criteria = first.criteria(*[of] * first.block.has_errors(of))
        if criteria:
            return f"{_STATISTICS.get(stat, 'AVERAGE')}IFS({cells},{','.join(criteria)})"
    ranges = all(not piece.tests and piece.own_range(of) for piece in pieces)
    if stat == "mean" and not ranges:
        return f"{grouped(_total(pieces, of))}/{grouped('+'.join(piece.count(of) for piece in pieces))}"
    extreme = stat in ("min", "max") and len(pieces) > 1 and not ranges
    if extreme and (first.block.data.dataset.size > FEW_ROWS or any(p.term(of).guards for p in pieces)):
        raise Inexpressible(TOO_INVOLVED)  # LibreOffice counts an array without any number as a zero
    values = ",".join(piece.values(of) for piece in pieces)
    if stat == "mean" or stat in _STATISTICS:
        text = f"{_STATISTICS.get(stat, 'AVERAGE')}({values})"
    elif stat == "percentile" and len(pieces) == 1:
        text = f"PERCENTILE({values},{literal((50 if n is None else n) / 100)})"
    elif stat in ("LARGE", "SMALL") and len(pieces) == 1:
        text = f"{stat}({values},{literal(n)})"
    else:
        raise Inexpressible(TOO_INVOLVED)
    return text if ranges else f"SUMPRODUCT({text})"  # makes older spreadsheets work through the arrays
