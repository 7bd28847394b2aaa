"""One tidy table as the figures of one or more versions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.parts import Part
from geda.closing import terms
from geda.closing.books import AMOUNT, BLANK, COLUMN, DAY, FLIP, MONTH, MONTHS, ORIGIN, ROW, Origin, Side
from geda.closing.terms import ACTUAL, View
from geda.sheets import Box
from geda.tables.text import fold, shown
from geda_functions.dataset import Dataset, Field
from geda_functions.engine import periods, wording

_AMOUNTS = {"amount", "actual", "cost", "sales"}
_SIDES = (
    r"(debits?|dr|deposits?|receipts?|(money|paid|cash) in|in)( amount)?",
    r"(credits?|cr|withdrawals?|payments?|(money|paid|cash) out|out)( amount)?",
)


@dataclass(frozen=True, eq=False)
class Version:
    """Where a table keeps one version."""

    table: "Table"
    version: str
    view: View
    columns: Sequence[tuple[str, int]]  # each with its sign: debits less credits
    rows: tuple[str, str] | None = None  # a column of versions, and this one's label in it
    is_named: bool = True  # False where the figures are only taken to be actuals
    parts: Sequence[int] = ()  # where only some of the stacked tables hold it

    @property
    def name(self) -> str:
        part = self.table.stack.parts[self.parts[0]] if self.parts else None
        return part.table.sheet if part else self.table.entry.name


class Table:
    def __init__(self, entry: Entry, year: int = 0) -> None:
        """`year` is the one in which its workbook's longest list starts."""
        self.entry, self.stack, self._year = entry, entry.stack, year
        self.notes: list[str] = []
        self.trouble = ""

    @cached_property
    def names(self) -> list[str]:
        """What it is called, the nearest name first."""
        return _names(self.stack.parts[0])

    def _version_of(self, part: Part) -> str | None:
        """By its names.

        Months across the columns of the year before a ledger's are that ledger's prior year.
        """
        said = next(filter(None, map(terms.versions_in, _names(part))), [])
        version = said[0] if len(said) == 1 else None
        is_earlier = part.table.unpivoted and part.metadata.last_year == self._year - 1
        return terms.PRIOR_YEAR if is_earlier and version in (None, ACTUAL) else version

    @cached_property
    def versions(self) -> list[Version]:
        stack = self.stack
        numbers = [
            name
            for name in stack.columns
            if stack.fields[name].additive
            and name not in stack.hidden
            and stack.fields[name].cells is None
            and not terms.COMPARISON.search(fold(name))
        ]
        money = [name for name in numbers if not concepts.header_concepts(name) & {"quantity", "balance"}]
        headed = [(own[0], name) for name in money if len(own := terms.versions_in(name)) == 1]
        amount = main_amount([name for name in money if not terms.versions_in(name)])
        held = [self._version_of(part) or ACTUAL for part in stack.parts]
        is_copied = any(own.exclusive and name != "Scenario" for name, own in stack.fields.items())
        if len(set(held)) > 1 and amount and not headed and not is_copied:
            places = {own: [at for at, other in enumerate(held) if other == own] for own in held}
            return [Version(self, own, "", amount, parts=parts) for own, parts in places.items()]
        for name, field in stack.fields.items():
            labels = field.load().cat.categories if field.exclusive else ()
            named = [(own[0], label) for label in labels if len(own := terms.versions_in(label)) == 1]
            if len(named) == len(dict(named)) > 1 and amount:
                return [Version(self, version, "", amount, (name, label)) for version, label in named]
            if field.exclusive:
                self.trouble = (
                    f"{self.entry.name} has several versions ({wording.listing(labels)}); close all but one."
                )
        found = [Version(self, version, terms.view_in(name), [(name, 1)]) for version, name in headed]
        if len({(own.version, own.view) for own in found}) < len(found):
            return []  # a budget for each of several figures
        if amount and found and all(own.version != ACTUAL for own in found):
            found.append(Version(self, ACTUAL, terms.view_in(amount[0][0]), amount))
        if found or not amount:
            return found
        return [Version(self, held[0], "", amount, is_named=self._version_of(stack.parts[0]) is not None)]

    def texts(self, without: Sequence[str] = ()) -> dict[str, Field]:
        """Its columns of labels and codes, also those looked up in other tables than these."""
        return {
            name: field
            for name, field in self.entry.dataset.fields.items()
            if (field.kind == "text" or (field.kind == "number" and not field.additive and _is_code(field)))
            and not field.exclusive
            and not (name in self.stack.facts and len(self.versions) > 1 and self.versions[0].parts)
            and not (field.link and field.link.dataset in without)
        }

    @cached_property
    def kept(self) -> np.ndarray:
        """Without totals, and without rows that are surely not to be counted."""
        dataset = self.stack.dataset
        index = np.arange(dataset.size) if dataset.is_total is None else np.flatnonzero(~dataset.is_total)
        versions = [name for name, field in self.stack.fields.items() if field.exclusive]
        versions += self.stack.varying_facts if any(own.parts for own in self.versions) else []
        for doubt in filter(None, (check(index, versions) for check in dataset.checks)):
            left_out, note = next(iter(doubt.readings.values()))
            if len(doubt.readings) > 1:
                self.trouble = f"{doubt.question} Remove those rows or that file, and ask again."
            elif len(left_out) == len(index):
                index = index[~left_out]
                self.notes.append(note)
        return index

    def side(self, own: Version, texts: dict[str, pd.Series]) -> Side:
        """`texts` are the labels of all rows, under the names that the books give them."""
        stack, index = self.stack, self.kept
        if own.rows:
            index = index[(stack.fields[own.rows[0]].load() == own.rows[1]).to_numpy()[index]]
        if own.parts:
            index = index[np.isin(np.searchsorted(stack.starts, index, side="right") - 1, own.parts)]
        time = stack.fields.get(stack.dataset.time or "")
        frame = pd.DataFrame(
            {name: labels.array.take(index) for name, labels in texts.items()}, range(len(index))
        )
        frame[ORIGIN] = np.searchsorted(stack.starts, index, side="right") - 1
        frame[ROW] = np.concatenate([part.table.rows for part in stack.parts])[index]
        frame[DAY] = days = time.load().to_numpy()[index] if time else np.datetime64("NaT", "s")
        months = np.asarray(days).astype("datetime64[M]")
        frame[MONTH] = np.where(np.isnat(months), np.nan, months.astype("int64") + 1970 * 12)
        frame[MONTHS] = max(1, periods.MONTHS_IN[time.grain]) if time else 1
        if time and time.readings:
            self.trouble = (
                f"The dates in {time.name} can be read day first or month first; convert them to dates."
            )
        pieces = []
        for name, sign in own.columns:
            field = stack.fields[name]
            places = [
                np.broadcast_to(
                    -1 if column is None or column.at is None else column.at, len(part.table.rows)
                )
                for part, column in zip(stack.parts, stack.columns[name], strict=True)
            ]
            amounts = field.load().to_numpy(dtype=float)[index]
            piece = frame.assign(
                **{AMOUNT: sign * amounts, FLIP: float(sign), COLUMN: np.concatenate(places)[index]}
            )
            pieces.append(piece[~np.isnan(amounts)])
            self._note_flaws(field)
        origins = list(self._origins(own, texts))
        return Side(own.version, own.view, own.name, pd.concat(pieces, ignore_index=True), origins)

    def _note_flaws(self, field: Field) -> None:
        if field.skipped:
            texts = wording.listing(dict.fromkeys(text[:30] for text in field.skipped.values()), most=3)
            self.notes.append(
                f"Left out {wording.counted(len(field.skipped), 'cell')} of {field.name}: {texts}."
            )
        if field.absent:
            self.trouble = (
                f"There is no {field.name} column in {wording.listing(field.absent().dropna().unique())}."
            )
        self.notes += [note for part in self.stack.parts for note in part.table.notes]

    def _origins(self, own: Version, texts: dict[str, pd.Series]) -> Iterator[Origin]:
        for number, part in enumerate(self.stack.parts):
            at = {name: self._place(str(labels.name), number) for name, labels in texts.items()}
            column = self._place(own.rows[0], number) if own.rows else None
            yield Origin(
                part.workbook_id,
                part.workbook,
                part.sheet,
                _body(part),
                {name: place for name, place in at.items() if place is not None},
                self._place(self.stack.dataset.time or "", number),
                (column, own.rows[1]) if own.rows and column is not None else None,
            )

    def _place(self, name: str, part: int) -> int | None:
        column = self.stack.columns[name][part] if name in self.stack.columns else None
        return column.at if column and isinstance(column.at, int) else None


