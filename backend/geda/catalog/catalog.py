"""Everything that GEDA knows of the open workbooks at one moment."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar
from weakref import WeakKeyDictionary

from geda.catalog.index import Index, index_of
from geda.catalog.joins import find_key, joined_fields
from geda.catalog.parts import lined_up
from geda.catalog.stack import Stack
from geda_functions.dataset import Dataset, Field
from geda_functions.engine import wording

_RESULT = re.compile(r"(?i)previous|cells|r[0-9]+")  # names that a plan gives to other things


@dataclass(frozen=True, eq=False)
class Join:
    other: "Entry"
    key: str
    other_key: str
    names: Mapping[str, str]  # a field over there → its name here


class Entry:
    """A stack under its own name, with the columns of related stacks joined on when first needed."""

    def __init__(self, catalog: "Catalog", name: str, stack: Stack) -> None:
        self._catalog = catalog
        self.name = name
        self.stack = stack

    @property
    def index(self) -> Index:
        return index_of(self.stack)

    @property
    def dataset(self) -> Dataset:
        return self._joined[0]

    @property
    def joins(self) -> list[Join]:
        return self._joined[1]

    @property
    def siblings(self) -> list[str]:
        return [name for name in self._catalog.entries if name != self.name]

    @property
    def users(self) -> list["Entry"]:
        """The larger tables that look things up in this one."""
        return list(filter(self.is_used_by, self._catalog.entries.values()))

    def is_used_by(self, other: "Entry") -> bool:
        larger = other.stack.dataset.size > 2 * self.stack.dataset.size
        return larger and self._catalog.key(other.stack, self.stack) is not None

    @cached_property
    def keys(self) -> list[tuple["Entry", str, str]]:
        others = (other for other in self._catalog.entries.values() if other is not self)
        return [(other, *key) for other in others if (key := self._catalog.key(self.stack, other.stack))]

    @cached_property
    def _joined(self) -> tuple[Dataset, list[Join]]:
        fields: dict[str, Field] = dict(self.stack.fields)
        joins: list[Join] = []
        reached = {self}
        steps = [(other, key, other_key) for other, key, other_key in self.keys]
        for other, key, other_key in steps:  # grows as it goes: orders → customers → regions
            if other in reached:
                continue
            reached.add(other)
            names = {other_key: key}
            for field in joined_fields(self.stack, fields[key], other.stack, other.name, other_key):
                name = field.name if field.name not in fields else f"{other.name} {field.name}"
                if name not in fields and not self._repeats(field, fields.get(field.name)):
                    names[field.name], fields[name] = name, replace(field, name=name)
            joins.append(Join(other, key, other_key, names))
            steps += [(far, names[near], far_key) for far, near, far_key in other.keys if near in names]
        return replace(self.stack.dataset, name=self.name, fields=fields, notes=self._notes()), joins

    def _notes(self) -> list[str]:
        entries = self._catalog.entries.values()
        twins = (
            entry.stack
            for entry in entries
            if entry.stack.parts[0].sheet.hidden and _is_twin(entry.stack, self.stack)
        )
        sheets = dict.fromkeys(part.table.sheet for stack in twins for part in stack.parts)
        if self.stack.is_aside or not sheets:
            return []
        names = wording.listing(sheets, most=4)
        return [
            f"Left out the hidden {'sheets' if len(sheets) > 1 else 'sheet'} {names}, with the same columns."
        ]

    @staticmethod
    def _repeats(field: Field, namesake: Field | None) -> bool:
        """Whether a joined column only says again what one of that name already does."""
        if namesake is None or field.kind != "text" or namesake.kind != "text":
            return False
        ours, theirs = (one.load().iloc[:500].astype(object) for one in (namesake, field))
        return bool(((ours == theirs) | theirs.isna() | ours.isna()).all())


class Catalog:
    # Kept across catalogs, so that a change to one sheet does not search all the others for keys again.
    _keys: ClassVar[WeakKeyDictionary[Stack, WeakKeyDictionary[Stack, tuple[str, str] | None]]] = (
        WeakKeyDictionary()
    )

    def __init__(self, stacks: Sequence[Stack]) -> None:
        self.entries: dict[str, Entry] = {}
        for stack in stacks:
            first = stack.parts[0]
            name = stack.dataset.name
            names = (
                name,
                first.names["Table"][:60] or name,
                f"{name} ({first.workbook})",
                f"{name} ({first.workbook}, {first.table.sheet}!{first.table.box.address})",
            )
            name = next(
                (name for name in names if name not in self.entries and not _RESULT.fullmatch(name)),
                f"{name} {len(self.entries)}",
            )
            self.entries[name] = Entry(self, name, stack)

    def key(self, stack: Stack, other: Stack) -> tuple[str, str] | None:
        known = self._keys.setdefault(stack, WeakKeyDictionary())
        if other not in known:
            # Neither a result nor a hidden copy is a list to look things up in.
            is_result = other.is_aside and other.parts[0].sheet.output
            is_copy = other.is_aside != stack.is_aside and _is_twin(stack, other)
            known[other] = None if is_result or is_copy else find_key(stack, other)
        return known[other]


def _is_twin(one: Stack, other: Stack) -> bool:
    narrow, wide = sorted((one.parts[0], other.parts[0]), key=lambda part: len(part.shape))
    return lined_up(narrow, wide) is not None
