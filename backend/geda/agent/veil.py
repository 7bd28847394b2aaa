"""Stand-ins for the names and values that a model may not see, and the way back from them."""

import re
from typing import Any

from geda.catalog import concepts
from geda.catalog.catalog import Catalog, Entry
from geda.catalog.parts import Part
from geda.catalog.words import name_words
from geda.tables.table import Column

_STAND_IN = re.compile(r"hidden_[0-9]+")
_IN_SQL = re.compile(r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|hidden_[0-9]+""")
_OURS = {"value", "section", "period", "year", "quarter", "month", "date", "column", "label", "item"}


class Veil:
    def __init__(self, catalog: Catalog) -> None:
        self._stand_ins: dict[str, str] = {}
        self._real: dict[str, str] = {}
        self.safe: set[str] = set()  # the names that are known to be no cell's data
        self.learn(catalog)

    def learn(self, catalog: Catalog) -> None:
        """A name is safe if it is a real header, or made of a file's or sheet's name."""
        for entry in catalog.entries.values():
            stack = entry.stack
            places = {
                w for p in stack.parts for name in (p.workbook, p.table.sheet) for w in name_words(name)
            }
            for name in (entry.name, *stack.fields):
                if set(name_words(name)) <= places | _OURS or (
                    name in stack.fields and _is_real(entry, name)
                ):
                    self.safe.add(name)
                else:
                    self.hide(name)

    def name(self, name: str) -> str:
        return name if name in self.safe else self.hide(name)

    def hide(self, text: str) -> str:
        stand_in = self._stand_ins.setdefault(text, f"hidden_{len(self._stand_ins) + 1}")
        self._real[stand_in] = text
        return stand_in

    def over(self, text: str) -> str:
        """With a stand-in for each hidden name or value in it."""
        hidden = sorted((own for own in self._stand_ins if own.strip() and own not in self.safe), key=len)[
            ::-1
        ]
        pattern = "|".join(map(re.escape, hidden))
        return (
            re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda m: self._stand_ins[m[0]], text) if hidden else text
        )

    def lifted(self, value: Any, key: str = "") -> Any:
        """A model's arguments, with the real names and values."""
        if isinstance(value, dict):
            return {name: self.lifted(part, name) for name, part in value.items()}
        if isinstance(value, list):
            return [self.lifted(part) for part in value]
        if not isinstance(value, str):
            return value
        return _IN_SQL.sub(self._in_sql, value) if key == "sql" else self._plain(value)

    def _plain(self, text: str, quote: str = "") -> str:
        return _STAND_IN.sub(lambda m: self._real.get(m[0], m[0]).replace(quote, quote * 2), text)

    def _in_sql(self, match: re.Match[str]) -> str:
        token = match[0] if match[0][0] in "'\"" else f'"{match[0]}"'
        return token[0] + self._plain(token[1:-1], token[0]) + token[0]


def _is_real(entry: Entry, name: str) -> bool:
    if name not in entry.stack.columns:
        return True  # GEDA's own: Country, Year, File
    own = zip(entry.stack.parts, entry.stack.columns[name], strict=True)
    return all(_is_header(part, column) for part, column in own if column)


def _is_header(part: Part, column: Column) -> bool:
    """The first record of a table without headers can pass for them. Words above figures or dates cannot."""
    table = part.table
    if not column.named:
        return False
    if any(r.kind == "table" and r.header_rows and r.box.overlaps(table.box) for r in part.sheet.regions):
        return True
    above = [
        part.sheet.cell(table.box.top + table.header_rows - 1, other.at)
        for other in table.columns
        if other.kind != "text" and isinstance(other.at, int) and len(table.frame) > 1
    ]
    words = [isinstance(cell, str) and bool(re.match(r"\W*[^\W\d]{2}", cell)) for cell in above if cell]
    is_figure = not re.search(r"[^\W\d]", column.name)
    is_known = all(concepts.header_concepts(other.name) for other in table.columns if other.named)
    return not is_figure and (table.unpivoted or any(words) or is_known)