def _names(part: Part) -> list[str]:
    return [part.table.sheet, part.table.name, *part.table.description, part.names["File"]]


def _body(part: Part) -> Box:
    return part.table.box._replace(top=part.table.box.top + part.table.header_rows)


def amount_of(dataset: Dataset) -> list[tuple[str, int]]:
    fields = [own for own in dataset.fields.values() if own.additive and not own.link]
    return main_amount([own.name for own in fields if "balance" not in concepts.header_concepts(own.name)])


def main_amount(names: Sequence[str]) -> list[tuple[str, int]]:
    """Of a ledger's columns of numbers: the amount, or its debits and credits.

    Empty where that is unclear.
    """
    debits, credits = ([name for name in names if re.fullmatch(side, fold(name))] for side in _SIDES)
    rest = [name for name in names if name not in (*debits, *credits)]
    for fits in (
        lambda name: fold(name) in ("amount", "net", "net amount", "value"),
        lambda name: (
            concepts.header_concepts(name) & _AMOUNTS and "tax" not in concepts.header_concepts(name)
        ),
        lambda name: "sales" in concepts.header_concepts(name),
    ):
        if len(found := list(filter(fits, rest))) == 1:
            return [(found[0], 1)]
    if len(debits) == len(credits) == 1:
        return [(debits[0], 1), (credits[0], -1)]
    return [(names[0], 1)] if len(names) == 1 else []


def _is_code(field: Field) -> bool:
    return field.identifier or bool(terms.LINE_HEADERS.search(fold(field.name)))


def labels_of(field: Field) -> pd.Series:
    """As text without gaps, under the field's name."""
    values = field.load()
    if field.kind == "number":
        values = values.astype("category").cat.rename_categories(shown)
    if values.hasnans:
        with suppress(ValueError):
            values = values.cat.add_categories(BLANK)
        values = values.fillna(BLANK)
    return values.rename(field.name)
