"""The tables that a prompt concerns, as code gets them, and what that code must not overlook."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

import pandas as pd

from geda.answers import Source
from geda.catalog.catalog import Entry
from geda.coding.loop import Offer, quoted
from geda.language.mentions import Mention, Reading
from geda.planning.model.menu import likely
from geda.planning.model.review import unexplained
from geda.running.run import Surroundings
from geda.tables.text import fold
from geda_functions import Ambiguous, Data, Unanswerable
from geda_functions.dataset import Field
from geda_functions.engine import periods, wording

_MOST_TABLES = 4
_MOST_COLUMNS = 60


class Offers:
    def __init__(
        self,
        readings: Sequence[Reading],
        around: Surroundings,
        choices: Mapping[str, str],
        share_values: bool,
    ) -> None:
        self._readings = readings
        self._around = around
        self._ways = {phrase[1:-1]: way for phrase, way in choices.items() if phrase.startswith("[")}
        self._share_values = share_values
        self._currency = next((m.currency for m in readings[0].mentions if m.kind == "currency"), None)
        related = [join.other for join in readings[0].entry.joins]
        self._entries: dict[str, Entry] = {}
        for entry in list(dict.fromkeys([readings[0].entry, *related, *(r.entry for r in readings)]))[
            :_MOST_TABLES
        ]:
            # The prefix keeps a name from being a keyword, or the name of one of its columns.
            name = "t_" + "_".join(re.findall("[a-z0-9]+", fold(entry.name)))[:30]
            self._entries[name + str(len(self._entries)) * (name in self._entries)] = entry
        self._splits: dict[
            str, dict[str, str]
        ] = {}  # table → a figure → the column that it may not be added across

    def tables(self) -> list[Offer]:
        return [self._offer(name, entry) for name, entry in self._entries.items()]

    def objection(self, code: str, read: Sequence[Offer]) -> str | None:
        """The code's counterpart of the check on plans."""
        readings = [
            r for r in self._readings if any(self._entries.get(offer.name) is r.entry for offer in read)
        ]
        reading, text = (readings or self._readings)[0], code.casefold()
        for mention in reading.mentions:
            if (signs := _signs(mention)) and not any(sign.casefold() in text for sign in signs):
                return f"The code leaves out '{mention.text}'"
        named = {option.field for mention in reading.mentions for option in mention.options}
        chose = any(_names(code, name) for name in reading.entry.dataset.fields.keys() - named)
        for mention in unexplained(reading, chose):
            if mention.word not in text:
                return f"'{mention.text}' is not in the data"
        for offer in read:
            for figure, split in self._splits.get(offer.name, {}).items():
                if _names(code, figure) and not _names(code, split):
                    return (
                        f"{quoted(figure)} cannot be combined across {quoted(split)}; filter or group by that"
                    )
        return None

    def caveats(self, code: str, read: Collection[str]) -> list[str]:
        """Notes on the columns that the code names. Raises Ambiguous where one reads in two ways."""
        notes = []
        for field in (
            f for name in read if name in self._entries for f in self._entries[name].stack.fields.values()
        ):
            if not _names(code, field.name):
                continue
            if field.readings and field.name not in self._ways:
                ways = wording.listing(field.readings, "or")
                raise Ambiguous(f"How is {field.name} written: {ways}?", field.readings, f"[{field.name}]")
            if field.skipped:
                notes.append(
                    f"{field.name} has {len(field.skipped)} cell(s) with errors or text, read as blank."
                )
        return notes

    def _offer(self, name: str, entry: Entry) -> Offer:
        around = self._around
        data = Data(entry.dataset, around.rates, around.today, around.fiscal_start, choices=self._ways)
        rows = data.select(may_be_empty=True)  # without the sheet's own totals
        mentioned = list(self._mentioned(entry))
        wanted = {*list(entry.stack.fields)[:_MOST_COLUMNS], *(field for _, field, _ in mentioned)}
        fields = [field for field in entry.stack.fields.values() if field.name in wanted]
        columns = {field.name: _plain(field, rows.take(data.values(field))) for field in fields}
        hints: list[str] = []
        matching: dict[str, list[str]] = {}
        for mention, field_name, value in mentioned:
            if value is not None:
                # The model may know only the prompt's word, so the code finds that word in the column.
                shown = value if self._share_values else mention.text
                columns[field_name] = columns[field_name].replace({value: shown})
                hints.append(f"{quoted(field_name)} has the value {quoted(shown)}")
                matching.setdefault(field_name, []).append(shown)
        asked = pd.Series(True, range(len(rows)))
        for field_name, values in matching.items():
            asked &= columns[field_name].isin(values)
        splits = self._splits[name] = {}
        for field in fields:
            if field.currency and self._currency:
                columns[field.name] = rows.evaluate(field.name, self._currency, skipped_matter=False)
                hints.append(f"{quoted(field.name)} is in {self._currency}")
            elif (
                callable(field.currency)
                and (codes := rows.take(field.currency()).astype(object))[asked].nunique() > 1
            ):
                splits[field.name] = f"{field.name} currency"
                columns[splits[field.name]] = codes
        for version in (f for f in fields if f.exclusive and columns[f.name].nunique() > 1):
            splits |= {
                field.name: version.name for field in fields if field.additive and field.name not in splits
            }
        hints += [f"Never add {quoted(figure)} across {quoted(split)}" for figure, split in splits.items()]
        hints += self._joins_and_periods(entry)
        parts = entry.stack.parts
        sources = [
            Source(
                workbook=p.workbook, workbook_id=p.workbook_id, sheet=p.table.sheet, range=p.table.box.address
            )
            for p in parts
        ]
        notes = [*data.notes, *(note for part in parts for note in part.table.notes)]
        return Offer(name, pd.DataFrame(columns), sources, list(dict.fromkeys(hints)), notes)

    def _mentioned(self, entry: Entry) -> Iterator[tuple[Mention, str, str | None]]:
        """The prompt's words for this table's own columns and values."""
        for reading in self._readings:
            own = {name: name for name in entry.stack.fields} if reading.entry is entry else {}
            own |= {
                here: there
                for j in reading.entry.joins
                if j.other is entry
                for there, here in j.names.items()
            }
            for mention in reading.mentions:
                yield from (
                    (mention, own[o.field], o.value)
                    for o in likely(mention)
                    if own.get(o.field) in entry.stack.fields
                )

    def _joins_and_periods(self, entry: Entry) -> Iterator[str]:
        names = {other: name for name, other in self._entries.items()}
        for other, key, other_key in entry.keys:
            if other in names:
                yield f"{quoted(key)} joins {names[other]}.{quoted(other_key)}"
        time = entry.dataset.time
        for mention in self._readings[0].mentions if time else ():
            with suppress(Unanswerable):
                period = periods.parse(mention.period or "", self._around.fiscal_start)
                if not period.yearless and mention.period != mention.text:
                    yield f"{quoted(mention.text)} is from {period.first} to {period.last}"
        if time and entry.dataset.fields[time].until:
            yield f"{quoted(time)} is the start of a span of years; a row holds until the next one"


def _plain(field: Field, values: pd.Series) -> pd.Series:
    values = values.reset_index(drop=True)
    if field.kind == "text":
        return values.astype(object).where(values.notna(), None)
    return values.astype("Int64") if field.kind in ("year", "quarter", "month") else values


def _signs(mention: Mention) -> list[str]:
    """Code that uses the mention holds one of these."""
    if mention.kind == "value":
        values = [option.value or "" for option in mention.options]
        return [mention.text, *values, *(value.replace("'", "''") for value in values)]
    if mention.kind == "period":
        years = re.findall("[0-9]{4}", mention.period or "")
        finer = ["month", "quarter", "day", "week", "between", "-01", "strftime", mention.text]
        return years if len(mention.period or "") == 4 else finer
    if mention.kind == "number" and mention.number is not None and not mention.ordinal:
        number = abs(mention.number)
        return [
            f"{way:.15g}".removeprefix("0.")
            for way in (number, number / 100, 1 + number / 100, 1 - number / 100)
        ]
    return []


def _names(code: str, column: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(column)}(?!\w)", code, re.IGNORECASE))
