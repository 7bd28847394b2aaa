"""Keeping the catalog current while doing again only what a change touches."""

from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from geda.catalog.catalog import Catalog
from geda.catalog.metadata import Metadata, MetadataCache, checksum_of, describe
from geda.catalog.parts import Part, same_shaped
from geda.catalog.stack import Stack
from geda.progress import Progress
from geda.sheets import Region, Sheet, Workbook
from geda.tables import Follower
from geda.tables.table import Table

Chosen = Mapping[tuple[str, str], Region]  # (workbook id, sheet) → the range that the user chose
_Value = TypeVar("_Value")


class _Slots(Generic[_Value]):
    """The latest value for each place, so that an edited sheet replaces its old self in memory."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._slots: OrderedDict[object, tuple[object, _Value]] = OrderedDict()
        self._lock = Lock()

    def get(self, place: object, version: object, make: Callable[[], _Value]) -> _Value:
        with self._lock:
            known = self._slots.get(place)
        if known is None or known[0] != version:
            known = version, make()  # outside the lock: a large sheet must not hold up other requests
        with self._lock:
            self._slots[place] = known
            self._slots.move_to_end(place)
            if len(self._slots) > self._most:
                self._slots.popitem(last=False)
        return known[1]


class Librarian:
    def __init__(self, cache: Path) -> None:
        self._metadata = MetadataCache(cache)
        self._followers: _Slots[Follower] = _Slots(50)
        self._parts: _Slots[list[Part]] = _Slots(1_000)
        self._stacks: _Slots[Stack] = _Slots(1_000)
        self._catalogs: _Slots[Catalog] = _Slots(4)
        # A configured model's help with what the rules leave open.
        self.fill: Callable[[str, Table, Metadata, Progress], Metadata] | None = None
        self.lay_out: Callable[[Sheet, Progress], list[Table]] | None = None

    def catalog(self, workbooks: Sequence[Workbook], chosen: Chosen, progress: Progress) -> Catalog:
        parts = [
            part
            for workbook in workbooks
            for sheet in workbook.sheets
            for part in self._parts_of(workbook, sheet, chosen.get((workbook.id, sheet.name)), progress)
        ]
        return self._catalogs.get(
            tuple(workbook.id for workbook in workbooks), parts, lambda: self._stacked(parts)
        )

    def _stacked(self, parts: list[Part]) -> Catalog:
        stacks = []
        for members in same_shaped(parts):
            own = [part for part, _ in members]
            place = own[0].workbook_id, own[0].table.sheet, own[0].table.box[:2]
            stacks.append(self._stacks.get(place, own, partial(Stack, members)))
        return Catalog(stacks)

    def _parts_of(
        self, workbook: Workbook, sheet: Sheet, region: Region | None, progress: Progress
    ) -> list[Part]:
        def read() -> list[Part]:
            progress.step(f"Finding the tables in {workbook.name}, {sheet.name}")
            follower = self._followers.get((workbook.id, sheet.name), None, Follower)
            marked = replace(sheet, regions=[region, *sheet.regions]) if region else sheet
            tables = follower.find_tables(marked)
            if not tables and self.lay_out:
                tables = self.lay_out(sheet, progress)
            return [
                Part(workbook.id, workbook.name, sheet, table, self._describe(workbook.name, table, progress))
                for table in tables
                if len(table.frame)
            ]

        return self._parts.get((workbook.id, sheet.name), (sheet, workbook.name, region), read)

    def _describe(self, workbook: str, table: Table, progress: Progress) -> Metadata:
        checksum = checksum_of(workbook, table)
        cached = self._metadata.get(checksum)
        usable = cached if cached and (self.fill or not cached.filled_by) else None
        metadata = usable or describe(workbook, table, checksum)
        if self.fill and not metadata.filled_by:
            metadata = self.fill(workbook, table, metadata, progress)
        if metadata != cached:
            self._metadata.put(metadata)
        return metadata
