"""The gate: all that a model is told of the workbooks is put into words here, and nowhere else.

Text that comes from cells passes `_cells`, which counts it against the cap. Where values are withheld none
of it passes, and a name that may be a cell's data gives way to a stand-in.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, assert_never

import pandas as pd

from geda import limits
from geda.agent.talk import Exchange
from geda.agent.veil import Veil
from geda.answers import Source
from geda.catalog.catalog import Catalog, Entry
from geda.edits.wording import description
from geda.errors import GedaError
from geda.models.messages import Request
from geda.plans.check import WrongArgument
from geda.plans.outcome import Outcome
from geda.plans.sandboxes.sandbox import CodeFailed
from geda.scene import Place
from geda.settings import Settings
from geda.sheets import Cell, CellError, cell_address
from geda.sources.opendata.description import ColumnDescription, TableDescription
from geda.tools.directory import FoundTables
from geda.tools.hints import Match
from geda.tools.workbench import Computed, Reply
from geda_functions import Ambiguous
from geda_functions.dataset import Field
from geda_functions.engine import wording

_SHOWN_ROWS = 60
_LONGEST = 200  # characters of one cell
_WITHHELD = "Failed, for a reason that may quote cells. Check your names, or finish as unanswerable."
_CAPPED = "(not shown: this question has been sent its most cells)"


def with_cells(request: Request, settings: Settings) -> Request:
    """For a request that is made of cells or of a picture of them."""
    if not settings.share_values:
        raise GedaError("That would send cell values to the model; allow that in GEDA's settings.")
    return request


class Gate:
    """For one question."""

    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        self._veil = None if settings.share_values else Veil(catalog)
        self._catalog = catalog
        self._left = limits.AGENT_CELLS

    @property
    def withholds(self) -> bool:
        return self._veil is not None

    def incoming(self, arguments: Any) -> Any:
        return self._veil.lifted(arguments) if self._veil else arguments

    def name(self, name: str) -> str:
        return self._veil.name(name) if self._veil else name

    def typed(self, text: str) -> str:
        """The user's own words. A suggestion that they picked may name a table or column."""
        return self._veil.over(text) if self._veil else text

    def prompt(self, text: str, clicked: bool, options: Sequence[str]) -> str:
        if not (clicked and self._veil):
            return self.typed(text)
        which = f"option {options.index(text) + 1}" if text in options else "an option"
        return f"{self._veil.hide(text)} (the user chose {which})"

    def earlier(self, exchange: Exchange, options: Sequence[str]) -> str:
        steps = (
            [step.model_dump_json(exclude_defaults=True) for step in exchange.plan.steps]
            if exchange.plan
            else []
        )
        said = [*(f"  step: {step[:1500]}" for step in steps[-8:]), f"  GEDA: {exchange.reply[:600]}"]
        said += [f"  options: {'; '.join(exchange.options)}"] if exchange.options else []
        asked = self.prompt(exchange.prompt[:2000], exchange.clicked, options)
        return "\n".join(filter(None, [f"User: {asked}", self._cells("\n".join(said), 5)]))

    def matches(self, matches: Iterable[Match]) -> Iterator[str]:
        for match in matches:
            value = self._veil.hide(match.value) if self._veil else self._cells(match.value[:_LONGEST], 1)
            yield f"{match.words!r} → {self._path(match.table, match.column)} = {value!r}"

    def selection(self, selection: Source) -> str:
        return f"[{selection.workbook}]{selection.sheet}!{selection.range[:200]}"

    def profile(self, about: TableDescription, most_values: int, most_columns: int = 200) -> str:
        if (entry := self._catalog.entries.get(about.table)) is None:  # open data is nobody's secret
            return about.model_dump_json(exclude_defaults=True, exclude={"questions"})[:12_000]
        places = ", ".join(about.places[:2]) + (
            f" and {len(about.places) - 2} more" if about.places[2:] else ""
        )
        size = self._cells(f"{about.rows:,} rows, ", 0, "")
        own = [column for column in about.columns if not column.joined_from]
        lines = [f"Table {self._path(about.table)}: {size}at {places}{_aside(entry)}"]
        lines += (
            [self._cells(f"  title{' of the first' * (len(about.places) > 1)}: {about.summary[:300]}", 1, "")]
            if about.summary
            else []
        )
        lines += [self._column(entry, column, most_values) for column in own[:most_columns]]
        if rest := [self._path(column.name) for column in own[most_columns:]]:
            lines.append(f"  more columns: {', '.join(rest[:150])}")
        for other, key, other_key in entry.keys:
            lines.append(f"  {self._path(key)} joins {self._path(other.name, other_key)}")
        if entry.stack.dataset.levels is not None:
            lines.append(
                "  a statistical table: SQL sees its most detailed rows, functions read its own totals"
            )
        if about.totals:
            said = f"  total rows, left out unless a filter names one: {_listed(about.totals)}"
            lines.append(self._cells(said, len(about.totals), ""))
        notes = dict.fromkeys(note for part in entry.stack.parts for note in part.table.notes)
        lines += [self._cells(f"  note: {note[:300]}", 1, "") for note in list(notes)[:3]]
        return "\n".join(filter(None, lines))

    def outline(self, entry: Entry) -> str:
        names = [self._path(name) for name in list(entry.stack.fields)[:12]]
        more = ", …" * (len(entry.stack.fields) > 12)
        return f"Table {self._path(entry.name)}: {', '.join(names)}{more}{_aside(entry)}"

    def cells(self, place: Place, with_formulas: bool = True) -> str:
        """Each row under its number, with each cell under its letters."""
        box, sheet, lines, count = place.box, place.sheet, [], 0
        for row in range(box.top, box.bottom + 1):
            filled = [
                (
                    column,
                    sheet.cell(row, column),
                    sheet.formulas.get((row, column)) if with_formulas else None,
                )
                for column in range(box.left, box.right + 1)
            ]
            filled = [own for own in filled if own[1] not in (None, "") or own[2]]
            count += len(filled)
            lines.append(" ".join(f"{cell_address(row, at)}={self._cell(cell, f)}" for at, cell, f in filled))
        text = "\n".join(filter(None, lines)) or "(empty)"
        return f"{place}\n{text if self._veil else self._cells(text, count)}"

    def reply(self, reply: Reply, catalog: Catalog) -> str:
        """`catalog` is the draft's, in which a job may have made new tables."""
        if self._veil and catalog is not self._catalog:
            self._veil.learn(catalog)
        self._catalog = catalog
        match reply:
            case FoundTables():
                own = [
                    self.outline(catalog.entries[one.table]) for one in reply.tables if not one.is_open_data
                ]
                public = [
                    f"{one.table}: {one.title}, {one.rows} rows" for one in reply.tables if one.is_open_data
                ]
                notes = self._cells(" ".join(reply.notes), 0, "")
                return "\n".join(filter(None, [*own[:60], *public, notes])) or "No tables."
            case TableDescription():
                return self.profile(reply, 40)
            case Computed():
                return self._computed(reply)
            case list():
                return f"Now on offer: {', '.join(function.name for function in reply)}."
            case _:
                assert_never(reply)

    def failure(self, error: Exception) -> str:
        if self._veil is None:
            options = f" Options: {'; '.join(error.options)}." if isinstance(error, Ambiguous) else ""
            return f"Failed: {self._cells(f'{error}{options}'[:2000], 10, type(error).__name__)}"
        if isinstance(error, CodeFailed):
            return f"Failed: {self._veil.over(error.reason)}"
        if isinstance(error, WrongArgument):
            return f"Failed: {self._veil.over(str(error))}"
        return _WITHHELD

    def _path(self, *names: str) -> str:
        return ".".join(_quoted(self.name(name)) for name in names)

    def _computed(self, computed: Computed) -> str:
        name, outcome = computed.step.name, computed.outcome
        notes = self._cells(
            "".join(f"\nnote: {note[:400]}" for note in outcome.notes[:30]), len(outcome.notes[:30]), ""
        )
        if computed.place and not outcome.edits:
            return f"{name}: {self.cells(computed.place)}{notes}"
        if outcome.edits:
            said = self._cells(
                " ".join(dict.fromkeys([outcome.result.text, *map(description, outcome.edits)]))[:1500], 5, ""
            )
            first = (
                f"\nIt begins: {self.cells(computed.place, with_formulas=False)}" if computed.place else ""
            )
            return f"{name} is on the draft of {outcome.edits[-1].workbook}. {said}{notes}{first}"
        return f"{name}: {self._result(computed, outcome)}{notes}"

    def _result(self, computed: Computed, outcome: Outcome) -> str:
        result, table = outcome.result, outcome.result.table
        if self._veil:
            asked = computed.step.model_dump_json()
            columns = [] if table is None else [str(name) for name in table]
            names = [
                self._veil.over(name)
                if json.dumps(name, ensure_ascii=False)[1:-1] in asked
                else self.name(name)
                for name in columns
            ]
            size = (
                "one value" if table is None else {0: "no rows", 1: "one row"}.get(len(table), "several rows")
            )
            return f"{size}{', columns ' * bool(names)}{', '.join(map(_quoted, names))}; values are withheld"
        lines = [result.text[:1000]] if not hasattr(computed.step, "about") else []
        if table is None:
            return self._cells("\n".join([*lines, f"value: {_spelled(result.value)}"]), 1)
        shown = table.iloc[: max(1, min(_SHOWN_ROWS, limits.SHOWN_CELLS // max(table.shape[1], 1))), :100]
        lines.append(
            wording.counted(len(table), "row")
            + (f", the first {len(shown)}" if len(shown) < len(table) else "")
        )
        lines.append(" | ".join(map(str, shown)))
        lines += [" | ".join(map(_spelled, row)) for row in shown.astype(object).itertuples(index=False)]
        return self._cells("\n".join(lines), shown.size)

    def _column(self, entry: Entry, column: ColumnDescription, most_values: int) -> str:
        field = entry.stack.fields[column.name]
        kind = f"date by {field.grain}" if field.kind == "date" and field.grain != "day" else column.kind
        is_ours = field.currency or field.percent  # any other unit is text from the cells
        facts = [kind, column.unit if is_ours else self._cells(column.unit, 0, "")]
        facts += ["the cells may spell it otherwise"] * any(
            c and not c.verbatim for c in entry.stack.columns.get(field.name, ())
        )
        facts += ["versions of the same figures: never add across"] * field.exclusive
        facts += ["a row holds until the next period in the table; functions allow for that"] * bool(
            field.until
        )
        seen = (
            []
            if column.low is None or column.values
            else [f"{_spelled(column.low)} to {_spelled(column.high)}"]
        )
        if column.count:
            shown = column.values[: most_values if column.count <= 3 * most_values else 3]
            more = f" … ({column.count:,} different)" if column.count > len(shown) else ""
            seen.append((_listed(shown) if field.kind == "text" else ", ".join(shown)) + more)
        seen += _currencies(entry, field)
        seen += [f"{column.blanks:,} blank"] * bool(column.blanks)
        seen += [f"read as blank: {_listed(column.unread)}"] * bool(column.unread)
        facts.append(self._cells("; ".join(seen), min(len(column.values), most_values) + 2, ""))
        letters = f" ({column.letters})" * bool(column.letters)
        return f"  {self._path(column.name)}{letters} {', '.join(filter(None, facts))}"

    def _cell(self, cell: Cell, formula: str | None) -> str:
        if self._veil is None:
            return _spelled(cell) + (f" {{{formula[: 2 * _LONGEST]}}}" if formula else "")
        kind = (
            "text"
            if isinstance(cell, str)
            else "number"
            if isinstance(cell, int | float)
            else "error"
            if isinstance(cell, CellError)
            else "date"
        )
        return f"<{kind}{' formula' * bool(formula)}>"

    def _cells(self, text: str, count: int, instead: str = _CAPPED) -> str:
        if self._veil:
            return ""
        if count > self._left:
            return instead
        self._left -= count
        return text


def _currencies(entry: Entry, field: Field) -> list[str]:
    """Which of the stacked files is in which currency."""
    stack = entry.stack
    if not callable(field.currency) or not (
        facts := [n for n in stack.varying_facts if stack.fields[n].kind == "text"]
    ):
        return []
    pairs = pd.DataFrame({"name": stack.fields[facts[0]].load(), "code": field.currency()}).drop_duplicates()
    return [", ".join(f"{name} in {code}" for name, code in pairs.to_numpy())] if 1 < len(pairs) <= 8 else []


def _aside(entry: Entry) -> str:
    return " (hidden, or GEDA's own output: use it only if asked to)" * entry.stack.is_aside


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _listed(values: Iterable[str]) -> str:
    return ", ".join(_spelled(value, 50) for value in values)


def _spelled(value: object, longest: int = _LONGEST) -> str:
    if isinstance(value, CellError):
        return value.code
    if isinstance(value, str):
        return json.dumps(value[:longest] + "…" * (len(value) > longest), ensure_ascii=False)
    value = wording.plain(value)
    return "null" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
